"""Columns that a rule works out: named groups of another column's values, and parts of the files' names."""
