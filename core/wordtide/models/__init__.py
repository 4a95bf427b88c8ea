"""From a corpus to a space of word vectors for each period."""
