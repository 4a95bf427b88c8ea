"""A word's tab “Company”: the words that stand near it, and those that are used as it is.

From the texts: collocates.py, grammar/, and likeness.py (the cosine between the mean uses of two queries, over time).
From a model: similar_words.py, with neighbour_table.py and shared_contexts.py as its panes.
"""
