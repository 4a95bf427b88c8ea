"""Methods scored on change that was planted in vectors."""
