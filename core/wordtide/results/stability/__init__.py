"""A ranking made again on resampled documents."""
