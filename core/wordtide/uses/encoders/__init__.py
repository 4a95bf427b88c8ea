"""Encoders, which turn uses into vectors. None knows dates, so a shuffle of the dates needs no new training."""
