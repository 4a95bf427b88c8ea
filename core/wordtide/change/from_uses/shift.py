"""Before against after: the contexts gained and lost, typical passages, and whether it all rests on one source."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wordtide.change.from_uses.change_points import SUDDEN, ChangePoint
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.dates.years import YearRange
from wordtide.corpus.keeping import kept_with_corpus
from wordtide.corpus.search.quotation import Quotation
from wordtide.errors import WordtideError
from wordtide.table import Table
from wordtide.uses.contrast import Context, telling_contexts
from wordtide.uses.groupings import named
from wordtide.uses.sample import Sample
from wordtide.uses.sums import run_starts
from wordtide.uses.timeline import Timeline, marks

CONTEXTS = 20
PASSAGES = 8
NEAREST_USES = 300
NEAREST_DOCUMENTS = 20
"""Each side of a change point reaches out until it has so many of the sample's uses, and so many documents."""
_LEAST_LEFT = 0.5


class Sides(NamedTuple):
    """Steps of a timeline."""

    before: range
    after: range
    """Among groups without dates, this is one group, and `before` is all of them."""

    def split(self, sample: Sample, timeline: Timeline) -> tuple[np.ndarray, np.ndarray]:
        """The sample's rows that lie on either side, and which of those lie on the later one."""
        steps = timeline.step_of[sample.document]
        is_later = marks(steps, self.after)
        rows = np.flatnonzero(is_later | marks(steps, self.before))
        return rows, is_later[rows]

    def names(self, timeline: Timeline) -> tuple[str, str]:
        """Like “In 1981–88” and “In 1989–96”."""
        if not timeline.is_dated:
            return "Elsewhere", f"In {timeline.periods[self.after.start].name}"
        return f"In {timeline.years_of(self.before)}", f"In {timeline.years_of(self.after)}"


def whole_sides(timeline: Timeline, stretch: range) -> Sides:
    """A stretch of steps against all that went before it, or a group against the rest."""
    return Sides(range(stretch.start if timeline.is_dated else len(timeline)), stretch)


def nearest_sides(sample: Sample, timeline: Timeline, points: Sequence[Sequence[ChangePoint]]) -> list[Sides]:
    """For each word, the years on either side of its first change point. They hold its span, and stop at others."""
    steps = len(timeline)
    keys = sample.word * (steps + 1) + timeline.step_of[sample.document] + 1
    opens_document = run_starts(sample.word, sample.document)
    uses, documents = (
        np.bincount(each, minlength=sample.words * (steps + 1)).reshape(-1, steps + 1).cumsum(axis=1).tolist()
        for each in (keys, keys[opens_document])
    )
    return [_nearest(timeline, own[0], own[1:], *passed) for own, *passed in zip(points, uses, documents, strict=True)]


def _nearest(
    timeline: Timeline, point: ChangePoint, others: Sequence[ChangePoint], uses: list[int], documents: list[int]
) -> Sides:
    """`uses` and `documents` count those that lie before each step."""
    stretch = point.stretch(timeline)
    cut = stretch.start
    borders = [border for each in others for border in (each.stretch(timeline).start, each.stretch(timeline).stop)]
    first = max((each for each in borders if each < cut), default=0)
    end = min((each for each in borders if each > cut), default=stretch.stop)

    start, stop = cut - 1, cut + 1
    for passed, wanted in ((uses, NEAREST_USES), (documents, NEAREST_DOCUMENTS)):
        start = min(start, bisect_right(passed, max(passed[cut] - wanted, passed[first])) - 1)
        stop = max(stop, bisect_left(passed, min(passed[cut] + wanted, passed[end])))
    if point.course != SUDDEN:
        span = timeline.steps_in(YearRange(point.start, point.end))
        start = min(start, span.start)
        stop = max(stop, span.stop)
    return Sides(range(max(start, first), cut), range(cut, min(stop, end)))


