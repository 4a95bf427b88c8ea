"""Dictionaries: entries with their senses and quotations, which serve every corpus of a project."""
