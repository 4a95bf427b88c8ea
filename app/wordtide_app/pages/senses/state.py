"""What the Senses tab shows, worked out off the window's thread."""

import textwrap
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from wordtide import Senses, StoredCorpus, Table
from wordtide.concepts.sense_lines import SenseLines, has_lines
from wordtide.corpus.partition import Partition
from wordtide.senses.classification import encoder_choice
from wordtide.senses.classification.predictions import Predictions
from wordtide.senses.inventories.label_history import DICTIONARY, PERSON
from wordtide.senses.quantification.shares import Shares
from wordtide_app.pages.reading.passage_model import Passages, Tag
from wordtide_app.pages.senses.sense_list import ALL, SenseRow, sense_rows
from wordtide_app.plots.charts.sense_bars import sense_ink
from wordtide_app.plots.charts.sense_lines import MAX_GROUPS
from wordtide_app.plots.drawing.painting import colour_of
from wordtide_app.theme import colours

_TAG_NAME_LETTERS = 30
_ABOUT_LINES = (
    "A point of a line pools neighbouring years if its own has too few uses. Its 95% band allows for how much the "
    "sources differ. A dot marks a change in a share that is larger than shuffling the sources' dates gives (p ≤ .05)."
)


class SensesState(NamedTuple):
    """All that the tab shows for one word."""

    senses: Senses
    shares: Shares
    lines: SenseLines | None
    """None where there are no years to draw them by."""
    lines_table: Table | None
    rows: list[SenseRow]
    are_suggested: bool
    undo_and_redo: list[str]
    encoder_note: str
    method: str
    """How the shares were measured."""


def read_state(corpus: StoredCorpus, word: str, partition: Callable[[], Partition]) -> SensesState:
    """Classify a word's uses, and return what the tab is to show."""
    senses = corpus.senses(word)
    predictions = senses.predictions()
    shares = Shares(predictions, partition())
    lines = SenseLines(shares, MAX_GROUPS) if has_lines(shares) else None
    return SensesState(
        senses,
        shares,
        lines,
        lines.table() if lines else None,
        sense_rows(predictions),
        senses.are_suggested,
        senses.log.next_undo_and_redo(),
        encoder_choice.encoder_note(senses.encodings, predictions),
        f"{shares.methods(senses.word)} {_ABOUT_LINES}" if lines else shares.methods(senses.word),
    )


def use_tag(predictions: Predictions, row: int, with_colour: bool = True) -> Tag:
    """Return a use's sense, and how it came by that."""
    _, confidence, set_by, how, _ = predictions.cells(row)
    if how == "sorted":
        status = "" if confidence is None else f"{confidence:.0%} sure"
    elif how == "rule":
        status = "by query"
    elif set_by == DICTIONARY:
        status = "in the dictionary"
    else:
        status = f"✓ {how}" if how == "checked" or set_by == PERSON else f"labelled by a {set_by}"
    sense = int(predictions.sense[row])
    name = predictions.names[sense]
    if sense < predictions.unclear and predictions.senses[sense].number:  # a long tag would lose its start
        name = textwrap.shorten(name, _TAG_NAME_LETTERS, placeholder="…")
    text = "  ·  ".join(filter(None, (name, status)))
    return Tag(text, colour_of(sense_ink(predictions, sense), colours()) if with_colour else None)


def passages_of(word: str, shares: Shares, senses: Sequence[int], documents: np.ndarray | None) -> Passages:
    """Return the passages with some senses, in some `documents` or else in all that are in scope."""
    predictions = shares.predictions
    is_in_scope = shares.in_documents(shares.partition.selected_documents if documents is None else documents)
    if documents is None:  # a reprinted use counts in no cell, but it may have a label
        is_in_scope |= predictions.is_reprinted
    is_shown = is_in_scope if ALL in senses else is_in_scope & np.isin(predictions.sense, senses)
    return Passages(
        f"Senses of {word}",
        predictions.uses,
        is_shown,
        "No passage has this sense here. Choose All uses, select some examples, and move them to it.",
        partial(use_tag, predictions),
        {
            "Least sure first": predictions.confidence,
            "Surest first": -predictions.confidence,
            "Labelled first": predictions.labelled < 0,
        },
        lambda rows: predictions.table(rows=rows),
    )
