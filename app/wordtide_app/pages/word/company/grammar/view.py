"""A word's forms, features and partners in the trees, by period and group. It reads the uses, and needs no model."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from json import dumps, loads
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtWidgets import QStackedWidget

from wordtide import StoredCorpus, WordtideError
from wordtide.concepts.grammar.blocks import Block
from wordtide.concepts.grammar.partners import function_word_mask, typicality
from wordtide.concepts.grammar.profile import BlockShares, Profile
from wordtide.corpus.partition import NAMED, beside_the_rest, describe_selection
from wordtide.corpus.periods import PLACED
from wordtide.corpus.search.syntax import split_list
from wordtide.results.corpus.query_notes import query_notes
from wordtide.results.corpus.rereading import may_lack_morphology
from wordtide_app.background import BackgroundTask
from wordtide_app.formatting import column_title
from wordtide_app.pages.concepts.savable_view import QueryView
from wordtide_app.pages.reading.passage_model import Passages, Tag
from wordtide_app.pages.word.company.grammar.block_list import BlockList, BlockSummary
from wordtide_app.pages.word.company.grammar.charts import share_bars_chart, share_curves_chart
from wordtide_app.pages.word.company.grammar.share_table import ShareTable
from wordtide_app.pages.word.company.grammar.wording import describe_share, share_title
from wordtide_app.plots.panel import PlotPanel
from wordtide_app.widgets.controls import dropdown, label, tooltip
from wordtide_app.widgets.layouts import panel, row
from wordtide_app.widgets.lazy_view import WORKING

_EXAMPLES = 4
_LEAST_CONTENT_SHARE = 0.05
_ROWS_IN_A_FIGURE = {"bars": 8, "curves": 4}
_ORDERS = {
    "Commonest first": "count",
    "Top of each column": "columns",
    "Most typical first": "typicality",
    "With function words": "all",
}
_ORDER_HELP = "A typical partner keeps to this word, and is rare elsewhere (logDice). Those seen once come last."
_PLACED_NOTE = "A text dated across periods counts in that of its middle year."
_REST_HELP = "Choose some texts with Only where, such as all kinds of verse, and set them beside all the others."


class _Sketch(NamedTuple):
    """What is the same for all blocks."""

    profile: Profile
    summaries: list[BlockSummary]
    notes: list[str]
    footnotes: list[str]


class _Answer(NamedTuple):
    sketch: _Sketch
    shares: list[BlockShares]
    """The block's shares in each cell, after those in all cells together if there are several."""
    order: list[int]
    notes: list[str]


def _listed_values(profile: Profile, block: Block, order: str) -> list[int]:
    """Return the values to list, in one of the _ORDERS. Function words stay where there is hardly anything else."""
    corpus = profile.partition.corpus
    values = profile.order(block)
    if block.partners is not None and order != "all":
        if order == "typicality":
            values = np.lexsort((-typicality(corpus, block), block.counts == 1))
        content_words = values[~function_word_mask(corpus, block)[values]]
        if block.counts[content_words].sum() >= _LEAST_CONTENT_SHARE * len(block.use):
            values = content_words
    return list(values.tolist())


def _by_best_rank(shares: BlockShares, values: list[int]) -> list[int]:
    """Return each sample's commonest value first, then each one's second, and so on. One use gives no rank."""
    counts = shares.estimates.counts[:, values]
    ranks = np.argsort(np.argsort(-counts, axis=1, kind="stable"), axis=1)
    best_ranks = np.where(counts > 1, ranks, len(values)).min(axis=0)
    return [values[index] for index in np.argsort(best_ranks, kind="stable").tolist()]


def _summary(profile: Profile, block: Block) -> BlockSummary:
    values = np.argsort(-block.counts) if block.is_paradigm else _listed_values(profile, block, "count")
    examples = [block.names[value] for value in values[:_EXAMPLES]]
    return BlockSummary(block.key, block.title, block.base, len(block.base_uses), examples)


