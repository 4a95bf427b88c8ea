"""Training, importing and exploring a model."""
