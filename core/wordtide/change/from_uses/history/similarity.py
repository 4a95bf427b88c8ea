"""A word's similarity to its own uses in some reference years, year by year. It is 1 − the distance that is ranked.

All intervals here are of places on the timeline's `YearAxis`.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from wordtide.change.from_uses.detection.change_points import ChangePoint
from wordtide.change.from_uses.detection.distance import Distance, distance
from wordtide.change.from_uses.detection.interval_search import Intervals
from wordtide.uses.cell_means import Cells, sum_by
from wordtide.uses.timeline import Timeline, in_interval
from wordtide.uses.year_axis import YearAxis

_SPARKLINE_POINTS = 40
SOURCE_VARIANCE_SHARE = 0.1
"""The variance of a source's own manner, as a share of one use's. However many uses it has, that much remains."""
_ENOUGH_EFFECTIVE_USES = 60
"""A point pools the nearest years until their uses are worth this many independent ones."""
_REFERENCE_SHARE = 0.2
_MAX_POOLED_SHARE = 0.25
"""The largest share of a rare word's uses that one point pools, or its curve would be flat."""
_MIN_CELLS = 3
_BATCH_NUMBERS = 2**20

# The last columns of `date_sums`.
_MASS = -5
_SELF_PAIRS = slice(-4, -2)
"""The two columns that pair each cell with itself: its squared length and its squared mass, both weighted."""
_CELLS = -2
_EFFECTIVE_USES = -1


def sparkline_places(timeline: Timeline) -> np.ndarray:
    """Return places on the timeline's axis at even distances in time, as far as there is text."""
    positions = timeline.axis.positions
    if len(positions) <= _SPARKLINE_POINTS:
        return np.arange(len(positions))
    return np.unique(positions.searchsorted(np.linspace(positions[0], positions[-1], _SPARKLINE_POINTS)))


