"""Queries by period and group. A word's page shows some of these views too."""