def _make_sketch(corpus: StoredCorpus, queries: Sequence[str], scope: Mapping[str, Any], with_rest: bool) -> _Sketch:
    """Return the sketch of some queries. `with_rest` sets the chosen texts beside all the others."""
    definitions = corpus.definitions
    subjects = {query: definitions.uses(query) for query in queries}
    if with_rest:
        partition = beside_the_rest(definitions.partition(scope["periods"], scope["by"], spread=False), scope["where"])
    else:
        partition = definitions.partition(**scope, spread=False)
    profile = Profile(subjects, partition)
    if not len(profile.hits):
        raise WordtideError(f"“{queries[0]}” does not occur here.")
    use_counts = zip(subjects, profile.use_counts, strict=True)
    notes = [f"“{query}” does not occur here." for query, count in use_counts if not count]
    if may_lack_morphology(corpus):
        notes.append("To see cases and tenses too, choose Corpus > Read its morphology.")
    if profile.hits.lengths.max() > 1 and len(profile.blocks) > 1:
        notes.append("A phrase is given the features and partners of its first word.")
    notes += [note for note in partition.notes if not note.startswith(PLACED)]
    footnotes = [_PLACED_NOTE for note in partition.notes if note.startswith(PLACED)]
    if with_rest:
        where = {column_title(name): values for name, values in scope["where"].items()}
        footnotes.append(f"The chosen texts have {describe_selection(where)}.")
    summaries = [_summary(profile, block) for block in profile.blocks.values()]
    return _Sketch(profile, summaries, notes, footnotes)


def _passages(shares: BlockShares, sample: int, value: int, title: str) -> Passages:
    """Return the passages that one share counts. Each is tagged with any partner, which may stand out of sight."""
    hits = shares.profile.uses_with(shares.block, value, shares.samples[sample])
    store = shares.profile.partition.corpus.store

    def tag(row: int) -> Tag:
        return Tag(", ".join(store.around(token, 0)[1] for token in hits.partners_of(int(hits.starts[row]))))

    return Passages(title, hits, tag=None if hits.partners is None else tag)


