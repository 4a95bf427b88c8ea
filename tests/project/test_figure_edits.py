"""Edits to a printed figure, and its layout."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure as Canvas
from matplotlib.text import Text

from wordtide import Project, Table
from wordtide.figures.editing import edited, tick_names_of
from wordtide.figures.figure import COUNT, INTERVAL, TEXT, Figure, band, bars, labels, line, strokes
from wordtide.figures.label_placement import spread_apart
from wordtide.figures.print_layout import PrintLayout
from wordtide.figures.row_columns import over_pages
from wordtide.figures.style import LEGEND_ON_LINES, Style
from wordtide_app.plots.charts.common import legend_names

YEARS = np.arange(1950, 2000)
NAMES = ["developing countries", "under-developed countries", "the Third World", "backward areas"]
CURVES = Figure(
    "A title that is much too long for one line of a figure in a narrow column",
    "Year",
    "Uses in a million words",
    [*(band(YEARS, 4, 6, n) for n in range(4)), *(line(YEARS, 5 + n / 100, n, name) for n, name in enumerate(NAMES))],
    Table((), []),
    (1950, 2000),
    (0, 10),
    is_dated=True,
    note="Unchecked guesses. Bands are 95% intervals. Set aside: “band”.",
)
EDGES = np.array([[-0.4, 0.4]])
STACK = Figure(
    "",
    "",
    "",
    [
        bars(EDGES, 0, 70, 0, "a"),
        bars(EDGES, 70, 100, 1, "b"),
        labels([0], [85], ["30"], placing="inside", role=COUNT, series="b"),
        strokes(0.3, 60, 0.3, 80, TEXT, "95% interval", role=INTERVAL, series="a"),
    ],
    Table((), []),
    (-1, 1),
    (0, 100),
    [(0, "1950s\nn = 100")],
)


def test_a_series_goes_with_its_band_and_a_note_with_its_subject():
    style = Style(hidden_series=[NAMES[0]], series_names={NAMES[1]: "Mine"}, series_order=[NAMES[3]])
    figure, legend = edited(CURVES, style)
    assert [each.name for each in legend] == [NAMES[3], "Mine", NAMES[2]]
    assert [each.ink for each in figure.marks] == [1, 2, 3, 1, 2, 3]
    figure, _ = edited(CURVES, Style(with_intervals=False))
    assert len(figure.marks) == 4 and figure.note == "Unchecked guesses. Set aside: “band”."


def test_bars_take_their_counts_and_intervals_into_a_new_order():
    a, b, count, interval = edited(STACK, Style(series_order=["b", "a"]))[0].marks
    assert [*b.y, *b.y2, *a.y, *a.y2, *count.y, *interval.y[:2]] == [0, 30, 30, 100, 15, 90, 110]
    side_by_side = replace(STACK, marks=[bars(EDGES / 2 + 0.2 * sign, 0, 5, sign, str(sign)) for sign in (-1, 1)])
    assert [each.x[0] for each in edited(side_by_side, Style(series_order=["1"]))[0].marks] == pytest.approx([0, -0.4])
    figure, _ = edited(STACK, Style(with_counts=False))
    assert figure.x_ticks == [(0, "1950s")] and len(figure.marks) == 3


def test_edits_stay_with_a_pin_into_the_report(project, tmp_path):
    style = Style(title="Mine", series_names={NAMES[0]: "x"}, series_order=NAMES[::-1], with_intervals=False, dpi=72)
    project.notebook.pin("poor", CURVES, style=style)
    assert Project(project.path).notebook.pins("poor")[0].style == style
    project.export_report(path := tmp_path / "report.html")
    assert "Figure 1.</strong> Mine. Unchecked guesses. Set aside" in path.read_text("utf-8")


def crowded():
    points = np.random.default_rng(0).normal(size=(2, 60))
    rows = [(n / 10, f"a country with a long name, {n}") for n in range(-30, 30)]
    ticks = [(n, f"{1900 + 20 * n:.0f}–{1909 + 20 * n:.0f}") for n in np.arange(-3, 3, 0.5)]
    marks = [labels(*points, [f"word {n}" for n in range(60)])]
    return Figure("", "Period", "", marks, Table((), []), (-3, 3), (-3, 3), ticks, rows)


@pytest.mark.parametrize(("figure", "is_whole"), [(CURVES, True), (crowded(), False)])
def test_no_two_texts_touch_and_none_leaves_the_page(figure, is_whole):
    canvas = Canvas((105 / 25.4, 100 / 25.4), PrintLayout.DPI, layout="constrained")
    FigureCanvasAgg(canvas)
    left_out = PrintLayout(canvas, figure, Style(legend=LEGEND_ON_LINES, font_size=10)).draw()
    texts = [each for each in canvas.findobj(Text) if each.get_visible() and each.get_text()]
    boxes = [each.get_window_extent().padded(-1) for each in texts]
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert all(canvas.bbox.contains(*each.min) and canvas.bbox.contains(*each.max) for each in boxes)
    assert (left_out == 0) == is_whole and not canvas.legends


def test_names_make_way_equally_and_stay_on_the_page():
    assert spread_apart(np.array([50.0, 0, 51]), np.full(3, 10.0), 100).tolist() == [45.5, 5, 55.5]


def test_queries_that_would_read_alike_stay_apart():
    assert legend_names(['"cold war"', "set:peace", "peace"]) == ["cold war", "set:peace", "peace"]


def timeline(count):
    """Row n has a bar from 1950 to 2000, a shorter one with the same middle, and a point at 1950 + n % 50."""
    y = -np.arange(count)
    marks = [
        bars(np.tile([1950, 2000], (count, 1)), y - 0.3, y + 0.3, 0, "speaks"),
        bars(np.tile([1970, 1980], (count, 1)), y - 0.3, y + 0.3, 1, "uses it"),
        line(1950 + -y % 50, y, 2, "first use", width=0, size=8),
    ]
    ticks = [(-row, f"Republic number {row}") for row in range(count)]
    return Figure(
        "", "Year", "", marks, Table((), []), (1950, 2000), (0.5 - count, 0.5), None, ticks, True, has_rows=True
    )


def test_names_along_an_axis_are_edited_and_keep_their_counts():
    assert tick_names_of(STACK) == ["1950s"]
    assert edited(STACK, Style(tick_names={"1950s": "Early"}))[0].x_ticks == [(0, "Early\nn = 100")]


def test_rows_keep_their_dates_when_they_are_reordered_or_cut():
    figure, _ = edited(timeline(3), Style(series_order=["uses it", "speaks"]))
    assert [mark.x[0] for mark in figure.marks] == [1950, 1970, 1950]
    _, (*_, points) = edited(timeline(100), Style(height_mm=200, x_from=1990))
    assert len(points.x) == 20  # none is pushed to the edge of its column


def test_a_long_timeline_continues_over_pages_with_every_name(project, tmp_path):
    figure = timeline(130)
    parts = [edited(*part)[0] for part in over_pages(figure, Style(width_mm=160, height_mm=194))]
    assert [text for part in parts for text in part.marks[-1].texts] == [name for _, name in figure.y_ticks]
    assert [len(part.marks[-2].x) for part in parts] == [65, 65]
    project.notebook.pin("word", figure, style=Style(width_mm=400, height_mm=400, dpi=30))
    project.notebook.pin("word", STACK, style=Style(width_mm=300, dpi=30))
    project.export_report(tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text("utf-8")
    assert report.count("Figure 1.") == 2 and report.count("Figure 2.") == 1
    assert report.count("width: 160mm") == 3 and "no room" not in report
