"""Rivals: words and phrases that can stand in one another's place, and which of them replaced which."""
