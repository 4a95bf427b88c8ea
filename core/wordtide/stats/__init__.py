"""Statistics that several parts share: the permutation test, the false discovery rate, and G²."""
