"""Years, and reading dates from cells, tables and file names."""
