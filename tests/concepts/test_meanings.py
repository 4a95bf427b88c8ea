"""Axes, likeness, word sets and differences between groups, on planted drift."""

import random
import shutil

import numpy as np
import pytest

from planted import TOPICS, topic_of
from wordtide import Project, WordtideError
from wordtide.concepts.axes import axis
from wordtide.concepts.contrasts import contrast
from wordtide.concepts.differences import differences
from wordtide.concepts.word_sets import turnover
from wordtide.project.word_sets import save_word_set
from wordtide.stats.false_discovery import SIGNIFICANT_Q, STRONG_Q

SEA, LAW = "seaa, seaf, seak, seap", "lawa, lawf, lawk, lawp"


@pytest.fixture(scope="module")
def blocs(tmp_path_factory):
    """Twenty countries, twelve years. From 1960 on, the East alone uses “anchor” of the law."""
    folder, rng, rows = tmp_path_factory.mktemp("blocs"), random.Random(0), ["file,country,bloc,date,lot"]
    (folder / "texts").mkdir()
    for country in range(20):
        for year in range(1940, 2000, 5):
            bloc = "East" if country % 2 else "West"
            lines = [rng.sample(TOPICS[topic], 7) for topic in TOPICS for _ in range(5)]
            drifts = bloc == "East" and year >= 1960
            lines += [["anchor", *rng.sample(TOPICS["law" if drifts else "sea"], 6)] for _ in range(3)]
            (folder / "texts" / (name := f"c{country}y{year}x.txt")).write_text(".\n\n".join(map(" ".join, lines)))
            rows.append(f"{name},land {country},{bloc},{year},{rng.choice('AB')}")
    (folder / "table.csv").write_text("\n".join(rows))
    project = Project.create(folder / "project")
    project.import_texts(folder / "texts", metadata=folder / "table.csv")
    return project


def test_an_axis_finds_the_drift_in_its_group_and_at_its_time(blocs):
    rows = list(blocs.corpus().axis("anchor", SEA, LAW, by="bloc"))
    assert len(rows) == 24 and all(row["uses"] == 30 and row["low"] < row["position"] < row["high"] for row in rows)
    for row in rows:
        assert row["low"] > 0.5 if row["group"] == "East" and row["year"] >= 1960 else row["high"] < -0.5


def test_an_axis_intervals_hold_where_nothing_changes(blocs):
    corpus = blocs.corpus()
    usual = {row["query"]: row["position"] for row in corpus.axis(TOPICS["war"], SEA, LAW, periods="all=1900..2000")}
    rows = corpus.axis(TOPICS["war"], SEA, LAW, by="bloc")
    assert 0.92 <= np.mean([row["low"] <= usual[row["query"]] <= row["high"] for row in rows]) <= 0.99


def test_the_poles_are_judged(blocs):
    own = blocs.corpus().definitions

    def verdict(start, end):
        return axis(own.find_each("anchor"), own.members(start), own.members(end), own.partition("every:10")).verdict

    assert verdict(SEA, LAW).startswith("Each pole's words hang together")
    assert "“lawb” lies nearer the other pole" in verdict(f"{SEA}, lawb", LAW)
    assert "hardly hang together" in verdict("seaa, wara, coina", LAW)
    assert "“lawa” drives the result" in verdict("wara, warb", "lawa, songa, songb")
    with pytest.raises(WordtideError, match="“kraken” does not occur"):
        verdict("kraken", LAW)


def test_likeness_by_year_and_group(blocs):
    for row in blocs.corpus().similarity("anchor", "lawa", by="bloc"):
        assert row["low"] <= row["similarity"] <= row["high"]
        assert row["similarity"] > 0.9 if row["group"] == "East" and row["year"] >= 1960 else row["similarity"] < 0.2


def test_the_word_on_which_groups_differ_and_when_they_parted(blocs):
    first, second, *_ = blocs.corpus().differences({"bloc": "East"}, periods="every:10")
    assert [first[key] for key in ("word", "course", "year", "moved")] == ["anchor", "parted", 1960, "East"]
    assert first["q"] < STRONG_Q and first["difference"] > 5 * second["difference"]
    assert contrast(blocs.corpus().data, {"bloc": "East"}).source == "country"


@pytest.mark.parametrize(
    ("years", "direction", "expected"),
    [
        ("1960..1995", 1, ["throughout", None, None]),
        ("1940..1995", -1, ["met", -1955, "East"]),
    ],
)
def test_groups_that_differ_throughout_or_meet(blocs, tmp_path, years, direction, expected):
    project = Project(shutil.copytree(blocs.path, tmp_path / "blocs"))
    first, last = map(int, years.split(".."))
    documents = project.corpus().documents()
    corpus = project.edit_documents(
        {row["document"]: {"date": direction * row["year"]} for row in documents},
        leave_out=[row["document"] for row in documents if not first <= row["year"] <= last],
    )
    anchor, *_ = corpus.differences({"bloc": "East"})
    assert [anchor[key] for key in ("word", "course", "year", "moved")] == ["anchor", *expected]


