"""Locating a dictionary's quotations, and matching its headwords."""

from itertools import product, starmap

import pytest

from wordtide.corpus.search.query import find
from wordtide.results.dictionary.operations import take_entry_with_lemmas
from wordtide.senses.dictionaries.entries import DictionarySense, Entry, Quotation
from wordtide.senses.dictionaries.locating.latin_endings import is_inflection
from wordtide.senses.dictionaries.locating.locator import Outcome, locate_quotations
from wordtide.senses.dictionaries.readers.pasted import parse_entry

FILLER = ["".join(letters) for letters in product("bcdfgklmnp", "aeio", "bcdfgklmnp", "aeio", "xz")]
LEMMAS = {
    "caesar.txt": [
        "miles Domitianus sacramentum apud se dico iubeo",
        "centurio sacramentum firmus teneo",
        "legatus sacramentum firmus teneo",
        "sacramentumque uetus tribunus fallo perfidia",
    ],
    "tacitus.txt": ["legio sacramentum Othonis adigo seruus", "hostis sacramentum nocturnus barbarus conuiuium uiolo"],
}
CATALOGUE = "file,author,title,date\ncaesar.txt,Caesar,De bello civili,-45\ntacitus.txt,Tacitus,Historiae,109\n"


@pytest.fixture
def latin(project, write):
    texts = {
        name: "\n".join(f"{line} {' '.join(FILLER[n + 4 * len(name) :: 8])}" for n, line in enumerate(lines))
        for name, lines in LEMMAS.items()
    }
    catalogue = write({"works.csv": CATALOGUE}, "tables") / "works.csv"
    return project.import_texts(write(texts), metadata=catalogue, language="la", settings={"lemmatise": False}).data


def test_quotations_are_located_in_lemmas_and_never_at_a_doubtful_place(latin):
    text = """I. An oath: milites ... sacramentum apud se dicere jubet, Caes. B. C. 1, 23:
        sacramento firmo tenere, id. ib. 2, 3:
        vetus sacramentum tribuni fallit, id. ib. 3, 1: sacramentum solvere, id. ib. 3, 9.
        II. A pledge: legiones Othonis, Tac. H. 1, 76: hostes sacramentum nocturnum violant, Liv. 2, 24."""
    locations = locate_quotations(latin, parse_entry(text, "sacramentum"), find(latin, "sacramentum"))
    outcomes = [each.outcome.name for each in locations]
    assert outcomes == ["LOCATED", "DOUBTFUL", "OTHER_WORD", "NOT_FOUND", "LOCATED", "ABSENT"]
    assert [latin.store.around(each.use, 6)[0].split()[-1] for each in locations if each.use] == ["ianus", "legio"]
    assert [each.years for each in locations[3:]] == [(-45, -45), (109, 109), (-27, 17)]
    assert [latin.lexicon.words[each] for each in locations[-1].words] == ["hostis", "nocturnus", "uiolo"]


def test_a_wrong_lemma_is_corrected_by_its_quotation(project, latin):
    text = "I. An oath: sacramentumque vetus tribuni fallunt perfidia, Caes. B. C. 3, 1."
    entry = project.corpus().senses("sacramentum").read_entry(text)
    [token] = entry.wrong_lemmas
    revised = take_entry_with_lemmas(project, project.corpus().name, "sacramentum", entry, "")
    assert [row["use"] for row in revised.senses("sacramentum").uses() if row["set_by"] == "dictionary"] == [token]


def test_a_use_is_not_taken_for_its_neighbour_with_a_wrong_lemma(project, write):
    text = f"arbor ubi statuo fundamentum bonus facio ibi arbor pedicino in lapis statuito {' '.join(FILLER)}"
    corpus = project.import_texts(write({"cato.txt": text}), language="la", settings={"lemmatise": False}).data
    entry = parse_entry("I. To set up: “ibi arbores pedicino in lapide statuito”", "statuo")
    [location] = locate_quotations(corpus, entry, find(corpus, "statuo"))
    assert (location.use, location.token, location.has_wrong_lemma) == (None, 11, True)


def test_inflections_are_told_from_derivatives():
    inflections = {"degenerauissent": "degenero", "blandissumae": "blandus", "irruptioneque": "irruptio"}
    derivatives = {"afflictationis": "afflictio", "blanditia": "blandus", "sacramentalis": "sacramentum"}
    assert all(starmap(is_inflection, inflections.items())) and not any(starmap(is_inflection, derivatives.items()))


def test_a_use_that_two_senses_claim_goes_to_neither(latin):
    text = "I. One: sacramento Othonis adigere, Tac. H. 1, 76.\nII. Two: legio sacramento Othonis, id. ib. 1, 76."
    locations = locate_quotations(latin, parse_entry(text, "sacramentum"), find(latin, "sacramentum"))
    assert [(each.outcome, each.use) for each in locations] == [(Outcome.DOUBTFUL, None)] * 2


def test_headwords_follow_the_word_rules(project, latin, write):
    table = "word,sense,gloss\nservus2,I,a slave\nservus1,I,servile\nServius,I,a king\nsēro,I,to sow\n"
    dictionary = project.import_dictionary(write({"words.csv": table}, "dictionary"))
    assert [each.label for each in dictionary.entries_for("seruus", latin)] == ["servus (1)", "servus (2)"]
    assert dictionary.entries_for("legio", latin) == []


def test_citations_decide_between_equal_wordings_and_locate_bare_references(project, write):
    lines = {10: "περὶ ψυχῆς τρέχων", 50: "περὶ ψυχῆς τρέχων", 90: "ἡ ψυχή", 130: "ψυχῆς καὶ ψυχή"}
    words = [(n, form) for n in range(1, 200) for form in lines.get(n, "λόγος ἔργον").split()]
    nodes = "\n".join(
        f'<word id="{index}" form="{form}" line="{n}" lemma="{"ψυχή" if form[0] == "ψ" else form}" postag="n-s---fn-"/>'
        for index, (n, form) in enumerate(words, 1)
    )
    folder = write(
        {"0011-002.xml": f'<treebank><sentence id="1" document_id="0011-002">\n{nodes}\n</sentence></treebank>'}
    )
    corpus = project.import_texts(folder, language="grc").data
    cited = [("περὶ ψ. τρέχων", "51"), ("", "90"), ("", "130"), ("", "170")]
    quotations = [Quotation(wording, f"S. Ant. {place}", "S.", "Ant.", place, "0011-002") for wording, place in cited]
    entry = Entry("ψυχή", senses=[DictionarySense("I", "life", quotations)])
    locations = locate_quotations(corpus, entry, find(corpus, "ψυχή"))
    places = [corpus.store.citation(each.use) if each.use else each.outcome for each in locations]
    assert places == ["50", "90", Outcome.DOUBTFUL, Outcome.NOT_FOUND]
