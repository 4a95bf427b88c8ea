"""Spaces as files: read from other programs, and written for them."""
