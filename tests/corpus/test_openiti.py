"""OpenITI's mARkdown, and the Hijri years in its names."""

from samples import words

BOOK = """######OpenITI#
#META# 010.AuthorNAME\t:: NODATA
#META# 011.AuthorDIED\t:: 1326
#META# 045.EdYEAR\t:: 1990
#META#Header#End#

### |EDITOR|
# مقدمة المحقق PageV01P001
### | باب
# كتب @P01 الملك
~~كتابا ms001 PageV01P002 ثم %~% رجع
### $BIO_MAN$ زيد @YD597
# PageV02P003
"""
NAME = "1200Fulan.Risala.JK001234-ara1"


def test_only_the_authors_text_is_read_and_cited_by_the_page_that_follows(load):
    corpus = load({f"1200AH/{NAME}": BOOK, "renamed 1.txt": BOOK, "1080Zayd.Kitab.Shamela01-ara1.txt": "كتب"})
    years = [(row["year_from"], row["year_to"]) for row in corpus.documents()]
    assert years == [(1669, 1670), (1785, 1786), (1908, 1908)]
    corpus = load({NAME: BOOK})
    assert words(corpus) == dict.fromkeys(["باب", "كتب", "الملك", "كتابا", "ثم", "رجع", "زيد"], 1)
    assert [corpus.data.store.citation(token) for token in (3, 4)] == ["vol. 1, page 2", "vol. 2, page 3"]


def test_its_date_stands_however_far_from_the_others(load):
    corpus = load({NAME: BOOK} | {f"{year}.txt": "word" for year in (1906, 1907, 1908)})
    assert corpus.documents().column("year_from") == [1785, 1906, 1907, 1908]


def test_a_catalogues_bare_hijri_year_does_not_redate_a_text(project, write):
    table = write({"t.csv": f"file,date\n{NAME},1200\n"}, "tables") / "t.csv"
    assert project.import_texts(write({NAME: BOOK}), metadata=table).documents().column("year_from") == [1785]
