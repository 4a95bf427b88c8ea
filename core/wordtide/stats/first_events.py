"""When each group would first have an event, if all had the same rate at any one time and differed only in exposure.

The model is a discrete-time hazard with a complementary log-log link. A record of some size has an event with
probability 1 − exp(−rate × size^exponent). The rate is free in each stretch of time. The exponent is 1 for Poisson
events, and less for events that come in bursts.
"""

from typing import NamedTuple

import numpy as np

_EXPONENTS = np.linspace(0, 1.5, 16)
_EXPONENT_PRIOR_SD = 0.5
"""The exponent has a normal prior around 1, which decides only where events are few."""
_LOG_RATE_LIMIT = 25
_BISECTIONS = 32
_MIN_RECORDS_PER_STRETCH = 20
_MIN_GROUPS_PER_STRETCH = 10


class FirstEvents(NamedTuple):
    """What the common rate leads one to expect of each group."""

    expected_time: np.ndarray
    """The median time of its first event, no earlier than the first of all. NaN if it would more likely have none."""
    earliness: np.ndarray
    """The probability that its first event would be later than it was, plus half that of a tie.

    This is one minus a mid-p value, so under the model its mean is one half for any exposure.
    """


def first_events(group: np.ndarray, time: np.ndarray, size: np.ndarray, has_event: np.ndarray) -> FirstEvents:
    """Compare each group's first event with the model's. The arrays have an entry for each record.

    Groups are numbered from 0 without gaps, and sizes are positive.
    """
    hazard = fitted_hazards(stretches_of_time(group, time), size, has_event)
    group_count = group.max() + 1
    first_time = np.full(group_count, np.inf)
    np.minimum.at(first_time, group[has_event], time[has_event])
    before = np.bincount(group, hazard * (time < first_time[group]))
    through = np.bincount(group, hazard * (time <= first_time[group]))
    later = np.where(np.isfinite(first_time), np.exp(-through), 0)

    order = np.lexsort((time, group))
    totals = np.bincount(group, hazard)
    cumulative = hazard[order].cumsum() - (totals.cumsum() - totals)[group[order]]
    has_begun = time[order] >= first_time.min()  # a stretch's rate also covers its times before any event
    past_median = order[(cumulative >= np.log(2)) & has_begun]
    expected_time = np.full(group_count, np.nan)
    np.fmin.at(expected_time, group[past_median], time[past_median])
    return FirstEvents(expected_time, (np.exp(-before) + later) / 2)


def stretches_of_time(group: np.ndarray, time: np.ndarray) -> np.ndarray:
    """Return each record's stretch: adjacent times, pooled until they have enough records and groups to compare."""
    times, time_index, sizes = np.unique(time, return_inverse=True, return_counts=True)
    groups_by_time = np.split(group[np.argsort(time_index)], sizes.cumsum()[:-1])
    min_groups = min(_MIN_GROUPS_PER_STRETCH, max((group.max() + 1) // 2, 2))
    stretch_of_time = np.zeros(len(times), int)
    stretch = 0
    records = 0
    groups: set[int] = set()
    for index, present in enumerate(groups_by_time):
        stretch_of_time[index] = stretch
        records += len(present)
        groups.update(present.tolist())
        if records >= _MIN_RECORDS_PER_STRETCH and len(groups) >= min_groups:
            stretch += 1
            records = 0
            groups = set()
    return np.asarray(np.minimum(stretch_of_time, max(stretch - 1, 0))[time_index])  # a short last one joins the rest


def fitted_hazards(stretch: np.ndarray, size: np.ndarray, has_event: np.ndarray) -> np.ndarray:
    """Return each record's hazard, with the most likely rate for each stretch and one exponent for all."""
    relative_size = size / np.median(size)

    def log_posterior(exponent: float) -> float:
        hazard = _hazards(stretch, relative_size**exponent, has_event)
        log_likelihood = np.log(-np.expm1(-hazard[has_event])).sum() - hazard[~has_event].sum()
        return float(log_likelihood - ((exponent - 1) / _EXPONENT_PRIOR_SD) ** 2 / 2)

    return _hazards(stretch, relative_size ** max(_EXPONENTS, key=log_posterior), has_event)


def _hazards(stretch: np.ndarray, exposure: np.ndarray, has_event: np.ndarray) -> np.ndarray:
    """Return rate × exposure, where each stretch's rate is the root of its score equation."""
    count = stretch.max() + 1
    exposure_without = np.bincount(stretch, exposure * ~has_event)
    event_stretch = stretch[has_event]
    event_exposure = exposure[has_event]
    low = np.full(count, -float(_LOG_RATE_LIMIT))
    high = -low
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        hazard = np.minimum(np.exp(middle)[event_stretch] * event_exposure, 500)
        is_too_low = np.bincount(event_stretch, event_exposure / np.expm1(hazard), count) > exposure_without
        low = np.where(is_too_low, middle, low)
        high = np.where(is_too_low, high, middle)
    return np.asarray(np.minimum(np.exp(low)[stretch] * exposure, _LOG_RATE_LIMIT))  # a greater one is as certain
