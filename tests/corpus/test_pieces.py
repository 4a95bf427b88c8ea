"""A file that is read in pieces gives the very corpus that it gives when it is read whole."""

import gzip
import json
import random

import openpyxl
import pytest

from wordtide import Progress, WordtideError
from wordtide.corpus.file_io import decoding, pieces
from wordtide.corpus.health import line_counts
from wordtide.corpus.importing import batches
from wordtide.corpus.importing.discovery import discover_files
from wordtide.corpus.importing.settings import ImportRequest
from wordtide.corpus.importing.storing import batch_cache, token_writer
from wordtide.corpus.readers import reader_for
from wordtide.corpus.readers.base import FileSample
from wordtide.corpus.readers.common import json_records, limits
from wordtide.corpus.readers.prose import long_text
from wordtide.corpus.store import chunks, tokens
from wordtide.errors import error_message
from wordtide.results.cancellation import WorkSnapshot

WORDS = ["ship", "harbour", "storm", "Captain", "anchorage", "café", "the", "it", "λόγος", "ware", "house", "warehouse"]
AWKWARD = [
    *(". ", ".\n", ", ", "\n", "\n", "\n\n", " Dr. ", " 12.\n", "\n3. ", "-\n", "- ", "-\n\n", " ware- house ", "'s "),
    *(
        "\nCHAPTER IV\n",
        "'\n",
        "]\n",
        "=\n",
        "\n# A book\n",
        " [Illustration: a\nship [1]\n] ",
        " [Pg 12] ",
        " _in_side ",
        "\n  ",
        "\n* *\n",
    ),
    *("\nDigitized by Google\n\nHARVARD UNIVERSITY\n", "\nTranscriber's Note:\n\nA slip\nwas mended\n\n"),
]


def prose(length, seed=0, words=WORDS, gaps=AWKWARD):
    rng = random.Random(seed)
    return "".join(rng.choice(words) + (rng.choice(gaps) if rng.random() < 0.4 else " ") for _ in range(length))


def repeated(make, times=40):
    return "".join(map(make, range(times)))


def conllu(n):
    opening = f"# newdoc id = d{n}\n# date = {1800 + n}\n" * (n % 15 == 5) + f"# sent_id = {n // 3}\n" * (n % 4 > 0)
    subject = f"1\tnavis\tnavis\tNOUN\t_\t_\t{2 if n % 7 else 9}\tnsubj\t_\t_\n"
    return f"{opening}{subject}2\tit{n}\t_\tVERB\t_\t_\t0\troot\t_\t_\n\n"


def vertical(n, tags=("<s>\n", "</s>\n")):
    opening = f'<doc id="{n}" year="1850" lang="{"la" if n % 4 else "de"}">\n' * (n % 13 == 2) + "<div>\n" * (
        n % 5 == 0
    )
    return f"{opening}{tags[0]}ships\tNNS\tship\nsailed{n}\tVBD\tsail\n.\tSENT\t.\n{tags[1]}"


def agdt(n):
    word = f'<word id="1" form="λόγος{n}" lemma="λόγος" postag="n" head="{n % 9 and 0}" relation="PRED"/>'
    opening = f'<sentence id="{n}" document_id="w{n // 10 % 2}" subdoc="{n // 7}.1">'
    return f"<!-- <sentence> --><?x <sentence/>?>\n{opening}\n{word}</sentence>\n"


def proiel(n):
    token = '<token id="1" form="arma" lemma="arma" part-of-speech="Nb" relation="pred" citation-part="1"/>'
    sentences = f'<sentence status="reviewed">\n{token}</sentence>' * 9
    books = repeated(lambda book: f"<div><title>{book}</title>{sentences}</div>", 2)
    return f'<source id="s{n}" language="lat">{books}</source>'


def tei(n):
    header = f"<teiHeader><profileDesc><creation><date>{1800 + n}</date></creation></profileDesc></teiHeader>"
    return f'<TEI xml:id="t{n}">{header}\n<text><body><p>The &own; sailed {n} times.</p></body></text></TEI>\n'


