"""The report: a draft of an article, made of what the scholar noted, pinned and ticked, with its methods."""
