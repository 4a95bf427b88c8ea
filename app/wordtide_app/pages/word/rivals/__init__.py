"""The tab “Rivals”: what could stand in a word's place, their shares over time, and paired passages."""
