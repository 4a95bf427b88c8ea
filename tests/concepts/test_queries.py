"""The query language, and passages as they are read and cited."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordtide import Project, WordtideError
from wordtide.corpus.dates.years import YearRange
from wordtide.corpus.search.concordance import quote
from wordtide.corpus.search.filtering import filter_hits
from wordtide.corpus.search.form_index import build_form_index
from wordtide.corpus.search.passage import date_label
from wordtide.corpus.search.query import resolve_subject
from wordtide.project.word_sets import save_word_set

ENGLISH = """The ship sailed. A ship, he said, is no boat; the cold war was colder.
Two ships sailed to the East/West line for world peace or for peace. "We want co-operation now!" they cried aloud .
"""
TREES = """# sent_id = 1
1	ψυχὴ	ψυχή	NOUN	_	_	0	root	_	_
2	κ-	καί	CCONJ	_	_	1	cc	_	_
3	ἂν	ἄν	PART	_	_	1	dep	_	_
4	ψυχῆς	ψυχή	NOUN	_	_	1	dep	_	_
5	οὐ	οὐ	ADV	_	_	1	dep	_	_
6	-δὲ	δέ	PART	_	_	1	dep	_	_
7	ψύχει	ψύχω	VERB	_	_	1	dep	_	_
8	ἄνθρωπος	ἄνθρωπος	NOUN	_	_	1	dep	_	_

