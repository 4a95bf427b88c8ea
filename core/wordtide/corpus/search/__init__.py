"""Questions put to the text: passages, and partners in the trees."""
