"""A word's occurrences: their ids, their contexts, their vectors, and sums of those.

A use's id is its token's place in the stored text, or that of its first token if it is a phrase. Every revision of a
corpus shares that text, so the id outlasts new word rules, dates and divisions, and every model.
"""
