"""A word's dictionary entry: its dated senses with their quotations, for Word, the web, TEI Lex-0 and the report."""
