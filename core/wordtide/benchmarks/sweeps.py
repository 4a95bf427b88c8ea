"""Running a ranking's method again: on shorter stretches of time, at each input length, or over the paper's grid."""

from collections.abc import Iterator
from dataclasses import dataclass

from wordtide.change.plan import RankingPlan, find_method, for_scores_alone, plan_ranking
from wordtide.corpus.corpus import Corpus
from wordtide.errors import WordtideError
from wordtide.models.model import Model
from wordtide.settings import Values

SWEEPS = {
    "intervals": "From the first period to each later one",
    "input_length": "At each input length of a seq2seq network",
    "grid": "At each anchor share or kind of correlation",
}


@dataclass(frozen=True)
class Rerun:
    sweep: str
    subset: str
    """Its name in the table of results."""
    step: int
    """Its place on the sweep's axis."""
    label: str
    plan: RankingPlan | None
    """None where it is the stored ranking itself."""


def applies(sweep: str, method: str) -> bool:
    found = find_method(method)[0]
    has = {"grid": found.grid is not None, "input_length": any(each.key == "input_length" for each in found.settings)}
    return has.get(sweep, True)


def reruns(model: Model, method: str, settings: Values, sweep: str, corpus: Corpus | None) -> Iterator[Rerun]:
    """Whichever steps the method can take: the global trends, for one, need several periods."""
    for step, label, subset, part, changes in _steps(model, method, settings, sweep):
        if part is model and settings | changes == settings:
            yield Rerun(sweep, subset, step, label, None)
            continue
        try:
            yield Rerun(
                sweep,
                subset,
                step,
                label,
                plan_ranking(part, method, for_scores_alone(method, settings | changes), corpus),
            )
        except WordtideError:
            continue


def _steps(model: Model, method: str, settings: Values, sweep: str) -> Iterator[tuple[int, str, str, Model, Values]]:
    periods, grid = model.periods, find_method(method)[0].grid
    if sweep == "intervals" and periods[0].years:
        for number in range(2, len(periods)):
            changes: Values = {"min_periods": min(settings["min_periods"], number)}
            if "input_length" in settings:
                changes["input_length"] = None
            name = periods[number - 1].name
            yield number, name, f"until {name}", model.until(number), changes
        yield len(periods), periods[-1].name, f"until {periods[-1].name}", model, {}
    elif sweep == "input_length" and "input_length" in settings:
        for length in range(1, len(periods) + 1):
            yield length, str(length), f"input_length={length}", model, {"input_length": length}
    elif sweep == "grid" and grid:
        for step, value in enumerate(grid[1]):
            yield step, str(value), f"{grid[0]}={value}", model, {grid[0]: value, "search": "no"}
