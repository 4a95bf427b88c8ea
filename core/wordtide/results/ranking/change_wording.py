"""The phrases that the summaries of a word's meaning and of its grammar share."""

from wordtide.change.from_uses.detection.change_points import GRADUAL, PASSING, SUDDEN, ChangePoint
from wordtide.change.from_uses.detection.within_groups import HOLDS, INSEPARABLE, UNCLEAR, WithinGroupOutcome
from wordtide.corpus.dates.years import YearRange, year_label

_PLURALS = {each: f"{each}s" for each in ("genre", "newspaper", "region", "period", "folder", "type", "journal")}
_PLURALS |= {"country": "countries", "party": "parties"}
PREPOSITIONS = {SUDDEN: "in", GRADUAL: "gradually over", PASSING: "for a while, in"}


def describe_mix(within_groups: WithinGroupOutcome, is_dated: bool) -> str:
    """Return a sentence on whether a change holds with the mix of texts held fixed. Empty if no mix shifts."""
    outcome, column, count = within_groups
    what, sides = ("change", "before and after") if is_dated else ("difference", "in both groups")
    values = plural_of_column(column)
    if outcome == HOLDS and (count == 1 or (count == 2 and column.lower() not in _PLURALS)):
        return f"The {what} also holds among texts of the same “{column}”."
    return {
        HOLDS: f"The {what} also holds among the {count:,} {values} whose texts use the word {sides}.",
        UNCLEAR: f"The mix of {values} shifts too, and the texts do not show whether the {what} holds within each.",
        INSEPARABLE: (
            f"The texts {sides} belong to different {values}, so this {what} cannot be told from a difference "
            "between those."
        ),
    }.get(outcome, "")


def plural_of_column(column: str) -> str:
    return _PLURALS.get(column.lower(), f"values of “{column}”")


def describe_change_point(point: ChangePoint) -> str:
    """Return a change point as a phrase: “in 1989”, “around 1989 (1985–91)” or “gradually over 1975–90”."""
    if point.course == SUDDEN and point.low < point.high:
        return f"around {year_label(point.year)} ({YearRange(point.low, point.high)})"
    return f"{PREPOSITIONS[point.course]} {point.when()}"


def verb_phrase(when: str, is_finding: bool) -> str:
    """Return “changed in 1989” for a finding, and else “shifted most in 1989” or “shifted most over 1975–90”."""
    return f"changed {when}" if is_finding else f"shifted most {when.removeprefix('gradually ')}"
