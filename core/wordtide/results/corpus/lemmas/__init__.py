"""Correcting lemmas, and learning them from a treebank of the project."""
