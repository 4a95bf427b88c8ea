"""Files of running prose, and the collections that are handed out in them."""
