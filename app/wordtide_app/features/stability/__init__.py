"""Checking a ranking's stability. The result shows on the ranking's own page."""
