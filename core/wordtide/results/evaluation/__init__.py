"""Rankings scored against words that are known to have changed."""
