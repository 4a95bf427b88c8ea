"""`Senses`, the API for one word's senses in one corpus."""

import threading
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import count

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.partition import BROAD, Where, partition, select
from wordtide.corpus.search.hits import Hits
from wordtide.corpus.search.query import SavedDefinitions
from wordtide.errors import WordtideError
from wordtide.progress import Progress
from wordtide.senses.attestations import Attestations
from wordtide.senses.classification.clusters import clusters_from_pairs, distinctive_words, find_clusters
from wordtide.senses.classification.cross_validation import EncoderComparison, cross_validate
from wordtide.senses.classification.encoder_choice import encoder_named, encoder_title, passages_to_encode
from wordtide.senses.classification.encoder_features import EncodedUses, EncoderFeatures
from wordtide.senses.classification.features import extract_features
from wordtide.senses.classification.predictions import Predictions
from wordtide.senses.classification.set_phrases import find_set_phrases
from wordtide.senses.coverage import Gap, find_gaps, gaps_table
from wordtide.senses.dictionaries.readers.pasted import parse_entry
from wordtide.senses.entry_senses import (
    Dictionary,
    LocatedEntry,
    choose_homograph,
    entry_steps,
    locate_entry,
    quotations_table,
)
from wordtide.senses.inventories import steps
from wordtide.senses.inventories.attestation_editing import AttestationEditor
from wordtide.senses.inventories.attestation_history import FIRST, LAST
from wordtide.senses.inventories.editing import MAX_NAME_LETTERS, SenseLog, valid_name
from wordtide.senses.inventories.inventory import MAX_SENSES, Inventory
from wordtide.senses.inventories.label_history import SCRIPT, UNCLEAR, UNSORTED
from wordtide.senses.inventories.steps import Step
from wordtide.senses.quantification.shares import Shares
from wordtide.serialisation import PathLike
from wordtide.table import Table
from wordtide.uses.contextual.cache import VectorCache
from wordtide.uses.contextual.checkpoint import Checkpoint
from wordtide.uses.contextual.encoding import encode_passages
from wordtide.uses.contextual.installed import find_encoder
from wordtide.uses.space import shared_space

_MAX_USES = 500_000
_MIN_USES_TO_SPLIT = 4
_WORDS_IN_A_NAME = 3
_MAX_SEEDS = 60


