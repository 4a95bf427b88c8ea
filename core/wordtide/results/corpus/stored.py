"""A stored revision of a corpus."""

from __future__ import annotations

from functools import cached_property

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.health import check_health
from wordtide.corpus.health.look_alikes import look_alikes
from wordtide.corpus.importing.batches import TOKEN_FOLDER
from wordtide.corpus.report_lines import Finding
from wordtide.corpus.revision import HEALTH_FILE, REPORT_FILE
from wordtide.corpus.search.concordance import search, uses_of
from wordtide.corpus.store.documents import documents_table
from wordtide.files import load_json
from wordtide.project.result import Recipe, Result
from wordtide.table import Table


class CorpusRecipe(Recipe):
    language: str | None


class StoredCorpus(Result[CorpusRecipe]):
    """One revision of a corpus."""

    kind = "corpus"

    @cached_property
    def data(self) -> Corpus:
        first = self
        while first.source_id:
            first = first.required_source()
        return Corpus(self._folder, first._folder / TOKEN_FOLDER)

    def documents(self) -> Table:
        return documents_table(self.data.documents)

    def words(self) -> Table:
        lexicon = self.data.lexicon
        return Table(("word", "count"), list(zip(lexicon.words, lexicon.counts.tolist(), strict=True)))

    def passages(self, word: str) -> Table:
        return uses_of(self.data, self.data.finder.find(word)).table()

    def search(self, query: str) -> Table:
        """The passages with these words in a row, as lemmas or as written. * stands for any letters, ? for one."""
        return search(self.data, query).table()

    def look_alikes(self) -> dict[str, str]:
        """Words with a letter of another script or a stray mark, each with the word that it looks like."""
        return look_alikes(self.data)

    def health(self) -> Table:
        """The import's report, and then what looks wrong in the corpus as it is now."""
        path = self._folder / HEALTH_FILE
        checked = [Finding(*row) for row in load_json(path)] if path.exists() else check_health(self.data)  # format 1
        return Table(Finding._fields, self.findings() + checked)

    def report(self) -> Table:
        """What the import skipped, could not date, or had to decide."""
        return Table(Finding._fields, self.findings())

    def findings(self) -> list[Finding]:
        return [Finding(*row) for row in load_json(self._folder / REPORT_FILE)]

    def table(self) -> Table:
        return self.words()
