"""Manuscripts in Word and HTML, and the citations in their footnotes."""

import io
import zipfile
from xml.etree import ElementTree

import docx
import pytest
from PIL import Image

from wordtide.corpus.search.quotation import Quotation
from wordtide.corpus.store.paragraph_numbers import ParagraphNumbers
from wordtide.results.manuscript.model import (
    FigureBlock,
    Heading,
    Manuscript,
    Paragraph,
    Run,
    TableBlock,
    block_quotation,
)
from wordtide.results.manuscript.paper import paper_for_locale
from wordtide.results.manuscript.saving import save_manuscript

WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
SPEECH = Quotation(
    1974, "the ", "poor", " <nations>\x07", "IND.txt", "para. 7", "1974", "para. 7", {"Country": "India"}
)


def manuscript():
    Image.new("L", (10, 40)).save(tall := io.BytesIO(), "PNG")
    blocks = [
        Heading("ναῦς"),
        Paragraph(["A ", Run("ship", italic=True)]),
        block_quotation(SPEECH),
        FigureBlock(tall.getvalue(), "Tall."),
        TableBlock(["Year", "Uses"], [["1974", "3"]], "Counts."),
        FigureBlock(b"damaged", "Second."),
        block_quotation(SPEECH._replace(citation="line 74", place="line 74")),
    ]
    return Manuscript("A & B", blocks)


@pytest.mark.parametrize(("language", "width_mm"), [("en_US.UTF-8", 215.9), ("en_GB.UTF-8", 210)])
def test_word_gets_real_footnotes_numbered_captions_and_the_regions_paper(tmp_path, monkeypatch, language, width_mm):
    monkeypatch.setattr("wordtide.results.manuscript.paper._user_locale", lambda: language)
    save_manuscript(manuscript(), path := tmp_path / "draft.docx")
    document = docx.Document(path)
    assert document.sections[0].page_width.mm == pytest.approx(width_mm, abs=0.1)
    captions = [each.text for each in document.paragraphs if "Caption" in each.style.name]
    assert captions == ["Figure 1. Tall.", "Table 1. Counts.", "Figure 2. Second."]
    assert document.inline_shapes[0].height.mm < 220
    with zipfile.ZipFile(path) as package:
        body, notes = (ElementTree.fromstring(package.read(f"word/{name}.xml")) for name in ("document", "footnotes"))
    texts = {each.get(f"{WORD}id"): "".join(each.itertext()).strip() for each in notes}
    marks = [each.get(f"{WORD}id") for each in body.iter(f"{WORD}footnoteReference")]
    assert [texts[each] for each in marks] == ["India (1974), para. 7.", "India (1974)."]


def test_a_web_page_links_its_footnotes(tmp_path):
    save_manuscript(manuscript(), path := tmp_path / "draft.html", "letter")
    page = path.read_text("utf-8")
    assert "A <em>ship</em>" in page and "&lt;nations&gt;" in page and "size: letter" in page
    assert 'href="#note-2"' in page and '<li id="note-1">India (1974), para. 7.' in page


def test_the_paper_follows_the_region_and_not_the_language():
    locales = ("es_MX", "fr-CA", "es_ES@euro", "zh-Hans-US", "en_US@rg=gbzzzz", "C.UTF-8", "")
    assert list(map(paper_for_locale, locales)) == ["letter", "letter", "a4", "letter", "a4", "a4", "a4"]


def test_a_speech_is_cited_by_its_own_paragraphs_but_not_by_a_list():
    lines = ["Sir.", "73.\tPeace.", "74.\tWe ask:", "1. Bread.", "75. Land.", "7G. Misread.", "77. War.", "78. Thanks."]
    text = "\r".join(lines).encode()
    places = [ParagraphNumbers(text).citation(text.index(word)) for word in (b"Sir", b"Bread", b"Misread", b"Thanks")]
    assert places == ["before para. 73", "para. 74", "paras. 75–76", "para. 78"]
    listed = b"We speak at length. " * 20 + b"\n1. Bread.\n2. Land.\n3. Peace.\n4. Work.\n5. Rest."
    verses = b"\n1. In the beginning.\n2. And.\n3. And.\n4. And." * 3
    assert ParagraphNumbers(listed).citation(len(listed) - 3) == ParagraphNumbers(verses).citation(30) == ""


def test_an_imported_speech_is_cited_by_paragraph_and_another_by_line(project, write):
    speech = "".join(
        f"{number}.\tΕἰρήνη is our {word}.\n\n" for number, word in enumerate(("aim", "hope", "ship", "law"), 73)
    )
    corpus = project.import_texts(write({"a_1950.txt": "No numbers.\nOur ship sails.", "b_1974.txt": speech}))
    assert corpus.search("ship").column("citation") == ["line 2", "para. 75"]


def test_a_speaker_is_cited_before_the_country():
    speech = Quotation(1974, "", "a", "", "a.txt", "para. 75", metadata={"Country": "India", "Speaker": "Singh"})
    assert speech.reference == "Singh, India (1974), para. 75"
