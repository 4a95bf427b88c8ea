"""A word's grammar by period and group: its forms, its features, and its partners in the trees (a word sketch).

`blocks.py` and `partners.py` classify the uses, and `profile.py` counts the classes in a partition.
"""
