"""Documents that Wordtide writes, such as the report: a model of their content, and writers for Word and the web."""
