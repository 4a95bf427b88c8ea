"""Change as seen in the passages themselves: the permutation test, and what a word's contexts gained and lost."""
