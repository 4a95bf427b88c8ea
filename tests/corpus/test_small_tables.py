"""Lists and tables, as people keep them."""

import pytest

from wordtide.corpus.word_settings import read_stop_list


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("stop.csv", "word,reason\nmr,address\nviz,used by the king"),
        ("stop.csv", 'mr;"a form, of address"\nviz;'),
        ("stop.csv", "count,Stop word\n12,mr\n3,viz"),
        ("stop.csv", "stopwords\nmr\nviz"),
        ("stop.csv", "# titles\nmr,viz"),
        ("stop.txt", "mr\t120\nviz\t3"),
        ("stop.txt", "mr\tviz"),
        ("stop.rtf", "{\\rtf1\\ansi{\\fonttbl\\f0\\fswiss Helvetica;}\n\\f0\\fs24 \\cf0 mr\\\nviz}"),
    ],
)
def test_a_stop_list_is_its_words_alone(write, name, text):
    assert read_stop_list(write({name: text}) / name) == ["mr", "viz"]


@pytest.mark.parametrize("table", ["id,speech_content,date\n1,It is open.,1950", "id,正文,年份\n1,天下，大勢,1950"])
def test_other_headings_of_a_column_of_text(project, write, table):
    assert project.import_texts(write({"rows.csv": table})).documents().column("year") == [1950]
