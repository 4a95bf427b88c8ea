"""Placing labels so that none covers another, on the screen and in print. Lengths are in pixels, and y runs down."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from wordtide.figures.figure import LABELS, LINE, Figure, Ink

_GAP_PIXELS = 4
_POINT_PIXELS = 5
_SAMPLES_PER_LINE = 200
_LETTER_SHARE = 0.85
"""The share of a line's height that its letters take."""


class Label(NamedTuple):
    """One text of a figure, at a point in the figure's own coordinates."""

    text: str
    x: float
    y: float
    ink: Ink
    bold: bool
    placing: str
    """As in `Mark.placing`. "close" is "beside" with fewer positions, so that a label cannot seem another point's."""


class Box(NamedTuple):
    """A rectangle."""

    left: float
    top: float
    width: float
    height: float


def labels_of(figure: Figure) -> list[Label]:
    """Return a figure's labels, in the order in which they get their places."""
    return [
        Label(text, x, y, mark.ink, mark.bold, mark.placing)
        for mark in figure.marks
        if mark.kind == LABELS
        for text, x, y in zip(mark.texts, mark.x.tolist(), mark.y.tolist(), strict=True)
    ]


def points_to_avoid(figure: Figure) -> np.ndarray:
    """Return (x, y) points along the lines that have markers, which labels beside points should not cover."""
    points = [np.empty((0, 2))]
    if any(mark.kind == LABELS and mark.placing == "beside" for mark in figure.marks):
        for mark in figure.marks:
            if mark.kind == LINE and mark.width and mark.size and len(mark.x) > 1:
                path = np.column_stack([mark.x, mark.y])
                points.append(np.linspace(path[:-1], path[1:], max(_SAMPLES_PER_LINE // len(path), 2)).reshape(-1, 2))
    joined = np.concatenate(points)
    return np.asarray(joined[np.isfinite(joined).all(axis=1)])


def place_labels(
    labels: Sequence[Label], anchors: Sequence[Box], obstacles: np.ndarray, frame: tuple[float, float]
) -> list[Box | None]:
    """Return the first free box for each label, or None if it has no room.

    A label's anchor has its point as the corner and the size of its text. `obstacles` are (x, y) points to keep clear
    of. All are measured from the top left of a frame, whose width and height are given.
    """
    points = _PixelMask(frame)
    texts = _PixelMask(frame)
    for x, y in obstacles.tolist():
        points.take(Box(x, y, 1, 1))
    for label, anchor in zip(labels, anchors, strict=True):
        if label.placing in ("beside", "close"):
            points.take(Box(anchor.left - _POINT_PIXELS / 2, anchor.top - _POINT_PIXELS / 2, *[_POINT_PIXELS] * 2))
    placed = []
    for label, anchor in zip(labels, anchors, strict=True):
        free = [box for box in _candidates(label, anchor, frame) if texts.is_free(box)]
        last_resort = free[0] if free and label.bold else None  # it may cover points, but never a text
        box = next(filter(points.is_free, free), last_resort)
        if box:
            texts.take(box)
        placed.append(box)
    return placed


class _PixelMask:
    """Which pixels of a frame are taken."""

    def __init__(self, frame: tuple[float, float]) -> None:
        self._width, self._height = frame
        self._taken = np.zeros((max(int(self._height), 0) + 2, max(int(self._width), 0) + 2), bool)

    def _pixels(self, box: Box) -> np.ndarray:
        edges = box.left, box.top, box.left + box.width, box.top + box.height
        left, top, right, bottom = (max(round(each), 0) for each in edges)
        return self._taken[top:bottom, left:right]

    def is_free(self, box: Box) -> bool:
        is_inside = 0 <= box.left <= self._width - box.width and 0 <= box.top <= self._height - box.height
        return is_inside and not self._pixels(box).any()

    def take(self, box: Box) -> None:
        self._pixels(box)[:] = True


def _candidates(label: Label, anchor: Box, frame: tuple[float, float]) -> Iterator[Box]:
    """Yield the boxes that a label may take, the best first. A bold one above its point may shift sideways."""
    x, y, width, height = anchor
    if label.placing == "inside":
        yield Box(x - width / 2, y - height / 2, width, height)
    elif label.placing == "right":  # a row's name, which may stand as close to the next as its letters allow
        yield Box(x + _GAP_PIXELS, y - _LETTER_SHARE * height / 2, width, _LETTER_SHARE * height)
    elif label.placing == "above":
        for left in (x - width / 2, x, x - width) if label.bold else (x - width / 2,):
            yield Box(max(min(left, frame[0] - width - 1), 1), max(y - height - 1, 1), width, height)
    else:
        for rise in (-0.5, -0.9, -0.1) if label.placing == "close" else (-0.5, -1, 0, -1.6, 0.6):
            yield Box(x + _GAP_PIXELS, y + rise * height, width, height)
            yield Box(x - _GAP_PIXELS - width, y + rise * height, width, height)
        yield Box(x - width / 2, y - height - _GAP_PIXELS, width, height)
        yield Box(x - width / 2, y + _GAP_PIXELS, width, height)


def tick_stride(positions: Sequence[float], extents: Sequence[float]) -> int:
    """Return the least n for which every nth tick has room. `extents` are the labels' lengths along the axis."""
    for stride in range(1, len(positions)):
        centres, lengths = np.array(positions[::stride]), np.array(extents[::stride])
        order = np.argsort(centres)
        if (np.diff(centres[order]) >= (lengths[order][:-1] + lengths[order][1:]) / 2).all():
            return stride
    return max(len(positions), 1)


def spread_apart(wanted: np.ndarray, heights: np.ndarray, room: float) -> np.ndarray:
    """Return the centres of labels in a column from 0 to `room`, as near to the `wanted` ones as they can be.

    Less the heights before each, the centres need only keep their order. That is isotonic regression, which is solved
    by pooling adjacent violators.
    """
    order = np.argsort(wanted, kind="stable")
    offsets = np.cumsum(heights[order]) - heights[order] / 2
    pools: list[list[float]] = []
    for value in (wanted[order] - offsets).tolist():
        pools.append([value])
        while len(pools) > 1 and np.mean(pools[-2]) > np.mean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    fitted = np.array([np.mean(pool) for pool in pools for _ in pool])
    centres = np.empty(len(wanted))
    centres[order] = fitted.clip(0, room - heights.sum()) + offsets
    return centres
