"""Queries on features and relations, against answers worked out by hand."""

import pytest

from small_treebanks import AGDT, PROIEL, UD, agdt, conllu, proiel
from wordtide import Project, WordtideError
from wordtide.corpus.search import passage
from wordtide.corpus.search.syntax import split_list
from wordtide.corpus.search.wording import plain_wording


def found(corpus, query):
    hits = corpus.find(query)
    return " ".join(
        corpus.data.store.around(start, 0, n)[1] for start, n in zip(hits.starts, hits.lengths, strict=True)
    )


@pytest.fixture(scope="module")
def treebank(tmp_path_factory):
    folder = tmp_path_factory.mktemp("treebank")
    (folder / "a.xml").write_text(agdt(*AGDT)["a.xml"])
    return Project.create(folder / "project").import_texts(folder / "a.xml")


@pytest.mark.parametrize(
    ("files", "subject", "adverbial"),
    [(agdt(*AGDT), "SBJ", "adv"), (proiel(*PROIEL), "sub", "adv"), (conllu(*UD), "nsubj", "obl")],
    ids=["agdt", "proiel", "ud"],
)
def test_every_scheme_gives_the_same_answers(project, write, files, subject, adverbial):
    corpus = project.import_texts(write(files))
    expected = {
        "* <obj hold": "ships horses",
        "hold >OBJ horses": "hold",
        "verb:* >obj *": "hold",
        f"* <{subject} verb:*": "men boys",
        "* < hold": "men boys ships horses ports",
        "verb:* > ports": "hold",
        f"* <{adverbial}/in hold": "ports",
        f"* <{adverbial}/- hold": "",
        "* <>and (boys OR ships)": "men horses",
        "say > carts": "",
        "ships > horses": "",
    }
    assert {query: found(corpus, query) for query in expected} == expected


def test_subjects_that_verbs_share_without_any_conjunction_in_proiel(project, write):
    sentence = "hear/V-/0/pred men/Nb/7/sub boys/Nb/7/sub sail/V-/6/comp row/V-/6/comp /C/1/comp /C/6/sub"
    corpus = project.import_texts(write(proiel(sentence)))
    assert found(corpus, "* >sub boys") == "sail row"


def test_shared_dependents_and_appositions(project, write):
    sentences = (
        "men/n/2/SBJ_CO and/c/5/COORD boys/n/2/SBJ_CO sail/v/5/PRED_CO or/c/0/COORD row/v/5/PRED_CO",
        "kings/n/3/SBJ eat/v/3/PRED_CO ,/u/0/COORD drink/v/3/PRED_CO",
        "see/v/0/PRED Cyrus/n/3/OBJ_AP ,/u/1/APOS lord/n/3/OBJ_AP",
        "hear/v/0/PRED Solon/n/1/OBJ sage/n/2/APOS poet/n/3/CO",
    )
    corpus = project.import_texts(write(agdt(*sentences)))
    assert found(corpus, "* >sbj boys") == "sail row"
    assert found(corpus, "* >sbj kings") == "eat drink"
    assert found(corpus, "* <obj verb:*") == "Cyrus lord Solon sage poet"


def test_subtypes_and_layered_features(project, write):
    corpus = project.import_texts(write(conllu(*UD)))
    assert found(corpus, "* <obl:arg *") == "ports"
    assert found(corpus, "*[Number[psor]=Sing,Number=Plur]") == "ships"
    with pytest.raises(WordtideError, match="no relation “obl”"):
        corpus.find("* <=obl *")


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("*[Voice=Mid]", "hold say"),
        ("*[Voice=Pass]", "hold"),
        ("*[Voice==Mid]", "say"),
        ("*[Voice==Mid+Pass]", "hold"),
        ("*[Voice=Mid,Pass]", "hold"),
        ("*[Voice!=Pass]", "say"),
        ("noun:[case=accusative, gender=masc]", "horses"),
        ("(men OR ports OR ships)[Case=Dat|Nom]", "men ports"),
        ("in *[Case=Dat]", "in ports"),
        ("hold>obj *[Gender=Fem] >sbj boys", "hold"),
        ("hold >obj ships >sbj carts", ""),
        ("in ports <adv hold", "in ports"),
        ("hold ships >obj ships", ""),
        ("in > ports", "in"),
        ("* <AuxP hold", "in"),
        ("* <obj_co hold", "ships horses"),
        ("<hold>", "hold"),
    ],
)
def test_queries(treebank, query, words):
    assert found(treebank, query) == words


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("hold >nsubj *", r"no relation “nsubj”. It has sbj \(subject\), obj \(object\)"),
        ("hold[Kase=Dat]", "no feature “Kase”. It has Case, Number"),
        ("hold[Case=Abl]", r"no value “Abl”. It has Nom \(nominative\)"),
        ("hold[Case=Dat,Nom]", r"For either, write \[Case=Dat\|Nom\]"),
        ("hold[Case=]", "Give each feature a value"),
        ("hold[Case=Dat", "never closed"),
        ("hold[Mid]", "Name the feature"),
        ("hold > obj ships", "Write >obj without a space"),
        ("hold >obj", "A star stands for any word"),
    ],
)
def test_mistakes_are_explained(treebank, query, message):
    with pytest.raises(WordtideError, match=message):
        treebank.find(query)


def test_plain_texts_say_what_they_lack(project, write):
    corpus = project.import_texts(write({"a.txt": "Men hold ships."}))
    for query, message in (("hold > ships", "no syntactic trees"), ("hold[Voice=Mid]", "no tags for case")):
        with pytest.raises(WordtideError, match=message):
            corpus.find(query)


def test_partners_are_kept_and_placed(treebank):
    hits = treebank.find("hold >obj * >sbj men OR say")
    hold, say = hits.starts.tolist()
    parts = passage.excerpt(treebank.data, hold, 1, 80)
    ranges = passage.partner_ranges(treebank.data, parts, hold, 1, hits.partners_of(hold))
    assert ["".join(parts)[each.start : each.stop] for each in ranges] == ["men", "ships", "horses"]
    assert hits.partners_of(say) == []


def test_a_list_is_not_split_inside_features():
    assert split_list("a[Case=Dat,Number[psor]=Plur], b[c, d") == ["a[Case=Dat,Number[psor]=Plur]", "b[c", "d"]


def test_plain_wording():
    expected = {
        "ἔχω[Voice=Mid] >obj ἡσυχία": "ἔχω (middle voice) with ἡσυχία as its object",
        "verb:* > ψυχή": "any verb governing ψυχή",
        '"cold war" OR peac* NEAR/5 set:arms': "cold war or peac- near arms",
        "(unclosed": "(unclosed",
    }
    assert {query: plain_wording(query) for query in expected} == expected
