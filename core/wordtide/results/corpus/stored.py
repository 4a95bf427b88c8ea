"""A stored revision of a corpus."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path

from wordtide.change.from_uses.history.histories import UseHistories
from wordtide.change.from_uses.history.peer_panel import HistoryBasis
from wordtide.change.plan import plan_ranking
from wordtide.concepts import axes, collocates, differences, frequency, keywords
from wordtide.concepts.contrasts import contrast
from wordtide.concepts.grammar.profile import Profile
from wordtide.concepts.phrases import suggested_phrases
from wordtide.concepts.rivals.of_query import rivals_table
from wordtide.concepts.sense_lines import SenseLines
from wordtide.concepts.spread import spread
from wordtide.corpus.health.look_alikes import find_look_alikes
from wordtide.corpus.health.recurring import recurring_lines
from wordtide.corpus.lemmas.learning import learn_lemmas
from wordtide.corpus.lemmas.listing import corrections_table, forms_table, unknown_forms_table
from wordtide.corpus.partition import FINE, NAMED, Where, default_period_spec, select
from wordtide.corpus.periods import PERIOD_COLUMNS, divide
from wordtide.corpus.report_lines import Finding, sort_by_severity
from wordtide.corpus.revision_files import REPORT_FILE
from wordtide.corpus.search.concordance import Concordance
from wordtide.corpus.search.hits import Hits
from wordtide.corpus.search.query import resolve_subject, word_hits
from wordtide.corpus.search.syntax import split_list
from wordtide.corpus.store.documents import documents_table
from wordtide.corpus.variants.listing import as_corrections, variants_table
from wordtide.corpus.words.learnt_lemmas import LearntLemmas
from wordtide.errors import WordtideError
from wordtide.progress import Progress
from wordtide.project.legacy.corpora import UpgradedCorpus
from wordtide.project.result import Recipe, Result
from wordtide.results.corpus.passage_sets.searching import Ids, mark_passages, marks_table, search
from wordtide.results.corpus.user_definitions import Definitions
from wordtide.senses.quantification.shares import Shares
from wordtide.senses.word_senses import Senses
from wordtide.table import Table
from wordtide.uses.timeline import Timeline

Queries = str | Sequence[str]
"""A list, or one text with commas between them."""


class CorpusRecipe(Recipe):
    """How a revision of a corpus was made."""

    language: str | None


class StoredCorpus(Result[CorpusRecipe]):
    """One revision of a corpus."""

    kind = "corpus"

    def revisions(self) -> list[StoredCorpus]:
        """Return its revisions, from the import to this one."""
        revisions = [self]
        while revisions[0].parent_id:
            revisions.insert(0, revisions[0].required_parent())
        return revisions

    @cached_property
    def data(self) -> UpgradedCorpus:
        """Its texts, documents and words."""
        return UpgradedCorpus([each._folder for each in self.revisions()])

    @property
    def project_path(self) -> Path:
        """The folder of its project."""
        return self._project.journal.path.parent

    @property
    def text_hashes(self) -> list[str]:
        """The hashes of its stored text as it was after the import, and after each addition."""
        inputs = (each._record["recipe"]["inputs"] for each in self.revisions())
        return [each["texts"]["hash"] for each in inputs if "texts" in each]

    @cached_property
    def text_id(self) -> str:
        """The id of its texts: the same for all its revisions, and for the same files imported again."""
        return self.text_hashes[0]

    @cached_property
    def definitions(self) -> Definitions:
        """The scholar's word sets, senses and named periods for it."""
        return Definitions(self._project, self.data, self.text_hashes)

    @cached_property
    def learnt_lemmas(self) -> LearntLemmas:
        """What an untagged corpus learns from this one."""
        return LearntLemmas(self.name, self.content_hash, partial(learn_lemmas, self.data))

    def borrowed_from(self) -> list[StoredCorpus]:
        if not (origin := self._record["recipe"].get("treebank")):
            return []
        return [each for each in self._project.all(StoredCorpus) if each.content_hash == origin["hash"]][:1]

    def before_deletion(self) -> None:
        with suppress(WordtideError):  # a damaged corpus can be deleted too
            if not self.parent_id:
                self.definitions.before_deletion()
            UpgradedCorpus([each.location for each in self.revisions()]).store.discard_cache()

    @cached_property
    def histories(self) -> UseHistories:
        """The history of any word or query in all of its dated texts, without a ranking."""
        periods = divide(self.data, range(len(self.data.documents)), default_period_spec(self.data)).periods
        timeline = Timeline(self.data, periods, has_fixed_periods=False)
        return UseHistories(HistoryBasis(timeline, plan_ranking(None, "auto", {}, timeline).word_ids), self.definitions)

    def periods(self) -> Table:
        """Return its own periods, which every view starts from."""
        return Table(PERIOD_COLUMNS, [period.row for period in self.definitions.partition(NAMED).periods])

    def name_periods(self, periods: str) -> None:
        """Set its own periods, such as “Early=1800..1849,Late=1850..1899”. An empty text gives ones of equal size."""
        self.definitions.name_periods(periods)

    def find(self, query: str) -> Hits:
        """Return the hits of a query."""
        return self.definitions.find(query)

    def senses(self, word: str) -> Senses:
        """Return the senses of a word, a phrase or any query."""
        return self.definitions.senses(word)

    def senses_by_year(self, word: str, *, by: str | None = None, where: Where | None = None) -> Table:
        """Return the share of each of a word's senses in each year."""
        shares = Shares(self.senses(word).predictions(), self.definitions.partition(NAMED, by, where))
        return SenseLines(shares).table()

    def documents(self) -> Table:
        """Return its documents, with their dates and columns."""
        return documents_table(self.data.documents)

    def words(self) -> Table:
        """Return its words, with their counts."""
        lexicon = self.data.lexicon
        return Table(("word", "count"), list(zip(lexicon.words, lexicon.counts.tolist(), strict=True)))

    def forms(self, word: str) -> Table:
        """Return the forms of a word, with their counts."""
        return forms_table(self.data, self.data.finder.find(word))

    def unknown_forms(self) -> Table:
        """Return the forms that the lemmatiser did not know, the commonest first."""
        return unknown_forms_table(self.data)

    def lemma_corrections(self) -> Table:
        """Return the uses, forms and lemmas that were corrected."""
        return corrections_table(self.data, self.definitions.citation_pattern)

    def passages(self, word: str) -> Table:
        """Return every passage with a word."""
        return Concordance(self.data, word_hits(self.data, self.data.finder.find(word))).table()

    def search(self, query: str, *, where: Where | None = None) -> Table:
        """Return the passages that a query finds, and warn if more uses are written with other accents."""
        if sentence := self.definitions.other_accents(query).sentence():
            warnings.warn(sentence, stacklevel=2)
        return self.concordance(query, where).table()

    def concordance(self, query: str, where: Where | None = None) -> Concordance:
        """Return the passages that a query finds, for a caller that reports other accents itself."""
        return Concordance(self.data, self.find(query), select(self.data, where))

    def frequency(
        self,
        queries: Queries,
        *,
        by: str | None = None,
        periods: str | None = None,
        where: Where | None = None,
        smoothing: int = 0,
    ) -> Table:
        """Return the queries' rates per million tokens. Without `periods`, by single years where the dates allow."""
        partition = self.definitions.partition(periods or FINE, by, where)
        return frequency.frequency(self.definitions.find_each(queries), partition, smoothing).table()

    def rivals(
        self, query: str, *, by: str | None = None, periods: str | None = None, where: Where | None = None
    ) -> Table:
        """Return what could stand in a query's place, the best first, with any year in which one replaced the other."""
        partition = self.definitions.partition(periods or FINE, by, where)
        return rivals_table(*resolve_subject(self.data, query, self.definitions), partition)

    def spread(self, query: str, *, by: str, where: Where | None = None, with_all: bool = False) -> Table:
        """Return each group's first use of a query, earliest first. `with_all` adds the groups that never use it."""
        return spread(self.data, self.find(query), by, where).table(self.definitions.citation_pattern, with_all)

    def uptake(self, query: str, *, by: str, periods: str | None = None, where: Where | None = None) -> Table:
        """Return how many of the groups that speak in each period have used a query by then."""
        return spread(self.data, self.find(query), by, where).uptake(self.definitions.resolve_periods(periods)).table()

    def similar_passages(
        self,
        uses: Ids = (),
        *,
        marked: str | None = None,
        other_words: bool = False,
        without: Queries = (),
        by: str | None = None,
        periods: str | None = None,
        where: Where | None = None,
    ) -> Table:
        """Return the passages most like those around some uses, and like those that are right in the set `marked`.

        `other_words` leaves out the passages with their key words, and `without` those with any other queries.
        """
        partition = self.definitions.partition(periods, by, where, spread=False)
        sets = self.definitions.passage_sets
        return search(sets, self.definitions, partition, uses, marked, other_words, without)[0].table()

    def mark_passages(self, name: str, *, right: Ids = (), wrong: Ids = (), unmarked: Ids = ()) -> None:
        """Mark the passages around some uses in a set. Any query can then find the right ones as `passages:name`."""
        mark_passages(self.data, self.definitions.passage_sets, name, right, wrong, unmarked)

    def marked_passages(self, name: str | None = None) -> Table:
        """Return the marked passages of one set, or of all."""
        sets = self.definitions.passage_sets
        return marks_table(self.data, [sets.named(name)] if name else sets.all())

    def collocates(
        self,
        query: str,
        *,
        by: str | None = None,
        periods: str | None = None,
        where: Where | None = None,
        window: int = collocates.DEFAULT_WINDOW_TOKENS,
        side: str = "both",
        min_count: int = 1,
    ) -> Table:
        """Return the words that stand near a query's hits, the strongest first."""
        partition = self.definitions.partition(periods, by, where)
        return collocates.collocates(self.find(query), partition, window, side, min_count).table

    def grammar(
        self,
        query: str,
        *,
        by: str | None = None,
        periods: str | None = None,
        where: Where | None = None,
        features: Queries = (),
    ) -> Table:
        """Return the shares of a query's forms, features and partners in the trees, or only of such as “Voice”."""
        partition = self.definitions.partition(periods, by, where, spread=False)
        return Profile({query: self.definitions.uses(query)}, partition).table(split_list(features))

    def keywords(
        self, where: Where, *, against: Where | None = None, periods: str | None = None, min_count: int = 1
    ) -> Table:
        """Return the words that some documents use more or less than others, or than the rest.

        The groups are compared within each period, unless `periods` is “none”.
        """
        groups = contrast(self.data, where, against, self.definitions.resolve_periods(periods))
        return keywords.keywords(groups, min_count)

    def differences(
        self,
        where: Where,
        *,
        against: Where | None = None,
        periods: str | None = None,
        progress: Progress | None = None,
    ) -> Table:
        """Return the words that two groups use most differently, and when they parted. `periods` is as for keywords."""
        spec = self.definitions.resolve_periods(periods)
        groups = contrast(self.data, where, against, spec, differences.FINEST_PERIODS)
        return differences.differences(groups, progress).table

    def axis(
        self,
        queries: Queries,
        start: Queries,
        end: Queries,
        *,
        by: str | None = None,
        periods: str | None = None,
        where: Where | None = None,
        smoothing: int = 0,
    ) -> Table:
        """Return where the queries lie between two poles: at −1 are the words of `start`, and at 1 those of `end`."""
        partition = self.definitions.partition(periods or FINE, by, where)
        poles = self.definitions.members(start), self.definitions.members(end)
        return axes.axis(self.definitions.find_each(queries), *poles, partition, smoothing).curves.table()

    def similarity(
        self,
        query: str,
        others: Queries,
        *,
        by: str | None = None,
        periods: str | None = None,
        where: Where | None = None,
        smoothing: int = 0,
    ) -> Table:
        """Return how similar the uses of a query are to those of others, over time."""
        partition = self.definitions.partition(periods or FINE, by, where)
        return axes.similarity(self.find(query), self.definitions.find_each(others), partition, smoothing).table()

    def look_alikes(self) -> dict[str, str]:
        """Return the words with a letter of another script or a stray mark, each with the word that it looks like."""
        return find_look_alikes(self.data)

    def spellings(self) -> dict[str, str]:
        """Return old, replaced or misread spellings, each with the word that it stands for, as `corrections`."""
        return as_corrections(self.data, self.data.variants_to_list())

    def variants(self) -> Table:
        """Return the spellings that stand for others: why, how often, and whether they are merged."""
        return variants_table(self.data, self.data.variants_to_list())

    def recurring_lines(self) -> list[str]:
        """Return running heads, licences and the like. They serve as `left_out_lines`."""
        return [line for each in recurring_lines(self.data) for line in each.lines]

    def phrases(self) -> Table:
        """Return the pairs of words that are candidates for phrases. The first column serves as `phrases`."""
        return suggested_phrases(self.data)

    def health(self) -> Table:
        """Return the import's report and what looks wrong in the corpus as it is now, the most harmful first."""
        return Table(Finding._fields, sort_by_severity(self.findings() + self.data.health()))

    def report(self) -> Table:
        """Return what the import skipped, could not date, or had to decide."""
        return Table(Finding._fields, self.findings())

    def findings(self) -> list[Finding]:
        """Return the rows of the report."""
        return [Finding(*row) for row in self.data.files.json(REPORT_FILE)]

    def table(self) -> Table:
        return self.words()
