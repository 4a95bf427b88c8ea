"""Finding the spelling variants and systematic misreadings that a corpus itself shows, such as “thefe” for “these”."""
