"""From files to a corpus: reading, dating, normalising, storing and searching texts."""
