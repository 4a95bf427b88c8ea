"""Real corpora, counted independently."""

import csv
import re

import pytest

import independent_counts as plain
from wordtide.change import plan

pytestmark = pytest.mark.shared_data


def test_un_speeches_with_their_workbook(project, shared_data):
    folder = shared_data("ungdc", lambda name: name.endswith(("_1970.txt", "_2020.txt", ".xlsx")))
    corpus = project.import_texts(folder / "TXT", metadata=folder / "Speakers_by_session.xlsx")
    documents = {row["document"]: row for row in corpus.documents()}
    assert all(row["year"] == int(name[-8:-4]) for name, row in documents.items())
    assert documents["Session 25 - 1970/ALB_25_1970.txt"]["Country"] == "Albania"
    text = " ".join(file.read_text("utf-8-sig") for file in folder.rglob("*.txt"))
    between_spaces = sum(bool(re.search("[A-Za-z]", piece)) for piece in text.split())
    assert sum(row["tokens"] for row in documents.values()) == pytest.approx(between_spaces, rel=0.005)


def test_latinise_is_dated_by_its_table(project, shared_data):
    folder = shared_data("latinise", lambda name: name.endswith(".csv") or "IT-LAT02" in name)
    table = folder / "latinise_metadata_2024.csv"
    texts = folder / "preprocessed_lemmas_2024"
    corpus = project.import_texts(texts, metadata=table, settings={"tokenised": True})
    dates = {row["file"]: int(row["date"]) for row in csv.DictReader(table.read_text("utf-8-sig").splitlines())}
    assert len(corpus.documents()) > 30
    for row in corpus.documents():
        assert row["year"] == (dates[row["document"]] or None)
        pieces = (texts / row["document"]).read_text("utf-8").split()
        assert row["tokens"] == sum(any(map(str.isalnum, piece)) for piece in pieces)


def test_latin_words_change_when_christianity_spreads(project, shared_data, monkeypatch):
    """All texts are read, but only every twentieth word is ranked beside these four, to save time."""
    expected = {"sacramentum": (100, 400), "paganus": (300, 450), "pontifex": (300, 600), "virtus": (100, 400)}
    spellings = {word.replace("v", "u") for word in expected}
    choose_words = plan._choose_words

    def fewer_words(*arguments):
        words, counts = choose_words(*arguments)
        rows = [row for row, word in enumerate(words) if row % 20 == 0 or word in spellings]
        return [words[row] for row in rows], counts[rows]

    monkeypatch.setattr(plan, "_choose_words", fewer_words)
    folder = shared_data("latinise")
    table = folder / "latinise_metadata_2024.csv"
    project.import_texts(
        folder / "preprocessed_lemmas_2024", metadata=table, language="la", settings={"tokenised": True}
    )
    ranking = project.rank()
    years = {word: ranking.change_points(word).column("year") for word in expected}
    for word, (first, last) in expected.items():
        assert any(first <= year <= last for year in years[word]), years


@pytest.mark.parametrize(
    ("archive", "folder", "wanted", "count"),
    [
        ("treebanks", ".", ("aeschines-1-1", "grc1_1.tb", "tlg0540", "p.tebt", "chron.xml"), plain.xml_words),
        ("editions", "diorisis", ("diorisis",), plain.xml_words),
    ],
)
def test_annotated_corpora_word_for_word(project, shared_data, archive, folder, wanted, count):
    folder = shared_data(archive, lambda name: any(part in name for part in wanted)) / folder
    assert sum(project.import_texts(folder).documents().column("tokens")) == count(folder) > 30_000


def test_two_editions_of_a_text_agree(project, shared_data):
    corpus = project.import_texts(
        shared_data("editions", lambda name: "tlg0059.tlg002" in name or "/tlg002.xml" in name)
    )
    assert corpus.documents().column("tokens") == [8745, 8745]
    assert corpus.search("ὀλίγου ἐμαυτοῦ").column("citation") == ["Plato, Apology 17", "Plato, Apology 17a"]
    assert "Repeated text" in corpus.health().column("kind")
