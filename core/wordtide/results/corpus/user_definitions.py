"""What the scholar has defined for a corpus: its periods, its citation pattern, word sets, senses and passage sets."""

import json
import threading
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from importlib import import_module

import numpy as np

from wordtide.concepts.counts import document_term_matrix
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.partition import FINE, NAMED, Partition, Where, default_period_spec, partition
from wordtide.corpus.periods import divide
from wordtide.corpus.search.accents import NO_OTHER_ACCENTS, OtherAccents, other_accents
from wordtide.corpus.search.form_index import build_form_index
from wordtide.corpus.search.hits import Hits
from wordtide.corpus.search.query import find, resolve_subject
from wordtide.corpus.search.quotation import checked_citation_pattern
from wordtide.corpus.search.syntax import SET, Term, literal_query, parse, split_list
from wordtide.corpus.store.documents import metadata_columns, span_of
from wordtide.errors import WordtideError
from wordtide.project.conflicts import Conflict
from wordtide.project.journal import Entry, Journal
from wordtide.project.legacy.senses import anchors_to_keep, lacks_anchors
from wordtide.project.result import ResultStore
from wordtide.project.word_sets import word_set, word_sets
from wordtide.results.corpus.passage_sets.log import PassageSets
from wordtide.results.corpus.sense_conflicts import sense_conflicts
from wordtide.results.corpus.sense_log import JournalSenseLog, SenseEntries, steps_of
from wordtide.results.corpus.text_identity import CorpusTexts, revisions_with
from wordtide.senses.classification.features import spellings_of_forms
from wordtide.senses.classification.predictions import Predictions
from wordtide.senses.inventories.inventory import Inventory
from wordtide.senses.inventories.sense_history import Sense
from wordtide.senses.inventories.steps import Step
from wordtide.senses.word_senses import Senses
from wordtide.settings import unknown_name_error
from wordtide.uses.space import shared_space
from wordtide.wording import join_few

CITING = "citing"
PERIODS = "periods"
_MAX_QUERIES = 50


