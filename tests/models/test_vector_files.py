"""Ready-made vectors, as other programs and people save them."""

import gzip
import pickle
import struct

import numpy as np
import pytest
from gensim.models import KeyedVectors

from wordtide import WordtideError

CLEAN = {"rex": [1, 0.25], "λόγος": [-0.5, 1]}


@pytest.fixture
def load(project, write):
    def load_file(content, name="m.txt", **settings):
        model = project.import_vectors(write({name: content}) / name, settings=settings)
        [space] = model.data.spaces
        return dict(zip(space.words, space.matrix.tolist(), strict=True)), " ".join(model.notes)

    return load_file


def binary(entries, end=b"\n", count=None):
    rows = (key + b" " + struct.pack("<2f", *vector) + end for key, vector in entries)
    return f"{count or len(entries)} 2\n".encode() + b"".join(rows)


@pytest.mark.parametrize(
    "content",
    [
        "2 2\nrex 1 0.25\nλόγος -0.5 1\n",
        "rex 1 0.25\nλόγος -0.5 1",
        "\ufeff2 2\r\nrex 1 0.25 \r\n\r\nλ\u1f79γος -5e-1 1 \r\n",
        "\ufeffrex\t1\t.25\rλο\u0301γος\t-.5\t+1\r",
        "My vectors\n\n2 2\nrex  1  0.25\nλόγος -0.5   1",
        "rex,1,0.25\nλόγος,-0.5,1\n,,\n",
        'word,d1,d2\n"rex",1,0.25,\n"λόγος", -0.5, 1,',
        ",0,1\nrex,1,0.25\nλόγος,-0.5,1",
        "\t0\t1\nrex\t1\t0.25\nλόγος\t−0.5\t1",
        '"V1" "V2"\n"rex" 1 0.25\n"λόγος" -0.5 1',
        "rex;1;0,25\nλόγος;-0,5;1",
        "rex 1 0,25\nλόγος -0,5 1",
        '"rex","1","0.25"\n"λόγος","-0.5","1"',
        "rex\t1\t0.25\nλόγος\t-0.5\t1".encode("utf-16"),
        binary([(word.encode(), vector) for word, vector in CLEAN.items()]),
        binary([(word.encode(), vector) for word, vector in CLEAN.items()], end=b""),
    ],
)
def test_the_same_vectors_however_they_were_saved(load, content):
    assert load(content)[0] == CLEAN


def test_compressed_and_in_a_windows_code_page(load):
    text = "rex 1 0.25\nλόγος -0.5 1"
    assert load(gzip.compress(text.encode()), "m.vec.gz")[0] == CLEAN
    with pytest.raises(WordtideError, match=r"line 2, is not Unicode"):
        load(text.encode("windows-1253"))
    assert load(text.encode("windows-1253"), encoding="windows-1253")[0] == CLEAN


