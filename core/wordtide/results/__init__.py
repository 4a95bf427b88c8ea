"""A folder for each kind of result: what is stored, and the operations that make it. `kinds` lists them."""
