"""Treebanks and lemmatised corpora."""

import pytest

from samples import WRATH, agdt, agdt_sentence, cited, conllu, reported, tei, words, years
from wordtide import WordtideError
from wordtide.corpus.grammar.dropped_nodes import ELIDED

HOMER = {"μῆνις": 1, "ἀείδω": 1, "θεά": 1}
CONLLU = conllu(
    "# sent_id = 7",
    (1, "μῆνιν", "μῆνις", "NOUN", 2),
    (2, "ἄειδε", "ἀείδω", "VERB", 0),
    (3, ",", ",", "PUNCT", 2),
    (4, "θεὰ", "θεά", "NOUN", 2),
)
PROIEL = """<proiel><source id="il" language="grc"><title>Iliad</title><author>Homer</author><date>19 May 2014</date>
<div><title>Book 1</title><sentence status="reviewed">
<token id="91" form="μῆνιν" citation-part="1.1" lemma="μῆνις#1" part-of-speech="Nb" head-id="92" relation="obj"
  presentation-after=" "/>
<token id="92" form="ἄειδε" citation-part="1.1" lemma="ἀείδω" part-of-speech="V-" relation="pred"
  presentation-after=", "/>
<token id="95" empty-token-sort="P" head-id="92" relation="sub"/>
<token id="93" form="θεὰ" citation-part="1.1" lemma="θεά" part-of-speech="Nb" head-id="92" relation="voc"/>
</sentence></div></source></proiel>"""
PAPYRUS = """<treebank><document_meta name="p.oxy.10.1299.xml" date_not_before="{}" date_not_after="{}"/><sentence>
<word id="1" form_orig="μινιν" form_reg="μῆ∤νιν" lemma_orig="x" lemma_reg="μῆνις" postag_reg="n" head_reg="2"
  line_n="3"/>
<word id="2" form_reg="[ἄει]δε" lemma_reg="ἀείδω" postag_reg="v" head_reg="0" lang="grc" line_n="3"/>
<word id="3" form_reg="|gap:5|" lemma_reg="" head_reg=""/><word id="5" form_reg="[0]" lemma_reg="" head_reg="2"/>
<word id="4" form_reg="θεὰ" lemma_reg="θεά" postag_reg="n" head_reg="2" line_n="4"/></sentence></treebank>"""
DIORISIS = tei(
    '<sentence location="1.1"><word form="mh=nin"><lemma entry="μῆνις" POS="noun"/></word>'
    '<word form="a)/eide"><lemma entry="ἀείδω" POS="verb"/></word><punct mark=","/>'
    '<word form="qea\\"><lemma id="unknown"/></word></sentence>',
    "<creation><date>-700</date></creation>",
    "TEI.2",
)
VERTICAL = "<s>\nμῆνιν\tNN\tμῆνις\nἄειδε\tVB\tἀείδω\n<g/>\n,\t,\t,\nθεὰ\tNN\tθεά\n</s>\n"


@pytest.fixture
def load(project, write):
    def load_files(files, **options):
        files = files if isinstance(files, dict) else {"text": files}
        return project.import_texts(write(files, f"texts {len(project.results())}"), **options)

    return load_files


def heads(corpus):
    return corpus.data.store.layer("head").tolist()


@pytest.mark.parametrize(
    "content",
    [
        agdt(),
        agdt().encode("utf-16"),
        "\n" + agdt().replace('"', "'").replace("\n", ""),
        agdt(
            agdt_sentence(
                [
                    ("mh=nin", "mh=nis1", *WRATH[0][2:]),
                    ("a)/eide", "a)ei/dw1", *WRATH[1][2:]),
                    ("qea\\", "qea/1", *WRATH[3][2:]),
                ]
            )
        ),
        CONLLU,
        "\ufeff" + CONLLU.replace("\n", " \r\n\r\n"),
        CONLLU.replace("\t", "  "),
        PROIEL,
        PAPYRUS.format("", ""),
    ],
)
def test_one_sentence_in_every_treebank_format(load, content):
    corpus = load(content)
    assert words(corpus) == HOMER and heads(corpus) == [1, 0, -1]
    assert list(years(corpus).values()) == [None]
    assert [kind for kind, _ in reported(corpus)] == ["No date"]
    assert words(corpus._project.prepare_words(settings={"parts_of_speech": "verbs"})) == {"ἀείδω": 1}


@pytest.mark.parametrize(
    "content",
    [
        DIORISIS,
        VERTICAL,
        "word\tpos\tlemma\n<DOC id=a>\n<S>\nμῆνιν\tNN\t|μῆνις|\nἄειδε\tVB\tἀείδω|ᾄδω\nθεὰ\tNN\t<unknown>\n</S>\n</DOC>",
        '<corpus>\n<text id="a">\n' + VERTICAL.replace("\n", "\r\n") + "</text>\n</corpus>",
        "μῆνιν\tμῆνις\tNOUN\nἄειδε\tἀείδω\tVERB\nθεὰ\tθεά\tNOUN\n.\t.\tPUNCT\n",
        "<doc>\n<s>\nμῆνιν\tN\tμῆνις-n\nἄειδε\tV\tἀείδω-v\nθεὰ\tN\tθεά-n\n</s>\n</doc>",
    ],
)
def test_the_same_sentence_without_a_tree(load, content):
    assert words(load(content)) == HOMER
    assert words(load(content, settings={"parts_of_speech": "verb"})) == {"ἀείδω": 1}
    assert words(load(content, settings={"unit": "form"})) == {"μῆνιν": 1, "ἄειδε": 1, "θεά": 1}


