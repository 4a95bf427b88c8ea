"""Readers that turn a dictionary's files, or one pasted entry, into entries. `files.py` chooses among them."""
