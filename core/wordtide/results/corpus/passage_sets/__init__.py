"""Passage sets: the passages that a scholar has marked as right or wrong for an idea, and searches from them."""
