"""First and last uses, and the entry that is written from them."""

import shutil
from xml.etree import ElementTree

import docx
import pytest

from wordtide import Project, WordtideError
from wordtide.corpus.dates.years import YearRange
from wordtide.results.report.senses_and_views import senses_content
from wordtide.senses.dictionaries.readers.tei import read_tei

TEI = "{http://www.tei-c.org/ns/1.0}"
OATH = "the soldiers swore the pledge before the general in the camp"
RITE = "the priest gave the pledge with bread and wine at the altar"
TEXTS = {  # date, abbreviation, and text
    "cato": ("150 BCE", "", OATH),
    "caesar": ("50 BCE", "Caes.", "the legions of soldiers broke the pledge to the general at dawn"),
    "hirtius": ("50 BCE", "", "in the camp the soldiers kept their pledge to the general"),
    "anon": ("1st c. BCE", "", "before the general a pledge bound soldiers of that camp"),
    "tertullian": ("200 CE", "Tert.", RITE),
    "gellius": ("220 CE", "", "as a poet says the priest took the pledge of wine at the altar"),
    "leo": ("230 CE", "", "at the altar bread <b> & wine are the pledge of a priest"),
}
DICTIONARY = """word,sense,gloss,quotation
pledge,I,an oath,the legions of soldiers broke the pledge to the general at dawn
pledge,II,a rite,a pledge of bread from a bishop
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("entry")
    (folder / "texts").mkdir()
    for name, (_, _, text) in TEXTS.items():
        (folder / "texts" / f"{name}.txt").write_text(f"{text.capitalize()}.")
    rows = "".join(f"{name}.txt,{name.title()},Works,{date},{short}\n" for name, (date, short, _) in TEXTS.items())
    (folder / "table.csv").write_text(f"file,author,title,date,abbreviation\n{rows}")
    project = Project.create(folder / "project")
    project.import_texts(folder / "texts", metadata=folder / "table.csv")
    senses = project.corpus().senses("pledge")
    (folder / "lexicon.csv").write_text(DICTIONARY)
    senses.take_from(project.import_dictionary(folder / "lexicon.csv"))
    senses.label({use_in(senses, "tertullian"): "II", use_in(senses, "leo"): "II", use_in(senses, "cato"): "I"})
    return folder


@pytest.fixture
def project(folder, tmp_path):
    return Project(shutil.copytree(folder / "project", tmp_path / "project"))


@pytest.fixture
def senses(project):
    return project.corpus().senses("pledge")


def use_in(senses, name):
    return next(row["use"] for row in senses.uses() if row["document"] == f"{name}.txt")


def end_of(senses, number, end="first"):
    return next(row for row in senses.attestations() if row["sense"].startswith(f"{number}.") and row["end"] == end)


def printed(project, tmp_path):
    project.export_entry("pledge", tmp_path / "entry.docx")
    return "\n".join(each.text for each in docx.Document(tmp_path / "entry.docx").paragraphs)


def test_a_first_use_is_a_guess_until_it_is_confirmed_and_lapses_with_its_label(senses):
    oath = use_in(senses, "cato")
    assert not end_of(senses, "I")["confirmed"]
    senses.confirm_attestation("I", oath)
    first = end_of(senses, "I")
    assert (first["confirmed"], first["use"], first["date"], first["antedates"]) == (True, oath, "150 BCE", True)
    senses.label({oath: "II"}, made_by="person")
    assert not end_of(senses, "I")["confirmed"]
    senses.undo()
    assert end_of(senses, "I")["confirmed"]
    senses.confirm_attestation("I", use_in(senses, "caesar"))  # but a person has given the sense to an earlier use
    assert end_of(senses, "I")["use"] == oath


def test_a_persons_label_on_the_earliest_or_latest_use_confirms_it_as_in_version_0_6(project, senses):
    def dates():
        return senses_content(project.corpus(), "pledge").blocks[0].rows[0][3:]

    assert list(dates()) == ["150 BCE ?", "50 BCE ?"]  # a script's label and the dictionary's confirm nothing
    senses.label({use_in(senses, name): "I" for name in ("cato", "hirtius")}, made_by="person")
    assert list(dates()) == ["150 BCE", "50 BCE"]
    senses.confirm_attestation("I", None)
    assert list(dates()) == ["150 BCE ?", "50 BCE"]


def test_candidates_include_uses_that_were_sorted_elsewhere_until_a_person_rules_them_out(study):
    senses = study.corpus().senses("anchor")
    at_sea = [row["use"] for row in senses.uses() if row["year"] < 1930]
    senses.label(
        {use: ("iron", "stone")[place % 2] for place, use in enumerate(at_sea[:20])}
    )  # they cannot be told apart
    senses.label({row["use"]: "law" for row in list(senses.uses())[-20:]})
    candidates = list(senses.candidates("iron", number=10_000))
    assert {row["sense"] for row in candidates} == {"iron", "stone"}
    assert [row["year"] for row in candidates] == sorted(row["year"] for row in candidates)
    elsewhere = next(row["use"] for row in candidates if row["sense"] == "stone")
    senses.label({elsewhere: "stone"}, made_by="person")
    assert elsewhere not in senses.candidates("iron", number=10_000).column("use")
    assert senses.candidates("law", last=True).column("year")[0] == 1950


def test_equal_dates_tie_and_overlapping_ones_are_not_ordered(senses):
    senses.label({use_in(senses, "cato"): "II"}, made_by="person")
    senses.confirm_attestation("I", use_in(senses, "caesar"))
    assert end_of(senses, "I")["doubts"].startswith("2 uses of the same or an overlapping date, not yet read")
    senses.label({use_in(senses, name): "I" for name in ("hirtius", "anon")}, made_by="person")
    first = end_of(senses, "I")
    assert first["confirmed"] and first["date"] == "50 BCE" and not first["antedates"]
    assert first["doubts"] == "It ties with Hirtius, Works. The dates overlap, so Anon, Works may be as early."
    senses.confirm_attestation("I", use_in(senses, "anon"))
    assert not end_of(senses, "I")["antedates"]  # its middle year is earlier than Caesar's, but it may be later


def test_a_quoted_use_takes_its_authors_date_or_is_set_aside(senses):
    quoted = use_in(senses, "gellius")
    shares = senses.shares().rows
    senses.mark_as_quoted(quoted, "Ennius", "180 BCE")
    assert senses.candidates("II").column("use")[0] == quoted and senses.shares().rows == shares
    senses.confirm_attestation("II", quoted)
    assert end_of(senses, "II")["date"] == "180 BCE"
    senses.mark_as_quoted(quoted)
    assert quoted not in senses.candidates("II").column("use") and not end_of(senses, "II")["confirmed"]
    with pytest.raises(WordtideError, match="is set aside"):
        senses.confirm_attestation("II", quoted)
    with pytest.raises(WordtideError, match="cannot quote an author of 1300"):
        senses.mark_as_quoted(quoted, "Dante", "1300")
    senses.unmark_as_quoted(quoted)
    assert end_of(senses, "II")["date"] == "220 CE" and "earlier use" in end_of(senses, "II")["doubts"]


def test_copies_merge_and_a_new_import_finds_it_all_again(project, senses, folder, tmp_path):
    other = Project(shutil.copytree(project.path, tmp_path / "other"))
    theirs = other.corpus().senses("pledge")
    senses.confirm_attestation("I", use_in(senses, "cato"))
    theirs.confirm_attestation("I", use_in(senses, "caesar"))
    senses.mark_as_quoted(use_in(senses, "gellius"), "Ennius", "180 BCE")
    theirs.mark_as_quoted(use_in(senses, "gellius"), "Naevius", "220 BCE")
    theirs.choose_quotations("II", [use_in(senses, "leo")])
    shutil.copy(other.journal.path, project.journal.path.with_stem("journal (conflicted copy)"))
    project.merge_copies()
    merged = Project(project.path)
    [conflict] = merged.corpus().definitions.sense_conflicts()
    assert set(conflict.sides) == {"Ennius (180 BCE)", "Naevius (220 BCE)"}
    conflict.keep_side(conflict.sides.index("Ennius (180 BCE)"))

    texts = shutil.copytree(folder / "texts", tmp_path / "texts")
    (texts / "aaron.txt").write_text("A text that moves all the others.")
    again = merged.import_texts(texts, metadata=folder / "table.csv", name="again").senses("pledge")
    first = end_of(again, "I")
    assert first["confirmed"] and first["use"] == use_in(again, "cato") != use_in(senses, "cato")
    assert end_of(again, "II")["date"] == "180 BCE"
    assert again.predictions().inventory.chosen_quotations == {use_in(again, "leo")}


def test_the_entry_prints_only_what_is_confirmed_as_a_first_use(project, senses, tmp_path):
    senses.confirm_attestation("II", use_in(senses, "tertullian"))
    senses.choose_quotations("II", [use_in(senses, "leo")])
    oath, rite = printed(project, tmp_path).split("\nII. a rite")
    assert "First use not confirmed (perhaps 150 BCE)" in oath and "First use:" not in oath
    assert "50 BCE †Caes., line 1 of the file: The legions" in oath
    assert f"First use: 200 CE Tert., line 1 of the file: {RITE.capitalize()}." in rite
    assert "230 CE Leo, Works, line 1 of the file: At the altar bread <b> & wine" in rite


def test_the_dictionary_reader_reads_the_lex0_back(project, senses, tmp_path):
    senses.define("of marriage", parent="II")
    senses.mark_as_quoted(use_in(senses, "gellius"), "Ennius", "204–169 BCE")
    senses.confirm_attestation("II", use_in(senses, "gellius"))
    senses.choose_quotations("of marriage", [use_in(senses, "leo")])
    [note] = project.export_entry("pledge", tmp_path / "entry.xml")
    assert note.endswith("not confirmed for I, II.1.")
    [entry], remarks = read_tei("entry.xml", (tmp_path / "entry.xml").read_text(encoding="utf-8"))
    assert entry.headword == "pledge" and not remarks
    assert [(each.number, each.gloss) for each in entry.walk()] == [
        ("I", "an oath"),
        ("II", "a rite"),
        ("II.1", "of marriage"),
    ]
    _, (_, ennius), (_, leo) = entry.quotations()
    assert ennius.years == YearRange(-204, -169) and "quoted in Gellius" in ennius.reference
    assert leo.wording == "At the altar bread <b> & wine are the pledge of a priest."
    citations = ElementTree.parse(tmp_path / "entry.xml").iter(f"{TEI}cit")
    assert [each.get("subtype") for each in citations] == [None, "first", "last"]


def test_an_entry_needs_senses_a_known_ending_and_a_known_column(project, tmp_path):
    with pytest.raises(WordtideError, match="First give “priest” its senses"):
        project.export_entry("priest", tmp_path / "entry.html")
    with pytest.raises(WordtideError, match=r"\.docx, \.html or \.xml"):
        project.export_entry("pledge", tmp_path / "entry.pdf")
    with pytest.raises(WordtideError, match="siglum"):
        project.export_entry("pledge", tmp_path / "entry.xml", abbreviations="siglum")


def test_a_heading_is_dated_by_its_parts_and_folding_keeps_their_attestations(project, senses, tmp_path):
    senses.define("sacred")
    senses.nest("II", "sacred")
    senses.confirm_attestation("II", use_in(senses, "tertullian"))
    assert [row["confirmed"] for row in senses.attestations() if row["sense"] == "sacred"] == [True, False]
    senses.set_depth(1)
    text = printed(project, tmp_path)
    assert "First use: 200 CE, quoted below." in text and text.count(RITE[4:]) == 1
