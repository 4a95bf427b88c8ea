"""The curve of a word or a query, year by year."""

import csv
import io

import numpy as np
import pytest

import annals
from wordtide import Project, WordtideError
from wordtide.change.from_uses.history.similarity import sparkline_places

USES_A_YEAR = annals.AUTHORS_A_YEAR * annals.USES_A_TEXT


def similarities(rows, first, last):
    """Those of some years."""
    return [row["similarity"] for row in rows if first <= row["year"] <= last]


def test_a_curve_has_a_point_for_each_year_that_has_text(yearly):
    table = yearly.history("Anchor")
    assert table.columns[:7] == ("year", "uses", "similarity", "low", "high", "band_low", "band_high")
    assert table.column("year") == annals.YEARS and set(table.column("uses")) == {USES_A_YEAR}
    for row in table:
        assert 0 <= row["low"] <= row["similarity"] <= row["high"] <= 1
        assert 0.9 < row["band_low"] <= row["band_high"] <= 1
        assert row["pooled_from"] <= row["year"] <= row["pooled_to"]


def test_a_word_that_never_changed_keeps_to_its_band(yearly):
    rows = list(yearly.history("oar"))
    assert np.mean([row["high"] >= row["band_low"] for row in rows]) > 0.9


@pytest.mark.parametrize(
    ("against", "like", "unlike"),
    [
        ("earliest", (1900, 1913), (1920, 1925)),
        ("earliest", (1932, 1959), (1920, 1925)),
        ("1918..1926", (1920, 1925), (1932, 1959)),
    ],
)
def test_an_episode_against_different_years(yearly, against, like, unlike):
    rows = yearly.history("shell", against=against)
    assert min(similarities(rows, *like)) > 0.9 and max(similarities(rows, *unlike)) < 0.3


@pytest.mark.parametrize(("word", "like", "unlike"), [("anchor", 1926, (1900, 1919)), ("shell", 1932, (1920, 1925))])
def test_against_the_latest_years(yearly, word, like, unlike):
    rows = yearly.history(word, against=" Latest")
    assert min(similarities(rows, like, 1959)) > 0.9 and max(similarities(rows, *unlike)) < 0.3


def test_a_curve_is_smoothed_only_as_far_as_its_frequency_needs(yearly):
    def pooled_years(query):
        return np.median([row["pooled_to"] - row["pooled_from"] + 1 for row in yearly.history(query)])

    assert pooled_years("sea*") < pooled_years("oar") < pooled_years("oar seaa OR oar seab OR oar seac")


def test_any_query_has_a_curve(yearly):
    yearly.save_word_set("ships", ["anchor", "oar"])
    table = yearly.history("anchor OR oar")
    assert set(table.column("uses")) == {2 * USES_A_YEAR}
    assert yearly.history("set:ships") == table
    assert yearly.history("anch*").column("uses") == yearly.history("anchor").column("uses")
    # Half of its uses moved, so it falls less far than “anchor” does.
    assert max(similarities(yearly.history("anchor"), 1930, 1959)) < min(similarities(table, 1930, 1959))
    assert max(similarities(table, 1930, 1959)) < min(similarities(table, 1900, 1915))


def test_a_curve_has_gaps_before_the_first_use(study):
    rows = list(study.history("radio"))
    assert [(row["uses"], row["similarity"], row["low"]) for row in rows[:2]] == [(0, None, None)] * 2
    assert rows[2]["similarity"] > 0.9 > 0.3 > rows[5]["similarity"]


def test_a_curve_splits_by_group(yearly):
    table = yearly.history("harp", by="Genre")
    assert table.columns[0] == "group" and len(table) == 2 * len(annals.YEARS)
    prose, verse = ([row for row in table if row["group"] == genre] for genre in ("prose", "verse"))
    assert {one["uses"] + other["uses"] for one, other in zip(prose, verse, strict=True)} == {USES_A_YEAR}
    assert min(similarities(verse, 1900, 1959) + similarities(prose, 1900, 1924)) > 0.9
    assert max(similarities(prose, 1937, 1959)) < 0.3


def test_among_groups_without_dates_each_is_set_against_the_rest(yearly):
    ranking = yearly.rank(periods="by:genre")
    rows = list(ranking.history("harp"))
    assert [(row["period"], row["year"]) for row in rows] == [("prose", None), ("verse", None)]
    assert all(row["high"] < row["band_low"] for row in rows)
    with pytest.raises(WordtideError, match="no dates"):
        ranking.history("harp", against="1900..1910")


@pytest.mark.parametrize("periods", [None, "every:20"])
def test_the_sparklines_of_a_ranking_are_points_of_the_same_curves(yearly, periods):
    yearly.rank(periods=periods)
    ranking = Project(yearly.path).ranking()
    steps = sparkline_places(ranking.timeline)
    for word in (*annals.CHANGING, "oar", "seaa"):
        curve = np.array(ranking.history(word).column("similarity"))
        assert ranking.data.sparklines[ranking.data.row_of[word]] == pytest.approx(curve[steps], abs=1e-3), word


def test_the_texts_are_those_of_the_ranking_or_else_all(yearly):
    yearly.rank(name="verse", where={"genre": "verse"})

    def uses(**options):
        return sum(yearly.history("anchor", **options).column("uses"))

    every_use = USES_A_YEAR * len(annals.YEARS)
    assert [uses(), uses(ranking="changes"), uses(corpus="annals")] == [every_use / 2, every_use, every_use]
    for name in ("verse", "changes"):
        yearly.delete(name)
    rows = yearly.history("anchor")
    assert min(similarities(rows, 1900, 1919)) > 0.9 > 0.3 > max(similarities(rows, 1926, 1959))


@pytest.mark.parametrize(
    ("query", "options", "fault"),
    [
        ("anchro", {}, "Did you mean anchor"),
        ("oar anchor", {}, "does not occur"),
        (" ", {}, "Type a word"),
        ("anchor", {"against": "1942..1945"}, "No text is dated 1942–45"),
        ("anchor", {"against": "soonest"}, "Write earliest, latest"),
        ("anchor", {"by": "gnre"}, "Did you mean “genre”"),
        ("anchor", {"ranking": "chnges"}, "Did you mean “changes”"),
        ("anchor", {"ranking": "changes", "corpus": "annals"}, "either a ranking or a corpus"),
    ],
)
def test_a_history_that_cannot_be_drawn_says_why(yearly, query, options, fault):
    with pytest.raises(WordtideError, match=fault):
        yearly.history(query, **options)


def test_imported_vectors_and_undated_texts_have_no_history(imported, write):
    imported.rank()
    with pytest.raises(WordtideError, match="no passages"):
        imported.history("w0")
    corpus = imported.import_texts(write({"a.txt": "The ship sails. " * 20, "b.txt": "The ship sinks. " * 20}))
    with pytest.raises(WordtideError, match="date"):
        imported.history("ship", corpus=corpus)


def test_the_command(yearly, cli):
    done = cli("history", yearly.path, "harp", "--ranking", "changes", "--against", "latest", "--by", "genre")
    rows = list(csv.DictReader(io.StringIO(done.stdout)))
    expected = yearly.history("harp", against="latest", by="genre")
    assert [(row["group"], int(row["year"])) for row in rows] == [row[:2] for row in expected.rows]
    assert [float(row["similarity"]) for row in rows] == pytest.approx(expected.column("similarity"), abs=1e-5)
    assert "Did you mean anchor" in cli("history", yearly.path, "anchro", status=1).stderr
