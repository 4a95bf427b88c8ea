"""Figures as files, and the report in all its forms."""

import io
import json
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import docx
import numpy as np
import openpyxl
import pypdfium2
import pytest
from PIL import Image

import every_kind
from wordtide import Project, Table, WordtideError
from wordtide.change.plan import ALL_RANKING_SETTINGS
from wordtide.figures.figure import Figure, bars, curve, labels
from wordtide.figures.font_choice import choose_fonts
from wordtide.figures.printing import render, save_figure
from wordtide.figures.style import Style
from wordtide.models.training import MODEL_SETTINGS
from wordtide.project.word_sets import save_view, save_word_set
from wordtide.results.report.formatting import setting_phrases, settings_in_prose
from wordtide.table import truncation_warning

TITLE = "ψυχῆς & <b> $5 to $6"
MARKS = [
    *(bars(np.array([[1900 + 10 * n, 1909 + 10 * n]]), 0, 5, n, f"sense {n}") for n in range(5)),
    curve([1900, 1920, 1950], [6, np.nan, 9], 1, "a curve"),
    labels([1925], [8], ["a label"]),
]
FIGURE = Figure(
    TITLE, "Year", "Uses", MARKS, Table(("a", "b"), [(np.int64(1), "=x")]), (1900, 1950), (0, 10), is_dated=True
)


@pytest.mark.parametrize(("ending", "kind"), [("png", "PNG"), ("tif", "TIFF")])
def test_a_picture_has_its_size_and_says_its_resolution(tmp_path, ending, kind):
    save_figure(FIGURE, Style(width_mm=4 * 25.4, height_mm=2 * 25.4, dpi=600), path := tmp_path / f"figure.{ending}")
    with Image.open(path) as image:
        assert (image.format, image.size, image.mode) == (kind, (2400, 1200), "RGB")
        assert tuple(map(float, image.info["dpi"])) == pytest.approx((600, 600), abs=0.01)


def test_drawings_keep_their_text_and_their_size():
    style = Style(width_mm=120, x_from=1920, y_label="Mine")
    texts = {each.text for each in ElementTree.fromstring(render(FIGURE, style, "svg")).iterfind(".//{*}text")}
    assert {TITLE, "1920", "Mine", "a curve", "a label"} <= texts and not {"1900", "Uses"} & texts
    page = pypdfium2.PdfDocument(render(FIGURE, style, "pdf"))[0]
    assert TITLE in page.get_textpage().get_text_range() and page.get_width() == pytest.approx(120 / 25.4 * 72)
    with pytest.raises(WordtideError, match="end after it starts"):
        render(FIGURE, Style(y_from=3, y_to=2))


def test_a_tick_is_labelled_with_its_whole_value():
    figure = Figure("", "", "", [curve([0, 1], [0.9, 1])], Table((), []), (0, 1), (0.82, 1.03))
    assert ">1.025<" in render(figure, Style(), "svg").decode()


def test_five_fills_stay_apart_in_greyscale():
    plain = Figure(
        "", "", "", [bars(np.array([[n, n + 1]]), 0, 1, n) for n in range(5)], FIGURE.table, (0, 5), (0, 1), [], []
    )
    image = Image.open(io.BytesIO(render(plain, Style(greyscale=True))))
    patches = [part[300:-300, 80:-80] for part in np.array_split(np.array(image, float), 5, axis=1)]
    # How dark each is, how patterned, and how much it changes along a rising diagonal.
    looks = np.array([(each.mean(), each.std(), np.abs(each[3:, :-3] - each[:-3, 3:]).mean()) for each in patches])
    assert image.mode == "L" and min(np.abs(a - b).max() for n, a in enumerate(looks) for b in looks[:n]) > 10


def test_a_pinned_figure_keeps_its_data_and_can_be_restyled(project):
    for _ in range(2):
        project.notebook.pin("anchor", FIGURE, "A caption")
    [pin] = project.notebook.pins("anchor")
    project.notebook.restyle(pin.id, style := Style(greyscale=True, title="Mine"))
    [pin] = Project(project.path).notebook.pins("anchor")
    assert pin.style == style and pin.figure.table == Table(("a", "b"), [(1, "=x")])
    assert render(pin.figure, style, dpi=60) == render(FIGURE, style, dpi=60)


def test_a_workbook_keeps_text_as_text(tmp_path):
    Table(("word", "n"), [("=1+1", 2.5), ("ναῦς\x07", float("nan"))]).save(path := tmp_path / "table.xlsx")
    sheet = openpyxl.load_workbook(path).active
    assert list(sheet.values) == [("word", "n"), ("=1+1", 2.5), ("ναῦς ", None)] and sheet["A2"].data_type == "s"