def curve_places(timeline: Timeline) -> np.ndarray:
    """Return the places at which a ranking stores each curve: the middle of each period, and then the sparkline's."""
    middles = [steps[len(steps) // 2] for steps in map(timeline.steps_of_period, range(len(timeline.periods)))]
    return np.append(timeline.axis.place_of_step[middles], sparkline_places(timeline))


def date_sums(cells: Cells, axis: YearAxis, factors: np.ndarray | float = 1) -> np.ndarray:
    """Return words × dates × columns: the weighted sum of the cells, and then five totals that a similarity needs.

    A cell weighs as the root of its uses, times its factor in a resample.
    """
    weights = np.sqrt(cells.uses) * factors
    squares = np.einsum("ij,ij->i", cells.means, cells.means)
    effective_uses = cells.uses / (1 + SOURCE_VARIANCE_SHARE * (cells.uses - 1))
    totals = weights, weights**2 * squares, weights**2, np.ones(len(cells)), effective_uses
    sums = sum_by(cells.means, weights, cells.word * axis.date_count + cells.date, cells.word_count * axis.date_count)
    columns = (cells.by_date(each, axis.date_count).astype(np.float32) for each in totals)
    return np.dstack([sums.reshape(cells.word_count, axis.date_count, -1), *columns])


class RunningTotals:
    """Some words' `date_sums`, ready to be summed over any interval of the axis.

    A cell that is dated by a range counts in an interval by the share of its years that lie there.
    """

    def __init__(self, sums: np.ndarray, axis: YearAxis) -> None:
        self._axis = axis
        self._sums = sums
        self._running = np.zeros((len(sums), axis.step_count + 1, sums.shape[2]))
        """The running sums over the exact dates, from a row of zeros. An interval's sum is then one subtraction."""
        self._running[:, 1:] = sums[:, : axis.step_count]
        np.cumsum(self._running, axis=1, out=self._running)
        self._ranged = sums[:, axis.step_count :].astype(float)

    @cached_property
    def cells(self) -> np.ndarray:
        """words × (places + 1): the number of cells before each place. Rounding keeps whole numbers whole."""
        return self._axis.running(self._sums[..., _CELLS]).round(6)

    @cached_property
    def effective_uses(self) -> np.ndarray:
        """Like `cells`, for the number of independent uses that those are worth."""
        return self._axis.running(self._sums[..., _EFFECTIVE_USES])

    @property
    def numbers_per_interval(self) -> int:
        """How many numbers `over` works on for one interval of every word."""
        return len(self._sums) * (self._ranged.shape[1] + self._ranged.shape[2])

    def over(self, intervals: Intervals) -> np.ndarray:
        """Return words × intervals × columns: the sums over each interval."""
        sums = self._exact(intervals.start, intervals.stop, slice(None))
        if self._axis.has_ranges:
            shares = self._axis.shares_of_ranges(*intervals)
            ranged = shares @ self._ranged
            ranged[..., _SELF_PAIRS] = shares**2 @ self._ranged[..., _SELF_PAIRS]
            sums += ranged
        return sums

    def self_pairs(self, one: Intervals, other: Intervals) -> np.ndarray:
        """Return words × intervals × 2: the _SELF_PAIRS of the cells that count both in `one` and in the `other`."""
        sums = self._exact(one.start.clip(*other), one.stop.clip(*other), _SELF_PAIRS)
        if self._axis.has_ranges:
            shares = self._axis.shares_of_ranges(*one) * self._axis.shares_of_ranges(*other)
            sums += shares @ self._ranged[..., _SELF_PAIRS]
        return sums

    def _exact(self, start: np.ndarray, stop: np.ndarray, columns: slice) -> np.ndarray:
        words = np.arange(len(self._running))[:, None]
        first, end = (self._axis.place_of_step.searchsorted(each) for each in (start, stop))
        return self._running[words, end, columns] - self._running[words, first, columns]


def smoothing_windows(
    timeline: Timeline, totals: RunningTotals, places: np.ndarray, points: Sequence[Sequence[ChangePoint]] = ()
) -> Intervals:
    """Return words × `places`: the narrowest interval around each place that holds enough of the word's uses.

    It is empty before the word's first use and after its last. Groups are never pooled. On a side of its first change
    point that has little evidence, less is enough, or the other side would swamp it.
    """
    effective_uses = totals.effective_uses
    cells = totals.cells
    if not timeline.is_dated:
        return Intervals(*np.broadcast_arrays(places, places + 1, cells[:, :1])[:2])
    positions = timeline.axis.positions
    enough = np.minimum(_ENOUGH_EFFECTIVE_USES, _MAX_POOLED_SHARE * effective_uses[:, -1:]).repeat(len(places), axis=1)
    for word, word_points in enumerate(points):
        if word_points:
            later_places = word_points[0].places(timeline)
            inside = effective_uses[word, later_places.stop] - effective_uses[word, later_places.start]
            on_its_side = np.where(in_interval(places, later_places), inside, effective_uses[word, -1] - inside)
            enough[word] = np.minimum(enough[word], on_its_side / 2)
    words = np.arange(len(effective_uses))[:, None]

    def within(radius: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        middle = positions[places]
        return positions.searchsorted(middle - radius), positions.searchsorted(middle + radius, "right")

    # The radius is found by bisection. A fixed list of radii would draw a sawtooth where the evidence lies on one side.
    low = np.zeros(enough.shape, np.int64)
    high = np.full(enough.shape, int(positions[-1] - positions[0]) // 4)
    while (low < high).any():
        radius = (low + high) // 2
        first, end = within(radius)
        is_enough = effective_uses[words, end] - effective_uses[words, first] >= enough
        is_enough &= cells[words, end] - cells[words, first] >= _MIN_CELLS
        high = np.where(is_enough, radius, high)
        low = np.where(is_enough, low, radius + 1)
    first, end = within(high)
    is_in_use = (cells[:, places + 1] > 0) & (cells[:, places] < cells[:, -1:])
    return Intervals(first, np.where(is_in_use, end, first))


def earliest_reference(timeline: Timeline, totals: RunningTotals, points: Sequence[Sequence[ChangePoint]]) -> Intervals:
    """Return each word's places before its earliest change point, or else those of the first fifth of its uses."""
    effective_uses = totals.effective_uses
    cells = totals.cells
    stop = (effective_uses < _REFERENCE_SHARE * effective_uses[:, -1:]).sum(axis=1)
    for word, word_points in enumerate(points):
        if word_points:
            stop[word] = min(word_points).places(timeline).start
    stop = np.maximum(stop, (cells < np.minimum(_MIN_CELLS, cells[:, -1:])).sum(axis=1)).clip(1)
    return Intervals(np.minimum((cells == 0).sum(axis=1), stop) - 1, stop)


def latest_reference(timeline: Timeline, totals: RunningTotals, points: Sequence[Sequence[ChangePoint]]) -> Intervals:
    """Return the places of the last fifth of each word's uses, as far as they follow its latest change point."""
    effective_uses = totals.effective_uses
    cells = totals.cells
    start = (effective_uses <= (1 - _REFERENCE_SHARE) * effective_uses[:, -1:]).sum(axis=1) - 1
    for word, word_points in enumerate(points):
        if word_points:
            start[word] = max(start[word], max(word_points).places(timeline).start)
    start = np.minimum(start, (cells <= cells[:, -1:] - _MIN_CELLS).sum(axis=1) - 1).clip(0)
    return Intervals(start, np.maximum((cells < cells[:, -1:]).sum(axis=1), start + 1))


def similarity(
    totals: RunningTotals,
    windows: Intervals,
    reference: Intervals | None,
    word_totals: RunningTotals | None = None,
    size_of_change: Distance = distance,
) -> np.ndarray:
    """Return the similarity of each window's uses to the word's reference; NaN where either has under two cells.

    Without a reference, each window is set against all the rest. If `totals` are those of one group, the reference is
    taken from `word_totals`. The estimate is unbiased, so by chance it may exceed 1.
    """
    word_totals = word_totals or totals
    start, stop = reference or (np.array([0]), np.array([word_totals.cells.shape[1] - 1]))
    against = Intervals(start[:, None], stop[:, None])
    in_reference = word_totals.over(against)

    def in_block(block: slice) -> np.ndarray:
        block_windows = Intervals(windows.start[:, block], windows.stop[:, block])
        in_window = totals.over(block_windows)
        other = in_reference if reference else in_reference - in_window
        self_pairs = totals.self_pairs(block_windows, against) if reference else np.zeros(2)
        with np.errstate(invalid="ignore", divide="ignore"):
            within_window = _mean_dot_product(in_window, in_window, in_window[..., _SELF_PAIRS])
            within_other = _mean_dot_product(other, other, other[..., _SELF_PAIRS])
            values = 1 - size_of_change(within_window, within_other, _mean_dot_product(in_window, other, self_pairs))
        return np.where(np.minimum(in_window[..., _CELLS], other[..., _CELLS]) > 1.5, values, np.nan)

    size = max(_BATCH_NUMBERS // max(totals.numbers_per_interval, 1), 1)
    return np.hstack([in_block(slice(first, first + size)) for first in range(0, windows.start.shape[1], size)])


def curves(
    timeline: Timeline,
    sums: np.ndarray,
    places: np.ndarray,
    points: Sequence[Sequence[ChangePoint]],
    size_of_change: Distance = distance,
) -> np.ndarray:
    """Return words × `places`: each word's similarity to its earliest uses or the other groups, from `date_sums`."""
    totals = RunningTotals(sums, timeline.axis)
    windows = smoothing_windows(timeline, totals, places, points)
    reference = earliest_reference(timeline, totals, points) if timeline.is_dated else None
    return similarity(totals, windows, reference, size_of_change=size_of_change).clip(0, 1)


def _mean_dot_product(one: np.ndarray, other: np.ndarray, self_pairs: np.ndarray) -> np.ndarray:
    """Return the mean dot product of a cell from each of two sums. No cell is paired with itself."""
    products = np.einsum("...d,...d->...", one[..., :_MASS], other[..., :_MASS]) - self_pairs[..., 0]
    return products / (one[..., _MASS] * other[..., _MASS] - self_pairs[..., 1])
