"""A treebank that release 0.6.0 imported gains its morphology from its files, and loses nothing."""

import shutil
from pathlib import Path

import pytest

from project.treebank_files import MIDDLE, write_treebank
from wordtide import Project, WordtideError
from wordtide.results.corpus.rereading import may_lack_morphology


@pytest.fixture
def older(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("format-6-treebank.zip"), tmp_path / "project")
    return Project(tmp_path / "project")


def labelled(corpus):
    return [(row["use"], row["sense"], row["year"]) for row in corpus.senses("ἔχω").uses() if row["how"] == "labelled"]


def test_the_files_are_read_again_and_all_labels_and_dates_stay(older, tmp_path):
    assert may_lack_morphology(older.corpus())
    folder = write_treebank(tmp_path / "moved")
    (folder / "a.xml").rename(folder / "z.xml")
    corpus = older.read_morphology(folder)
    assert not may_lack_morphology(corpus)
    assert labelled(corpus) == [(5, "cling", -400)]
    assert corpus.find("ἔχω[Voice=Mid]").starts.tolist() == [3]
    assert corpus.find("*[Case=Acc] <obj ἔχω").starts.tolist() == [1, 2, 6, 7]

    (tmp_path / "more.xml").write_text(f"<treebank>{MIDDLE.replace('spim', 'sfim')}</treebank>", encoding="utf-8")
    extended = older.add_texts(tmp_path / "more.xml")
    assert extended.find("ἔχω[Voice=Mid]").starts.tolist() == [3, 8]
    assert extended.find("ἔχω[Tense=Fut]").starts.tolist() == [8]


def test_other_files_are_refused_and_some_of_its_own_are_taken(older, tmp_path):
    folder = write_treebank(tmp_path / "trees")
    (tmp_path / "other.xml").write_text(f"<treebank>{MIDDLE.replace('νεώς', 'ἵππου')}</treebank>", encoding="utf-8")
    with pytest.raises(WordtideError, match="no sentence of “trees”"):
        older.read_morphology(tmp_path / "other.xml")
    corpus = older.read_morphology(folder / "a.xml")
    assert "lack 2 sentences" in corpus.notes[0]
    assert corpus.find("ἔχω[Voice=Act]").starts.tolist() == [0]
