"""All that the window may use of this package. It is no part of the public API."""

from wordtide.figures.figure import (
    BAND,
    BARS,
    CAUTION,
    FAINT,
    LABELS,
    LINE,
    PAGE,
    QUIET,
    TEXT,
    Figure,
    Ink,
    Mark,
    Ticks,
    band,
    bars,
    curve,
    labels,
    line,
    over_periods,
    reach,
    short_number,
    spans,
    strokes,
    year_ticks,
)
from wordtide.figures.font_choice import choose_fonts, fonts
from wordtide.figures.printing import FORMATS, SERIES, render, save_figure
from wordtide.figures.style import LARGEST_MM, MM_IN_AN_INCH, SMALLEST_MM, Style
