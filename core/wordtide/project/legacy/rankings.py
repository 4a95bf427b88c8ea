"""Loading a ranking's files, with what earlier formats did not store filled in.

Formats 4 to 6 dated a change to a period. Before format 4, a ranking had no `changes/`.
"""

from collections.abc import Sequence
from pathlib import Path

from wordtide.change.from_uses.analysis import UseAnalysis
from wordtide.change.from_uses.detection.change_points import GRADUAL, SUDDEN, ChangePoint
from wordtide.change.from_uses.word_changes import FOLDER, LISTS_FILE, WordChanges
from wordtide.change.ranking import Columns, Ranking, UseRanking, ranking_type
from wordtide.change.registry import METHODS
from wordtide.corpus.periods import Period
from wordtide.serialisation import load_json, map_array


class PeriodDatedRanking(UseRanking):
    """A ranking by `meaning` of formats 4 to 6. Its dates and curves go by periods, and it knows no episodes."""

    @property
    def dates_by_year(self) -> bool:
        return False

    def _course_columns(self) -> Columns:
        return {name: column for name, column in super()._course_columns().items() if name != "course"}

    def _year_columns(self) -> Columns:
        return {}


def load_ranking(folder: Path, periods: Sequence[Period], method_key: str) -> Ranking:
    """Return the ranking in a folder of any format, as the type that its method gives."""
    # A method that is no longer listed gave a plain `Ranking`.
    ranking_class = ranking_type(METHODS[method_key]) if method_key in METHODS else Ranking
    if not (folder / FOLDER).exists():
        return ranking_class.from_folder(folder, periods=periods, analysis=UseAnalysis.load(folder, None))

    lists = load_json(folder / FOLDER / LISTS_FILE)
    lists.setdefault("within_groups", [()] * len(lists["kinds"]))
    is_dated_by_periods = "points" not in lists
    if is_dated_by_periods:
        lists["points"] = _change_points(folder, periods)
    analysis = UseAnalysis.load(folder, WordChanges.load(folder, lists))
    if ranking_class is UseRanking and is_dated_by_periods:
        curves = map_array(folder / "trend.npy")
        return PeriodDatedRanking.from_folder(folder, periods=periods, analysis=analysis, sparklines=curves)
    return ranking_class.from_folder(folder, periods=periods, analysis=analysis)


def _change_points(folder: Path, periods: Sequence[Period]) -> list[list[ChangePoint]]:
    """Return a change point for each word, from the periods that were stored. Groups without dates get none."""
    cuts, starts, ends = (map_array(folder / FOLDER / f"{name}.npy").tolist() for name in ("cut", "start", "end"))
    spans = [period.years for period in periods if period.years]
    if not spans:
        return [[] for _ in cuts]
    points = []
    for cut, start, end in zip(cuts, starts, ends, strict=True):
        year, last_year = spans[cut]
        course = GRADUAL if start < end else SUDDEN
        points.append([ChangePoint(year, year, last_year, course, spans[start].first, spans[end].last)])
    return points
