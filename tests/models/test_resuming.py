"""Training goes on from its finished periods."""

import os
import subprocess
import sys

import pytest

from wordtide import Progress, WordtideError
from wordtide.models.space import Space

SETTINGS = {"dimensions": 8, "epochs": 1, "threads": 1}
DIE_WHILE_WRITING = f"""
import os, sys, wordtide
from wordtide.models import space

def die_in_the_third(path, array, save=space.save_array):
    save(path, array)
    if path.parts[-2:] == ("period-002", "vectors.npy"):
        os.truncate(path, 200)
        os._exit(9)

space.save_array = die_in_the_third
wordtide.Project(sys.argv[1]).train("sgns", periods="every:10", settings={SETTINGS})
"""


def train(project, kind="sgns", cancel_at=None, **settings):
    """The model, and the first years of the periods that were really trained."""
    trained = []

    def watch(fraction, message):
        if "Training" in message:
            trained.append(int(message.partition("Training ")[2][:4]))
        if cancel_at and trained and trained[-1] >= cancel_at:
            raise KeyboardInterrupt

    return project.train(kind, periods="every:10", settings=SETTINGS | settings, progress=Progress(watch)), trained


def cancel(project, kind="sgns"):
    with pytest.raises(KeyboardInterrupt):
        train(project, kind, cancel_at=1930)


@pytest.mark.parametrize("kind", ["sgns", "svd", "dep-ppmi", "supergraph"])
def test_after_a_cancellation_only_the_rest_is_trained_to_the_same_bytes(treebank, kind):
    whole, _ = train(treebank, kind)
    cancel(treebank, kind)
    assert len(treebank.models()) == 1
    resumed, trained = train(treebank, kind, threads=2)
    assert sorted(trained) == [1930, 1940, 1950]
    assert (resumed.content_hash, resumed.recipe) == (whole.content_hash, whole.recipe)
    assert resumed.notes[:-1] == whole.notes and resumed.notes[-1].startswith("Resumed: 3 of 6 periods")
    assert [path.name for path in treebank.path.iterdir() if path.is_dir()] == ["results"]


def test_a_period_that_was_being_written_when_the_process_died_is_trained_again(study):
    whole, _ = train(study)
    assert subprocess.run([sys.executable, "-c", DIE_WHILE_WRITING, study.path]).returncode == 9
    resumed, trained = train(study)
    assert trained == [1920, 1930, 1940, 1950] and resumed.content_hash == whole.content_hash
    assert [path.name for path in study.path.iterdir() if path.is_dir()] == ["results"]


@pytest.mark.parametrize("name", ["vectors.npy", "checksums.json"])
@pytest.mark.parametrize("damage", [os.remove, lambda file: file.write_bytes(bytes(file.stat().st_size))])
def test_a_kept_period_that_was_damaged_is_trained_again(study, name, damage):
    whole, _ = train(study)
    cancel(study)
    [file] = study.path.glob(f"searches/*/period-001/**/{name}")
    damage(file)
    resumed, trained = train(study)
    assert trained == [1910, 1930, 1940, 1950] and resumed.content_hash == whole.content_hash


def test_other_settings_start_afresh(study):
    cancel(study)
    assert len(train(study, seed=2)[1]) == 6


def test_it_resumes_on_a_disk_without_hard_links(study, monkeypatch):
    def refuse(*arguments):
        raise PermissionError

    whole, _ = train(study)
    monkeypatch.setattr(os, "link", refuse)
    cancel(study)
    resumed, trained = train(study)
    assert len(trained) == 3 and resumed.content_hash == whole.content_hash


def test_it_resumes_after_the_disk_was_full(study, monkeypatch):
    def fill_up(space, folder, save=Space.save):
        if folder.name >= "period-004":
            raise OSError(28, "No space left on device")
        save(space, folder)

    with monkeypatch.context() as patch, pytest.raises(WordtideError, match="disk is full"):
        patch.setattr(Space, "save", fill_up)
        train(study)
    assert train(study)[1] == [1940, 1950]


def test_work_that_can_never_finish_keeps_nothing(project, write):
    project.import_texts(write({"1900.txt": "a b c " * 9, "1910.txt": "a. b. " * 9}))
    with pytest.raises(WordtideError, match="Nothing could be learnt"):
        train(project)
    assert not (project.path / "searches").exists()


def test_the_command_line_says_what_an_interruption_kept(study, cli, monkeypatch):
    def save(space, folder, save=Space.save):
        if folder.name == "period-002":
            raise KeyboardInterrupt
        save(space, folder)

    monkeypatch.setattr(Space, "save", save)
    said = cli("train", study.path, "ppmi", "--periods", "every:10", "--set", "threads=1", status=1).stderr
    assert f"Cancelled. The project keeps {len(list(study.path.glob('searches/*/*')))} finished periods" in said
