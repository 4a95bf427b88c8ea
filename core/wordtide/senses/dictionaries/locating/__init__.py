"""Finding a dictionary's quotations in a corpus: in which `works`, at which `places`, and by which `wording`."""
