"""Finding the passages that are like some examples, and learning from those that were marked right or wrong."""
