"""Change of meaning, read from the passages: how far it went, when it came, what kind it is, and what stands out."""
