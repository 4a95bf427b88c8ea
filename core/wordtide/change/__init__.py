"""From spaces to change: alignment, rankings, and the history of one word."""
