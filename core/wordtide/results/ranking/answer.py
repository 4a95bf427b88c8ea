"""What a ranking says of one word, in plain words: what changed, when, and how sure that is."""

from wordtide.change.from_uses import kinds, verdicts
from wordtide.change.from_uses.change_points import GRADUAL, PASSING, SUDDEN, ChangePoint
from wordtide.change.from_uses.within_groups import HOLDS, INSEPARABLE, UNCLEAR
from wordtide.change.peers import NO_CHANGE
from wordtide.change.ranking import Ranking
from wordtide.corpus.dates.years import YearRange, year_label
from wordtide.errors import counted, in_prose
from wordtide.results.ranking.stored import StoredRanking
from wordtide.stats.false_discovery import SOME_Q
from wordtide.uses.sources import source_noun

_HOW_SURE = {
    verdicts.STANDS_OUT: "That stands out among words of its frequency.",
    verdicts.MAY_STAND_OUT: "That is more than chance, but it may be no more than the drift that most words show.",
    verdicts.ORDINARY: "Its uses as a whole moved no further than is ordinary, though a rare sense may have grown.",
}
_UNSURE = "The evidence does not show whether it changed more than most words."
_PLURALS = {each: f"{each}s" for each in ("genre", "newspaper", "region", "period", "folder", "type", "journal")}
_PLURALS |= {"country": "countries", "party": "parties"}
_AT = {SUDDEN: "in", GRADUAL: "gradually over", PASSING: "for a while, in"}


def answer(ranking: StoredRanking, word: str) -> str:
    """The word's history in a sentence, and the verdict on it."""
    data = ranking.data
    if (row := data.row_of.get(word)) is None:
        return f"“{word}” is not ranked: it is frequent enough in too few {'periods' if data.is_dated else 'groups'}."
    verdict = data.changes.verdict[row] if data.changes and data.evidence else None
    is_of_the_mix = data.changes is not None and data.changes.kinds[row].key == kinds.MIX
    is_finding = verdict in (verdicts.STANDS_OUT, verdicts.MAY_STAND_OUT) and not is_of_the_mix
    lost, gained = (
        in_prose(f"“{each}”" for each in side) for side in (data.changes.lines[row] if data.changes else ([], []))
    )
    if data.is_dated:
        moved = f"{'changed' if is_finding and data.is_from_uses else 'shifted most'} {_when(data, row)}"
        company = [lost and f"away from {lost}", gained and f"towards {gained}"]
    else:
        moved = f"differs most in {data.when(row)}"
        company = [gained and f"where it stands more with {gained}", lost and f"less with {lost}"]
    story = ", ".join(filter(None, [f"The use of “{word}” {moved}", *company]))
    if others := sorted(data.points(row)[1:]):
        story += f"; it also changed {' and '.join(map(dated, others))}"
    if is_of_the_mix and data.changes and data.is_from_uses:
        return (
            f"{story}. That does not hold once the mix of {_values_of(data.changes.kinds[row].detail)} is held fixed."
        )
    return f"{story}. {_judgment(data, row, verdict)} {_on_the_mix(data, row) if is_finding else ''}".strip()


def _on_the_mix(data: Ranking, row: int) -> str:
    """A sentence on whether a change holds with the mix of texts held fixed; empty if no mix shifts."""
    if not data.changes or not data.is_from_uses:
        return ""
    outcome, column, number = data.changes.within_groups[row]
    what, sides = ("change", "before and after") if data.is_dated else ("difference", "in both groups")
    values = _values_of(column)
    if outcome == HOLDS and (number == 1 or (number == 2 and column.lower() not in _PLURALS)):
        return f"The {what} also holds among texts of the same “{column}”."
    return {
        HOLDS: f"The {what} also holds among the {number:,} {values} whose texts use the word {sides}.",
        UNCLEAR: f"The mix of {values} shifts too, and the texts do not show whether the {what} holds within each.",
        INSEPARABLE: (
            f"The texts {sides} belong to different {values}, so this {what} cannot be told from a difference "
            "between those."
        ),
    }.get(outcome, "")


def _values_of(column: str) -> str:
    return _PLURALS.get(column.lower(), f"values of “{column}”")


def dated(point: ChangePoint) -> str:
    """Like “in 1989”, “around 1989 (1985–91)” or “gradually over 1975–90”."""
    if point.course == SUDDEN and point.low < point.high:
        return f"around {year_label(point.year)} ({YearRange(point.low, point.high)})"
    return f"{_AT[point.course]} {point.when()}"


def _when(data: Ranking, row: int) -> str:
    return dated(data.points(row)[0]) if data.dates_by_year else f"{_AT[data.course(row)]} {data.when(row)}"


def _judgment(data: Ranking, row: int, verdict: int | None) -> str:
    if data.evidence is None:
        return "That was not tested against chance."
    if not data.is_from_uses or verdict is None:
        # The verdict belongs to another score than this ranking's, and could disagree with the word's place in it.
        return f"Its passages differ by {'more' if data.evidence.q[row] < SOME_Q else 'no more'} than chance gives."
    return _HOW_SURE.get(verdict, _UNSURE)


def measurements(ranking: StoredRanking, word: str) -> list[str]:
    """The figures behind a ranked word's answer, as phrases."""
    data = ranking.data
    row = data.row_of[word]
    parts = [f"rank {row + 1:,} of {len(data.words):,}"]
    if data.typical[row] > NO_CHANGE and not data.is_from_uses:
        parts.append(f"{data.raw[row] / data.typical[row]:.1f}× the usual change")
    if data.range is not None and data.range[0, row] <= data.range[1, row]:
        parts.append("score {:z.2f} (95% range {:z.2f} to {:z.2f})".format(data.change[row], *data.range[:, row]))
    if data.dates_by_year:
        ranges = (f"{year_label(each.year)} (95% range {YearRange(each.low, each.high)})" for each in data.points(row))
        parts.append(f"dated {in_prose(ranges)}")
    else:
        parts.append(f"{'dated' if data.is_dated else 'differs most in'} {data.when(row)}")
    if data.evidence:
        sources = counted(int(data.evidence.units[row]), source_noun(ranking.recipe["test"]))
        parts.append(f"{data.evidence.describe(row)} from {sources}")
    if arrival := data.changes and data.changes.arrival_of.get(word):
        parts.append(arrival.describe(data.periods))
    if (check := ranking.stability) and check.data.runs:
        parts.append(check.data.describe(row, data.periods))
    return parts
