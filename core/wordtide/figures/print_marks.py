"""Drawing a figure's lines, bands and bars with Matplotlib, in colour or in greyscale."""

from typing import Any

import numpy as np

from wordtide.figures.figure import BAND, BARS, LINE, Ink, Mark

SERIES_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7a5c99", "#8c6d31", "#1c2430")
"""The series' colours. The first six are Okabe and Ito's, which stay apart under common colour blindness."""
_ROLE_COLOURS = {"text": "#000000", "quiet": "#666666", "caution": "#a84a00", "page": "#ffffff", "line": "#cccccc"}
_FILLS = (  # the grey level and hatching of each series in greyscale
    ("0.4", ""),  # light enough for an interval to show on it
    ("1", "////"),
    ("0.75", ""),
    ("1", "...."),
    ("1", "xxxx"),
    ("0.6", "oo"),
    ("0.8", "\\\\\\\\"),
    ("1", "----"),
    ("0.8", "||||"),
)
_DASHES = ((), (5, 2), (1, 1.5), (6, 1.5, 1, 1.5), (2.5, 2.5), (6, 1.5, 1, 1.5, 1, 1.5))
_SYMBOLS = "osv^D*PX"
_POINTS_PER_PIXEL = 0.55


class MarkPainter:
    """Draws marks on Matplotlib axes."""

    def __init__(self, axes: Any, greyscale: bool) -> None:
        self._axes = axes
        self._greyscale = greyscale

    def draw(self, mark: Mark, number: int) -> Any:
        """Draw a mark over those with lower numbers, and return its sample for the legend, if it has one."""
        draw_mark = {LINE: self._line, BAND: self._band, BARS: self._bars}.get(mark.kind)
        return draw_mark(mark, 2 + number / 1000) if draw_mark else None

    def colour(self, ink: Ink) -> str:
        """Return an ink's colour on paper."""
        if isinstance(ink, str):
            return "#000000" if self._greyscale and ink == "caution" else _ROLE_COLOURS[ink]
        return "#000000" if self._greyscale else SERIES_COLOURS[ink % len(SERIES_COLOURS)]

    def _line(self, mark: Mark, order: float) -> Any:
        series = mark.ink if isinstance(mark.ink, int) else 0
        grey = self._greyscale
        if mark.dashed:
            dash_pattern = 1
        elif mark.is_strokes:
            dash_pattern = 0
        else:
            dash_pattern = series if grey else series // len(SERIES_COLOURS)
        [artist] = self._axes.plot(
            mark.x,
            mark.y,
            color=self.colour(mark.ink),
            alpha=mark.strength,
            linewidth=mark.width * _POINTS_PER_PIXEL,
            marker=_SYMBOLS[series % len(_SYMBOLS)] if mark.size else "",
            markersize=mark.size * _POINTS_PER_PIXEL,
            markeredgewidth=0.6 if grey else 0,
            markerfacecolor="white" if grey and series % 2 else self.colour(mark.ink),
            zorder=order + 1,
        )
        if mark.width and (dashes := _DASHES[dash_pattern % len(_DASHES)]):
            artist.set_dashes(dashes)
        return artist

    def _band(self, mark: Mark, order: float) -> Any:
        strength = mark.strength * (0.6 if self._greyscale else 1)
        return self._axes.fill_between(
            mark.x, mark.y, mark.y2, color=self.colour(mark.ink), alpha=strength, linewidth=0, zorder=order
        )

    def _bars(self, mark: Mark, order: float) -> Any:
        from matplotlib import colormaps, colors
        from matplotlib.collections import PolyCollection
        from matplotlib.patches import Patch

        if not len(mark.x) and (mark.shades is not None or not mark.name):
            return None
        assert mark.x2 is not None and mark.y2 is not None
        grey = self._greyscale
        colour = self.colour(mark.ink)
        hatch = ""
        fills: Any = [colors.to_rgba(colour, mark.strength)]
        outline = "white" if mark.width else "none"
        if mark.dashed:
            outline = colour
        if mark.shades is not None:
            fills = colormaps["gray_r" if grey else "viridis"](mark.shades)
        elif grey and mark.width and (isinstance(mark.ink, int) or mark.name):
            fill, hatch = _FILLS[mark.ink % len(_FILLS)] if isinstance(mark.ink, int) else ("1", "")
            fills = [fill]
            outline = "black"
        look: dict[str, Any] = {
            "edgecolor": outline,
            "hatch": hatch,
            "linewidth": 0.5,
            "linestyle": "--" if mark.dashed else "-",
        }
        corners = np.transpose([[mark.x, mark.y], [mark.x2, mark.y], [mark.x2, mark.y2], [mark.x, mark.y2]], (2, 0, 1))
        self._axes.add_collection(PolyCollection(list(corners), facecolor=fills, zorder=order, **look))
        return Patch(facecolor=fills[0], **look)
