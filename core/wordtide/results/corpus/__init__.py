"""Imported texts, and their revisions."""