GUTENBERG = (
    "Title: Tides\n*** START OF THE PROJECT GUTENBERG EBOOK ***\n{}\n*** END OF THE PROJECT GUTENBERG EBOOK\nlicence"
)
TABLE = "year,text\n" + repeated(lambda n: f'{1800 + n},"{prose(12, n)}, ""so"""\n' + "1850,\n" * (n % 9 == 0))
RECORDS = [{"year": 1800 + n, "text": prose(12, n)} for n in range(40)]
LATIN_1 = "the ship sailed on\n" * 8000 + "Müller trank Kaffee für zwölf Groschen, schön süß.\n"
FILES = {
    "prose.txt": GUTENBERG.format(prose(2500)),
    "windows.txt": prose(1500, 1).replace("\n", "\r\n").encode("utf-16"),
    "mac.txt": prose(1500, 2).replace("\n", "\r"),
    "one line.txt": prose(1500, 3, gaps=[each for each in AWKWARD if "\n" not in each]),
    "few hyphens.txt": "a ware- House and\n" + prose(600, 4, gaps=["\n", ". "]) + " sea- it",
    "beta.txt": "mh=nin a)/eide qea/\nThis line is English\n" * 40,
    "table.csv": TABLE + '1900,"never closed\n1901,the last row\n',
    "wide.csv": TABLE.replace("\n", "\r\n").encode("utf-16"),
    "lines.jsonl": "# exported\n" + "\n".join(map(json.dumps, RECORDS)) + "\nbroken\n",
    "list.json": json.dumps(RECORDS, indent=1),
    "trees.conllu": repeated(conllu),
    "tagged.vrt": repeated(vertical),
    "stops.vrt": repeated(lambda n: vertical(n, ("", ""))),
    "coha.txt": repeated(lambda n: f"@@{1000 + n} <p> The ship @ @ @ did n't sail .\n"),
    "wlp.txt": repeated(lambda n: f"@@{1000 + n}\t\t\nShips\tship\tnn2\nsail\tsail\tvv0\n.\t.\ty\n"),
    "ParlaMint-GB.txt": repeated(lambda n: f"ParlaMint-GB_2020.u{n}\tOrder [[Noise]] in the\nwhole house.\n"),
    "agdt.xml": f'<?xml version="1.0"?>\n<treebank xml:lang="grc">\n{repeated(agdt)}</treebank>',
    "proiel.xml": f"<proiel>{repeated(proiel, 3)}</proiel>",
    "diorisis.xml": "<TEI.2><teiHeader/><text>{}</text></TEI.2>".format(
        repeated(
            lambda n: f'<sentence location="{n // 9}.1">\n<word form="lo/gos"><lemma entry="λόγος"/></word></sentence>'
        )
    ),
    "tei.xml": f'<!DOCTYPE teiCorpus [\n<!ENTITY own "ship">]>\n<teiCorpus>{repeated(tei, 9)}</teiCorpus>',
}


@pytest.fixture
def in_pieces(monkeypatch):
    def switch(size=300):
        monkeypatch.setattr(pieces, "LARGE_BYTES", 0)
        monkeypatch.setattr(pieces, "PIECE_BYTES", size)
        monkeypatch.setattr(json_records, "_MIN_STREAMED_BYTES", 0)
        monkeypatch.setattr(long_text, "_OPENING_LENGTH", 600)
        monkeypatch.setattr(batches, "_BYTES_PER_BATCH", 5 * size)

    return switch


def passages(corpus):
    store = corpus.data.store
    return [(store.around(token, 9), store.citation(token)) for token in range(len(store.forms))]


@pytest.mark.parametrize("settings", [{}, {"tokenised": True, "sentence_language": "la"}])
def test_every_format_reads_alike_in_pieces(project, write, in_pieces, settings):
    texts = write(FILES)
    whole = project.import_texts(texts, settings=settings)
    in_pieces()
    pieced = project.import_texts(texts, settings=settings)
    assert sum(whole.recipe["formats"].values()) == len(FILES)
    assert pieced.report().rows == whole.report().rows
    assert pieced.documents().rows == whole.documents().rows
    assert pieced.content_hash == whole.content_hash


@pytest.mark.parametrize("name", FILES)
def test_each_of_those_files_is_really_cut(write, in_pieces, name):
    in_pieces()
    settings = ImportRequest([]).settings()
    [file] = discover_files([write({name: FILES[name]})], settings).files
    assert len(list(file.pieces(settings, lambda work, calls: (work(*each) for each in calls)))) > 2


def test_an_odd_byte_that_comes_late_decides_the_encoding_or_is_named(load, in_pieces, monkeypatch):
    in_pieces(50_000)
    corpus = load({"late.txt.gz": gzip.compress(LATIN_1.encode("windows-1252"))})
    assert {"müller", "zwölf", "süß"} < set(corpus.words().column("word"))
    assert corpus.report().column("kind").count("Encoding guessed") == 1
    monkeypatch.setattr(decoding, "_DETECTION_BYTES", 1000)
    with pytest.raises(WordtideError, match="line 8001, is not valid utf-8"):
        load({"late.txt": LATIN_1.encode("windows-1252")})
    assert "müller" in load({"late.txt": LATIN_1}).words().column("word")


