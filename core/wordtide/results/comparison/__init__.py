"""Models scored against related words."""
