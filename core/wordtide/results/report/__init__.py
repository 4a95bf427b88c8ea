"""The notebook as one HTML file, with a methods paragraph and the works to cite."""
