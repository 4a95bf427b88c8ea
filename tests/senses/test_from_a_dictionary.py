"""Taking senses from a dictionary's entry: its quotations as examples, and what it or the corpus lacks."""

import shutil

import pytest

from planted import TOPICS
from wordtide import Project, WordtideError


def sentence_with_anchor(texts, name, place=0):
    """Return a sentence that occurs once, as a dictionary would quote it."""
    lines = (texts / name).read_text(encoding="utf-8").lower().replace(".", "").splitlines()
    return [line for line in lines if "anchor" in line and len(set(line.split())) >= 7][place]


@pytest.fixture
def take(study, tmp_path):
    """Import a table with these rows of word, sense, parent, gloss and quotation, and take its senses of “anchor”."""

    def take_rows(*rows, **options):
        path = tmp_path / "lexicon.csv"
        path.write_text("\n".join(["word,sense,parent,gloss,quotation", *rows]), encoding="utf-8")
        senses = study.corpus().senses("anchor")
        senses.take_from(study.import_dictionary(path), **options)
        return senses

    return take_rows


def unfound(topic):
    return " ".join(["anchor", *TOPICS[topic][::3]])


@pytest.fixture
def taken(take, planted_texts):
    return take(
        f"anchor,I,,of ships,{sentence_with_anchor(planted_texts, 'ada_1900.txt')}",
        "anchor,II,,Trop.,",
        f"anchor,II.A,II,of courts,{unfound('law')}",
    )


def quoted(senses):
    return [row for row in senses.uses() if row["set_by"] == "dictionary"]


def test_a_located_quotation_is_an_example_and_another_teaches_by_its_words(taken, planted_texts):
    assert taken.names() == ["I. of ships", "II. Trop. of courts"]
    [row] = quoted(taken)
    assert row["document"] == "ada_1900.txt" and row["sense"] == "I. of ships"
    assert row["dictionary_wording"] == sentence_with_anchor(planted_texts, "ada_1900.txt")
    assert {(row["sense"], row["year"] < 1930) for row in taken.uses()} == {
        ("I. of ships", True),
        ("II. Trop. of courts", False),
    }


def test_a_person_prevails_and_a_rejection_outlasts_taking_the_entry_again(taken, study):
    [row] = quoted(taken)
    taken.label({row["use"]: "II.A"}, made_by="person")
    assert not quoted(taken)
    taken.label({row["use"]: None}, made_by="person")
    assert quoted(taken) == [row]
    taken.reject(taken.quotations().column("quotation")[:1])
    taken.rename("I", "nautical")
    taken.remove("II.A")
    again = Project(study.path).corpus().senses("anchor")
    again.take_from(study.dictionary())
    assert not quoted(again) and again.quotations().column("outcome") == ["rejected"]
    assert again.names() == ["nautical", "II. Trop. of courts"]


def test_two_copies_that_take_one_entry_merge_without_a_conflict(study, tmp_path):
    entry = f"I. of ships\nII. of courts: {unfound('law')}"
    other = Project(shutil.copytree(study.path, tmp_path / "other"))
    for project in (study, other):
        project.corpus().senses("anchor").take_entry(entry)
    study.corpus().senses("anchor").rename("I", "nautical")
    shutil.copy(other.journal.path, study.journal.path.with_stem("journal (conflicted copy)"))
    study.merge_copies()
    merged = Project(study.path)
    first, _ = merged.corpus().senses("anchor").names()
    assert first == "nautical" and not len(merged.conflicts())


def test_a_homograph_must_be_chosen(take, study):
    with pytest.raises(WordtideError, match=r"1 for “anchor \(1\): of ships”; 2 for"):
        take("anchor 1,I,,of ships,", "anchor 2,I,,a hermit,")
    senses = study.corpus().senses("anchor")
    senses.take_from(study.dictionary(), homograph=2)
    assert senses.names() == ["I. a hermit"]


def test_a_missing_sense_and_one_without_a_use_are_shown(take, planted_texts):
    rows = [f"anchor,I,,of ships,{sentence_with_anchor(planted_texts, 'ben_1910.txt', n)}" for n in range(3)]
    senses = take(*rows, "anchor,II,,of balloons,the anchor of a balloon", "anchor,III,,a hermit,")
    cluster, *unattested = senses.gaps()
    late_count = sum(row["year"] >= 1930 for row in senses.uses())
    assert (cluster["finding"], cluster["uses"], cluster["first"]) == ("fits no sense", late_count, 1930)
    assert [(row["name"], row["finding"]) for row in unattested] == [
        ("II. of balloons", "no use found"),
        ("III. a hermit", "no example to go by"),
    ]
