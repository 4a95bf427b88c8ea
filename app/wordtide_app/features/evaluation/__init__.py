"""Scoring rankings against words known to have changed."""
