import random
from collections import Counter
from itertools import combinations

import pytest

from wordtide import WordtideError
from wordtide.corpus.dates.years import YearRange
from wordtide.corpus.periods import _balanced_cuts, cut_periods


@pytest.fixture
def cut(project, write):
    def cut_corpus(sizes, spec, straddling="midpoint"):
        corpus = project.import_texts(write({f"{name}.txt": "w " * size for name, size in sizes.items()})).data
        result = cut_periods(corpus, range(len(sizes)), spec, straddling)
        return [(period.name, period.year, period.tokens) for period in result.periods], " ".join(result.notes)

    return cut_corpus


ANCIENT = {"431 BC": 1, "301 BC": 2, "300 BC": 4, "1 BC": 8, "AD 1": 16}


def test_each_cut_is_the_first_year_of_a_period(cut):
    assert cut(ANCIENT, "cuts:-300,1")[0] == [("431–301 BCE", -431, 3), ("300–1 BCE", -300, 12), ("1 CE", 1, 16)]


def test_named_periods_leave_out_the_rest_and_say_so(cut):
    periods, notes = cut(ANCIENT, "Hellenistic=-300..-1, Classical=5th c. BC")
    assert periods == [("Classical", -500, 1), ("Hellenistic", -300, 12)]
    assert "outside every period: 2 documents (18 words, 58.1%" in notes


def test_every_n_years_steps_over_year_zero_and_skips_gaps(cut):
    periods, notes = cut({"5 BC": 1, "AD 5": 2, "AD 6": 4, "AD 30": 8}, "every:10")
    assert periods == [("5 BCE–5 CE", -5, 3), ("6–15 CE", 6, 4), ("26–30 CE", 26, 8)]
    assert "no text: 16–25 CE" in notes


def test_every_n_years_from_a_given_year(cut):
    assert cut({"1946": 1, "1953": 2, "1958": 4}, "every:5@1953")[0] == [("1953–57", 1953, 2), ("1958", 1958, 4)]


def test_a_straddler_goes_to_its_midpoint_or_is_left_out(cut):
    sizes = {"1840": 1, "1848-1858": 2, "1860": 4, "undated": 8}
    periods, notes = cut(sizes, "cuts:1850")
    assert [tokens for *_, tokens in periods] == [1, 6]
    assert "middle year, with dates that cross a cut: 1 document (2 words" in notes
    assert "no date: 1 document (8 words" in notes
    assert [tokens for *_, tokens in cut(sizes, "cuts:1850", "omit")[0]] == [1, 4]


def test_only_the_thin_period_is_warned_of(cut):
    _, notes = cut({"1800": 110_000, "1900": 110_000, "2000": 11_000}, "every:100")
    assert notes.startswith("Thin: 2000 (11,000 words).")


def test_balanced_cuts_match_an_exhaustive_search():
    rng = random.Random(2)
    for _ in range(50):
        sizes = Counter({1900 + n: rng.choice([1, 5, 40, 300]) for n in range(9)})

        def unevenness(cuts, sizes=sizes):
            periods = Counter()
            for year, size in sizes.items():
                periods[sum(year >= cut for cut in cuts)] += size
            return sum(size**2 for size in periods.values())

        by_date = Counter({YearRange(year, year): size for year, size in sizes.items()})
        assert unevenness(_balanced_cuts(by_date, 4)) == min(map(unevenness, combinations(range(1901, 1909), 3)))


def test_auto_never_makes_more_periods_than_years(cut):
    assert cut({"1900": 5, "1950": 1}, "auto:6")[0] == [("1900–49", 1900, 5), ("1950", 1950, 1)]


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("every:0", "does not describe"),
        ("sometimes", "does not describe"),
        ("cuts:0", "no year 0"),
        ("A=1800..1900,B=1900..1950", "overlap"),
        ("A=1800..1850,a=1900..1950", "both called"),
        ("A=1700..1750", "No document falls"),
        ("auto:9999", "limit is 500"),
        ("by:genre", "without a table"),
    ],
)
def test_bad_periods(cut, spec, cause):
    with pytest.raises(WordtideError, match=cause):
        cut({"1850": 1, "1900": 1}, spec)


def test_a_column_can_filter_or_take_the_place_of_time(study):
    assert study.train("ppmi", periods="by:AUTHOR").periods().column("period") == ["Ada", "Ben"]
    assert study.train("ppmi", where={"author": "ada"}).periods().column("documents") == [6]
    with pytest.raises(WordtideError, match="Its values are ada, ben"):
        study.train("ppmi", where={"author": "Cicero"})
