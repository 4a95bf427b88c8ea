"""Word vectors for each period, trained or imported."""