def test_the_last_fields_are_the_vector_and_the_rest_is_the_word(load):
    assert load("2 2\nres publica 1 0\nrex 0 1")[0] == {"res publica": [1, 0], "rex": [0, 1]}
    assert load("1 2\npsalm 23 1 0")[0] == {"psalm 23": [1, 0]}
    assert list(load("1984 1 0\n, 0 1\nnan 1 1\npsalm 23 2 2\n. . . 3 3")[0]) == [
        "1984",
        ",",
        "nan",
        "psalm 23",
        ". . .",
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1 2\nrex 5", "line 2, should be a word and 2 numbers, but it ends in 1 number"),
        ("1 2\nrex 5.123456", "line 2"),
        ("2 2\nrex 1 0\nres publica 5", "line 3"),
        ("2 2\nrex 1 0\nlex -0.317 0.5 0.25", "line 3"),
        ("rex 1 0\nlex 0 1\ndux 5", "line 3"),
        ("rex 1 0\nlex 5", "line 2, ends in 1 number, and other lines in 2"),
        ("rex,1,0\nlex,0,1\ndux,1,2,3", "line 3"),
        ("3 1\nrex 1 0\nlex 0 1\ndux 1 1", "every line has more"),
        ("2 2\nrex 1 0\nlex nan 1", "line 3, holds a value that is infinite"),
        ("2 2\nrex 1 0\nlex 1e39 1", "line 3, holds a value that is infinite"),
        ("3 2\nrex 1 0\nlex 0 1", "promises 3 words, but it holds 2"),
        ("900000000 300\nrex 1 0", "limit"),
        ("rex\t0.1,0.2,0.3\nlex\t0.4,0.5,0.6", "every line has more"),
        ("rex,0.1 0.2 0.3\nlex,0.4 0.5 0.6", "every line has more"),
        ("0.1,0.2,0.3\n0.3,0.4,0.5", "no words"),
        ("word,freq,x,y\nrex,1200,0.1,0.2", "column of counts"),
        ("rex,0.1,NA\nlex,0.1,0.2\ndux,0.3,0.4", "line 1"),
        ("0,rex,0.1,0.2\n1,lex,0.3,0.4", "line 1, has 4 cells"),
        ("Arma virumque cano", "does not hold vectors"),
        ("", "does not hold vectors"),
        ("rex 0 0", "no usable vector"),
        (binary([(b"rex", [1, 0]), (b"lex", [0, 1])])[:-4], "breaks off or loses its order at word 2"),
        (binary([(b"rex", [1, 0])], count=2), "promises 2 words"),
        (b"\x93NUMPY\x01\x00", "NumPy array"),
    ],
)
def test_a_faulty_file_is_refused_and_leaves_nothing(load, project, content, message):
    with pytest.raises(WordtideError, match=message):
        load(content)
    assert project.results() == []


def test_a_repeat_is_reported_even_in_another_spelling(load):
    vectors, notes = load("3 2\nλ\u03ccγος 1 0\nrex 1 1\nλ\u1f79γος 0 1")
    assert vectors == {"λόγος": [1, 0], "rex": [1, 1]}
    assert "repeated, and only the first was kept: λόγος (line 4)" in notes


def test_a_key_cut_inside_a_character(load):
    vectors, notes = load(binary([(b"rex", [1, 0]), ("λόγος".encode()[:-1], [5, 5]), (b"lex", [0, 1])]), "m.bin")
    assert vectors == {"rex": [1, 0], "lex": [0, 1]}
    assert "broken character: λόγο\ufffd (word 2)" in notes


def test_a_pickle_is_explained_and_never_opened(load, tmp_path):
    class Trap:
        def __reduce__(self):
            return open, (str(tmp_path / "sprung"), "w")

    with pytest.raises(WordtideError, match=r"pickle.*save_word2vec_format"):
        load(pickle.dumps(Trap()), "m.bin")
    assert not (tmp_path / "sprung").exists()


@pytest.mark.parametrize("is_binary", [False, True])
def test_gensims_files_load(load, tmp_path, is_binary):
    theirs = KeyedVectors(25)
    theirs.add_vectors([f"ἔπος{n}" for n in range(200)], np.random.default_rng(0).normal(size=(200, 25)))
    theirs.save_word2vec_format(tmp_path / "theirs", binary=is_binary)
    assert load((tmp_path / "theirs").read_bytes())[0] == {w: theirs[w].tolist() for w in theirs.index_to_key}


def test_our_export_of_phrases_loads_in_gensim(project, write, tmp_path):
    model = project.import_vectors(write({"m.txt": "3 2\nres publica 1 0\nres_publica 1 1\npsalm 23 0 1"}))
    theirs = KeyedVectors.load_word2vec_format(model.export(tmp_path / "out.vec")[0])
    assert theirs.index_to_key == ["res_publica_", "res_publica", "psalm_23"]
    assert theirs.vectors.tolist() == [[1, 0], [1, 1], [0, 1]]


