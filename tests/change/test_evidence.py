"""The permutation test, against every shuffle written out, against SciPy, and on text with known change."""

from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from planted import TOPICS
from wordtide import WordtideError
from wordtide.change.significance.evidence import false_discovery
from wordtide.change.significance.trial import Trial
from wordtide.change.significance.unit_means import UnitMeans
from wordtide.change.significance.units import Units, named
from wordtide.uses.encoders.wide import DIMENSIONS


def trial(means, uses, period, stratum=None):
    n = np.arange(len(period))
    units = Units(
        n,
        n,
        period,
        np.zeros_like(n) if stratum is None else stratum,
        True,
        "document",
        ["genre"] * (stratum is not None),
    )
    return Trial.of(UnitMeans(n, means.astype(np.float32), uses.astype(np.float32)), units)


def statistic(means, uses, early):
    """The squared difference of the weighted means, over the sum of their variances."""
    weights = np.sqrt(uses)
    centred = means - np.average(means, axis=0, weights=weights)
    sides = [(centred[side], weights[side] / weights[side].sum()) for side in (early, ~early)]
    (one, a), (other, b) = sides
    return ((a @ one - b @ other) ** 2).sum() / sum(w**2 @ (x**2).sum(axis=1) for x, w in sides)


@pytest.mark.parametrize(("dimensions", "padding"), [(DIMENSIONS, 0), (46, 2)], ids=["wide", "company"])
def test_the_statistic_and_p_match_all_shuffles_written_out(dimensions, padding):
    rng, period = np.random.default_rng(0), np.repeat([0, 1], 6)
    means, uses = rng.normal(size=(12, dimensions)) + 0.25 * period[:, None], rng.integers(1, 30, 12)
    means = np.pad(means, ((0, 0), (0, padding)))
    observed = statistic(means, uses, period == 0)
    every = [statistic(means, uses, np.isin(np.arange(12), some)) for some in combinations(range(12), 6)]
    exact = np.mean(np.array(every) >= observed - 1e-9)
    outcome = trial(means, uses, period).run(40_000, 40_000, seed=1)
    assert outcome.statistic == pytest.approx(observed, rel=1e-4) and 0.01 < exact < 0.5
    assert outcome.reached / outcome.shuffles == pytest.approx(exact, abs=0.007)


def test_with_many_periods_the_best_cut_is_found_and_chance_stays_uniform():
    rng, period = np.random.default_rng(0), np.repeat(np.arange(6), 8)
    uses = rng.integers(1, 30, 48)
    means = rng.normal(size=(48, DIMENSIONS)) + (period >= 4)[:, None]
    outcome = trial(means, uses, period).run()
    assert outcome.onset == 4 and outcome.statistic == pytest.approx(statistic(means, uses, period < 4), rel=1e-4)
    nulls = [trial(rng.normal(size=(48, DIMENSIONS)), uses, period).run(199, 199, n).reached for n in range(300)]
    assert stats.kstest((np.array(nulls) + 0.5) / 200, "uniform").pvalue > 0.01


def test_a_change_in_the_mixture_of_genres_passes_only_when_genre_is_ignored():
    rng, genre = np.random.default_rng(0), np.repeat([0, 1], 30)
    period = np.repeat([0, 1, 0, 1], [25, 5, 5, 25])
    draws, uses = rng.normal(size=(20, 60, DIMENSIONS)) + 2 * genre[:, None], np.ones(60)
    assert {trial(means, uses, period).run(199, 199).reached for means in draws} == {0}
    assert 70 < np.mean([trial(means, uses, period, genre).run(199, 199).reached for means in draws]) < 130


def test_both_encoders_centre_each_genre_alike():
    rng, genre, period = np.random.default_rng(0), np.repeat([0, 1, 2], 10), np.append(np.tile([0, 1], 10), [1] * 10)
    means, uses = rng.normal(size=(30, 46)) + genre[:, None], rng.integers(1, 30, 30)
    wide, company = (trial(np.pad(means, ((0, 0), (0, more))), uses, period, genre) for more in (14, 2))
    assert len(company) == 20 and company.run().statistic == pytest.approx(wide.run().statistic, rel=1e-4)


def test_q_is_benjamini_and_hochbergs_and_untested_words_do_not_count():
    # Of four tests: .01 × 4/1, then .03 × 4/2 lowered to the next one's .04 × 4/3, then .5 × 4/4.
    q = false_discovery(np.array([0.04, np.nan, 0.01, 0.5, 0.03]))
    assert q == pytest.approx([0.16 / 3, np.nan, 0.04, 0.5, 0.16 / 3], nan_ok=True)
    assert np.isnan(false_discovery(np.full(3, np.nan))).all()
    p = np.random.default_rng(0).random(50) ** 3
    assert false_discovery(p) == pytest.approx(stats.false_discovery_control(p))


def test_a_word_passes_if_all_authors_changed_it_and_not_if_one_did(witnessed):
    ranking = witnessed.ranking()
    assert ranking.recipe["method"] == "meaning"
    assert ranking.recipe["test"] == {"shuffle": "author", "within": [], "units": 40}
    rows = {row["word"]: row for row in ranking.table()}
    # The words of the sea lose a neighbour, and those of the law gain one.
    assert {word for word, row in rows.items() if row["q"] < 0.05} <= {"anchor", *TOPICS["sea"], *TOPICS["law"]}
    anchor = rows["anchor"]
    assert (anchor["rank"], anchor["year"], anchor["evidence"], anchor["witnesses"]) == (1, 1900, "strong evidence", 40)
    assert rows["harp"]["evidence"] == "could be chance"
    assert [rows[word]["word_class"] for word in ("rome", "anchor")] == ["name", ""]


def test_every_method_carries_the_same_verdicts_and_they_can_be_left_out(witnessed):
    def verdicts(ranking):
        return {row["word"]: row["p"] for row in ranking.table()}

    first = verdicts(witnessed.ranking())
    assert verdicts(witnessed.rank("procr")) == first
    witnessed.delete("changes", dependents=True)
    witnessed.delete(witnessed.ranking())
    assert verdicts(witnessed.rank("overlap")) == first  # worked out anew
    assert "p" not in witnessed.rank(settings={"test": False}).table().columns


def test_what_is_shuffled_can_be_chosen(witnessed):
    made = witnessed.rank(settings={"shuffle": "Documents", "within": "Genre"})
    assert made.recipe["test"] == {"shuffle": "document", "within": ["genre"], "units": 80}
    with pytest.raises(WordtideError, match=r"no column “gnre”\. Did you mean “genre”"):
        witnessed.rank(settings={"within": "gnre"})
    assert {named(each) for each in ("Anonymous", "Anon.", "Anonimo", "[unknown]", "Auctor incertus")} == {""}
    assert [named(each) for each in ("Anonia X", "Anonia", "Varius")] == ["Anonia X", "Anonia", "Varius"]
    assert named(" Marcus  Tullius ") == "Marcus Tullius"


def test_too_few_documents_are_said_to_be_too_few(project, write):
    text = "one two three four five six. " * 30
    project.import_texts(write({"a_1900.txt": text, "b_1950.txt": text}))
    project.train("ppmi", periods="cuts:1920")
    ranking = project.rank()
    assert set(ranking.table().column("evidence")) == {"too few documents"}
    assert set(ranking.table().column("p")) == {None} and "Chance cannot be ruled out" in ranking.notes[-1]
    assert set(ranking.table().column("verdict")) == {"unknown"}
