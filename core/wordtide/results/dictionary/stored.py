"""A stored dictionary."""

from functools import cached_property

from wordtide.corpus.corpus import Corpus
from wordtide.project.result import Recipe, Result
from wordtide.senses.dictionaries.entries import Entry
from wordtide.senses.dictionaries.headwords import HeadwordIndex
from wordtide.senses.dictionaries.storage import IndexRow, read_entry, read_index
from wordtide.table import Table
from wordtide.wording import plural


class StoredDictionary(Result[Recipe]):
    """A dictionary's entries. It has no parent, so it serves every corpus and is never outdated."""

    kind = "dictionary"

    @cached_property
    def index(self) -> list[IndexRow]:
        """A row for each entry, in the order of the files."""
        return read_index(self._folder)

    @cached_property
    def _headwords(self) -> HeadwordIndex:
        return HeadwordIndex([row.headword for row in self.index], [row.homograph for row in self.index])

    def entry(self, row: int) -> Entry:
        """Return the entry in a row of the table."""
        return read_entry(self._folder, self.index[row])

    def entries_for(self, word: str, corpus: Corpus) -> list[Entry]:
        """Return the entries with senses for a corpus's word: one for each homograph, the likeliest first."""
        return [self.entry(row) for row in self._headwords.rows_for(word, corpus) if self.index[row].senses]

    def describe(self) -> str:
        """Return its numbers of entries, senses and quotations, in words."""
        entries = "1 entry" if len(self.index) == 1 else f"{len(self.index):,} entries"
        senses = plural(sum(row.senses for row in self.index), "sense")
        return f"{entries}, with {senses} and {plural(sum(row.quotations for row in self.index), 'quotation')}"

    def table(self) -> Table:
        """Return a row for each entry: its headword, any homograph's number, its first glosses and its counts."""
        rows = [(row.headword, row.homograph or None, row.summary, row.senses, row.quotations) for row in self.index]
        return Table(("word", "homograph", "gloss", "senses", "quotations"), rows)