class Senses(AttestationEditor):
    """The senses of one word in one corpus. Every change is on the disk when it returns.

    Until any are defined, they are the clusters and set phrases that the program suggests.
    """

    def __init__(
        self,
        corpus: Corpus,
        word: str,
        uses: Hits,
        log: SenseLog,
        saved: SavedDefinitions | None = None,
        default_periods: Callable[[], str | None] = lambda: BROAD,
    ) -> None:
        if len(uses) > _MAX_USES:
            raise WordtideError(
                f"“{word}” has {len(uses):,} uses, and senses can be sorted for up to {_MAX_USES:,}. Ask for a phrase "
                "or a narrower query."
            )
        super().__init__(corpus, word, uses, log, saved)
        self.encodings = EncodedUses(corpus, uses, log.cache_folder)
        self._default_periods = default_periods
        self._features = extract_features(corpus, uses, shared_space(corpus))
        self._cached_predictions: dict[bool, tuple[object, Predictions]] = {}
        self._lock = threading.RLock()

    def predictions(self, *, unfolded: bool = False) -> Predictions:
        """Return the sense of every use, by the current labels. With `unfolded`, it is as if no branch were folded."""
        with self._lock:
            current = self._current_steps()
            inventory = self._inventory()
            unfolded = unfolded and any(map(inventory.tree.is_folded, inventory.senses))
            key = current, self.encodings.version()  # a worker may have encoded more meanwhile
            if unfolded not in self._cached_predictions or self._cached_predictions[unfolded][0] != key:
                encoded = self.encodings.encoder_features(inventory.encoder) if inventory.encoder else None
                all_steps = [*current, steps.fold(opened=inventory.senses)] if unfolded else current
                self._cached_predictions[unfolded] = key, self._predict(all_steps, encoded)
            return self._cached_predictions[unfolded][1]

    def predictions_showing(self, sense: str) -> Predictions:
        """Return the predictions, with all branches unfolded if the sense of this name lies in a folded one."""
        inventory = self._inventory()
        named = inventory.named(sense)
        return self.predictions(unfolded=named is not None and named != inventory.tree.shown_for(named.id))

    def _predict(self, all_steps: Sequence[Step], encoded: EncoderFeatures | None) -> Predictions:
        return Predictions(self.corpus, self.hits, self._features, Inventory(all_steps), self._matches, encoded)

    @cached_property
    def _suggested_steps(self) -> list[Step]:
        phrases = find_set_phrases(self.corpus, self.hits, self._features, self.word)
        is_free = ~self.corpus.uncounted.holds(self.hits.starts)
        for phrase in phrases:
            is_free &= ~self._matches(phrase.rule)
        clusters = find_clusters(self._features, np.flatnonzero(is_free)) if is_free.any() else []
        only_name = "other uses" if phrases else "all uses"
        names = [only_name] if len(clusters) == 1 else self._name_clusters(clusters, [])
        suggested: list[Step] = []
        for name, rows in zip(names, clusters, strict=True):
            sense = steps.CLUSTER_PREFIX + name
            suggested += [steps.define(sense, name), steps.seed(sense, self.hits.starts[rows])]
        suggested += [steps.define(steps.PHRASE_PREFIX + each.name, each.name, rules=[each.rule]) for each in phrases]
        return suggested

    def _name_clusters(self, clusters: Sequence[np.ndarray], used_names: list[str]) -> list[str]:
        """Return names that are not among `used_names`, from the words that set each cluster apart from the others."""
        names: list[str] = []
        rows = np.concatenate(clusters) if clusters else np.empty(0, np.int64)
        nearby = self._features.nearby[rows]
        for cluster in clusters:
            words = distinctive_words(self.corpus, self.hits[rows], nearby, np.isin(rows, cluster), _WORDS_IN_A_NAME)
            name = ", ".join(words)[:MAX_NAME_LETTERS]
            numbers = count(len(names) + len(used_names) + 1)
            while not name or name.casefold() in map(str.casefold, [*names, *used_names, UNCLEAR]):
                name = f"group {next(numbers)}"
            names.append(name)
        return names

    def uses(self, *, where: Where | None = None) -> Table:
        """Return every use with its sense, who set it, its citation and its document's metadata.

        Without `where`, the labels whose passages this corpus lacks come last, with no id.
        """
        table = self.predictions().table(select(self.corpus, where))
        missing = [tuple(map(label.get, table.columns)) for label in self._labels_where(lambda uses: uses < 0)]
        return Table(table.columns, [*table.rows, *missing]) if missing and not where else table

    def shares(self, *, by: str | None = None, periods: str | None = None, where: Where | None = None) -> Table:
        """Return each sense's share in each period and group, with its interval."""
        return self._shares(by, periods, where).table()

    def tree(self, *, by: str | None = None, periods: str | None = None, where: Where | None = None) -> Table:
        """Return the shares along the tree of senses. That of an open branch is the sum of those within it."""
        return self._shares(by, periods, where).tree_table()

    def methods(self, *, by: str | None = None, periods: str | None = None, where: Where | None = None) -> str:
        """Return a paragraph for a paper, with the number checked and the accuracy."""
        return self._shares(by, periods, where).methods(self.word)

    def to_ask(self, number: int = 1) -> list[int]:
        """Return the uses whose labels would teach the classifier most."""
        return self.hits.starts[self.predictions().to_ask(number)].tolist()

    def to_check(
        self, number: int = 1, *, by: str | None = None, periods: str | None = None, where: Where | None = None
    ) -> list[int]:
        """Return the next uses of the random sample. Give their senses to `check`, without looking at the guesses.

        They are spread evenly over the periods. The same sample serves every way of grouping them.
        """
        return self.hits.starts[self._shares(by, periods, where).to_check(number)].tolist()

    def _shares(self, by: str | None, periods: str | None, where: Where | None) -> Shares:
        return Shares(self.predictions(), partition(self.corpus, periods or self._default_periods(), by, where))

    def entries_in(self, dictionary: Dictionary) -> list[LocatedEntry]:
        """Return a dictionary's entries for the word, one for each homograph, with their quotations located."""
        entries = dictionary.entries_for(self.word, self.corpus)
        if not entries:
            raise WordtideError(f"“{dictionary.name}” has no entry for “{self.word}”.")
        return [locate_entry(each, self.corpus, self.hits) for each in entries]

    def read_entry(self, text: str) -> LocatedEntry:
        """Return an entry that was copied from a dictionary as text, with its quotations located."""
        return locate_entry(parse_entry(text, self.word), self.corpus, self.hits)

    def take_from(self, dictionary: Dictionary, *, homograph: int | None = None) -> str:
        """Add the senses of a dictionary's entry, with its quotations as examples, and say what was taken."""
        entry = choose_homograph(self.entries_in(dictionary), homograph, self._stored_inventory())
        return self.take_entry(entry, dictionary.name)

    def take_entry(self, entry: str | LocatedEntry, dictionary: str = "") -> str:
        """Add the senses of one entry, which may be given as its text, and say what was taken.

        They take the place of any suggestions. Taking an entry again only adds the quotations that are newly found.
        """
        located = self.read_entry(entry) if isinstance(entry, str) else entry
        inventory = self._stored_inventory()
        new_steps = entry_steps(located, dictionary, inventory, self.corpus)
        title = f"“{located.entry.label}”" + (f" from “{dictionary}”" if dictionary else "")
        if new_steps:
            self._require_few_classes([*self.log.steps(), *new_steps], len(inventory.classes))
            self._commit(f"taking the entry {title}", new_steps, keep_suggestions=False)
        if any(step["do"] == "define" for step in new_steps):
            return f"Took {title}: {located.summary()}."
        return f"You have taken {title} before. Quotations that are newly located: {len(new_steps):,}."

    def quotations(self) -> Table:
        """Return the quotations that came with a dictionary's senses, and where they were located."""
        return quotations_table(self._stored_inventory(), self.corpus, self.hits)

    def gaps(self) -> Table:
        """Return the clusters of uses that fit none of the senses, and the senses of which no use is known."""
        if self.are_suggested:
            raise WordtideError(f"First give “{self.word}” its senses, or take them from a dictionary.")
        predictions = self.predictions(unfolded=True)
        return gaps_table(predictions, find_gaps(predictions))

    def attestations(self) -> Table:
        """Return each sense's first and last use, whether that is confirmed, and whether it antedates a dictionary."""
        return Attestations(self.predictions()).table()

    def candidates(self, sense: str, *, last: bool = False, number: int = 20) -> Table:
        """Return the earliest uses that could have a sense, also those classified elsewhere; or the latest."""
        existing = self._sense(self._inventory(), sense)
        attestations = Attestations(self.predictions_showing(existing.name))
        return attestations.candidates_table(existing.id, LAST if last else FIRST, number)

    def adopt_cluster(self, cluster: Gap) -> None:
        """Make a sense of a cluster that fits no other. Its typical uses guide the classifier, and are no labels."""
        name = valid_name(self._inventory(), cluster.name[:MAX_NAME_LETTERS], None)
        sense = steps.new_id()
        seeds = self.hits.starts[cluster.rows[: min(_MAX_SEEDS, (len(cluster.rows) + 1) // 2)]]
        self._commit(f"adding “{name}”", [steps.define(sense, name), steps.seed(sense, seeds)])

    def start_from_pairs(self, pairs: Sequence[tuple[int, int, float]], what: str) -> list[str]:
        """Make senses from pairs of uses that were judged alike (above 0) or apart (below), and return their names."""
        rows = self.hits.rows_of(np.array([(first, second) for first, second, _ in pairs]).ravel()).reshape(-1, 2)
        existing = [each.name for each in self._stored_inventory().senses.values()]
        clusters = clusters_from_pairs(self._features, rows, np.array([judgment for *_, judgment in pairs]))
        clusters = clusters[: max(MAX_SENSES - len(self._stored_inventory().classes), 0)]
        names = self._name_clusters(clusters, existing)
        new_steps = []
        for name, cluster in zip(names, clusters, strict=True):
            sense = steps.new_id()
            new_steps += [steps.define(sense, name), steps.label(sense, self.hits.starts[cluster], SCRIPT)]
        self._commit(what, new_steps, keep_suggestions=False)
        return names

    def split(self, sense: str) -> str:
        """Split a sense in two by the contexts of its uses, and return the new name.

        Its labels stay with it, and its checks are asked again.
        """
        predictions = self.predictions()
        old = self._sense(predictions.inventory, sense)
        if predictions.inventory.tree.children(old.id):
            raise WordtideError(f"“{old.name}” has senses below it already. Unfold it, or split one of those.")
        if old not in predictions.senses:
            raise WordtideError(f"“{old.name}” lies in a folded branch. Unfold that first.")
        rows = np.flatnonzero(predictions.sense == predictions.senses.index(old))
        halves = [] if old.rules or len(rows) < _MIN_USES_TO_SPLIT else find_clusters(self._features, rows, 2)
        if len(halves) < 2:
            reason = "is defined by a query" if old.rules else "has too few different uses"
            raise WordtideError(f"“{old.name}” {reason}, so it cannot be split. Move some passages to a new sense.")
        halves.sort(key=lambda half: -np.count_nonzero(predictions.labelled[half] >= 0))
        used_names = [*(each.name for each in predictions.inventory.senses.values()), UNCLEAR, UNSORTED]
        name = valid_name(predictions.inventory, self._name_clusters(halves, used_names)[1], None)
        new = steps.new_id()
        seeds = steps.seed(old.id, self.hits.starts[halves[0]]), steps.seed(new, self.hits.starts[halves[1]])
        definition = steps.define(new, name, parent=old.parent)
        self._commit(f"splitting “{old.name}”", [definition, *seeds, steps.recheck(old.id)])
        return name

    def encode(
        self, encoder: PathLike | Checkpoint, *, uses: int | None = None, progress: Progress | None = None
    ) -> str:
        """Have a pretrained encoder read a random sample of the uses and the examples, and return its name.

        The classifier does not use it until `sort_by` says so.
        """
        checkpoint = find_encoder(encoder)
        predictions = self.predictions()
        passages = passages_to_encode(self.encodings, predictions, uses)
        cache = VectorCache(self.encodings.folder, checkpoint.fingerprint)
        encode_passages(checkpoint, cache, passages, progress or Progress())
        choice = predictions.inventory.encoder
        if choice and choice.fingerprint == checkpoint.fingerprint:
            self.sort_by(choice.fingerprint, alone=choice.alone)  # the sample may have another size now
        return checkpoint.name

    def encoder_comparison(self) -> EncoderComparison:
        """Return how well the labelled uses are classified without an encoder, and with each that has read them."""
        return cross_validate(self.encodings, partial(self._predict, self._current_steps()))

    def compare_encoders(self) -> Table:
        """Return the accuracy on the labelled uses without an encoder, and with each that has read the word."""
        return self.encoder_comparison().table()

    def sort_by(self, encoder: str | None, *, alone: bool = False) -> None:
        """Classify by an encoder that has read the word, with the built-in features or `alone`; or by none."""
        choice = None if encoder is None else encoder_named(self.encodings, self.word, encoder)._replace(alone=alone)
        if choice and self.are_suggested:
            raise WordtideError(f"First give “{self.word}” its senses, or keep the suggested ones.")
        if choice != self._inventory().encoder:
            self._commit(f"sorting by {encoder_title(choice)}", [steps.sort_by(choice)])
