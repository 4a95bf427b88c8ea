"""People's judgments, as they are gathered."""
