"""The pages of an annotation campaign, for its organiser and for a colleague."""
