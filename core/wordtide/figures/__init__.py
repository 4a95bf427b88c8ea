"""Figures as plain values, from which the screen, a printed file and the report are all drawn."""
