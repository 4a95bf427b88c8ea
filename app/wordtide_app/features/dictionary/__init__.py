"""Dictionaries: the wizard that imports one, and the page on which its entries are read."""