def test_a_cell_that_a_workbook_cannot_hold_says_so(tmp_path):
    table = Table(("text",), [("a\ufffeb",), ("𠀀" * 20_000,), ("x" * 32_767,)])
    table.save(path := tmp_path / "table.xlsx")
    _, (odd,), (long,), (full,) = openpyxl.load_workbook(path).active.values
    assert odd == "a b" and "cut short" in long and len(long.encode("utf-16-le")) <= 2 * 32_767 and len(full) == 32_767
    assert "cut 1 cell short" in truncation_warning(table, path) and not truncation_warning(
        table, tmp_path / "table.csv"
    )


def test_letters_that_the_font_lacks_come_from_another_or_are_named():
    choice = choose_fonts(
        FIGURE, Style(title="𝒜 \u0378")
    )  # Matplotlib's STIX has the first, and the other is no letter
    assert len(choice.families) == 2 and choice.missing == "\u0378" and "No font" in choice.warning
    assert not choose_fonts(FIGURE, Style()).warning


def test_every_setting_has_its_words():
    for setting in (*MODEL_SETTINGS, *ALL_RANKING_SETTINGS):
        phrase = setting_phrases()[setting.key]
        assert isinstance(phrase, str) or set(phrase) == (set(setting.choices) or {"true", "false"})


def test_a_network_is_described_in_words():
    network = {"stops_early": True, "encoder_0": 48, "encoder_1": 32, "future_0": 16, "future_1": 8, "epochs": 5}
    assert settings_in_prose({"network": network, "periods_read": 3}) == (
        "an LSTM network (48 and 32 units in its encoder, 16 and 8 units in its decoder of the future; "
        "early stopping and 5 passes over the data)"
    )


def test_the_report_covers_every_kind_in_prose_and_comes_as_word(full, tmp_path):
    corpus = full.prepare_words(phrases=["lawa lawb"], corrections={"seab": "seaa"})
    senses = corpus.senses("anchor")
    senses.define("of <ships>", gloss="seaa seaf")
    senses.define("of courts", near="lawc")
    years = dict(zip(*map(senses.uses().column, ("use", "year")), strict=True))
    senses.check(
        {use: "of courts" if years[use] >= 1930 else "of <ships>" for use in senses.to_check(12, periods="cuts:1930")},
    )
    save_word_set(full.journal, "ships", "seaa, seac")
    save_view(
        full.journal,
        "Ada's words",
        {
            "view": "keywords",
            "corpus": corpus.id,
            "text": "",
            "first": {"author": ["Ada"]},
            "second": {},
            "fixed": None,
        },
    )
    full.notebook.write("anchor", "Two\nlines")
    full.notebook.pin("anchor", FIGURE, "My figure", style=Style(width_mm=90))
    full.export_report(path := tmp_path / "report.docx", everything=True)
    document = docx.Document(path)
    text = "\n".join(each.text for each in document.paragraphs)
    headings = [each.text for each in document.paragraphs if each.style.name == "Heading 1"]
    assert headings[0] == "anchor" and headings[-2:] == ["Methods", "Works cited"]
    assert all(f"“{name}”" in text for name in every_kind.NAMES)
    for expected in (
        "Two\nlines",
        "6 periods (1900–09; 1910–19;",
        "with 16 dimensions, a window of 5 words on either side",
        "each counted as one word: lawa lawb",
        "“seab” as “seaa”",
        "Uses within 5 words of “lawc” were counted as “of courts”",
        "12 uses in all were drawn, at random within periods, and labelled by a script",
        "(Wilson 1927)",
        "The word set “ships” consists of seaa and seac",
        "Keywords of Ada (6 documents) against the rest",
        "1 judgment",
    ):
        assert expected in text
    assert not re.search(r"\w = \w|straddling|min_count", text)
    assert [round(each.width.mm) for each in document.inline_shapes] == [160, 90]  # the timeline, and the pin
    assert [cell.text for cell in document.tables[1].rows[0].cells] == [
        "Period",
        "Uses",
        "Checked",
        "of <ships>",
        "of courts",
    ]


def test_the_works_to_cite_and_an_old_pin(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("format-3.zip"), tmp_path / "old")
    project = Project(tmp_path / "old")
    for ending in ("bib", "ris", "html", "docx"):
        project.export_report(tmp_path / f"report.{ending}")
    bibtex, ris, page = ((tmp_path / f"report.{ending}").read_text("utf-8") for ending in ("bib", "ris", "html"))
    assert "@article{benjamini1995,\n  author = {Benjamini, Y. and Hochberg, Y.},\n  title = {{Controlling" in bibtex
    assert "TY  - JOUR\nAU  - Dunning, T.\n" in ris and "VL  - 19\nSP  - 61\nEP  - 74\nER  - \n" in ris
    assert bibtex.count("\n@") + 1 == ris.count("ER  -") == page.count('class="reference"')
    assert 'src="data:image/png;base64,cGljdHVyZQ=="' in page
    assert json.loads(project.folder.marker.read_text())["format"] == 3