class GrammarView(QueryView):
    """The tab “Grammar”. It shows one block at a time, for the page's word and any others in the box."""

    title = "Grammar"
    kind = "grammar"
    passages_below = True

    def __init__(self, corpus: StoredCorpus) -> None:
        super().__init__(corpus, NAMED, "Compare with another word")
        self.feature = ""
        """The key of the block that was asked for, if any was."""
        self._ticked: list[str] = []
        self._answer: _Answer | None = None
        self._footnotes: list[str] = []
        self._noting = BackgroundTask(self, self._show_query_notes, self.notice.show_error)
        self._cached_sketch = lru_cache(1)(lambda arguments: _make_sketch(corpus, *loads(arguments)))
        self.rest = dropdown("The other texts", {"Without the rest": False, "Beside the rest": True})
        self.rest.setToolTip(tooltip(_REST_HELP))
        self.shape = dropdown("Show", {"As a table": "table", "As bars": "bars", "As curves": "curves"})
        self.order = dropdown("Order", _ORDERS)
        self.order.setToolTip(tooltip(_ORDER_HELP))
        self.blocks = BlockList()
        self.blocks.chosen.connect(self.show_block)
        self.table = ShareTable([self.order])
        self.table.share_clicked.connect(self._show_share_passages)
        self.table.word_opened.connect(self.word_opened)
        self.table.arranged.connect(self._draw)
        self.table.model.dataChanged.connect(self._read_ticks)
        self.plot = PlotPanel(self.title, [label("To draw other rows, tick them in the table.", "quiet")])
        self.plot.mark_clicked.connect(self._show_mark_passages)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.table)
        self._stack.addWidget(self.plot)
        top = row(self.scope, self.rest, self.shape, self.query, grow=self.query)
        body = panel(row(self.blocks, self._stack, grow=self._stack))
        self.lay_out(
            [top], body, queries=self.query, scope=self.scope, rest=self.rest, shape=self.shape, order=self.order
        )
        self.setFocusProxy(self.blocks)

    def show_word(self, word: str) -> None:
        if self.word:  # a block may be asked for before the first word is shown
            self.feature = ""
            self._ticked = []
        self.table.reset_order()
        self.blocks.show_blocks([])
        super().show_word(word)

    def show_block(self, key: str) -> None:
        """Show the block of a key, such as “Voice” or “>obj”."""
        if key != self.feature:
            self.restore({"feature": key, "values": []})

    def state(self) -> dict[str, Any]:
        return super().state() | {"feature": self.feature, "values": self._ticked}

    def restore(self, state: Mapping[str, Any]) -> None:
        wanted = state.get("feature", self.feature), list(state.get("values", self._ticked))
        if wanted != (self.feature, self._ticked):
            self.feature, self._ticked = wanted
            self.table.reset_order()
            self.refresh()
        super().restore(state)

    def make_work(self) -> Callable[[], Any]:
        scope = self.scope.state()
        self.rest.setEnabled(bool(scope["where"]))
        queries = [self.word, *split_list(self.query.text())]
        arguments = dumps([queries, scope, bool(scope["where"] and self.rest.currentData())])
        key = self.feature
        order = self.order.currentData()

        def work() -> _Answer:
            sketch = self._cached_sketch(arguments)
            profile = sketch.profile
            notes = []
            block = profile.main_block
            try:
                block = profile.block(key) if key else block
            except WordtideError:
                notes.append(
                    f"These uses have nothing under the heading that you chose, so this shows “{block.title}”."
                )
            shares = profile.shares(block)
            values = _listed_values(profile, block, order)
            if order == "columns" and block.partners is not None:
                values = _by_best_rank(shares, values)
            pooled = [profile.shares(block, pooled=True)] if len({each.cell for each in shares.samples}) > 1 else []
            return _Answer(sketch, [*pooled, shares], values, notes)

        return work

    def show_nothing(self, reason: str) -> None:
        super().show_nothing(reason)
        self._answer = None
        self._noting.discard()
        self.table.show_nothing(reason)
        self.plot.show_nothing(reason)
        if reason != WORKING:
            self.blocks.show_blocks([])

    def show_answer(self, answer: _Answer) -> None:
        self._answer = answer
        block = answer.shares[0].block
        self.notice.say([*answer.notes, *answer.sketch.notes])
        self.blocks.show_blocks(answer.sketch.summaries, block.key)
        self.blocks.setVisible(len(answer.sketch.summaries) > 1)
        self.order.setVisible(block.partners is not None)
        self.table.name = f"{block.title}, {self.word}"
        self.table.model.ticked = {number for number, value in enumerate(block.values) if value in self._ticked}
        self.table.show_shares(answer.shares, answer.order)
        self._stack.setCurrentWidget(self.table if self.shape.currentData() == "table" else self.plot)
        without_function_words = ["Function words are left out."] if len(answer.order) < len(block.values) else []
        self._footnotes = [*without_function_words, *answer.sketch.footnotes]
        self.table.note.setText(" ".join(self._footnotes))
        # The first search for other accents takes seconds in a large corpus, and the table does not wait for it.
        self._noting.submit(partial(query_notes, self.corpus.definitions, list(answer.sketch.profile.subjects)))

    def _show_query_notes(self, notes: list[str]) -> None:
        if notes:
            self._footnotes += notes
            self.table.note.setText(" ".join(self._footnotes))
            self._draw()

    def _read_ticks(self) -> None:
        assert self._answer
        block = self._answer.shares[0].block
        self.feature = block.key
        self._ticked = [block.values[value] for value in sorted(self.table.model.ticked)]

    def _draw(self) -> None:
        """Draw the ticked rows, or else the first rows of the table as it is sorted."""
        shape = self.shape.currentData()
        if not self._answer or shape == "table":
            return
        shares = self._answer.shares[-1]
        partition = shares.profile.partition
        model = self.table.model
        listed = [*model.order, *sorted(model.ticked.difference(model.order))]
        values = [value for value in listed if value in model.ticked] or listed[: _ROWS_IN_A_FIGURE[shape]]
        if not values:
            self.plot.show_nothing("The table's filter leaves nothing to draw.")
        elif shape == "curves" and not (partition.is_dated and len(partition.periods) > 1):
            self.plot.show_nothing("Curves need several periods. Choose some, or show this as bars.")
        else:
            chart = (share_bars_chart if shape == "bars" else share_curves_chart)(shares, values)
            self.plot.show_chart(chart.with_notes(self._footnotes))

    def _show_mark_passages(self, index: int) -> None:
        assert self._answer
        shares = self._answer.shares[-1]
        self._show_share_passages(shares, *divmod(index, len(shares.block.values)))

    def _show_share_passages(self, shares: BlockShares, sample: int, value: int) -> None:
        title = share_title(shares, sample, value)
        heading = f"{title}. {describe_share(shares, sample, value)}"
        self.show_passages(heading, partial(_passages, shares, sample, value, title))
