"""A folder for each kind of result: its pages, its wizards and its menu commands."""
