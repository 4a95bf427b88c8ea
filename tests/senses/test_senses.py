"""Defining senses, sorting, and keeping what was typed."""

import csv
import io
import random
import shutil
import sqlite3
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import pytest

from planted import topic_of
from wordtide import Project, WordtideError

FORMATS = Path(__file__).parents[1] / "project"


def truth(row):
    return "law" if row["year"] >= 1930 else "sea"


def teach(senses, number=3, made_by="person"):
    rows = list(senses.uses())
    labels = {row["use"]: truth(row) for row in rows[:number] + rows[-number:]}
    senses.label(labels, made_by=made_by)
    return labels


def labelled(project, word="anchor"):
    rows = Project(project.path).corpus().senses(word).uses()
    return {row["use"]: row["sense"] for row in rows if row["set_by"] != "wordtide"}


def test_the_number_of_groups_comes_from_the_data(study):
    corpus = study.corpus()
    rows = list(corpus.senses("anchor").uses())
    assert len({(row["sense"], truth(row)) for row in rows}) == len({row["sense"] for row in rows}) == 2
    assert [{topic_of(word) for word in name.split(", ")} for name in sorted(corpus.senses("anchor").names())] == [
        {"law"},
        {"sea"},
    ]
    assert corpus.senses("anchor").are_suggested and not study.journal.path.exists()


def test_a_word_with_one_use_has_one_group_and_a_set_phrase_stands_apart(witnessed, project, write):
    assert witnessed.corpus().senses("rome").names() == ["all uses"]
    river, chance = ["mud", "reed", "fish", "wet", "low", "green", "water", "flow", "tide", "swan"], random.Random(0)
    lines = ["{} {} {} bank {} {} {}.".format(*chance.sample(river, 6)) for _ in range(108)]
    corpus = project.import_texts(
        write({f"{n}.txt": " ".join([*lines[n::2], *["The World Bank lent it."] * 15]) for n in range(2)})
    )
    assert Counter(corpus.senses("bank").uses().column("sense"))["“world bank”"] == 30


@pytest.mark.filterwarnings("error")
def test_uses_that_are_all_the_same_cannot_be_split(project, write):
    senses = project.import_texts(write({f"{n}.txt": "Mud reed bank fish wet." for n in range(40)})).senses("bank")
    senses.label({senses.hits.starts[0]: "river"})
    with pytest.raises(WordtideError, match="too few different uses"):
        senses.split("river")


def test_a_few_examples_sort_the_rest(study):
    senses = study.corpus().senses("anchor")
    given, rows = teach(senses), list(senses.uses())
    assert senses.names() == ["sea", "law"] and all(row["sense"] == truth(row) for row in rows)
    assert {row["use"] for row in rows if row["set_by"] == "person"} == set(given)
    assert all(0.5 < row["confidence"] < 1 for row in rows if row["set_by"] == "wordtide")
    assert (rows[0]["document"], rows[0]["author"], len(rows)) == (
        "ada_1900.txt",
        "Ada",
        len(study.corpus().passages("anchor")),
    )


def test_glosses_and_queries_define_senses(study, planted_texts):
    senses = study.corpus().senses("anchor")
    senses.define("of ships", gloss="seaa, seaf or seak")
    senses.define("of courts", near="lawa OR lawb")
    senses.define("a phrase", followed_by="lawc")
    rows = list(senses.uses())
    in_files = sum(file.read_text().lower().count("anchor lawc") for file in planted_texts.iterdir())
    assert sum(row["sense"] == "a phrase" for row in rows) == in_files > 0
    right = [
        row["sense"] == {"sea": "of ships", "law": "of courts"}[truth(row)]
        for row in rows
        if row["sense"] != "a phrase"
    ]
    assert sum(right) > 0.95 * len(right)
    assert (
        len(study.corpus().search('sense:"a phrase"'))
        == len(study.corpus().search('sense:"anchor/a phrase"'))
        == in_files
    )
    with pytest.raises(WordtideError, match="No use of “anchor” is followed by “kraken”"):
        senses.define("none", followed_by="kraken")
    with pytest.raises(WordtideError, match="is taken"):
        senses.define("OF  SHIPS")


def test_a_phrase_has_senses_of_its_own(study):
    corpus = study.corpus()
    teach(corpus.senses("anchor"))
    phrase = corpus.senses('"Anchor lawc"')
    assert phrase.word == "anchor lawc" and phrase.are_suggested
    phrase.label({phrase.uses().column("use")[0]: "one"})
    assert corpus.senses("anchor").names() == ["sea", "law"] and corpus.senses("anchor lawc").names() == ["one"]