def test_passages_are_shown_and_cited_as_in_the_source(load):
    corpus = load({"a.xml": agdt(), "b.xml": PROIEL, "c.xml": DIORISIS, "p.oxy.10.1299.xml": PAPYRUS.format(-27, 14)})
    assert cited(corpus, "θεά") == ["Plato, Apology 1.1", "p.oxy.10.1299, line 4", "1.1", "Homer, Iliad 1.1"]
    assert {row["before"] for row in corpus.passages("θεά")} == {"μῆνιν ἄειδε,", "μῆνιν ἄειδε …"}
    assert years(corpus) == {"a.xml": None, "b.xml": None, "c.xml": -700, "p.oxy.10.1299.xml": -7}


def test_a_name_and_a_noun_are_told_apart_by_the_capital_typed(load):
    finder = load(agdt(agdt_sentence([("x", lemma, "n", 0, "") for lemma in ("πόλεμος", "Πόλεμος")]))).data.finder
    assert (finder.find("polemos"), finder.find("Polemos")) == ("πόλεμος", "Πόλεμος")


def test_neither_a_papyrus_number_nor_one_limit_is_a_date(load):
    corpus = load({"p.oxy.10.1299.xml": PAPYRUS.format(376, ""), "medea 431 BC.xml": agdt()})
    assert years(corpus) == {"p.oxy.10.1299.xml": None, "medea 431 BC.xml": -431}
    assert "only one limit: after 376" in reported(corpus)["No date", "p.oxy.10.1299.xml"]


def test_glaux_is_repaired_word_for_word(load):
    corpus = load(
        '<treebank><sentence document_id="0059-002" analysis="auto">\n'
        '<word id="1" form=""" lemma=""" postag="u" head="0" div_book="2" div_chapter="2.4"/>\n'
        '<word id="2" form="πω" form_original="<πω>" lemma="πω" postag="d" head="3" div_book="2" div_chapter="2.4"/>\n'
        '<word id="3" form="E" lemma="E" postag="z" head="4" artificial="elliptic"/>\n'
        '<word id="4" form="R&D" lemma="R&amp;D" postag="n" head="0" div_page="17" div_stephanus_section="17a"/>\n'
        "</sentence></treebank>"
    )
    assert words(corpus) == {"πω": 1, "R&D": 1} and cited(corpus, "πω") + cited(corpus, "R&D") == ["2.4", "17a"]
    assert reported(corpus)["Repaired", "text"].startswith("3 words")
    assert heads(corpus) == [1, 0] and corpus.data.store.layer("indirect").tolist() == [ELIDED, 0]


def test_faulty_edges_are_dropped_and_counted_and_the_words_kept(load):
    rows = [(1, 2), (2, 3), (3, 2), (4, 99), (5, ""), (6, 0), (6, 1), (8, 6), (9, 9), (10, 1)]
    lines = "".join(f'<word id="{n}" form="w{"x" * place}" head="{head}"/>\n' for place, (n, head) in enumerate(rows))
    corpus = load(agdt(f"<sentence>\n{lines}</sentence>"))
    assert len(words(corpus)) == 10 and heads(corpus) == [1, 0, 0, 0, 0, 0, -6, 0, 0, -9]
    assert (
        "1 dangling, 1 missing, 1 to a repeated id, 3 in a loop; the first on line 7"
        in reported(corpus)["Edges dropped", "text"]
    )


def test_a_joined_word_and_an_empty_node_in_conllu(load):
    rows = [("1-2", "mecum", "_", "_", "_"), (1, "me", "ego", "PRON", 3), (2, "cum", "cum", "ADP", 1)]
    corpus = load(conllu(*rows, (3, "veni", "venio", "VERB", 0), ("3.1", "tu", "tu", "PRON", "_")))
    assert words(corpus) == {"ego": 1, "cum": 1, "venio": 1}
    assert [row[1:4] for row in corpus.passages("venio").rows] == [("mecum", "veni", "")]


def test_a_line_of_prose_that_happens_to_fit_ten_columns_is_no_treebank(load):
    prose = "A survey found in\n1901 that 12 million of the 40 million young people\nlived in towns\nor near them."
    assert words(load({"report.txt": prose}))["million"] == 2


