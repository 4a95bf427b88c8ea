"""Correcting lemmas, and learning them from a treebank."""

import numpy as np
import pytest

from samples import conllu, words
from two_computers import copy_of, sides, sync
from wordtide import Project, WordtideError
from wordtide.corpus.revisions.comparison import has_same_words
from wordtide.corpus.store import corrected_uses, joining
from wordtide.corpus.words.lemma_guesser import LemmaGuesser, learn_edits
from wordtide.project.replay.recipe_files import write_recipe

TAGGED = "saw/see logs/log ; saw/see birds/bird ; sees/see logs/log ; seen/see birds/bird ; sawn/see planks/plank"
AS_TAGGED = {"see": 5, "bird": 2, "log": 2, "plank": 1}


def tagged(text):
    rows = []
    for sentence in text.split(";"):
        rows += [(n, *token.split("/"), "NOUN", n - 1) for n, token in enumerate(sentence.split(), 1)] + [""]
    return conllu(*rows)


@pytest.fixture
def texts(write):
    return write({"wood_1900.conllu": tagged(TAGGED)})


def starts(corpus, query):
    return corpus.find(query).starts.tolist()


def test_a_use_prevails_over_its_form_and_every_reader_sees_it(project, texts, monkeypatch):
    monkeypatch.setattr(joining, "_MAX_BYTES_IN_MEMORY", 0)  # as for a large corpus
    monkeypatch.setattr(corrected_uses, "_PIECE_TOKENS", 4)
    before = project.import_texts(texts)
    project.correct_lemmas(uses={0: "cut"})
    corpus = project.correct_lemmas(forms={"Saw": "view", "sawn": "cut"})
    assert words(corpus) == {"bird": 2, "cut": 2, "log": 2, "see": 2, "plank": 1, "view": 1}
    assert [starts(corpus, each) for each in ("cut", "see", '"cut log"', "form:saw")] == [[0, 8], [4, 6], [0], [0, 2]]
    assert corpus.data.count_words([0]).tolist() == corpus.data.lexicon.counts.tolist()
    assert corpus.forms("cut").rows == [("saw", 1), ("sawn", 1)]
    assert not has_same_words(before.data, corpus.data, [0]) and words(before) == AS_TAGGED
    assert words(project.correct_lemmas(uses={0: ""}, forms={"saw": "", "sawn": ""})) == AS_TAGGED
    corpus.data.store.discard_cache()


def test_undoing_one_link_of_a_chain_restores_the_other(project, texts):
    project.import_texts(texts)
    project.prepare_words(corrections={"plank": "log"})
    assert words(project.correct_lemmas(lemmas={"log": "bird"})) == {"bird": 5, "see": 5}
    assert words(project.prepare_words(corrections={"log": "log"})) == {"see": 5, "bird": 3, "log": 2}
    project.correct_lemmas(lemmas={"plank": "log"})
    project.correct_lemmas(lemmas={"log": "bird"})
    assert words(project.correct_lemmas(lemmas={"log": ""})) == {"see": 5, "log": 3, "bird": 2}
    assert words(project.correct_lemmas(lemmas={"log": "plank"})) == {"see": 5, "plank": 3, "bird": 2}


def test_corrections_and_labels_outlast_added_texts_and_a_new_import(project, texts, write, tmp_path):
    apart = project.import_texts(texts, name="apart")
    senses = project.import_texts(texts).senses("see")
    senses.define("sight")
    senses.label({0: "sight", 4: "sight"}, made_by="person")
    project.correct_lemmas(uses={0: "cut"}, forms={"sawn": "cut"}, lemmas={"plank": "log"})
    grown = project.add_texts(write({"more_1950.conllu": tagged("sawn/see oaks/oak ; saw/see oaks/oak")}, "more"))
    assert starts(grown, "cut") == [0, 8, 10] and starts(grown, "oak") == [11, 13] and words(apart.newest) == AS_TAGGED
    write_recipe(grown, tmp_path / "recipe.json", project.operations)
    assert words(Project.create(tmp_path / "other").run_recipe(tmp_path / "recipe.json")) == words(grown)
    write({"a_1800.conllu": tagged("saw/see stars/star")})
    again = project.import_texts(texts)
    assert starts(again, "cut") == [2, 10] and "plank" not in words(again)
    for corpus, use in ((grown, 0), (again, 2)):
        labelled = [(row["use"], row["sense"]) for row in corpus.senses("see").uses() if row["set_by"] == "person"]
        assert (use + 4, "sight") in labelled and len(corpus.senses("see").labels_elsewhere()) == 1
        assert "sight" not in corpus.senses("cut").names()


