"""A file for each family of models, and what some of them share."""
