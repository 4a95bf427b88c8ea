"""The chart of a sentence's tree. It has a row for each word, so that a long sentence is as legible as a short one."""

from collections.abc import Container, Sequence

import numpy as np

from wordtide import Table
from wordtide.corpus.grammar.feature_names import feature_name, value_name
from wordtide.corpus.grammar.relation_names import base_relation, plain_relation, relation_name
from wordtide.corpus.grammar.sentence_tree import TreeWord, depths
from wordtide.figures.figure import FAINT, QUIET, TEXT, Figure, Mark, bars, labels, line, strokes
from wordtide_app.plots.chart import Chart
from wordtide_app.plots.rows.layout import row_at, row_axis

_COLUMNS = ("number", "form", "lemma", "part_of_speech", "features", "head", "relation")
_MIN_STEPS = 9
"""A shallow tree gets the width of so many steps, lest its branches be stretched across the page."""
_WORD_SHARE = 0.25
"""The share of the width that is kept for the deepest word."""
_WIDTH_MM = 140
_ROW_MM = 3.8
_MARGINS_MM = 28


def tree_chart(words: Sequence[TreeWord], marked: Container[int], citation: str) -> Chart:
    """Return the tree of a sentence, with some tokens in bold. A click gives the word's place in the sentence."""
    y = -np.arange(len(words))
    x = np.array(depths(words))
    head_rows = np.array([-1 if word.head is None else word.head for word in words])
    word_x = _word_positions(x, head_rows)
    right = max(int(word_x.max()), _MIN_STEPS) / (1 - _WORD_SHARE)
    is_marked = np.array([word.token in marked for word in words])
    is_indirect = np.array([word.is_indirect for word in words])
    forms = np.array([word.form for word in words], object)
    stripes = np.tile([-0.3, right], (len(y[::2]), 1))
    marks = [
        bars(stripes, y[::2] - 0.5, y[::2] + 0.5, FAINT, width=0, strength=0.25),
        *_branches(x, head_rows, is_indirect),
        strokes(x, y, word_x, y, QUIET, width=0.6, strength=0.5),
        line(x, y, TEXT, width=0, size=5),
        labels(word_x[is_marked], y[is_marked], forms[is_marked].tolist(), 0, bold=True),
        labels(word_x[~is_marked], y[~is_marked], forms[~is_marked].tolist()),
    ]
    note = "The sentence reads downwards, and each word branches from its head."
    if is_indirect.any():
        note += " A dashed branch passes over a punctuation mark or a word that the annotator supplied."
    figure = Figure(
        f"The tree of a sentence in {citation}",
        "",
        "",
        marks,
        _table(words),
        (-0.3, right),
        x_ticks=[],
        note=note,
        size_mm=(_WIDTH_MM, _MARGINS_MM + _ROW_MM * len(words)),
        **row_axis([_relation(word.label) for word in words]),
    )
    return Chart(
        figure,
        lambda row: _describe(words, words[row]),
        lambda point, _: row_at(point.y(), len(words)),
        hint="Point at a word for its lemma and morphology, and click it for its page.",
    )


def _word_positions(x: np.ndarray, head_rows: np.ndarray) -> np.ndarray:
    """Return where each word is written: at its node, or else to the right of any branch that crosses its row."""
    positions = x.copy()
    for row, head in enumerate(head_rows.tolist()):
        if head >= 0:
            crossed = slice(min(row, head) + 1, max(row, head))
            positions[crossed] = np.maximum(positions[crossed], x[row])
    return positions


def _branches(x: np.ndarray, head_rows: np.ndarray, is_indirect: np.ndarray) -> list[Mark]:
    """Return for each word a line that runs up or down from its head, and then across to it."""
    y = -np.arange(len(x))
    has_head = head_rows >= 0
    upright = strokes(x[has_head] - 1, -head_rows[has_head], x[has_head] - 1, y[has_head], QUIET, width=1.2)
    return [upright] + [
        strokes(x[chosen] - 1, y[chosen], x[chosen], y[chosen], QUIET, width=1.2, dashed=dashed)
        for chosen, dashed in ((~is_indirect, False), (is_indirect, True))
    ]


def _relation(label: str) -> str:
    """Return a relation's everyday name, followed by its label in the file if that differs."""
    relation = plain_relation(label)
    name = relation_name(relation)
    return label if name == base_relation(relation) else f"{name} ({label})"


def _describe(words: Sequence[TreeWord], word: TreeWord) -> str:
    lines = [word.form, f"Lemma: {word.lemma or 'not given'}"]
    if word.part_of_speech:
        lines.append(f"Part of speech: {word.part_of_speech}")
    lines += [f"{feature_name(feature)}: {value_name(feature, value)}" for feature, value in word.features.items()]
    if word.label:
        lines.append(f"Relation: {_relation(word.label)}")
    if word.head is not None:
        lines.append(f"{'Nearest word above' if word.is_indirect else 'Head'}: {words[word.head].form}")
    return "\n".join(lines)


def _table(words: Sequence[TreeWord]) -> Table:
    def cells(number: int, word: TreeWord) -> tuple[str | int, ...]:
        features = "|".join(f"{feature}={value}" for feature, value in word.features.items())
        head = 0 if word.head is None else word.head + 1
        return number, word.form, word.lemma, word.part_of_speech, features, head, word.label

    return Table(_COLUMNS, [cells(number, word) for number, word in enumerate(words, 1)])
