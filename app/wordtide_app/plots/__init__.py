"""Plots, each of which can be saved as PNG, SVG and CSV."""