def test_a_long_list_of_json_that_is_cut_short_is_refused(load, in_pieces):
    in_pieces()
    with pytest.raises(WordtideError, match="is not valid JSON: parse error: premature EOF"):
        load({"list.json": json.dumps(RECORDS)[:-1]})


def test_a_fault_in_a_late_piece_takes_back_the_whole_file(load, in_pieces):
    good = {"a.txt": prose(50), "c.txt": prose(50, 1)}
    alone = load(good)
    in_pieces()
    corpus = load(good | {"b.conllu": repeated(conllu) + "1\ttoo\tfew\n"})
    assert corpus.text_id == alone.text_id
    assert "should have ten columns" in " ".join(corpus.report().column("detail"))


def test_places_and_lines_past_their_limits(project, write, in_pieces, monkeypatch):
    texts = write({"a.txt": prose(20), "b.txt": prose(900), "c.txt": prose(900, 1), "d.vrt": repeated(vertical)})
    whole = project.import_texts(texts)
    in_pieces()
    monkeypatch.setattr(tokens, "WRAP_BYTES", 2000)
    monkeypatch.setattr(token_writer, "_MAX_LISTED_LINE", 10)
    pieced = project.import_texts(texts)
    store = pieced.data.store
    assert len(store.layer("wrap_token")) > 3 and store.layer("token_byte").max() < 2000
    assert len(store.labels("citation")) <= 10
    assert passages(pieced) == passages(whole) and pieced.health().rows == whole.health().rows

    grown = project.add_texts(write({"b.txt": prose(900), "e.txt": prose(900, 2)}, "more"), corpus=pieced)
    assert grown.report().column("kind").count("Already in the corpus") == 1
    assert passages(grown)[: len(store.forms)] == passages(whole)
    assert passages(grown)[len(store.forms) :] == passages(project.import_texts(write({"e.txt": prose(900, 2)}, "e")))


def test_health_and_search_are_the_same_in_small_steps(project, write, monkeypatch):
    rng = random.Random(0)
    pages = {
        f"{1800 + n}.txt": "".join(f"The Daily Tide Gazette\nw{rng.random():.4f}x ship storm\n" for _ in range(30))
        for n in range(4)
    }
    texts = write(pages | {"1810.txt": prose(300), "1811.txt": prose(300)})
    usual = project.import_texts(texts)
    assert {"Recurring lines", "Repeated text", "Poor OCR?"} <= set(usual.health().column("kind"))
    found = usual.find("ship storm").starts.tolist()
    monkeypatch.setattr(chunks, "CHUNK_LENGTH", 7)
    monkeypatch.setattr(chunks, "_MAPPED_BYTES", 0)
    monkeypatch.setattr(chunks, "_FEW_PLACES", 1)
    monkeypatch.setattr(line_counts, "_MAX_DISTINCT_LINES", 20)
    monkeypatch.setattr(line_counts, "_MAX_HELD_LINES", 40)
    stepped = project.import_texts(texts)
    assert stepped.health().rows == usual.health().rows
    assert stepped.find("ship storm").starts.tolist() == found


class CancelledError(Exception):
    pass


def test_an_interrupted_import_goes_on_and_takes_nothing_stale(project, write, in_pieces, monkeypatch):
    def cancel(fraction, message):
        if fraction > 0.55:
            raise CancelledError

    files = {name: FILES[name] for name in ("agdt.xml", "prose.txt")} | {"a.txt": "first words"}
    texts, read, read_batch = write(files), [], batch_cache.read_batch
    in_pieces()
    monkeypatch.setattr(pieces, "LARGE_BYTES", 100)
    monkeypatch.setattr(batches, "_SECONDS_WORTH_CACHING", 0)
    monkeypatch.setattr(batch_cache, "read_batch", lambda *arguments: read.append(1) or read_batch(*arguments))
    before = WorkSnapshot.of(project.path)
    with pytest.raises(CancelledError):
        project.import_texts(texts, progress=Progress(cancel))
    kept = sorted(project.path.glob("searches/*/*.npz"))
    assert len(kept) == len(read) > 5 and f"keeps {len(kept)} finished parts of an import" in before.describe_new_work()
    data = kept[0].read_bytes()
    kept[0].write_bytes(data[:200] + bytes([data[200] ^ 1]) + data[201:])
    (texts / "a.txt").write_text("other words")  # of the same size

    read.clear()
    resumed, again = project.import_texts(texts), len(read)
    assert not (project.path / "searches").exists()
    read.clear()
    assert project.import_texts(texts).content_hash == resumed.content_hash
    assert "other" in resumed.words().column("word") and len(read) - again in (len(kept) - 1, len(kept) - 2)


