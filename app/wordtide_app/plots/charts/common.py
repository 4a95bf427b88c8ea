"""The wording and the marks that several charts share."""

from collections.abc import Iterable, Sequence

import numpy as np

from wordtide.change.from_uses.detection.change_points import SUDDEN, ChangePoint
from wordtide.corpus.dates.years import to_astronomical
from wordtide.corpus.partition import Partition, describe_selection
from wordtide.corpus.periods import Period
from wordtide.corpus.search.wording import plain_wording
from wordtide.figures.figure import Ink, Mark, line, period_edges

CLICK_TO_READ = "Click to read the passages."
SPREAD_NOTE = "Texts dated by a range are spread over it."
CHANGE_INK = 1


def join_sentences(*sentences: str) -> str:
    """Return the sentences that are not empty, with spaces between."""
    return " ".join(filter(None, sentences))


def legend_names(queries: Iterable[str]) -> list[str]:
    """Return the queries in plain words. Those that would then read alike stay as they were typed."""
    typed = list(queries)
    plain = list(map(plain_wording, typed))
    return [name if plain.count(name) == 1 else query for query, name in zip(typed, plain, strict=True)]


def with_scope(title: str, partition: Partition) -> str:
    """Return a title, followed by the column that splits the corpus and by any filter on it."""
    if partition.by:
        title += f", by {partition.by}"
    if partition.where:
        title += f" ({describe_selection(partition.where)})"
    return title


def no_split_hint(periods: Sequence[Period]) -> str:
    """Return the sentence on why a model's plot cannot be split by group, or "" for a model of groups or no texts."""
    if periods[0].years and periods[0].documents:
        return "A model pools each period's texts, so this cannot be split by group."
    return ""


def change_extent(point: ChangePoint) -> tuple[float, float]:
    """Return the x of the two ends of a sudden change's 95% range, or of the span of any other change.

    A year reaches from x - 0.5 to x + 0.5. A sudden change lies at the start of a year, and a span has whole years.
    """
    if point.course == SUDDEN:
        return to_astronomical(point.low) - 0.5, to_astronomical(point.high) - 0.5
    return to_astronomical(point.start) - 0.5, to_astronomical(point.end) + 0.5


def prediction_start_marks(
    periods: Sequence[Period], recalled: np.ndarray, predicted: np.ndarray, y_range: Sequence[float], ink: Ink
) -> list[Mark]:
    """Return a line before the first period that a network predicts, if it also reconstructs earlier ones.

    `recalled` and `predicted` are masks of the periods. The line explains why every word fits worse from there on.
    """
    if not (recalled.any() and predicted.any()):
        return []
    x = period_edges(periods)[predicted.argmax(), 0]
    return [line([x, x], y_range, ink, "prediction begins", width=1.5, dashed=True)]
