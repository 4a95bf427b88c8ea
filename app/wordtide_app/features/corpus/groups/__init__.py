"""The corpus's tab “Groups”, where columns are made from other columns and from the files' names."""
