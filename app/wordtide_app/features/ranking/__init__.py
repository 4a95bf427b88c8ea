"""Finding changes, and reading the ranking."""
