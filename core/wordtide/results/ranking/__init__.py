"""Words in order of their change."""