def test_documents_inside_a_file_have_their_own_dates(load):
    corpus = load(
        {
            "a.conllu": f"# newdoc id = one\n# date = 431 BC\n{CONLLU}\n# newdoc id = two\n# author = Homer\n{CONLLU}",
            "b.vrt": f'<doc id="x" year="1850" genre="verse">\n{VERTICAL}</doc>\n'
            f'<doc id="y" year="soon">\n{VERTICAL}</doc>',
            "c.xml": agdt(agdt_sentence(), agdt_sentence(attributes='document_id="0020-001"')),
        }
    )
    undated = dict.fromkeys(["a.conllu#two", "b.vrt#y", "c.xml#0012-001", "c.xml#0020-001"])
    assert years(corpus) == {"a.conllu#one": -431, "b.vrt#x": 1850, **undated}
    assert "“soon” is not a date" in reported(corpus)["No date", "b.vrt#y"]
    assert corpus.documents().column("genre")[2] == "verse"


@pytest.mark.parametrize(
    ("settings", "kept"),
    [
        ({"annotation": "manual"}, ["a", "c"]),
        ({"annotation": "automatic"}, ["b"]),
        ({"sentence_language": "lat"}, ["c"]),
    ],
)
def test_sentences_are_filtered(load, settings, kept):
    kinds = {"a": 'analysis="manual"', "b": 'analysis="auto"', "c": 'xml:lang="la"'}
    text = agdt(*(agdt_sentence([(name, name, "n", 0, "")], marks) for name, marks in kinds.items()))
    corpus = load(text, settings=settings)
    assert list(words(corpus)) == kept and reported(corpus)["Sentences filtered", "text"].startswith(
        f"{3 - len(kept)} s"
    )


def test_homographs_meet_across_treebanks(load, project):
    other = agdt(agdt_sentence([("λέγει", "λέγω3", "v", 0, ""), ("est", "sum1", "v", 1, "")]))
    more = conllu((1, "λέγει", "λέγω", "VERB", 0), (2, "mp3", "mp3", "NOUN", 1), (3, "λέγει", "λέγω#3", "VERB", 1))
    corpus = load({"a.xml": agdt(), "b.xml": PROIEL, "c.xml": other, "d.conllu": more})
    common = {"μῆνις": 2, "ἀείδω": 2, "θεά": 2, "sum": 1, "mp3": 1}
    assert words(corpus) == common | {"λέγω": 3} and len(corpus.passages("μῆνις1")) == 2
    assert words(project.prepare_words(settings={"homographs": "keep"})) == common | {"λέγω3": 2, "λέγω": 1}


@pytest.mark.parametrize(
    "catalogue",
    [
        "ID\tTLG\tSTARTDATE\tENDDATE\tAUTHOR_STANDARD\n"
        "1\t0012-001\t-800\t-701\tHomerus\n2\t0012-002\t-800\t-701\tHomerus\n",
        "author,tlgAuthor,tlgId,date\nHomerus,12,1,-751\nHesiod,20,1,-700\n",
        "urn;date;author\nurn:cts:greekLit:tlg0012.tlg001;8th c. BC;Homerus\n",
    ],
)
def test_a_catalogue_dates_every_file_of_a_work(load, project, write, catalogue):
    table = write({"catalogue.txt": catalogue}, "tables") / "catalogue.txt"
    files = {
        "iliad-1.xml": agdt(),
        "iliad-2.xml": agdt(),
        "other.xml": agdt(agdt_sentence(attributes='document_id="0026-001"')),
    }
    expected = {"iliad-1.xml": -751, "iliad-2.xml": -751, "other.xml": None}
    assert years(load(files, metadata=table)) == expected
    load(files)
    joined = project.edit_documents(metadata=table)
    assert years(joined) == expected and cited(joined, "θεά")[0] == "Homerus 1.1"
    assert [file for kind, file in reported(joined) if kind == "No date"] == ["other.xml"]
    assert joined.data.select({"author": "homerus"}) == [0, 1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (agdt().replace("</sentence>", "</sentense>"), "line 9, is not well-formed XML: mismatched tag"),
        (agdt()[:-40], "is not well-formed"),
        (CONLLU + "5\tΠηληϊάδεω\n", "line 6, should have ten columns, but has 2"),
    ],
)
def test_a_broken_file_is_named_with_its_line_and_the_rest_are_read(load, content, message):
    corpus = load({"bad": content, "good": agdt()})
    assert words(corpus) == HOMER and message in reported(corpus)["File skipped", "bad"]
    with pytest.raises(WordtideError, match=message):
        load(content)


def test_a_conllu_date_goes_with_its_document_and_two_are_refused(load):
    dated = "".join(f"# date = {year}\n# newdoc = {name}\n{CONLLU}\n" for name, year in (("a", 1850), ("b", 1860)))
    corpus = load({"x.conllu": dated, "y.conllu": f"# date = 1850\n{CONLLU}\n# date = 1950\n{CONLLU}"})
    assert years(corpus) == {"x.conllu#a": 1850, "x.conllu#b": 1860, "y.conllu": None}
    assert "1850 and 1950" in reported(corpus)["No date", "y.conllu"]
