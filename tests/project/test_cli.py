import csv
import io
import os

import pytest

from planted import topic_of
from samples import agdt, agdt_sentence

OTHER_THREADS = "2" if os.environ.get("OMP_NUM_THREADS") == "1" else "1"
"""A number of threads for the libraries that is not this process's own."""


def rows(done):
    return list(csv.DictReader(io.StringIO(done.stdout)))


def test_a_grid_filtered_neighbours_and_the_exports(cli, treebank, tmp_path):
    cli("train-grid", treebank.path, "ppmi,svd", "--window", 2, "--set", "dimensions=8")
    assert [model.name for model in treebank.models()] == ["ppmi, window 2", "svd, window 2"]
    header, *rows = cli("neighbours", treebank.path, "seab", "-k", 3, "--part-of-speech", "verb").stdout.splitlines()
    assert header == "word,similarity,count,part_of_speech"
    assert [(row[:3], row[-5:]) for row in rows] == [("sea", ",verb")] * 3
    assert "--vectors" in cli("export", treebank.path, "svd, window 2", tmp_path / "v.csv").stderr
    cli("export", treebank.path, "svd, window 2", tmp_path / "v.csv", "--vectors")
    assert (tmp_path / "v.csv").read_text(encoding="utf-8-sig").startswith("word,d1,d2")


def test_from_a_folder_to_a_csv_file(cli, planted_texts, tmp_path):
    project = tmp_path / "Ζωή" / "my project"
    assert cli("import", project, planted_texts, "--name", "letters").stdout == ""
    first = rows(cli("documents", project))[0]
    assert list(first.values())[:5] == ["ada_1900.txt", "1900", "1900", "1900", "4000"]
    assert sum(int(row["count"]) for row in rows(cli("words", project, "--corpus", "letters"))) == 48_000
    cli("train", project, "sgns", "--name", "m", "--periods", "every:10", "--set", "dimensions=16")
    near = rows(cli("neighbours", project, "Anchor", "--period", "1900", "-k", "3"))
    assert [topic_of(row["word"]) for row in near] == ["sea"] * 3
    ranked = rows(cli("rank", project, "--name", "r", "--model", "m", "--method", "split"))
    assert list(ranked[0])[:6] == ["rank", "word", "change", "period", "year", "count"]
    assert (ranked[0]["word"], ranked[0]["year"]) == ("anchor", "1930")
    cli("export", project, "r", tmp_path / "r.csv")
    assert list(csv.DictReader((tmp_path / "r.csv").read_text("utf-8-sig").splitlines())) == ranked
    cli("export", project, "m", tmp_path / "m.vec", "--period", "1950")
    assert (tmp_path / "m.vec").read_text().startswith("122 16\n")


@pytest.mark.parametrize("kind", ["svd", "sgns"])
def test_the_same_bytes_in_two_processes_with_different_cores(cli, study, kind):
    command = "train", study.path, kind, "--periods", "every:10"
    cli(*command, "--set", "threads=1")
    cli(*command, "--set", "threads=2", OMP_NUM_THREADS=OTHER_THREADS)
    assert len({model.content_hash for model in study.models()[-2:]}) == 1


def test_the_same_ranking_in_two_processes_with_different_cores(cli, study):
    cli("rank", study.path)
    cli("rank", study.path, OMP_NUM_THREADS=OTHER_THREADS)
    assert len({ranking.content_hash for ranking in study.rankings()[-2:]}) == 1


def test_greek_survives_a_western_console(cli, write, tmp_path):
    cli("import", tmp_path / "p", write({"a.txt": "θεός"}))
    assert cli("words", tmp_path / "p", PYTHONIOENCODING="cp1252").stdout == "word,count\nθεός,1\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["train", "bert"], "no kind of model “bert”"),
        (["train", "svd", "--set", "window"], "equals sign"),
        (["train", "svd", "--nonsense"], "--nonsense"),
        (["neighbours", "anchro"], "Did you mean anchor"),
        (["neighbours", "radio", "--period", "1900"], "too rare in the period “1900–09”"),
        (["rank", "--set", "min_count=100000"], "No word occurs"),
        (["train", "svd", "--set", "min_count=100000"], "“Fewest uses in a period” is --set min_count=VALUE."),
        (["export", "changes", "out.xyz"], "End the name in .csv"),
        (["export", "changes", "no/such/folder.csv"], "could not be saved"),
    ],
)
def test_a_fault_is_one_message_and_status_one(cli, study, arguments, cause):
    before = sorted(study.path.rglob("*"))
    done = cli(arguments[0], study.path, *arguments[1:], status=1)
    assert cause in done.stderr
    assert (done.stdout, len(done.stderr.strip().splitlines())) == ("", 1)
    assert sorted(study.path.rglob("*")) == before


def test_a_failed_first_import_leaves_no_project(cli, write, tmp_path):
    assert "holds no words" in cli("import", tmp_path / "a" / "p", write({"a.txt": "..."}), status=1).stderr
    assert not (tmp_path / "a").exists()
    assert "not a Wordtide project" in cli("words", tmp_path / "p", status=1).stderr


def test_vectors_to_scores(cli, web_archive, tmp_path):
    def table(*arguments):
        return rows(cli(*arguments))

    project = tmp_path / "web"
    assert "6 periods, 300 words" in cli("import-vectors", project, web_archive).stderr
    assert table("rank", project, "--method", "procr-kt")[0]["count"] == ""
    scores = {(row["metric"], row["subset"]): row["value"] for row in table("evaluate", project, "--by", "intervals")}
    assert scores["recall@5%", "all"] == scores["average_precision", "until 2005"] == "1"
    tested = table("test-methods", project, "--method", "split,random", "--set", "levels=0.2")
    assert [row["method"] for row in tested] == ["split"] * 5 + ["random"] * 5
    assert "does not exist" in cli("evaluate", project, tmp_path / "none.txt", status=1).stderr


def test_revising_and_searching_a_treebank(cli, write, tmp_path):
    project, faulty = tmp_path / "p", agdt(agdt_sentence([("θεὰ", "θeά", "n", 0, "")]))
    assert "Look-alike word: b.xml" in cli("import", project, write({"a.xml": agdt(), "b.xml": faulty})).stderr
    cli("prepare", project, "--merge-look-alikes", "--correct", "μῆνις=ὀργή", "--set", "parts_of_speech=noun")
    cli("edit", project, "--date", "b.xml=700 BC")
    assert [tuple(row.values()) for row in rows(cli("words", project))] == [("θεά", "2"), ("ὀργή", "1")]
    assert [row["year"] for row in rows(cli("search", project, "θε*"))] == ["-700", ""]
    assert [row["file"] for row in rows(cli("health", project)) if row["kind"] == "No date"] == ["a.xml"]
