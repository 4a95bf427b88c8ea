"""Dictionaries: their `entries`, the `readers/` of their files, and `locating/` their quotations in a corpus."""
