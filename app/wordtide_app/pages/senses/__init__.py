"""The Senses tab of a word's page."""