def test_too_many_documents_are_refused_before_they_are_read(load, monkeypatch):
    monkeypatch.setattr(limits, "MAX_DOCUMENTS", 100)
    assert len(load({"lines.csv": "year,text\n" + '1850,"a\nlarge\nship"\n' * 100}).documents()) == 100
    with pytest.raises(WordtideError, match="more than 100 documents"):
        load({"list.json": json.dumps(RECORDS * 3)})
    monkeypatch.setattr("wordtide.corpus.readers.tables._documents", None)
    with pytest.raises(WordtideError, match="more than 100 documents"):
        load({"many.csv": "year,text\n" + "1850,a ship\n" * 200, "a.txt": "words"})


def test_an_import_that_loses_most_of_its_texts_is_refused(load, monkeypatch):
    monkeypatch.setattr(decoding, "MAX_FILE_BYTES", 2**20)
    files = {"big.txt": "word " * 2**18, "small.txt": "a ship", "scan.jpg": bytes(2**23)}
    with pytest.raises(WordtideError, match=r"Most of the texts cannot be read: “big\.txt”, .* larger than 1 MB"):
        load(files)
    assert load(files, allow_skipping=True).documents().column("document") == ["small.txt"]
    assert len(load({name: files[name] for name in ("small.txt", "scan.jpg")}).documents()) == 1


@pytest.mark.parametrize(
    ("name", "start", "run", "end"),
    [
        ("a.txt", "######OpenITI#\n#META# ", "1", "\n#META#Header#End#\nship"),
        ("a.conllu", "# s", " ", "x\n1\tship\tship\tNOUN\t_\t_\t0\troot\t_\t_\n"),
        ("a.csv", "date,text\n1900,ship; ", "ote", "\n"),
        ("a.vrt", "<s ", "a", ">\nship\tNN\tship\n"),
        ("a.vrt", "ship\tNN\tship\n<s \t", "=", "\nship\tNN\tship\n"),
        ("a.txt", "Job Number: 1\nTitle", ";", "\nMarch 2, 2005\nLength: 1 words\nBody\nship\nEnd of Document\n"),
    ],
)
def test_a_long_run_of_one_character_is_read(write, name, start, run, end):
    settings = ImportRequest([]).settings()
    path = write({name: start + run * 100_000 + end}) / name
    sample = FileSample.of(path)
    assert len(reader_for(sample).read_headers(sample, settings)) == 1


@pytest.mark.parametrize("cell", ["XFD1048576", "XFD200"])
def test_a_workbook_with_a_far_cell_is_refused_before_it_is_loaded(project, tmp_path, monkeypatch, cell):
    monkeypatch.setattr("python_calamine.CalamineWorkbook", None)
    book = openpyxl.Workbook()
    book.active["A1"] = "text"
    book.active[cell] = "x"
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(WordtideError, match="far from its other cells"):
        project.import_texts(tmp_path / "far.xlsx")


def test_a_large_workbook_with_a_far_cell_that_is_only_formatted_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_DOCUMENTS", 100)  # so that it is large enough for its rows to be counted first
    book = openpyxl.Workbook()
    book.active.append(["text"])
    book.active.append(["The ship sailed."])
    book.active["XFD1048576"].number_format = "0.00"
    book.save(tmp_path / "texts.xlsx")
    [file] = discover_files([tmp_path / "texts.xlsx"], ImportRequest([]).settings()).files
    assert len(file.headers) == 1


@pytest.mark.parametrize(
    "text",
    [
        "@@1234,,\nShips,ship,nn2\nsail,sail,vv0\n",
        "7;1;@@1234;;\n7;2;Ships;ship;nn2\n",
        '"@@1234 The ship , it sailed ."\n',
        'ParlaMint-GB_2020-01-07-commons.u1,"Order, order."\n',
        "ParlaMint-GB_2020-01-07-commons.u1;Order.\n",
    ],
)
def test_text_that_a_spreadsheet_saved_again_is_not_taken_for_plain_text(load, text):
    with pytest.raises(WordtideError, match="a spreadsheet has saved again"):
        load({"text.txt": text})


def test_running_out_of_memory_ends_the_import_with_its_own_advice(load, monkeypatch):
    def exhaust(*_):
        raise MemoryError

    monkeypatch.setattr("wordtide.corpus.readers.prose.reading.without_boilerplate", exhaust)
    with pytest.raises(MemoryError) as caught:
        load({"a.txt": "a ship"})
    assert "import again" in error_message(caught.value) and "dimensions" not in error_message(caught.value)
