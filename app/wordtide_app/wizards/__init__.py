"""Import, Train and Find changes."""