def test_senses_follow_a_word_whose_only_form_is_corrected(project, texts):
    project.import_texts(texts).senses("plank").label({9: "timber"}, made_by="person")
    assert "timber" in project.correct_lemmas(forms={"planks": "board"}).senses("board").names()


def test_undoing_a_correction_does_not_bring_the_other_words_senses(project, texts):
    project.import_texts(texts)
    project.correct_lemmas(uses={0: "log"}).senses("log").label({0: "timber", 1: "timber"}, made_by="person")
    corpus = project.correct_lemmas(uses={0: ""})
    assert "timber" not in corpus.senses("see").names()
    assert "timber" in corpus.senses("log").names()


def test_two_copies_merge_their_corrections_and_list_a_disagreement(project, texts):
    project.import_texts(texts)
    other = copy_of(project, "other")
    project.correct_lemmas(uses={0: "cut"}, lemmas={"plank": "log"})
    other.correct_lemmas(forms={"birds": "fowl"}, lemmas={"plank": "board"})
    project = sync(project, other)
    project.merge_copies()
    assert words(project.corpus()) == {"see": 4, "fowl": 2, "log": 2, "board": 1, "cut": 1}
    assert sides(project) == {"What the lemma “plank” counts as": ["log", "board"]}
    project.settle({project.conflicts().rows[0][0]: 1})
    assert words(project.corpus())["log"] == 3 and not sides(project)


def test_a_correction_that_cannot_hold_is_refused(project, texts, cli):
    project.import_texts(texts)
    assert "lemma,plank,log" in cli("lemmas", project.path, "--lemma", "plank=log").stdout
    for arguments, message in (
        ({"uses": {99: "x"}}, "no use"),
        ({"forms": {"oak": "x"}}, "no form"),
        ({"uses": {0: "two words"}}, "one word"),
        ({"uses": {0: "plank"}}, "Undo that first"),
        ({"forms": {"saw": ""}}, "no correction to undo"),
    ):
        with pytest.raises(WordtideError, match=message):
            project.correct_lemmas(**arguments)


def test_untagged_texts_learn_from_a_treebank_and_need_it_no_more(project, texts, write, tmp_path):
    project.import_texts(texts, name="trees")
    project.correct_lemmas(forms={"sawn": "cut"})
    plain = write({"plain_1900.txt": "Saw birds. Sawn planks. Zzyzx zzyzx qoph."}, "plain")
    corpus = project.import_texts(plain, treebank="trees")
    assert words(corpus) == {"zzyzx": 2, "bird": 1, "cut": 1, "plank": 1, "qoph": 1, "see": 1}
    assert corpus.unknown_forms().rows == [("zzyzx", 2, "zzyzx"), ("qoph", 1, "qoph")]
    assert "saw" in words(project.prepare_words(treebank="none"))
    learnt = project.prepare_words(treebank="trees")
    write_recipe(learnt, tmp_path / "recipe.json", project.operations)
    assert words(Project.create(tmp_path / "other").run_recipe(tmp_path / "recipe.json")) == words(corpus)
    with pytest.raises(WordtideError, match="no lemmas"):
        project.prepare_words(treebank="plain")
    project.delete("trees")
    grown = project.add_texts(write({"more_1950.txt": "Sees logs."}, "more"))
    assert np.array_equal(grown.find("see").starts, [0, 7]) and words(grown)["log"] == 1


def test_an_unseen_form_is_guessed_by_analogy():
    stems = ("λύ", "παύ", "πιστεύ", "κωλύ", "θεραπεύ")
    lemmas = {f"{stem}{ending}": f"{stem}ω" for stem in stems for ending in ("ω", "ει", "ομεν")} | {
        "βουλεύω": "βουλεύω"
    }
    guesser = LemmaGuesser(lemmas, learn_edits(lemmas))
    assert guesser.guess("βουλεύομεν", as_name=False) == "βουλεύω"
    assert guesser.guess("χορεύει", as_name=False) == "χορεύω"
    assert guesser.guess("ξίφος", as_name=False) is None
