"""What a treebank knows of each token: its morphological features and its dependency relations."""
