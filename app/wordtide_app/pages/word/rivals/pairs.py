"""Two passages side by side, in which a word and its rival stand among similar words."""

from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from wordtide import StoredCorpus
from wordtide.concepts.rivals.of_query import Rival
from wordtide.concepts.rivals.paired_passages import paired_passages
from wordtide.corpus.search.concordance import quote
from wordtide.corpus.search.hits import Hits
from wordtide.corpus.search.quotation import Quotation
from wordtide.corpus.search.wording import plain_wording
from wordtide_app.pages.reading.document import DocumentDialog
from wordtide_app.theme import SMALL
from wordtide_app.widgets.controls import button, label
from wordtide_app.widgets.excerpts import Excerpts
from wordtide_app.widgets.layouts import column, row, with_stretch
from wordtide_app.widgets.pinning import pin

_PAIRS = 10


class Pairs(NamedTuple):
    """Paired passages. Each list has an entry for the left side and one for the right."""

    heading: str
    uses: list[Hits]
    passages: list[list[Quotation]]


def find_pairs(corpus: StoredCorpus, subject: str, hits: Hits, rival: Rival) -> Pairs:
    """Return the pairs of a query and a rival. If one replaced the other, each is quoted from its own time."""
    data = corpus.data
    sides = [hits, rival.hits]
    heading = f"“{plain_wording(subject)}” and “{plain_wording(rival.name)}” in similar passages"
    if found := rival.replacement:
        old, new = sides if found.old == subject else sides[::-1]
        old_years, new_years = (data.sorting_years[data.document_of(each.starts)] for each in (old, new))
        sides = [old[old_years < found.year], new[new_years >= found.year]]
        heading = found.describe()
    uses = list(paired_passages(data, sides[0], sides[1], _PAIRS))
    pattern = corpus.definitions.citation_pattern
    passages = [
        [quote(data, int(start), int(length), pattern) for start, length in zip(side.starts, side.lengths, strict=True)]
        for side in uses
    ]
    return Pairs(heading, uses, passages)


class PairedPassages(QWidget):
    """Shows one pair of passages at a time, with a button for the next."""

    def __init__(self, corpus: StoredCorpus) -> None:
        super().__init__()
        self._corpus = corpus
        self.pairs: Pairs | None = None
        self._number = 0
        self.heading = label(role="heading")
        self._place = label(role="quiet", wrap=False)
        self._next_button = button("Next pair", lambda: self._show(self._number + 1))
        names = ("The one word's passage", "The other word's passage")
        self.excerpts = [Excerpts(name, scale=1, actions=("Read on", "Pin")) for name in names]
        for side, each in enumerate(self.excerpts):
            each.setMinimumSize(60, 60)
            each.action_chosen.connect(partial(self._follow_link, side))
        top = row(self.heading, self._place, self._next_button, grow=self.heading)
        sides = with_stretch(row(*self.excerpts), 1, 1)
        self.setLayout(column(top, sides, grow=sides, spacing=SMALL))

    def show_pairs(self, pairs: Pairs | None) -> None:
        """Show the first of some pairs, or nothing."""
        self.pairs = pairs
        self.heading.setText(pairs.heading if pairs else "")
        self._show(0)

    def _show(self, number: int) -> None:
        passages = self.pairs.passages if self.pairs else [[], []]
        count = len(passages[0])
        self._number = number % max(count, 1)
        self._place.setText(f"{self._number + 1} of {count}" if count else "")
        self._next_button.setEnabled(count > 1)
        when_empty = "No two of their passages are alike." if self.pairs else ""
        for excerpts, side in zip(self.excerpts, passages, strict=True):
            excerpts.show_excerpts(side[self._number : self._number + 1], when_empty)

    def _follow_link(self, side: int, action: str, _: int) -> None:
        assert self.pairs
        if action == "Pin":
            pin(self.heading, self.pairs.passages[side][self._number])
            return
        uses = self.pairs.uses[side]
        self.dialog = DocumentDialog(
            self, self._corpus, int(uses.starts[self._number]), int(uses.lengths[self._number])
        )
        self.dialog.show()
