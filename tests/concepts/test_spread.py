"""First uses, uptake, and the allowance for how much each group said."""

import csv

import numpy as np
import pytest

from wordtide import WordtideError
from wordtide.corpus.derived_columns.alternative_names import naming_notes
from wordtide.stats.first_events import first_events, fitted_hazards

SPEECH = " ".join(f"w{chr(97 + n // 26)}{chr(97 + n % 26)}" for n in range(120)) + " détente."
TEXTS = {
    "ann_1900.txt": "Peace is near.",
    "bob_1900.txt": "War is near.",
    "eve_1900.txt": "Bread is dear.",
    "bob_1901.txt": "We seek détente. Only détente helps.",
    "ann_1901.txt": SPEECH,
    "cid_1902.txt": SPEECH,
    "bob_1902.txt": "Nothing new.",
    "dan_1902.txt": "Nothing old.",
    "cid_1903.txt": "At last détente.",
}


@pytest.fixture
def corpus(project, write):
    project.import_texts(write(TEXTS))
    return project.fill_column("who", 1)


def test_equal_years_tie_and_a_reprint_is_no_first_use(corpus, project, cli):
    printed = cli("spread", project.path, "détente", "--by", "WHO")
    rows = [
        [row[key] for key in ("group", "year", "document", "count", "rank")]
        for row in csv.DictReader(printed.stdout.splitlines())
    ]
    assert rows == [
        ["ann", "1901", "ann_1901.txt", "1", "1"],
        ["bob", "1901", "bob_1901.txt", "2", "1"],
        ["cid", "1903", "cid_1903.txt", "1", "3"],
    ]
    assert "ann and bob (1901, a tie)" in printed.stderr and "1 use in reprints" in printed.stderr
    everyone = {row["group"]: row for row in corpus.spread("détente", by="who", with_all=True)}
    assert everyone["bob"]["quotation"].startswith("We seek détente.") and everyone["bob"]["tokens_before"] == 3
    assert everyone["dan"]["year"] is None and len(everyone) == 5
    assert not len(corpus.spread("détente", by="who", where={"who": "dan"}))
    with pytest.raises(WordtideError, match="no column"):
        corpus.spread("détente", by="country")


def test_uptake_counts_only_those_who_speak_at_the_time(corpus):
    counts = [
        (row["year"], row["speaking"], row["taken_up"], row["using"]) for row in corpus.uptake("détente", by="who")
    ]
    assert counts == [(1900, 3, 0, 0), (1901, 2, 2, 2), (1902, 2, 1, 0), (1903, 1, 1, 1)]


def test_with_equal_sizes_the_hazard_gives_back_the_share_of_records_with_an_event():
    has_event = np.arange(40) % 20 < np.repeat([5, 12], 20)
    hazards = fitted_hazards(np.repeat([0, 1], 20), np.full(40, 900), has_event)
    assert 1 - np.exp(-hazards[[0, -1]]) == pytest.approx([0.25, 0.6], abs=1e-6)


@pytest.mark.parametrize("exponent", [1, 0.5])
def test_the_talkative_are_first_but_not_early(exponent):
    random = np.random.default_rng(0)
    group, year = np.divmod(np.arange(600 * 20), 20)
    is_talkative = np.arange(600) % 2 == 0
    is_pioneer = np.arange(600) < 30
    size = np.where(is_talkative[group], 8, 1) * random.lognormal(7, 0.3, len(group))
    hazard = 0.005 * year * (size / 1000) ** exponent * np.where(is_pioneer[group], 8, 1)
    has_event = random.random(len(group)) < 1 - np.exp(-hazard)
    first = np.where(has_event, year, 20).reshape(600, 20).min(axis=1)
    earliness = first_events(group, year.astype(float), size, has_event).earliness
    assert first[is_talkative].mean() < first[~is_talkative].mean() - 3
    assert earliness[is_talkative].mean() == pytest.approx(earliness[~is_talkative].mean(), abs=0.06)
    assert earliness[is_pioneer].mean() > 0.7


def test_no_first_use_is_expected_before_anyone_has_the_word():
    year = np.append(np.repeat(np.arange(10), 20), 9).astype(float)
    group = np.append(np.zeros(200, int), 1)  # the second comes so late that all years share one rate
    assert first_events(group, year, np.full(201, 100), (year >= 6) & (group == 0)).expected_time[0] == 6


def test_a_column_with_several_names_for_a_group_is_pointed_out(project, write):
    names = ((code, year, f"Land {code}" if year else f"Realm {code}") for code in range(20) for year in range(12))
    rows = "".join(f"we all seek peace now,{1900 + year},c{code},{name}\n" for code, year, name in names)
    data = project.import_texts(write({"texts.csv": f"text,year,code,country\n{rows}"})).data
    [note] = naming_notes(data, "country")
    assert "“Land 0” and “Realm 0”" in note and not naming_notes(data, "code")