def test_merge_split_rename_remove_undo_and_redo(study):
    senses = study.corpus().senses("anchor")
    given = teach(senses)
    senses.merge(["sea", "law"])
    senses.rename("sea", "both")
    assert labelled(study) == dict.fromkeys(given, "both")
    new = senses.split("both")
    sorted_rows = [row for row in senses.uses() if row["set_by"] == "wordtide"]
    assert len({(row["sense"], truth(row)) for row in sorted_rows}) == 2 and senses.names() == ["both", new]
    senses.remove("both")
    assert labelled(study) == {}
    assert [senses.undo() for _ in range(4)] == [
        "removing “both”",
        "splitting “both”",
        "changing “both”",
        "merging into “sea”",
    ]
    assert labelled(study) == given
    assert senses.redo() == "merging into “sea”" and senses.undo() and senses.redo() and senses.redo()
    assert senses.names() == ["both"]
    senses.label({next(iter(given)): "unclear"}, made_by="person")
    assert senses.redo() is None and "unclear" in labelled(study).values()


def test_a_correction_keeps_the_suggestions_it_builds_on(study):
    senses = study.corpus().senses("anchor")
    names, first = senses.names(), next(iter(senses.uses()))
    other = next(name for name in names if name != first["sense"])
    senses.label({first["use"]: other}, made_by="person")
    assert Project(study.path).corpus().senses("anchor").names() == names and labelled(study) == {first["use"]: other}


def test_a_script_never_covers_what_a_person_said(study):
    senses = study.corpus().senses("anchor")
    given = teach(senses)
    senses.label(dict.fromkeys(given, "law"), made_by="model")
    assert labelled(study) == given


def test_labels_outlast_rules_dates_phrases_models_and_the_corpus_itself(study, planted_texts):
    given = teach(study.corpus().senses("anchor"))
    study.edit_documents({"ada_1900.txt": {"date": 1850}})
    study.prepare_words(corrections={"anchor": "anker", "seab": "seaa"}, phrases=["lawa lawb"])
    assert labelled(study, "anker") == given
    study.prepare_words(corrections={"anker": "radio"})
    assert labelled(study, "radio") == given
    study.delete(study.corpus(), dependents=True)
    study.import_texts(planted_texts)
    assert labelled(study) == given


def test_labels_that_are_no_longer_uses_are_told_of_and_come_back(study, cli):
    given = teach(study.corpus().senses("anchor"))
    first = next(iter(study.corpus().senses("anchor").uses()))
    study.prepare_words(phrases=[f"anchor {first['after'].split()[0]}"])
    assert "labelled passage" in cli("senses", study.path, "anchor").stderr and len(labelled(study)) < len(given)
    study.prepare_words(phrases=[])
    assert labelled(study) == given


def test_the_journal_only_grows(study):
    teach(senses := study.corpus().senses("anchor"))
    senses.undo()
    with sqlite3.connect(study.journal.path) as database:
        assert database.execute("SELECT count(*) FROM entry").fetchone() == (2,)
        for statement in ("DELETE FROM entry", "UPDATE entry SET body = ''"):
            with pytest.raises(sqlite3.IntegrityError, match="only grows"):
                database.execute(statement)


_LABELLING = """
import sys, wordtide
senses = wordtide.Project(sys.argv[1]).corpus().senses("anchor")
for use in senses.uses().column("use"):
    senses.label({use: "kept"}, made_by="person")
    print(use, flush=True)
"""


def test_a_kill_loses_no_label_that_was_acknowledged(study):
    with subprocess.Popen([sys.executable, "-c", _LABELLING, study.path], stdout=subprocess.PIPE, text=True) as process:
        told = [int(process.stdout.readline()) for _ in range(5)]
        time.sleep(0.03)
        process.kill()
        told += map(int, process.stdout.read().split())
    kept = list(labelled(study))
    assert kept[: len(told)] == told and len(kept) - len(told) in (0, 1)


@pytest.mark.parametrize("version", [3, 4])
@pytest.mark.parametrize("step", ["look", "edit", "delete"])
def test_named_usages_are_carried_over(tmp_path, version, step):
    shutil.unpack_archive(FORMATS / f"format-{version}.zip", tmp_path)
    project = Project(tmp_path)
    if step != "look":
        project.prepare_words(corrections={"ναῦς": "πλοῖον"})
    if step == "delete":
        project.delete(project.ranking(), dependents=True)
    rows = list(Project(tmp_path).corpus().senses("ἄγκυρα").uses())
    assert Counter(row["year"] < -350 for row in rows if row["sense"] == "of ships") == {True: 24}
    assert bool(project.journal.entries("senses")) == (step == "delete")