"""


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("queries")
    (folder / "a_1850.txt").write_text(ENGLISH)
    (folder / "b.conllu").write_text(TREES, encoding="utf-8")
    (folder / "fasti.txt").write_text("ciuitas magnus sum\nciuitas Roma\n")
    (folder / "nux.txt").write_text("nux\n")
    (folder / "table.csv").write_text(
        "file,author,title,date,Name of Speaker\nfasti.txt,Ovid,Fasti,5th century BC,\nnux.txt,,,,Tree\n"
    )
    project = Project.create(folder / "project")
    project.import_texts(folder / "a_1850.txt", name="en", language="en")
    project.prepare_words(corrections={"co-operation": "cooperation"})
    project.import_texts(folder / "b.conllu", name="grc", language="grc")
    project.import_texts(
        [folder / "fasti.txt", folder / "nux.txt"],
        name="la",
        language="la",
        metadata=folder / "table.csv",
        settings={"tokenised": True},
    )
    save_word_set(project.journal, "Small craft", 'boat, "cold war"')
    save_word_set(project.journal, "loop", "set:loop")
    return project


@pytest.mark.parametrize(
    ("corpus", "query", "found"),
    [
        ("en", "ship", ["ship", "ship", "ships"]),
        ("en", "ship,", ["ship", "ship", "ships"]),
        ("en", "form:ship", ["ship", "ship"]),
        ("en", '"ship sailed"', ["ship sailed", "ships sailed"]),
        ("en", "“form” OR form:ship sail*", ["ship sailed"]),
        ("en", "sailed a", []),
        ("en", "cold*", ["cold", "colder"]),
        ("en", "the * war", ["the cold war"]),
        ("en", "(boat OR cold war) OR line", ["boat", "cold war", "line"]),
        ("en", "the (cold OR cold war) (was OR war)", ["the cold war was"]),
        ("en", "peace OR world peace", ["world peace", "peace"]),
        ("en", "peace or for", ["peace or for"]),
        ("en", "ship NEAR/2 said", ["ship"]),
        ("en", "ship NEAR/1 said", []),
        ("en", "ship NEAR/3 ship", ["ship", "ship"]),
        ("en", "boat NEAR/9 boat", []),
        ("en", 'set:"small CRAFT"', ["boat", "cold war"]),
        ("en", "East/West", ["East/West"]),
        ("en", "cooperation", ["co-operation"]),
        ("grc", "yuxh/", ["ψυχὴ", "ψυχῆς"]),
        ("grc", "psuche", ["ψυχὴ", "ψυχῆς"]),
        ("grc", "form:yuxh=s", ["ψυχῆς"]),
        ("grc", "(a)/nqrwpos OR verb:*)", ["ψύχει", "ἄνθρωπος"]),
        ("grc", "noun:ψυχ*", ["ψυχὴ", "ψυχῆς"]),
        ("grc", "ψυχῆς*", ["ψυχῆς"]),
        ("grc", "lemma:καί", ["κ"]),
        ("la", "civitas", ["ciuitas", "ciuitas"]),
    ],
)
def test_what_a_query_finds(library, corpus, query, found):
    assert library.corpus(corpus).search(query).column("word") == found


def test_the_index_finds_the_same(library):
    corpus = Project(library.path).corpus("en")
    before = [corpus.search(query).rows[:] for query in ("s*", "the ship")]
    build_form_index(corpus.data.store)
    assert [corpus.search(query).rows[:] for query in ("s*", "the ship")] == before


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ('ship "sailed', 'never closed. At letter 6: ship ▸"sailed'),
        ("(ship OR boat", "never closed. At letter 1: ▸(ship"),
        ("ship OR", "A word is missing. At letter 8: ship OR▸"),
        ("ship NEAR/x boat", "as in NEAR/5. At letter 6"),
        ("ship AND boat", "There is no AND"),
        ("ship )", "never opened"),
        ("shape:ship", "“shape:” cannot stand here"),
        ("noun:ship", "no tags for parts of speech"),
        ("boat OR set:craft", "no word set “craft”"),
        ("set:loop", "contains itself"),
        ("sense:x", "No word has senses yet"),
        ("a " * 11, "up to 10 words"),
        ("(" * 50, "10 deep"),
    ],
)
def test_a_bad_query_is_pointed_at(library, query, message):
    with pytest.raises(WordtideError) as fault:
        library.corpus("en").search(query)
    assert message in str(fault.value)


PIECES = [
    "ship",
    "*",
    "?",
    " ",
    " OR ",
    " NEAR/2 ",
    "NEAR/",
    "(",
    ")",
    '"',
    "set:",
    "form:",
    "noun:",
    "a)/",
    "|",
    ",",
    "ς",
    "\\",
    "\0",
    "\n",
    "loop",
]


@settings(max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=9).map("".join))
def test_any_query_gives_passages_or_a_message(library, query):
    for name in ("en", "grc"):
        try:
            assert all(row["word"] for row in library.corpus(name).search(query))
        except WordtideError as fault:
            assert str(fault)


@pytest.mark.parametrize(
    ("corpus", "typed", "subject"),
    [
        ("en", "Ships", "ship"),
        ("en", '"Cold War"', "cold war"),
        ("grc", "yuxh/", "ψυχή"),
        ("la", "civitas", "ciuitas"),
        ("en", "cold*", "cold*"),
    ],
)
def test_what_the_look_up_box_opens(library, corpus, typed, subject):
    assert resolve_subject(library.corpus(corpus).data, typed)[0] == subject


def test_a_name_does_not_keep_latin_letters_from_finding_a_greek_word(project, write):
    trees = "1\tνῆα\tναῦς\tNOUN\t_\t_\t0\troot\t_\t_\n2\tνηΐ\tΝαῦς\tPROPN\t_\t_\t1\tdep\t_\t_\n\n"
    corpus = project.import_texts(write({"a.conllu": trees}), language="grc")
    assert [resolve_subject(corpus.data, typed)[0] for typed in ("naus", "Naus")] == ["ναῦς", "Ναῦς"]


def test_a_filter_keeps_the_phrase_or_else_the_sentence(library):
    corpus = library.corpus("en")
    marks = [filter_hits(corpus.data, corpus.find("peace"), corpus.find(query)) for query in ("world peace", "line")]
    assert [(each.tolist(), is_part) for each, is_part in marks] == [([True, False], True), ([True, True], False)]


def test_passages_are_whole_and_cited_as_what_they_are(library):
    english, greek, latin = map(library.corpus, ("en", "grc", "la"))
    whole = "Two ships sailed to the East/West line for world peace or for peace."
    assert quote(english.data, int(english.find("line").starts[0])).text == whole
    assert quote(english.data, 1).text.startswith("The ship sailed. A ship, he said,")  # too short to stand alone
    assert greek.search("ψύχω").column("before") == ["ψυχὴ κἂν ψυχῆς οὐδὲ"]
    assert quote(latin.data, 3).source == "5th century BCE  ·  Ovid, Fasti, line 2 of the file of lemmas"
    assert [date_label(YearRange(*each)) for each in ((1, 100), (1801, 1900), (-450, -420))] == [
        "1st century CE",
        "19th century",
        "450–420 BCE",
    ]


def test_a_citation_follows_the_scholars_pattern(library):
    own = library.corpus("la").definitions
    own.cite_by("{Speaker}, {AUTHOR}: {title} ({speaker}), {year}")
    assert quote(library.corpus("la").data, 0, 1, own.citation_pattern).source == "Ovid: Fasti, 451 BCE"
    for pattern, message in (("{autor}", "Did you mean “author”"), ("{author", "between braces")):
        with pytest.raises(WordtideError, match=message):
            own.cite_by(pattern)
