"""Charts with a named row for each of very many groups. They scroll on the screen, and are printed in columns."""
