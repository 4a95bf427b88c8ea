"""How far a ranking holds on resampled documents."""
