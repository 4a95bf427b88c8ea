"""The chart of some rivals' shares of their common total."""

from collections.abc import Sequence
from dataclasses import replace

from wordtide.concepts.curves import Curves
from wordtide.concepts.rivals.of_query import Rival
from wordtide.corpus.dates.years import to_astronomical, year_label
from wordtide.corpus.search.wording import plain_wording
from wordtide.figures.figure import labels, line
from wordtide_app.plots.chart import Chart
from wordtide_app.plots.charts.frequency import curves_chart


def rivals_chart(subject: str, rivals: Sequence[Rival], curves: Curves) -> Chart:
    """Return the curves of a query and its rivals, in that order, with a line at each year of overtaking.

    A click gives what it does in `curves_chart`.
    """
    title = f"“{plain_wording(subject)}” and its rival{'s' * (len(rivals) > 1)}"
    chart = curves_chart(title, "% of their uses", curves, "rivals")
    marks = list(chart.figure.marks)
    overtakings = {}
    for ink, rival in enumerate(rivals, 1):
        if rival.replacement and rival.replacement.overtook:
            overtakings[rival.replacement.year] = ink
    for year, ink in overtakings.items():
        x = to_astronomical(year) - 0.5
        marks.append(line([x, x], [0, 102], ink, width=1.5, dashed=True))
        marks.append(labels([x], [102], [year_label(year)], ink, placing="above", bold=True))
    chart = replace(chart, figure=replace(chart.figure, marks=marks, y_range=(-4, 114)))
    return chart.with_notes(["A dashed line is a year of overtaking."] if overtakings else [])
