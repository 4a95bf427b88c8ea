"""Change of grammar: in how a word is inflected and construed, beyond what the words of its class share."""