def test_a_zero_vector_is_a_gap(project, write):
    steady = "tv 1 0.1\nsea -1 0.3\nlaw 0.2 1\nwar 0.1 -1\n"
    files = {f"v{year}.txt": steady + f"radio {'0 0' if year == 1960 else '1 1'}" for year in (1950, 1960, 1970)}
    model = project.import_vectors(write(files))
    assert model.history("RADIO").column("similarity") == [1, None, pytest.approx(1)]
    assert {row["word"]: (row["periods"], row["count"]) for row in project.rank().table()}["radio"] == (2, None)
    assert max(project.ranking().table().column("raw_change")) < 1e-6
    with pytest.raises(WordtideError, match="missing from the period “1960”"):
        model.neighbours("radio", period=1960)


@pytest.mark.parametrize(
    ("names", "years"),
    [
        (["b_1960.vec", "a_1970.vec", "README.md"], [(1960, 1960), (1970, 1970)]),
        (["1850s/vectors.txt", "1860s/vectors.txt"], [(1850, 1859), (1860, 1869)]),
        (["coha2020_1850-1899.300d.txt", "coha2020_1900-1949.300d.txt"], [(1850, 1899), (1900, 1949)]),
        (["v_-200.vec", "v_-27.vec", "v_201.vec"], [(-200, -200), (-27, -27), (201, 201)]),
        (["v_1900_1949.txt", "v_1950_1999.txt"], [(1900, 1949), (1950, 1999)]),
        (["d_1900s_m.txt", "d_1910s_m.txt"], [(1900, 1909), (1910, 1919)]),
        (["v_500 B.C.txt", "v_400BC.txt"], [(-500, -500), (-400, -400)]),
        (["glove.6B.100d.txt"], [(None, None)]),
    ],
)
def test_periods_come_from_the_names(project, write, names, years):
    model = project.import_vectors(write(dict.fromkeys(names, "rex 1 0\nlex 0 1")))
    assert [(row["year_from"], row["year_to"]) for row in model.periods()] == years


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"v_1950.txt": "a 1 0", "late.txt": "a 1 0"}, "Rename or leave out: late.txt"),
        ({"v_1950.txt": "a 1 0", "w_1950s.txt": "a 1 0"}, "overlap in time"),
        ({"v_1950.txt": "a 1 0", "v_1960.txt": "a 1 0 1"}, "has 3 dimensions, but “v_1950.txt” has 2"),
    ],
)
def test_files_that_do_not_make_one_model(project, write, files, message):
    with pytest.raises(WordtideError, match=message):
        project.import_vectors(write(files))


def test_a_warning_when_periods_share_too_few_words_to_be_lined_up(project, write):
    rng = np.random.default_rng(0)
    words = {1900: range(100), 1910: range(95, 195)}
    lines = {year: (f"w{n} " + " ".join(map(str, rng.normal(size=8))) for n in each) for year, each in words.items()}
    project.import_vectors(write({f"v_{year}.txt": "\n".join(each) for year, each in lines.items()}))
    assert "share only 5 words for 8 dimensions" in project.rank("procr").notes[-1]


def histwords(folder, vocabulary):
    folder.mkdir()
    for year in (1900, 1950):
        np.save(folder / f"{year}-w.npy", np.array([[1.0, year], [0, 0], [2, 1]]))
        (folder / f"{year}-vocab.pkl").write_bytes(vocabulary)
    return folder


@pytest.mark.parametrize(
    "vocabulary",
    [pickle.dumps(["café", "absent", "mill"], 2), b"(lp0\nS'caf\\xc3\\xa9'\np1\naS'absent'\np2\naVmill\np3\na."],
)
def test_histwords(project, tmp_path, vocabulary):
    model = project.import_vectors(histwords(tmp_path / "sgns", vocabulary))
    assert model.periods().column("period") == ["1900", "1950"]
    assert model.data.spaces[1].words == ["café", "mill"] and model.data.spaces[1].matrix[0].tolist() == [1, 1950]


def test_a_list_of_words_that_would_run_a_function_is_refused(project, tmp_path):
    with pytest.raises(WordtideError, match=r"asks to run builtins\.len"):
        project.import_vectors(histwords(tmp_path / "sgns", pickle.dumps([len])))
