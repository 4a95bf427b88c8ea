"""The tab “Grammar”: view.py, with the list of blocks on the left, and the table or the charts of one beside it."""
