"""The dialog in which a word's first and last uses are confirmed, and its entry is written."""
