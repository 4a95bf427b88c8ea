"""The project folder: results, their recipes, and the public face of the engine."""
