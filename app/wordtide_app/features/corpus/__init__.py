"""Importing, reading and editing a corpus."""
