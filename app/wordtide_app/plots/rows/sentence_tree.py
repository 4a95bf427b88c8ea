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
_HINT = (
    "The sentence reads downwards, and each word branches from the upright line of its head. Point at a word for its "
    "lemma and morphology, and click it for its page."
)
_MIN_STEPS = 9
"""A shallow tree gets the width of so many steps, lest its branches be stretched across the page."""
_WORD_SHARE = 0.25
"""The share of the width that is kept for the deepest word."""
_WIDTH_MM = 140
_ROW_MM = 3.8
_MARGINS_MM = 28
_MAX_PRINTED_ROWS = 135


def tree_chart(words: Sequence[TreeWord], marked: Container[int], citation: str) -> Chart:
    """Return the tree of a sentence, with some tokens in bold. A click gives the word's place in the sentence."""
    y = -np.arange(len(words))
    head_rows = np.array([-1 if word.head is None else word.head for word in words])
    trunks = _trunks(head_rows)
    x, word_x = _positions(head_rows, trunks, depths(words))
    right = max(int(word_x.max()), _MIN_STEPS) / (1 - _WORD_SHARE)
    is_marked = np.array([word.token in marked for word in words])
    is_indirect = np.array([word.is_indirect for word in words])
    forms = np.array([word.form for word in words], object)
    stripes = np.tile([-0.3, right], (len(y[::2]), 1))
    marks = [
        bars(stripes, y[::2] - 0.5, y[::2] + 0.5, FAINT, width=0, strength=0.25),
        strokes(x, -trunks[:, 0], x, -trunks[:, 1], QUIET, width=1.2),
        *_branches(x, head_rows, is_indirect),
        strokes(x, y, word_x, y, QUIET, width=0.6, strength=0.35),
        line(x, y, TEXT, width=0, size=5),
        labels(word_x[is_marked], y[is_marked], forms[is_marked].tolist(), 0, bold=True),
        labels(word_x[~is_marked], y[~is_marked], forms[~is_marked].tolist()),
    ]
    notes = ["Dashes pass over punctuation or a supplied word."] if is_indirect.any() else []
    if len(words) > _MAX_PRINTED_ROWS:
        notes.append("In print, so long a sentence loses words unless the font is made smaller.")
    figure = Figure(
        f"The tree of a sentence in {citation}",
        "",
        "",
        marks,
        _table(words),
        (-0.3, right),
        x_ticks=[],
        note=" ".join(notes),
        size_mm=(_WIDTH_MM, _MARGINS_MM + _ROW_MM * len(words)),
        **row_axis([_relation(word.label) for word in words]),
    )
    return Chart(
        figure,
        lambda row: _describe(words, words[row]),
        lambda point, _: row_at(point.y(), len(words)),
        hint=_HINT,
    )


def _trunks(head_rows: np.ndarray) -> np.ndarray:
    """Return the first and the last row of each word's upright line, from which its dependents branch."""
    rows = np.arange(len(head_rows))
    firsts, lasts = rows.copy(), rows.copy()
    has_head = head_rows >= 0
    np.minimum.at(firsts, head_rows[has_head], rows[has_head])
    np.maximum.at(lasts, head_rows[has_head], rows[has_head])
    return np.column_stack([firsts, lasts])


def _positions(head_rows: np.ndarray, trunks: np.ndarray, word_depths: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
    """Return how far to the right each word's node is, and where the word is written.

    A node is to the right of its head, where its upright line meets no other. The word is clear of all such lines.
    """
    x = np.zeros(len(head_rows), int)
    taken: list[set[int]] = [set() for _ in head_rows]
    for row in np.lexsort((np.diff(trunks).ravel(), np.array(word_depths))).tolist():
        rows = taken[trunks[row, 0] : trunks[row, 1] + 1]
        x[row] = x[head_rows[row]] + 1 if head_rows[row] >= 0 else 1
        while any(x[row] in each for each in rows):
            x[row] += 1
        for each in rows:
            each.add(x[row])
    return x, np.array([max(each) for each in taken])


def _branches(x: np.ndarray, head_rows: np.ndarray, is_indirect: np.ndarray) -> list[Mark]:
    """Return the lines that run across from each head's upright line to its dependents."""
    y = -np.arange(len(x))
    start = np.where(head_rows >= 0, x[head_rows], x - 0.7)
    return [
        strokes(start[chosen], y[chosen], x[chosen], y[chosen], QUIET, width=1.2, dashed=dashed)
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
