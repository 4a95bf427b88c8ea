"""What counts as a word: tokens, normalisation, the rules, and finding a word from what is typed."""
