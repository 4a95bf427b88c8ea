import csv
import json
import shutil

import pytest

import wordtide
from wordtide import Progress, Project, Table, WordtideError
from wordtide.table import unescape_formula


def test_the_public_api():
    assert set(wordtide.__all__) == {
        *("Project", "StoredCorpus", "StoredEvaluation", "StoredExperiment", "StoredModel", "StoredRanking", "Table"),
        *("StoredCampaign", "StoredComparison", "StoredStability", "StoredRescoring", "download_encoder"),
        *("Progress", "Senses", "StoredDictionary", "WordtideError", "build_example", "__version__"),
    }


def test_a_moved_project_works_without_its_sources(project, write, tmp_path):
    texts = write({"1900.txt": "a b c a b", "1950.txt": "b c a c a"})
    project.import_texts(texts)
    project.train("ppmi", periods="auto", settings={"min_count": 1})
    expected = project.rank().table().rows
    shutil.rmtree(texts)
    moved = Project(next(project.path.rename(tmp_path / "elsewhere").glob("*.wordtide")))
    assert moved.ranking().table().rows == expected
    assert moved.corpus().passages("c").column("year") == [1900, 1950, 1950]


def test_a_project_holds_only_plain_formats_and_no_paths(study, tmp_path):
    files = [path for path in study.path.rglob("*") if path.is_file()]
    assert {file.suffix for file in files} == {".wordtide", ".json", ".npy", ".sqlite"}
    assert not any(str(tmp_path.parent).encode() in file.read_bytes() for file in files)


def test_a_recipe_names_its_inputs_by_content(study, planted_texts):
    recipe = study.ranking().recipe
    assert recipe["inputs"]["model"]["hash"] == study.model().content_hash
    of_the_test = {"test": True, "shuffle": None, "within": None, "seed": 1}
    assert recipe["method"] == "meaning"
    assert recipe["settings"] == {"min_count": 1, "scale": "relative", "min_periods": 2} | of_the_test
    assert recipe["versions"]["wordtide"] == wordtide.__version__
    assert study.model().recipe["settings"]["seed"] == 1
    first = study.corpus().recipe["inputs"]["texts"]
    assert study.import_texts(planted_texts).recipe["inputs"]["texts"] == first


def test_a_new_date_makes_a_revision_and_outdates_what_came_before(study):
    before = study.ranking().table().rows
    study.edit_documents({"ada_1900.txt": {"date": "1955"}})
    reopened = Project(study.path)
    assert [corpus.documents().rows[0][1] for corpus in reopened.corpora()] == [1955]
    assert reopened.model().corpus.documents().rows[0][1] == 1900
    assert (reopened.corpus().outdated, reopened.model().outdated, reopened.ranking().outdated) == (False, True, True)
    assert reopened.ranking().table().rows == before
    assert reopened.train("ppmi", periods="every:10").periods().column("documents") == [1, 2, 2, 2, 2, 3]
    assert len(list(study.path.rglob("form.npy"))) == 1


def test_names(study):
    assert [study.rank().name, study.rank().name] == ["Changes, 10-year periods", "Changes in decades"]
    assert study.rank("split").name == "Changes by split, 10-year periods"
    assert study.train("ppmi", periods="every:20", where={"author": "Ada"}).name == "ppmi, Ada only, 20-year periods"
    assert [study.rank().name, study.rank(model="decades").name] == [
        "Changes, Ada only, 20-year periods",
        "Changes, 10-year periods 2",
    ]
    assert study.ranking().name == "Changes, 10-year periods 2"
    assert study.rank(name="../<b>x</b>").name == study.ranking("../<B>x</B>").name
    with pytest.raises(WordtideError, match="already has something called"):
        study.rank(name="Decades")
    with pytest.raises(WordtideError, match="Did you mean “decades”"):
        study.model("decade")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"windwo": 2}, "Did you mean “window”"),
        ({"window": 0}, "from 1 to 100"),
        ({"window": 2.5}, "whole number"),
        ({"alpha": "nan"}, "from 0 to 1"),
        ({"axes": "both"}, "one of shared, separate"),
    ],
)
def test_bad_settings(study, settings, cause):
    with pytest.raises(WordtideError, match=cause):
        study.train("svd", settings=settings)


def test_a_setting_of_another_kind_is_noted(study):
    assert study.train("ppmi", settings={"epochs": 3}).notes[-1] == "Not used by ppmi, and ignored: epochs."


def test_progress_only_rises_and_reaches_the_end(study):
    seen = []
    study.train("sgns", periods="every:10", progress=Progress(lambda fraction, message: seen.append(fraction)))
    assert seen == sorted(seen)
    assert seen[-1] == pytest.approx(1)


def test_a_newer_format_is_refused(study):
    study.folder.marker.write_text(json.dumps({"format": 99}))
    with pytest.raises(WordtideError, match="newer Wordtide"):
        Project(study.path)


def test_a_folder_with_other_files_does_not_become_a_project(write):
    with pytest.raises(WordtideError, match="not empty"):
        Project.create(write({"thesis.txt": "mine"}))


def test_a_damaged_file_is_named_and_the_rest_works(study):
    next(study.path.rglob("vectors.npy")).write_bytes(b"\x93NUMPY")
    reopened = Project(study.path)
    with pytest.raises(WordtideError, match=r"vectors.npy” is missing or damaged"):
        reopened.model().neighbours("anchor")
    assert reopened.train("ppmi").neighbours("anchor")


def test_a_damaged_record_never_lets_an_older_result_pass_for_the_newest(study):
    study.rank("procr")
    (study.folder.result_folders()[-1] / "result.json").write_text("{")
    with pytest.raises(WordtideError, match="damaged"):
        Project(study.path).ranking()
    assert Project(study.path).ranking("changes").table()


def test_csv_for_a_spreadsheet(tmp_path):
    words = ["θεός", "=SUM(A1)", "-que", "@x", "+1", "'=x", "'tis", 'a,"b"']
    Table(("word", "year", "score"), [(word, -431, -0.25) for word in words]).to_csv(tmp_path / "t.csv")
    data = (tmp_path / "t.csv").read_bytes()
    assert data.startswith(b"\xef\xbb\xbfword,year,score\r\n")
    rows = list(csv.reader(data.decode("utf-8-sig").splitlines()))[1:]
    assert not any(row[0][0] in "=+-@" for row in rows)
    assert [(unescape_formula(row[0]), *row[1:]) for row in rows] == [(word, "-431", "-0.25") for word in words]


def test_a_failed_export_keeps_the_old_file(tmp_path):
    class Failing(list):
        def __iter__(self):
            raise OSError(28, "No space left on device")

    (tmp_path / "t.csv").write_text("old")
    with pytest.raises(WordtideError, match="the disk is full"):
        Table(("a",), Failing()).to_csv(tmp_path / "t.csv")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