class Definitions:
    """A corpus together with the journal's definitions. Queries that name a word set or a sense go through it."""

    def __init__(self, project: ResultStore, corpus: Corpus, hashes: Sequence[str]) -> None:
        """`hashes` are those of the texts of the import, and of each addition since."""
        self._project = project
        self._corpus = corpus
        self.texts = CorpusTexts(project, corpus, hashes)
        self.passage_sets = PassageSets(project.journal, self.texts)
        self._sense_entries = SenseEntries(project, self.texts)
        self._cached_senses = lru_cache(3)(self._load_senses)
        self._partition = lru_cache(8)(
            lambda periods, by, where, spread: partition(corpus, periods, by, json.loads(where), spread=spread)
        )
        self._in_progress = threading.local()

    def warm_caches(self) -> None:
        """Fill the caches that queries, senses and counting need, so that the first is as quick as the rest."""
        corpus = self._corpus
        build_form_index(corpus.store)
        self.other_accents(corpus.lexicon.words[-1])
        self.find(literal_query(corpus.lexicon.words[-1]))
        for periods in (NAMED, FINE):
            self.partition(periods)
        shared_space(corpus)
        spellings_of_forms(corpus)
        document_term_matrix(corpus)
        if corpus.dependencies:
            corpus.dependencies.build_index()
        import_module("scipy.cluster.vq")

    def partition(
        self, periods: str | None = None, by: str | None = None, where: Where | None = None, spread: bool = True
    ) -> Partition:
        """Return the documents' division into periods and groups. The last few are cached."""
        return self._partition(self.resolve_periods(periods), by, json.dumps(where or {}), spread)

    def resolve_periods(self, periods: str | None) -> str | None:
        """Return `periods`, with NAMED replaced by the corpus's own periods, or by None if it has no dates."""
        if periods != NAMED:
            return periods
        return self.periods if span_of(self._corpus.documents) else None

    @property
    def has_named_periods(self) -> bool:
        """Whether the scholar has set the corpus's periods."""
        return bool(self.texts.newest(PERIODS))

    @property
    def periods(self) -> str:
        """The corpus's own periods, which every view starts from. Until some are named, they are of equal size."""
        return str(self.texts.newest(PERIODS) or default_period_spec(self._corpus))

    def name_periods(self, periods: str) -> None:
        """Set the corpus's own periods. An empty text goes back to those of equal size."""
        periods = periods.strip()
        if periods and divide(self._corpus, range(len(self._corpus.documents)), periods)[0][0].years is None:
            raise WordtideError("A corpus's periods must be stretches of time, like Early=1800..1849,Late=1850..1899.")
        self._project.journal.add(Entry(PERIODS, "", self.texts.id, "naming the periods", periods))

    def periods_covering(self, documents: Sequence[int], periods: str | None = None) -> str:
        """Return `periods` if they divide all of these documents that have a date, and else ones of equal size.

        By default the corpus's own are tried.
        """
        if periods or self.has_named_periods:
            periods = periods or self.periods
            with suppress(WordtideError):
                divided = divide(self._corpus, documents, periods)[0]
                dated_count = sum(each.years is not None for each in self._corpus.counted_documents(documents).values())
                if len(divided) > 1 and sum(len(each.documents) for each in divided) == dated_count:
                    return periods
        return default_period_spec(self._corpus, documents)

    @property
    def citation_pattern(self) -> str:
        """The scholar's pattern for citing passages; empty for the usual way."""
        return str(self.texts.newest(CITING) or "")

    def cite_by(self, pattern: str) -> None:
        """Set the citation pattern. An empty one goes back to the usual way."""
        pattern = checked_citation_pattern(pattern, metadata_columns(self._corpus.documents))
        self._project.journal.add(Entry(CITING, "", self.texts.id, "setting how passages are cited", pattern))

    def uses(self, subject: str) -> Hits:
        """Return the uses of what a page is about: a word as the corpus counts it, or else a query."""
        return resolve_subject(self._corpus, subject, self)[1]

    def senses(self, typed: str) -> Senses:
        """Return the senses of a word or a query. The last few are cached."""
        return self._cached_senses(" ".join(typed.split()))

    def _load_senses(self, typed: str) -> Senses:
        word, uses = resolve_subject(self._corpus, typed, self)
        if word != typed and resolve_subject(self._corpus, word, self)[0] == word:
            return self._cached_senses(word)
        log = JournalSenseLog(self._sense_entries, word, uses)
        return Senses(self._corpus, word, uses, log, self, lambda: self.resolve_periods(NAMED))

    def inventories(self) -> dict[str, Inventory]:
        """Return the senses, without their labels, of each word that has any, under the word as it was filed."""

        def without_uses(entry: Entry) -> list[Step]:
            return [step | {"uses": []} if "uses" in step else step for step in entry.body["steps"]]

        by_word = defaultdict(list)
        for entry in (*self._sense_entries.legacy_entries(), *self._sense_entries.stored()):
            by_word[entry.subject].append(entry)
        inventories = {
            word: Inventory(steps_of(self._project.journal, entries, without_uses)) for word, entries in by_word.items()
        }
        return {word: inventory for word, inventory in inventories.items() if inventory.senses}

    def sense_conflicts(self) -> list[Conflict]:
        """Return where merged copies disagree about senses or labels. No use is classified for this."""
        entries = self._sense_entries.stored()
        # Conflicts need a branch in the journal, labels from two corpora, or an old format, which logs no branches.
        is_successive = not self._project.journal.has_branches() and len({each.scope for each in entries}) < 2
        if is_successive and not any(map(lacks_anchors, entries)):
            return []
        uses: dict[str, Hits] = {}
        for subject in dict.fromkeys(each.subject for each in entries):
            try:
                word, hits = resolve_subject(self._corpus, subject, self)
            except WordtideError:  # its texts are gone, and its labels are not
                word = subject
                hits = Hits.at(np.empty(0))
            uses[word] = hits
        logs = {word: JournalSenseLog(self._sense_entries, word, hits) for word, hits in uses.items()}
        return [conflict for word, log in logs.items() for conflict in sense_conflicts(log, word)]

    def before_deletion(self) -> None:
        """Store what it takes to find the senses, labels and periods again in another import of these texts."""
        if self._project.journal.all_entries():
            anchors = anchors_to_keep(self._project, self.texts.id, revisions_with(self._project, self.texts.id))
            self._project.journal.add(self.texts.deletion_entry(), *anchors)

    @property
    def journal(self) -> Journal:
        """The project's journal, which holds the definitions."""
        return self._project.journal

    def set_names(self) -> list[str]:
        """Return the names of the project's word sets."""
        return [each.name for each in word_sets(self._project.journal)]

    def word_set(self, name: str) -> Sequence[str]:
        """Return the members of a word set."""
        return word_set(self._project.journal, name).words

    def accepted_passages(self, name: str) -> Hits:
        """Return the marked word of each passage that is right in a passage set."""
        return self.passage_sets.named(name).accepted

    def find(self, query: str) -> Hits:
        """Return the hits of a query."""
        return find(self._corpus, query, self)

    def other_accents(self, query: str, documents: np.ndarray | None = None) -> OtherAccents:
        """Return the uses that a word or a query misses only for their accents, in marked documents or in all."""
        if query not in self._corpus.word_ids:
            return other_accents(self._corpus, query, self, documents)
        try:
            return other_accents(self._corpus, literal_query(query), self, documents)
        except WordtideError:  # in split text, even a quotation mark may be a word
            return NO_OTHER_ACCENTS

    def find_each(self, queries: str | Sequence[str]) -> dict[str, Hits]:
        """Return the hits of several queries, given as a list or with commas between them."""
        listed = split_list(queries)
        if not 0 < len(listed) <= _MAX_QUERIES:
            raise WordtideError(f"Type from one to {_MAX_QUERIES} words or queries, with commas between them.")
        return {query: self.find(query) for query in listed}

    def members(self, queries: str | Sequence[str]) -> dict[str, Hits]:
        """Return what `find_each` would, but with a word set standing for each of its words."""
        listed: list[str] = []
        for query in split_list(queries):
            term = parse(query)
            listed += self.word_set(term.text) if isinstance(term, Term) and term.field == SET else [query]
        return {query: self.find(query) for query in listed}

    def sense(self, name: str) -> Hits:
        """Return the uses that have a sense, which is named as for `find_sense`."""
        predictions, sense = self.find_sense(name)
        return predictions.uses[predictions.is_in_branch(sense.id)] if sense else Hits.at(np.empty(0))

    def find_sense(self, name: str) -> tuple[Predictions, Sense | None]:
        """Return the predictions of the word that has a sense, in which it is shown, and the sense unless it is gone.

        The name is “bishop”, or “pontifex/bishop” if several words have a sense of that name.
        """
        all_senses = [(word, sense.name) for word, each in self.inventories().items() for sense in each.senses.values()]
        key = _name_key(name)
        matches = [(word, sense) for word, sense in all_senses if key in map(_name_key, (sense, f"{word}/{sense}"))]
        word, _, sense_name = name.partition("/")
        # The word may be spelled otherwise than it was filed.
        if not matches and sense_name and self.senses(word).predictions().inventory.named(sense_name):
            matches = [(word, sense_name)]
        if not matches:
            names = [f"{word}/{sense}" for word, sense in all_senses]
            raise unknown_name_error("sense", name, names) if names else WordtideError("No word has senses yet.")
        if len(matches) > 1:
            raise WordtideError(f"Say whose sense is meant: {join_few(f'{each}/{name}' for each, _ in matches)}.")
        word, name = matches[0]
        predictions = self._predictions(word, name)
        return predictions, predictions.inventory.named(name)

    def _predictions(self, word: str, sense: str) -> Predictions:
        in_progress = vars(self._in_progress).setdefault("words", set())
        if word in in_progress:
            raise WordtideError(f"The senses of “{word}” cannot be defined by themselves.")
        in_progress.add(word)
        try:
            return self.senses(word).predictions_showing(sense)
        finally:
            in_progress.remove(word)


def _name_key(name: str) -> str:
    """Return a sense's name without case, spaces, or the quotation marks that a query cannot hold."""
    return "".join(literal_query(name).strip('"').split()).casefold()
