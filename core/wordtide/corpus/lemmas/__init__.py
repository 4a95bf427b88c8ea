"""Learning lemmas from a treebank, and listing forms and lemmas so that they can be checked."""
