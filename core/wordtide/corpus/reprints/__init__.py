"""Finding reprints: documents and long passages that repeat an earlier text, perhaps with recognition errors."""
