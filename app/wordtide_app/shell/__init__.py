"""The frame around the features: the window, its menus and sidebar, and the screens that show no result."""
