"""Testing the methods on planted change."""
