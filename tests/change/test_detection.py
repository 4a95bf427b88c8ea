"""The size, the date and the verdict of a change, on invented vectors and against formulas written out."""

from itertools import combinations, product
from types import SimpleNamespace

import numpy as np
import pytest

from wordtide.change.from_uses.detection import verdicts
from wordtide.change.from_uses.detection.change_finder import ChangeFinder, EncodedCells
from wordtide.change.from_uses.detection.distance import bootstrap_dot_products, distance
from wordtide.change.from_uses.detection.evidence import Evidence
from wordtide.change.from_uses.detection.general_drift import general_drift
from wordtide.change.from_uses.detection.interval_search import Intervals, IntervalSearch
from wordtide.change.from_uses.history.similarity import RunningTotals, date_sums, similarity
from wordtide.corpus.dates.years import YearRange
from wordtide.corpus.periods import Period
from wordtide.corpus.store.documents import Document
from wordtide.uses.cell_means import Cells
from wordtide.uses.sources import Sources
from wordtide.uses.timeline import Timeline
from wordtide.uses.year_axis import YearAxis


def cells_of(means, step, uses=None):
    """From an array of words × sources × dimensions, and each source's step."""
    words, sources, dimensions = means.shape
    uses = np.ones(sources) if uses is None else uses
    word = np.repeat(np.arange(words), sources)
    by_source = (np.tile(each, words) for each in (np.arange(sources), step, uses.astype(np.float32)))
    return Cells(words, word, *by_source, means.reshape(-1, dimensions).astype(np.float32), np.tile(step, words))


def timeline_of(years, has_fixed_periods=False, is_dated=True):
    """Of documents with these years. Each year is a period."""
    documents = [Document("", YearRange(year, year)) for year in years.tolist()]
    corpus = SimpleNamespace(documents=documents, sorting_years=years)
    periods = [
        Period(str(year), YearRange(year, year) if is_dated else None, np.flatnonzero(years == year).tolist(), 1)
        for year in np.unique(years).tolist()
    ]
    return Timeline(corpus, periods, has_fixed_periods)


