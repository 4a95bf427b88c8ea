import os
import shutil
from pathlib import Path

import pytest

from every_kind import NAMES
from wordtide import Progress, Project, WordtideError


def names(project):
    return {each.name for each in Project(project.path).results()}


def files(project):
    """Without the encoders' cache, which belongs to no result, and the empty file that marks a deleted one's folder."""
    found = (file for file in project.path.rglob("*") if file.is_file() and file.parent.name != "encoded")
    return {file.relative_to(project.path).as_posix() for file in found if file.name != "cleared" or file.read_bytes()}


def test_dependents_are_named_and_nothing_goes_unasked(full):
    before = files(full)
    with pytest.raises(WordtideError, match=r"“changes”.*“scores”.*“planted”.*“contest”.*“steady”") as refusal:
        full.delete("decades")
    assert "ratings" not in str(refusal.value) and files(full) == before
    assert full.delete("Scores") == ["scores"] and full.delete(full.ranking(), dependents=True) == [
        "changes",
        "steady",
        "second",
    ]
    assert names(full) == set(NAMES) - {"scores", "changes", "steady", "second"}


def test_a_corpus_goes_with_its_revisions_and_spares_campaigns_and_the_notebook(full, tmp_path):
    full.notebook.write("anchor", "mine", full.ranking().id)
    full.edit_documents({"ada_1900.txt": {"date": 1901}})
    assert set(full.delete("letters", dependents=True)) == set(NAMES) - {"ratings", "glossary"}
    assert full.delete("glossary") == ["glossary"]
    spared = {"journal.sqlite", "study.wordtide", "results/0004/campaign.sqlite", "results/0004/result.json"}
    assert files(full) == spared and Project(full.path).notebook.entry("anchor").note == "mine"
    campaign = Project(full.path).campaign()
    campaign.judge("two", campaign.items().rows[0][0], 60)
    campaign.send("three", tmp_path / "three.wordtask")
    assert campaign.corpus is None and len(campaign.judgments()) == 2
    assert full.delete("ratings") == ["ratings"] and files(full) == {"journal.sqlite", "study.wordtide"}


def test_scores_go_with_any_ranking_that_they_compare(study, tmp_path):
    (gold := tmp_path / "changed.txt").write_text("anchor\nradio\n")
    study.rank("random", name="chance")
    study.evaluate(gold, name="both", ranking=["changes", "chance"])
    assert study.delete("chance", dependents=True) == ["chance", "both"]


def test_a_deletion_that_is_cut_short_leaves_whole_results_with_their_sources(full, tmp_path, monkeypatch):
    rename, copies = Path.rename, []

    def photographed(path, target):
        moved = rename(path, target)
        copies.append(shutil.copytree(full.path, tmp_path / f"cut {len(copies)}"))
        return moved

    with monkeypatch.context() as patch:
        patch.setattr(Path, "rename", photographed)
        full.delete("letters", dependents=True)
    projects = [Project(copy) for copy in copies]
    assert [len(project.results()) for project in projects] == list(range(len(NAMES) - 1, 1, -1))
    assert names(projects[-1]) == {"ratings", "glossary"}
    for project in projects:
        assert not project.unreadable
        assert all(each.parent or not each.parent_id for each in project.results())
        assert all(each.export(tmp_path / "table.csv") for each in project.results())


def test_files_that_windows_holds_go_later(full, monkeypatch):
    unlink = os.unlink

    def refuse_arrays(path, **options):
        if str(path).endswith(".npy"):
            raise PermissionError(13, "The file is in use")
        unlink(path, **options)

    with monkeypatch.context() as patch:
        patch.setattr(os, "unlink", refuse_arrays)
        full.delete("decades", dependents=True)
    assert names(full) == {"letters", "ratings", "glossary"} and not full.unreadable
    assert list(full.path.rglob("vectors.npy"))
    full.edit_documents({"ada_1900.txt": {"date": 1901}})
    assert not list(full.path.rglob("vectors.npy"))


def test_a_deleted_results_folder_is_not_given_to_another(study):
    stale = Project(study.path).ranking()
    study.delete("changes")
    assert study.rank("random", name="changes").location != stale.location
    with pytest.raises(WordtideError, match="missing"):
        stale.table()
    with pytest.raises(WordtideError, match="no longer in the project"):
        study.delete(stale)


def meanwhile(act):
    """Does something in the middle of a piece of work, as another window might."""
    waiting = [act]
    return Progress(lambda fraction, message: waiting and waiting.pop()())


def test_two_windows_at_work_on_one_project(study):
    other = Project(study.path)
    ranking = study.rank(name="mine", progress=meanwhile(lambda: other.rank("random", name="mine")))
    assert ranking.name == "mine 2"
    with pytest.raises(WordtideError, match="“decades” is no longer in the project"):
        study.rank(progress=meanwhile(lambda: other.delete("decades", dependents=True)))
    with pytest.raises(WordtideError, match="edited elsewhere meanwhile"):
        study.edit_documents(
            {"ada_1900.txt": {"date": 1901}},
            progress=meanwhile(lambda: other.edit_documents({"ada_1900.txt": {"date": 1902}})),
        )
    assert [corpus.documents().rows[0][1] for corpus in study.corpora()] == [1902]


def test_the_command(study, cli):
    assert "the ranking “changes”" in cli("delete", study.path, "decades", status=1).stderr
    assert "Deleted “changes”" in cli("delete", study.path, "decades", "--with-dependents").stderr
    assert names(study) == {"letters"}