@dataclass(frozen=True)
class Shift:
    sides: Sides
    names: tuple[str, str]
    """What to call before and after."""
    lost: list[Context]
    gained: list[Context]
    before: list[Quotation]
    after: list[Quotation]
    uses: list[int]
    """The ids of the passages before, and then of those after."""
    is_dated: bool
    """Among groups nothing is lost or gained, and none comes before another."""

    def contexts(self) -> Table:
        lost, gained = ("lost", "gained") if self.is_dated else ("more elsewhere", "more here")
        rows = [(lost, c.word, c.inside, c.outside, c.documents, c.strength) for c in self.lost]
        rows += [(gained, c.word, c.outside, c.inside, c.documents, c.strength) for c in self.gained]
        return Table(("change", "context", "share_before", "share_after", "documents", "log_likelihood"), rows)

    def passages(self) -> Table:
        before, after = ("before", "after") if self.is_dated else ("elsewhere", "here")
        rows = [(before, *each[:6]) for each in self.before] + [(after, *each[:6]) for each in self.after]
        with_ids = [(*row, use) for row, use in zip(rows, self.uses, strict=True)]
        return Table(("side", *Quotation._fields[:6], "use"), with_ids)


def read_shift(sample: Sample, vectors: np.ndarray, timeline: Timeline, sides: Sides) -> Shift:
    """A side's typical passages are those that lie furthest towards it, on the line between the sides' means."""
    rows, later = sides.split(sample, timeline)
    sample, vectors = sample.take(rows), vectors[rows]
    lost, gained = telling_contexts(sample.corpus, sample.contexts.words, sample.document, later, CONTEXTS)
    direction = np.zeros(vectors.shape[1])
    if later.any() and not later.all():
        damped = np.bincount(sample.document)[sample.document] ** -0.5
        direction = np.average(vectors, 0, damped * later) - np.average(vectors, 0, damped * ~later)
    scores = vectors @ direction
    before = sample.quote(-scores, ~later, PASSAGES)
    after = sample.quote(scores, later, PASSAGES)
    quotations = list(before.values()), list(after.values())
    return Shift(sides, sides.names(timeline), lost, gained, *quotations, [*before, *after], timeline.is_dated)


@kept_with_corpus
def _sources(corpus: Corpus) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """For each way to group the documents, the groups' names and each document's group. "" is no group."""
    documents = corpus.documents
    names = {"document": [each.name for each in documents], "author": [named(each.author) for each in documents]}
    with suppress(WordtideError):
        column = corpus.column("genre")
        names["genre"] = [named(each.metadata.get(column, "")) for each in documents]
    return {noun: np.unique(each, return_inverse=True) for noun, each in names.items()}


def source_warnings(sample: Sample, vectors: np.ndarray, timeline: Timeline, sides: Sides) -> list[str]:
    """A warning for each document, author or genre on which most of a shift rests.

    It leaves out each in turn, and measures what is left of the shift along its own direction. Every use counts alike
    here, as it does in a model's vectors.
    """
    rows, later = sides.split(sample, timeline)
    if later.all() or not later.any():
        return []
    sample, vectors = sample.take(rows), vectors[rows]
    weights = np.array([~later, later]) * sample.weights[0]
    along = vectors @ (vectors[later].mean(axis=0) - vectors[~later].mean(axis=0))
    totals, sums = weights.sum(axis=1, keepdims=True), (weights @ along)[:, None]
    if (whole := float(np.diff(sums / totals, axis=0)[0, 0])) < 1e-9:
        return []
    warnings, blamed = [], list[np.ndarray]()
    for noun, (every_name, of_document) in _sources(sample.corpus).items():
        present, group = np.unique(of_document[sample.document], return_inverse=True)
        names = every_name[present]
        held, own = (np.array([np.bincount(group, side * each) for side in weights]) for each in (1, along))
        rest = totals - held
        left = np.where((rest > 0.5).all(axis=0), np.diff((sums - own) / np.maximum(rest, 0.5), axis=0)[0] / whole, 0)
        # What holds most uses on both sides cannot be told from the word itself.
        is_the_group = (not timeline.is_dated) & ((held / totals).max(axis=0) > 0.999) & (noun != "document")
        left[is_the_group | (names == "") | ((held / totals).min(axis=0) > 0.5) & (noun != "document")] = 1
        worst = int(left.argmin())
        uses = group == worst
        if left[worst] < _LEAST_LEFT and not any((uses == each).all() for each in blamed):
            blamed.append(uses)
            shares = held[:, worst] / totals[:, 0]
            side = sides.names(timeline)[shares.argmax()]
            outcome = f"{left[worst]:.0%} of the shift is left" if left[worst] >= 0.005 else "no shift is left"
            warnings.append(
                f"This rests on one {noun}, “{names[worst]}”: {shares.max():.0%} of the uses "
                f"{side[0].lower()}{side[1:]}. Without it, {outcome}."
            )
    return warnings