def test_a_difference_over_time_and_the_company_on_each_side(blocs):
    corpus = blocs.corpus()
    found = differences(contrast(corpus.data, {"bloc": "East"}, periods="every:10"))
    rows = list(found.over_time("anchor"))
    assert [(row["year"], row["documents"], row["documents_against"]) for row in rows] == [
        (year, 20, 20) for year in range(1940, 2000, 10)
    ]
    assert all(row["distance"] < 0.2 for row in rows[:2])
    assert all(row["distance"] > max(1, row["by_chance"]) for row in rows[2:])
    assert [set(map(topic_of, side)) for side in found.company(corpus.find("anchor"))] == [{"law"}, {"sea"}]


def test_a_large_difference_that_could_be_chance_ranks_after_a_small_one_that_passes(tmp_path):
    """Every Eastern text now and then uses “anchor” of the law. “Keel” differs wholly, but in only three a side."""
    rng, rows = random.Random(0), ["file,bloc,date"]
    (tmp_path / "texts").mkdir()
    for number in range(24):
        bloc, own_topic = ("East", "law") if number % 2 else ("West", "sea")
        lines = [rng.sample(TOPICS[topic], 7) for topic in TOPICS for _ in range(5)]
        lines += [["anchor", *rng.sample(TOPICS[topic], 6)] for topic in [own_topic] * 2 + ["sea"] * 6]
        if number < 6:
            lines += [["keel", *rng.sample(TOPICS[own_topic], 6)] for _ in range(8)]
        (tmp_path / "texts" / f"t{number}x.txt").write_text(".\n\n".join(map(" ".join, lines)))
        rows.append(f"t{number}x.txt,{bloc},1950")
    (tmp_path / "table.csv").write_text("\n".join(rows))
    corpus = Project.create(tmp_path / "project").import_texts(tmp_path / "texts", metadata=tmp_path / "table.csv")
    table = corpus.differences({"bloc": "East"})
    anchor, keel = (next(row for row in table if row["word"] == word) for word in ("anchor", "keel"))
    assert keel["difference"] > 2 * anchor["difference"] and anchor["q"] < SIGNIFICANT_Q < keel["q"]
    passes = [q < SIGNIFICANT_Q for q in table.column("q")]
    assert passes == sorted(passes, reverse=True)
    assert list(table.column("rank")) == list(range(1, len(passes) + 1))


def test_the_size_of_a_difference_leaves_out_what_chance_gives(blocs):
    table = blocs.corpus().differences({"lot": "A"}, periods="every:10")
    assert 0.3 < np.mean(np.array(table.column("difference")) == 0) < 0.8
    assert set(table.column("course")) == {None}


def test_parts_that_are_too_small_to_compare_are_refused(blocs):
    with pytest.raises(WordtideError, match="Compare larger parts"):
        blocs.corpus().differences({"country": "land 1", "years": "1940..1945"})


def test_groups_dealt_by_chance_differ_only_by_chance(blocs):
    corpus, chance, found = Project(blocs.path).corpus(), random.Random(1), []
    for _ in range(12):
        for document in corpus.data.documents:
            document.metadata["lot"] = chance.choice("AB")
        tables = corpus.differences({"lot": "A"}, periods="every:20"), corpus.keywords({"lot": "A"})
        found.append([np.mean(np.array(table.column("p")) < 0.05) for table in tables])
    assert np.mean(found, axis=0) == pytest.approx([0.05, 0.05], abs=0.02)


def test_a_word_set_goes_wherever_a_word_does(blocs, cli):
    assert cli("word-set", blocs.path, "Ships", "seaa,seab", "seac").stdout.split() == [
        "set,word",
        "Ships,seaa",
        "Ships,seab",
        "Ships,seac",
    ]
    save_word_set(blocs.journal, "courts", LAW)
    corpus = blocs.corpus()
    own, cells = corpus.definitions, corpus.definitions.partition("cuts:1960", None, {"bloc": "East"})
    assert len(corpus.search("set:ships")) == len(corpus.search("seaa OR seab OR seac"))
    assert corpus.axis("anchor", "set:ships", "set:courts") == corpus.axis("anchor", "seaa, seab, seac", LAW)
    counts, table = turnover(own.members("anchor, wara"), cells)
    assert counts[0].tolist() == [120, 240]
    assert table.column("turnover")[-1] == pytest.approx(abs(np.diff(counts[0] / counts.sum(axis=0))[0]))
