"""Exploring a model: a bar that says which word, and a tab for each way of looking at it."""
