"""Correcting lemmas, and the lists in which wrong ones are found."""
