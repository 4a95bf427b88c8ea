"""A project stored by any release must open, whole, in every later one. Never rewrite these archives."""

import csv
import json
import shutil
from collections import Counter
from pathlib import Path

import pytest

from wordtide import Project, WordtideError
from wordtide.project.folder import FORMAT_VERSION
from wordtide.project.word_sets import saved_views
from wordtide.results.ranking.grammar_history import GrammarHistory


def opened(name, folder):
    shutil.unpack_archive(Path(__file__).with_name(f"format-{name}.zip"), folder)
    return Project(folder)


def exported(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def uses_named(project, word, sense):
    """Their number in each year."""
    return Counter(row["year"] for row in project.corpus().senses(word).uses() if row["sense"] == sense)


def test_format_1(tmp_path):
    project = opened(1, tmp_path)
    corpus = project.corpus("texts")
    assert [(row["document"], row["year_from"], row["year_to"], row["genre"]) for row in corpus.documents()] == [
        ("early.txt", -500, -401, "verse"),
        ("late.txt", 14, 14, "prose"),
    ]
    assert dict(corpus.words().rows) == {"ναῦς": 4, "λόγος": 4, "θάλαττα": 2, "νόμος": 2}
    assert corpus.report().column("file") == ["scan.pdf"]
    assert corpus.passages("νόμος").rows[1] == (
        14,
        "λόγος καὶ νόμος ναῦς. ναῦς",
        "νόμος",
        "λόγος.",
        "late.txt",
        "line 2",
    )
    assert [(model.name, model.outdated) for model in project.models()] == [
        ("ppmi", True),
        ("svd", False),
        ("sgns", False),
    ]
    for model in project.models():
        assert len(model.neighbours("ναῦς", period=-450)) == 2
        assert model.history("λόγος").column("count") == [2, 2]
    for ranking in project.rankings():
        assert sorted(ranking.table().column("word")) == ["λόγος", "ναῦς"]
    # ναῦς moves from beside θάλαττα alone to beside νόμος alone: no context is shared.
    assert {row["word"]: row["change"] for row in project.ranking("procr").table()}["ναῦς"] == pytest.approx(1)
    assert len(project.rank(model=project.train("ppmi", periods="auto", settings={"min_count": 1})).table()) == 2


def test_an_older_format_is_marked_as_newer_only_when_something_is_added(tmp_path):
    project = opened(1, tmp_path)
    assert project.rankings() and json.loads(project.folder.marker.read_text())["format"] == 1
    project.rank("overlap")
    assert json.loads(project.folder.marker.read_text())["format"] == FORMAT_VERSION


def test_format_2(tmp_path):
    """Three years of imported vectors, in the last of which w0 is reversed."""
    project = opened(2, tmp_path)
    model = project.model("vectors")
    network = project.ranking("network").data
    assert model.corpus is None and model.labels.changed == {"w0": True, "w1": False}
    assert model.history("w0").column("similarity") == pytest.approx([1, 1, -1], abs=0.05)
    assert network.fit.shape == (100, 3) and len(network.log.losses()) == 4
    [evaluation] = project.evaluations()
    [experiment] = project.experiments()
    assert evaluation.ranking.table().column("word")[0] == "w0"
    assert ("mean_rank", "until 1920", 0) in [row[:3] for row in evaluation.table().rows]
    assert experiment.table().column("duration") == ["full", "half", "third", "quarter", "gradual"]


def test_format_2_corpus(tmp_path):
    """A treebank of two books and a text; then a phrase was joined, and the treebank split and dated."""
    corpus = opened(2, tmp_path).corpus("texts")
    assert [row[:2] for row in corpus.documents().rows] == [
        ("a.xml#book 1", -750),
        ("a.xml#book 2", -750),
        ("b.txt", None),
    ]
    assert dict(corpus.words().rows) == {"ἀείδω θεά": 2, "μῆνις": 2, "word": 1}
    assert corpus.passages("ἀείδω θεά").rows[1][2:] == ("ἄειδε, θεὰ", ".", "a.xml#book 2", "2.1")
    assert corpus.data.store.layer("head").tolist() == [1, 0, -1, 1, 0, -1, 0]
    assert corpus.health().rows[0][:2] == ("No date", "b.txt")


def test_format_3(tmp_path):
    """24 authors, among whom ἄγκυρα moves from the sea to the law in 350 BCE."""
    project = opened(3, tmp_path)
    assert [each.name for each in project.results()] == ["texts", "svd", "changes", "stable", "contest", "ratings"]
    ranking = project.ranking()
    first = next(iter(ranking.table()))
    assert (first["word"], first["year"], first["evidence"], first["witnesses"]) == (
        "ἄγκυρα",
        -350,
        "strong evidence",
        24,
    )
    assert ranking.stability.table().rows[0][:4] == (1, "ἄγκυρα", 1, 1)
    assert [len(run.model.periods) for run in ranking.stability.runs] == [2, 2]
    of_ships = uses_named(project, "ἄγκυρα", "of ships")
    assert of_ships.total() == 24 and max(of_ships) < -350
    assert project.notebook.entries() == [("ἄγκυρα", True, "From sea to law", ranking.id)]
    passage, plot = project.notebook.pins("ἄγκυρα")
    assert (passage.passage.year, plot.caption, plot.picture) == (-300, "A plot", b"picture")
    assert project.comparisons()[0].standings("spearman").column("value") == pytest.approx([0.6])
    assert project.campaign().judgments().rows[0][1:5] == ("ναῦς, δίκη", "script", "script", "70")


def test_a_recipe_that_is_saved_from_a_project_of_version_0_3_is_run_by_meaning_and_says_so(tmp_path):
    project = opened(3, tmp_path / "old")
    stored = project.ranking()
    project.export_recipe(tmp_path / "recipe.json")
    again = project.run_recipe(tmp_path / "recipe.json")
    assert (stored.recipe["method"], again.recipe["method"]) == ("combined", "meaning")
    assert "The method combined is no longer part of Wordtide" in again.notes[0]
    assert sorted(again.data.words) == sorted(stored.data.words) and again.data.words[0] == "ἄγκυρα"


def test_a_recipe_that_is_saved_from_an_older_project_keeps_the_words_as_they_were(tmp_path):
    project = opened(4, tmp_path / "old")
    project.export_recipe(tmp_path / "recipe.json")
    settings = json.loads((tmp_path / "recipe.json").read_bytes())["steps"][0]["settings"]
    assert "merge_spellings" not in project.corpus().recipe["settings"]
    assert [settings[key] for key in ("merge_spellings", "reprints_once", "fold_marks", "mend_lemmas")] == [False] * 4


def test_usages_that_were_named_in_version_0_3_outlast_the_update_of_their_ranking(tmp_path):
    project = opened(3, tmp_path)
    named = uses_named(project, "ἄγκυρα", "of ships")
    earlier = project.ranking()
    project.update(earlier)
    project.delete(earlier, dependents=True)
    assert uses_named(Project(tmp_path), "ἄγκυρα", "of ships") == named and named.total() == 24


def test_format_4(tmp_path):
    """The texts of format 3, ranked by meaning."""
    project = opened(4, tmp_path)
    ranking = project.ranking()
    first = next(iter(ranking.table()))
    assert [first[key] for key in ("word", "year", "verdict", "kind")] == ["ἄγκυρα", -350, "stands out", ""]
    assert 0 < first["low"] < first["change"] < first["high"] and len(ranking.arrivals()) == 0
    assert set(ranking.data.changes.summaries[0].gained) <= set(ranking.contexts("ἄγκυρα").column("context"))
    assert project.corpus().senses("ἄγκυρα").names()[0] == "of ships"
    assert ranking.change_points("ἄγκυρα").column("year") == [-350]


def test_format_5(tmp_path):
    """Two texts with five uses of “bank”, which were given senses; then a third was added, and a line left out."""
    project = opened(5, tmp_path)
    corpus = project.corpus()
    rows = sorted(corpus.senses("bank").uses(), key=lambda row: row["use"])
    assert [row["year"] for row in rows] == [1800, 1800, 1800, 1900, 1900, 1750]
    assert [row["sense"] for row in rows[:4]] == ["shore", "shore", "shore", "money"]
    assert [row["set_by"] for row in rows[2:4]] == ["script", "model"]
    assert "post" not in corpus.words().column("word") and len(corpus.search("set:wealth")) == 2
    assert saved_views(project.journal)["Banks"]["queries"] == "bank"
    plot, passage = project.notebook.pins("bank")
    assert plot.style.greyscale and plot.figure.table.rows == [(1800, 3), (1900, 2)] and plot.as_png(50)
    assert passage.passage.source == "b_1900.txt (1900)"
    project.export_report(tmp_path / "report.html")  # what was typed before there were ticks needs none
    report = (tmp_path / "report.html").read_text("utf-8")
    assert all(each in report for each in ("The frequency of bank", "<td>shore</td>", "The word set “wealth”"))


def test_format_6(tmp_path):
    """The planted corpus with its episode, a variational network, and an encoder that this computer lacks."""
    project = opened(6, tmp_path)
    ranking = project.ranking("bands")
    [rescoring] = project.rescorings()
    assert [(row["word"], row["course"], row["year"]) for row in list(ranking.table())[:3]] == [
        ("anchor", "lasting", 1930),
        ("shell", "passing", 1920),
        ("radio", "lasting", 1940),
    ]
    assert ranking.data.surprise.shape == (123, 6) and ranking.data.band.shape == (123, 6, 2)
    assert rescoring.table().column("word") == ["anchor", "radio", "shell"] and rescoring.ranking.id == ranking.id
    senses = project.corpus().senses("anchor")
    assert {(row["year"] >= 1930, row["sense"]) for row in senses.uses()} == {(False, "sea"), (True, "law")}
    assert "pretrained model “tiny”" in senses.methods()


@pytest.mark.parametrize(
    ("archive", "name"), [("6-retired", "context"), ("6-retired", "combined"), ("6-retired", "wide"), (7, "changes")]
)
def test_a_ranking_has_the_table_that_its_release_exported(tmp_path, archive, name):
    """The archives hold those exports. Later releases may add columns."""
    project = opened(archive, tmp_path / "old")
    then = exported(project.path / f"{name}.csv")
    now = exported(project.ranking(name).export(tmp_path / "now.csv")[0])
    assert [{column: row[column] for column in then[0]} for row in now] == then


@pytest.mark.parametrize(("archive", "name"), [(3, "changes"), (4, None), (6, "bands"), ("6-retired", "context")])
def test_an_older_ranking_gives_histories_passages_and_a_report(tmp_path, archive, name):
    project = opened(archive, tmp_path / "old")
    ranking = project.ranking(name)
    word = ranking.data.words[0]
    similarity = ranking.history(word).column("similarity")
    assert similarity[-1] < similarity[0] - 0.5
    assert set(ranking.passages(word).column("side")) == {"before", "after"}
    project.notebook.star(word, ranking.id)
    project.export_report(tmp_path / "report.html")
    assert ranking.method_label in (tmp_path / "report.html").read_text("utf-8")


def test_update_remakes_the_rankings_of_retired_methods_by_meaning_and_says_so(tmp_path):
    """Forty letters, in which “anchor” leaves the sea in 1910, ranked by version 0.6 with the wide encoder."""
    project = opened("6-retired", tmp_path)
    tables = {name: project.ranking(name).table() for name in ("context", "combined")}
    with pytest.raises(WordtideError, match="Update the ranking first"):
        project.check_stability(ranking="context")
    assert [each.name for each in project.update()] == ["context", "combined"]
    reopened = Project(tmp_path)
    for name, table in tables.items():
        ranking = reopened.ranking(name)
        first = next(iter(ranking.table()))
        assert ranking.recipe["method"] == "meaning"
        assert (first["word"], first["year"], first["verdict"]) == ("anchor", 1910, "stands out")
        assert ranking.notes[0].startswith(f"The method {name} is no longer part of Wordtide")
        assert reopened.ranking(f"{name} (earlier)").table() == table
    assert reopened.update() == []


def test_a_ranking_that_named_an_encoder_can_be_checked_and_updated(tmp_path, cli):
    project = opened("6-retired", tmp_path)
    assert project.check_stability(ranking="wide", settings={"runs": 1}).table().column("word")[0] == "anchor"
    project.prepare_words(stopwords=["wara"])
    assert "no longer part of Wordtide" in cli("update", project.path).stderr
    ranking = Project(tmp_path).ranking("wide")
    assert ranking.recipe["method"] == "split" and ranking.data.words[0] == "anchor" and not ranking.outdated


def test_format_7(tmp_path):
    """Sixty letters of thirty years with named periods, ranked with no model."""
    project = opened(7, tmp_path)
    assert [each.name for each in project.results()] == ["letters", "changes", "steady"]
    assert project.corpus().periods().column("period") == ["Sail", "Steam"]
    ranking = project.ranking()
    assert ranking.model is None and [period.name for period in ranking.periods] == ["Sail", "Steam"]
    assert ranking.change_points("shell").rows == [(1908, 1908, 1908, "passing", 1908, 1917)]
    assert sorted(ranking.change_points("mint").column("year")) == [1909, 1921]
    for curve in (
        ranking.history("anchor").column("similarity"),
        ranking.data.sparklines[ranking.data.row_of["anchor"]],
    ):
        assert len(curve) == 30 and min(curve[:10]) > 0.9 and max(curve[16:]) < 0.1
    assert set(ranking.stability.table().column("word")[:3]) == {"anchor", "mint", "shell"}


def test_format_7_with_a_treebank(tmp_path):
    """Morphology, groups, corrected lemmas, a dictionary's senses, a first use and marked passages."""
    project = opened("7-treebank", tmp_path)
    corpus = project.corpus()
    assert len(corpus.find("verba[Voice=Mid]")) == 8 * 1 + 8 * 8  # eight years before its change, and eight after
    assert Counter(corpus.documents().column("School"))["Old"] == 2
    assert corpus.find("nounz").starts.tolist() == [1] and "nounl" not in corpus.data.word_ids
    assert corpus.find("passages:clinging").starts.tolist() == [48, 292]
    senses = corpus.senses("verba")
    assert senses.names() == ["I. to hold", "II. to cling"] and project.dictionary().name == "lexicon"
    assert [(row["sense"], row["use"]) for row in senses.attestations() if row["confirmed"]] == [("II. to cling", 48)]
    for name in ("changes", "voice"):
        assert (
            "“middle” went from 10% (8 of 80) to 80% (64 of 80)"
            in GrammarHistory(project.ranking(name), "verba").summary()
        )


def test_format_7_after_a_merge(tmp_path):
    """Two texts and one added. Two copies each corrected a date, and disagreed on a label and a note."""
    project = opened("7-merged", tmp_path)
    [corpus] = project.corpora()
    assert corpus.documents().column("year") == [1851, 1901, 1950] and len(corpus.search("bank")) == 9
    given = [(row["sense"], row["how"]) for row in corpus.senses("bank").uses() if row["set_by"] == "person"]
    assert given == [("river", "labelled"), ("river", "checked"), ("money", "labelled"), ("money", "labelled")]
    assert sorted(project.conflicts().column("says")) == ["Money later", "Shore first", "money", "river"]
    assert project.notebook.entry("bank").starred and project.notebook.pins("bank")[0].passage.word == "bank"


def test_a_corpus_of_format_1_can_be_searched_checked_and_revised(tmp_path):
    project = opened(1, tmp_path)
    assert len(project.corpus().search("νόμ*")) == 2 and "Thin period" in project.corpus().health().column("kind")
    revised = project.prepare_words(corrections={"νόμος": "λόγος"})
    assert dict(revised.words().rows) == {"λόγος": 6, "ναῦς": 4, "θάλαττα": 2}