def measure(means, years, **options):
    """Each word's change, where every document is a source with one use of it."""
    timeline = timeline_of(years, **options)
    every = np.arange(len(years))
    sources = Sources(every, timeline.step_of, np.zeros_like(every), len(years) // 2, "document", [])
    no_drift = np.zeros((len(timeline), means.shape[2]), np.float32)
    finder = ChangeFinder(timeline, sources, no_drift, no_drift, seed=1)
    cells = cells_of(means, timeline.step_of)
    return finder.measure(EncodedCells(cells, cells), finder.plan(cells))


def noise(words, years):
    return 0.1 * np.random.default_rng(0).normal(size=(words, len(years), 32))


def test_the_size_is_made_of_pairs_of_different_sources_and_the_curve_shows_it():
    rng = np.random.default_rng(0)
    step = np.repeat([0, 1], [4, 7])
    means = 0.1 + 0.1 * rng.normal(size=(11, 32))
    uses = rng.integers(1, 50, 11)

    def likeness(pairs):
        pairs = list(pairs)
        weights = [(uses[a] * uses[b]) ** 0.5 for a, b in pairs]
        return np.average([means[a] @ means[b] for a, b in pairs], weights=weights)

    early, late = range(4), range(4, 11)
    expected = distance(
        likeness(combinations(early, 2)), likeness(combinations(late, 2)), likeness(product(early, late))
    )
    cells = cells_of(means[None], step, uses)
    assert distance(*bootstrap_dot_products(cells, step == 1, 1))[0, 0] == pytest.approx(expected, abs=1e-5)
    assert np.isnan(distance(*bootstrap_dot_products(cells, np.arange(11) == 0, 1))).all()
    second_step = Intervals(np.array([[1]]), np.array([[2]]))
    first_step = Intervals(np.array([0]), np.array([1]))
    axis = YearAxis(step, np.arange(2), [])
    on_the_curve = similarity(RunningTotals(date_sums(cells, axis), axis), second_step, first_step)
    assert on_the_curve[0, 0] == pytest.approx(1 - expected, abs=1e-5)


def test_the_distance_is_zero_for_like_sides_and_grows_as_they_part():
    found = distance(np.full(4, 0.3), np.full(4, 0.3), np.array([0.3, 0.2, 0.1, 0]))
    assert found[0] == 0 and (np.diff(found) > 0).all()


@pytest.mark.parametrize("sources", [15, 300])
def test_the_size_is_fair_to_small_samples_and_its_range_holds_the_truth(sources):
    step = np.repeat([0, 1], sources)
    centres = np.zeros((2, 32))
    centres[:, 0] = 0.5
    centres[1, 1] = 0.3
    truth = distance(0.25, 0.34, 0.25)
    cells = cells_of(centres[step] + 1.2 * noise(200, step), step)
    sizes = distance(*bootstrap_dot_products(cells, cells.step == 1, 1))
    low, high = np.percentile(sizes[:, 1:], [2.5, 97.5], axis=1)
    assert sizes[:, 0].mean() == pytest.approx(truth, rel=0.1)
    assert np.mean((low <= truth) & (truth <= high)) > 0.9


@pytest.mark.parametrize(
    ("levels", "course", "span"),
    [
        ([0, 0, 0, 1, 1, 1, 1, 1], "sudden", (1903, 1903)),
        ([0, 0, 2, 4, 6, 8, 8, 8], "gradual", (1902, 1905)),
        ([0, 0, 0, 0, 2, 4, 6, 8], "gradual", (1904, 1907)),
        ([0, None, 0, None, 1, 1, None, 1], "sudden", (1904, 1904)),
        ([0, 0, 0, 1, 1, 0, 0, 0], "passing", (1903, 1904)),
    ],
)
def test_sudden_gradual_and_passing_changes_are_dated(levels, course, span):
    level_of = {year: level for year, level in enumerate(levels, 1900) if level is not None}
    years = np.repeat(list(level_of), 60)
    means = noise(1, years)
    means[..., 0] += np.array([level_of[year] for year in years]) / max(level_of.values())
    [point] = measure(means, years).points
    assert (point.course, point.start, point.end) == (course, *span)
    assert point.start <= point.year <= point.end


def test_the_range_of_a_faint_change_holds_its_year_and_narrows_as_the_change_grows():
    years = np.repeat(np.arange(1900, 1960), 5)
    widths = []
    for size in (0.15, 0.4):
        means = noise(200, years)
        means[:, years >= 1923, 0] += size
        points = measure(means, years).points
        assert np.mean([each.low <= 1923 <= each.high for each in points]) >= 0.9
        widths.append(np.mean([each.high - each.low for each in points]))
    assert widths[0] > 1 > widths[1]


def test_a_few_odd_uses_do_not_draw_the_change_point_and_one_source_gives_no_size():
    years = np.repeat([1900, 1901, 1902, 1903], [3, 40, 40, 40])
    means = noise(1, years)
    means[:, years == 1900, 0] = 3
    means[:, years == 1903, 1] = 0.3
    assert measure(means, years).points[0].year == 1903
    among_groups = measure(means, years, is_dated=False)
    assert (among_groups.scored.start[0], among_groups.scored.stop[0], among_groups.points) == (3, 4, [])
    assert np.isnan(measure(means[:, 2:40], years[2:40]).distances).all()


def test_the_search_centres_each_stratum_and_drops_one_that_keeps_to_one_date():
    rng = np.random.default_rng(0)
    genre = np.repeat([0, 1, 2], 10)
    step = np.append(np.tile([0, 1], 10), [1] * 10)
    means = rng.normal(size=(1, 30, 32))
    uses = rng.integers(1, 30, 30)

    def sample_of(vectors):
        search = IntervalSearch.plan(timeline_of(1900 + step), cells_of(vectors, step, uses), genre, np.zeros(30))
        return search.permutation_samples()[0]

    plain = sample_of(means)
    with_styles = sample_of(means + 5 * genre[:, None])
    assert len(plain.rows) == 20
    assert with_styles.run().statistics == pytest.approx(plain.run().statistics, rel=1e-3)


def test_the_drift_is_what_words_share_and_a_word_of_one_period_does_not_pull_it():
    step = np.array([0, 1])
    timeline = timeline_of(1900 + step, has_fixed_periods=True)
    shared = cells_of(np.array([[[1.0], [3.0]], [[4.0], [6.0]]]), step)
    late = cells_of(np.array([[[20.0]]]), step[1:])
    assert general_drift([shared], timeline)[:, 0] == pytest.approx([2.5, 4.5])
    before, after = general_drift([shared, late], timeline)[:, 0]
    assert 0 < after - before <= 2  # the plain means of the periods lie 7.2 apart


def test_reliability_and_verdicts_by_hand():
    assert verdicts.reliability(np.array([0, 0.1, 0]), np.array([np.nan, 0, 0.5])) == pytest.approx([1, 0.5, 0.2575])
    size, low, high = np.full((3, 60), 0.02)
    size[:3] = 0.5
    low[:3] = [0.3, 0, 0.3]
    high[:4] = 0.7
    row = np.arange(60)
    statistic = np.where(row == 5, 30.0, 3.0)
    p = np.where(row == 2, 0.5, 0.001)
    evidence = Evidence(np.full(60, 40), statistic, np.full(60, 999), np.zeros(60), p)
    found = verdicts.give_verdicts(verdicts.ScoreRanges(size, low, high, high), evidence, np.ones(60), row != 4)
    assert [verdicts.VERDICTS[each] for each in found[:7]] == [
        "stands out",
        "may stand out",
        "unknown",  # it fails the test
        "unknown",  # its range is wide
        "unknown",  # it has few sources
        "unknown",  # it hardly moved, but its test statistic is far above the others'
        "ordinary",
    ]