def test_a_name_whose_ranking_was_deleted_long_ago_is_still_there(tmp_path):
    shutil.unpack_archive(FORMATS / "format-4.zip", tmp_path)
    shutil.rmtree(Project(tmp_path).ranking().location)
    assert "of ships" in Project(tmp_path).corpus().senses("ἄγκυρα").names()


@pytest.mark.parametrize(
    "table",
    [
        "document,sense\nada_1900.txt,sea\nben_1950.txt,law\n",
        "My senses\n\nSense;Document\nsea;ADA_1900\n;\nlaw;letters/ben_1950.txt\nLAW;ben_1950.txt\n",
        "File name\tSense\r\nada_1900.txt\t sea \r\nben_1950.txt\tlaw\r\nada_1910.txt\t\r\n",
    ],
)
def test_labels_for_whole_documents(study, tmp_path, table):
    (path := tmp_path / "labels.csv").write_text(table, newline="")
    senses = study.corpus().senses("anchor")
    senses.import_labels(path)
    given = {(row["document"], row["sense"], row["set_by"]) for row in senses.uses() if row["how"] == "labelled"}
    assert given == {("ada_1900.txt", "sea", "script"), ("ben_1950.txt", "law", "script")}


@pytest.mark.parametrize(
    ("table", "fault"),
    [
        ("use,sense\n{0},sea\n{0},law\n", "line 3 says “law” of what line 2 calls “sea”"),
        ("use,sense\n{0},sea\n999999999,law\n", "line 3: 999999999 is not a use of “anchor”"),
        ("use,sense\n1.2E+05,sea\n", "is not the id of a use"),
        ("use,sense\n{0},sea,or ship\n{0},sea\n{0},sea\n", "more cells than there are headings"),
        ("document,sense\nada.txt,sea\n", "no document “ada.txt”"),
        ("word,meaning\nanchor,sea\n", "needs the columns"),
        ("use,sense\n", "labels no use"),
    ],
)
def test_a_faulty_table_stores_nothing(study, tmp_path, table, fault):
    senses = study.corpus().senses("anchor")
    (path := tmp_path / "labels.csv").write_text(table.format(senses.uses().column("use")[0]))
    with pytest.raises(WordtideError, match=fault):
        senses.import_labels(path)
    assert not study.journal.path.exists()


def test_an_export_that_was_corrected_in_a_spreadsheet_comes_back(study, tmp_path):
    senses = study.corpus().senses("anchor")
    given, path = teach(senses), tmp_path / "uses.csv"
    senses.uses().to_csv(path)
    rows = list(csv.reader(io.StringIO(path.read_text("utf-8-sig"))))
    rows[50][rows[0].index("sense")] = "unclear"
    with path.open("w", newline="") as stream:
        csv.writer(stream, delimiter=";").writerows(rows)
    assert "with the program's own guess" in senses.import_labels(path, made_by="person")[1]
    assert labelled(study) == given | {int(rows[50][0]): "unclear"}


def test_the_command(study, cli, tmp_path):
    (path := tmp_path / "labels.csv").write_text("document,sense\nada_1900.txt,sea\nben_1950.txt,law\n")
    done = cli("senses", study.path, "Anchor", "--examples", path, "--where", "author=ben")
    rows = list(csv.DictReader(io.StringIO(done.stdout)))
    assert {"use", "document", "citation", "year", "before", "word", "after", "sense", "confidence", "set_by"} <= set(
        rows[0]
    )
    assert {(row["author"], row["set_by"]) for row in rows} == {("Ben", "wordtide"), ("Ben", "script")}
    done = cli("senses", study.path, "anchor", "--shares", "--periods", "cuts:1930", "--by", "author")
    rows = [row for row in csv.DictReader(io.StringIO(done.stdout)) if row["sense"] == "law"]
    assert [(row["group"], row["year"], row["share"], row["status"]) for row in rows] == [
        (author, year, share, "unchecked")
        for author in ("Ada", "Ben")
        for year, share in (("1900", "0"), ("1930", "1"))
    ]
    assert "was not checked on a random sample" in done.stderr
    assert "does not occur" in cli("senses", study.path, "kraken", status=1).stderr


def test_labels_and_notes_stay_when_texts_are_added(study, write):
    given = teach(senses := study.corpus().senses("anchor"))
    before = len(senses.uses())
    study.notebook.write("anchor", "Mine")
    study.add_texts(write({"0_first_1890.txt": "Aardvark seaa seab anchor seac sead. Lawa lawb anchor lawc lawd."}))
    rows = list(study.corpus().senses("anchor").uses())
    assert labelled(study) == given and len(rows) == before + 2 and study.notebook.entries()[0][2] == "Mine"
    assert [row["sense"] for row in rows if row["year"] == 1890] == ["sea", "law"]
