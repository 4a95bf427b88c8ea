"""Reading dictionaries in each format, and refusing broken ones."""

import json

import pytest

from wordtide import WordtideError
from wordtide.senses.dictionaries.readers.pasted import parse_entry

LSJ = """<!DOCTYPE TEI.2 PUBLIC "-//TEI P4//DTD Main DTD Driver File//EN" "tei2.dtd"><TEI.2><text><body>
<entryFree key="ne/mw2"><orth lang="greek">ne/m-w</orth>, <tns>fut.</tns>
<sense n="A" level="1"><cit><quote lang="greek">nemw=</quote> <bibl><author>S.</author> <title>Aj.</title>
<biblScope>513</biblScope></bibl></cit>:&mdash;<tr>deal out,</tr> <cit><quote lang="greek">kre/a n.</quote>
<bibl n="urn:cts:greekLit:tlg0016.tlg001.perseus-grc1:1:36"><author>Hdt.</author> <biblScope>1.36</biblScope></bibl>
</cit>, <bibl><biblScope>37</biblScope></bibl>.</sense>
<sense n="2" level="3"><tr>pay,</tr> <foreign lang="greek">timh\\n n.</foreign> to honour, <bibl><author>Id.</author>
<biblScope>3.5</biblScope></bibl>.</sense>
<sense n="II" level="2"><tr>graze,</tr> <bibl><title>IG</title> <biblScope>2.11</biblScope></bibl>
<date>(iii B. C.)</date>.</sense></entryFree>
<entryFree key="sero"><orth lang="la">sĕro</orth>, <sense n="I" level="1"><hi>to sow</hi>.</sense>
<sense n="I" level="1"><usg>Lit.</usg>: <cit><quote lang="la">frumenta,</quote> <bibl><author>Caes.</author> B. G. 5, 14
</bibl></cit>: oleam serere, <hi>to plant the olive</hi>, <bibl><author>id.</author> ib. 6, 2</bibl>.</sense>
<sense n="II" level="1"><hi>To found</hi>.</sense></entryFree></body></text></TEI.2>"""
LEX0 = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body><entry><form type="lemma"><orth>bank</orth></form>
<entry type="homonymicEntry" n="1"><sense n="1"><def>a slope</def><sense n="1.1"><def>of a river</def>
<cit type="example"><quote>on the <oRef/> of Avon</quote><bibl><author>Drayton</author>, <title>Idea</title>
<date when="1619"/></bibl></cit></sense></sense></entry>
<entry type="homonymicEntry" n="2"><sense><cit type="translationEquivalent"><form><orth>banque</orth></form></cit>
</sense></entry></entry></body></text></TEI>"""
SENSES = [
    "A leader, guide (class.).",
    "Lit.: dux locorum,a guide to the country,Liv. 9, 5; 10, 2: armenti (cf. Verg. G. 3, 1),Ov. M. 5, 327.",
    ["A general, Caes. B. G. 1, 13; so, dux belli,id. ib. 2, 4: impietatis,Vulg. 1 Tim. 3, 16."],
    "Trop., a model: natura duce, Enn. ap. Cic. Off. 1, 8.",
]


def outline(entry):
    return [(each.number, each.gloss, [q[:2] for q in each.quotations]) for each in entry.walk()]


def entries(project, folder):
    dictionary = project.import_dictionary(folder)
    return [dictionary.entry(row) for row in range(len(dictionary.table()))]


def test_perseus_senses_are_nested_and_numbered_as_in_print(project, write):
    greek, latin = entries(project, write({"lexica.xml": LSJ, "__cts__.xml": "<work/>"}))
    assert greek.label == "νέμω (2)" and outline(greek) == [
        ("I", "deal out", []),
        ("I.1", "deal out", [("κρέα ν.", "Hdt. 1.36"), ("", "Hdt. 1.37")]),
        ("I.2", "pay", [("τιμὴν ν.", "Hdt. 3.5")]),
        ("II", "graze", [("", "IG 2.11")]),
    ]
    assert greek.quotations()[0][1].tlg == "0016-001" and greek.quotations()[-1][1].years == (-300, -201)
    quotations = [("frumenta", "Caes. B. G. 5, 14"), ("oleam serere", "Caes. B. G. 6, 2")]
    assert outline(latin) == [("I", "Lit.: to sow.", quotations), ("II", "To found.", [])]


def test_notes_on_forms_and_etymology_attest_no_sense(project, write):
    homer = "<bibl><author>Hom.</author> <biblScope>1.1</biblScope></bibl>"
    plato = "<bibl><author>Pl.</author> <biblScope>2a</biblScope></bibl>"
    notes = (f"(See {homer}.)", f"(Cf. Skt. (from {homer}.)", f"—Not in Prose, but in {homer}.")
    greek = "".join(
        f"""<entryFree key="yu/xw{number}"><orth lang="greek">yu/xw</orth> (aor. <sense n="A" level="1">{homer}), fut.
        {homer}:— Pass., {homer}:—blow, {plato}.</sense><sense n="II" level="2"><tr>cool,</tr> Epigen.<bibl>
        <biblScope>4.3</biblScope></bibl> (opp. {homer}). {note}</sense></entryFree>"""
        for number, note in enumerate(notes, 1)
    )
    latin = """<entryFree key="specio"><orth lang="la">specio</orth> (old form of <sense level="1" n="I"><hi>perf.</hi>
    spexis, <bibl><author>Plaut.</author> Aul. 1, 1</bibl>), <hi>to look</hi>: nunc specio, Att. ap. <bibl><author>Cic.
    </author> Div. 2, 3</bibl>.</sense></entryFree>"""
    *cooling, looking = entries(project, write({"a.xml": f"<TEI.2>{greek}{latin}</TEI.2>"}))
    expected = [("I", "blow", [("", "Pl. 2a")]), ("II", "cool", [("", "Epigen. 4.3")])]
    assert [outline(each) for each in cooling] == [expected] * 3
    assert outline(looking) == [("I", "to look", [("nunc specio", "Att. ap. Cic. Div. 2, 3")])]
    pasted = "ψύχω, fut.\nA. ψύξω Il.1.1:—blow, Pl.Phd.2a.\nII. cool, Hdt.4.3.—Not in Prose, but in Il.1.1."
    assert [each.reference for _, each in parse_entry(pasted, "ψύχω").quotations()] == ["Pl. Phd. 2a", "Hdt. 4.3"]


def test_lex0_keeps_homographs_apart(project, write):
    slope, money = entries(project, write({"english.xml": LEX0}))
    assert outline(slope) == [("1", "a slope", []), ("1.1", "of a river", [("on the bank of Avon", "Drayton Idea")])]
    assert slope.quotations()[0][1].years == (1619, 1619)
    assert (money.label, outline(money)) == ("bank (2)", [("I", "banque", [])])


def test_lewis_and_short_is_cut_into_glosses_quotations_and_references(project, write):
    text = json.dumps([{"key": "dux", "main_notes": "duco", "senses": SENSES}])
    [entry] = entries(project, write({"ls_D.json": text, "copy.json": text, "package.json": "{}"}))
    first = [("dux locorum", "Liv. 9, 5"), ("", "Liv. 10, 2"), ("armenti (cf. Verg. G. 3, 1)", "Ov. M. 5, 327")]
    second = [("", "Caes. B. G. 1, 13"), ("dux belli", "Caes. B. G. 2, 4"), ("impietatis", "Vulg. 1 Tim. 3, 16")]
    assert outline(entry) == [
        ("I", "Lit.: A leader, guide.", first),
        ("I.A", "A general", second),
        ("II", "Trop., a model", [("natura duce", "Enn. ap. Cic. Off. 1, 8")]),
    ]
    assert "package.json" in project.dictionary().notes[0] and "repeat" in project.dictionary().notes[1]


def test_a_table_may_leave_repeated_cells_empty(project, write):
    table = (
        "My glossary\nWord;Sense;Parent;Gloss;Quotation;Year\nsero1;A;I;of trees;serit arbores, Cic. Sen. 7;44 BC\n"
        ";;;;oleam serere;\n;I;;to sow;;\nsero2;late;;;sero venis;\n"
    )
    sow, late = entries(project, write({"mine.csv": table}))
    trees = [("serit arbores", "Cic. Sen. 7"), ("oleam serere", "")]
    assert outline(sow) == [("I", "to sow", []), ("I.A", "of trees", trees)]
    assert (late.label, outline(late)) == ("sero (2)", [("I", "late", [("sero venis", "")])])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xml", LSJ[:400], "line 5, is not well-formed"),
        ("a.xml", "<TEI><text>A poem</text></TEI>", "No entry was found in “a.xml”"),
        ("a.json", '[{"key": "dux", "senses": ["A lea', "line 1, is not valid JSON"),
        ("a.json", '[{"key": "dux", "senses": [3]}]', "“dux”, has a sense that is neither"),
        ("a.json", '[{"senses": []}]', "entry 1, has no headword"),
        ("a.json", "", "is empty"),
        ("a.csv", "word,sense,parent\ndux,A,II\n", "line 2, has the parent “II”"),
        ("a.csv", "word,sense,parent\ndux,A,B\ndux,B,A\n", "lies below itself"),
        ("a.csv", "word,sense,gloss\ndux,I,guide\ndux,I,duke\n", "line 3, gives sense I a second gloss"),
        ("a.pdf", "%PDF", "cannot be read as a dictionary"),
    ],
)
def test_a_broken_file_is_named_and_nothing_is_stored(project, write, name, content, message):
    with pytest.raises(WordtideError, match=message):
        project.import_dictionary(write({name: content}) / name)
    assert not project.results()


@pytest.mark.parametrize("separator", ["\n", "\r\n\r\n", "—"])
def test_a_pasted_entry_is_divided_at_its_numbers(separator):
    parts = ["dux, ducis, m.", "I. A guide: dux viae, Ov. A. A. 2, 5.", "B. A general, v. duco, II. 2.", "II. A duke."]
    assert outline(parse_entry(separator.join(parts), "dux")) == [
        ("I", "A guide", []),
        ("I.A", "A guide", [("dux viae", "Ov. A. A. 2, 5")]),
        ("I.B", "A general, v. duco, II. 2.", []),
        ("II", "A duke.", []),
    ]


def test_an_entry_as_perseus_page_copies_it():
    text = "ψυ_χή , ἡ,\nA.life, “λύθη ψ.” Il.5.296, etc.; “ψ. καὶ αἰών” 16.453, cf. Od.9.523.\nII.ghost"
    life = [("λύθη ψ.", "Il. 5.296"), ("ψ. καὶ αἰών", "Il. 16.453"), ("", "Od. 9.523")]
    assert outline(parse_entry(text, "ψυχή")) == [("I", "life", life), ("II", "ghost", [])]


def test_pasted_greek_and_plain_lines():
    text = "ψυχή, ἡ,\nA. life, “ἀντὶ ψ.” S.OC1326; περὶ ψ. to save their life, Od.9.423. 2. of dear things. II. ghost"
    assert outline(parse_entry(text, "ψυχή")) == [
        ("I", "life", []),
        ("I.1", "life", [("ἀντὶ ψ.", "S. OC 1326"), ("περὶ ψ.", "Od. 9.423")]),
        ("I.2", "of dear things.", []),
        ("II", "ghost", []),
    ]
    plain = parse_entry("a slope: “on the bank of Avon”\na place for money", "bank")
    assert outline(plain) == [("I", "a slope", [("on the bank of Avon", "")]), ("II", "a place for money", [])]
    with pytest.raises(WordtideError, match="No sense"):
        parse_entry(" \n", "bank")
