"""The default method: whether, when and how far a word changed, estimated from its uses and their dates."""
