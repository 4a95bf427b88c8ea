"""A corpus on the disk: its documents and its tokens."""
