"""A corpus's own periods, which the scholar names and every view starts from."""

import pytest

from wordtide import Project, WordtideError

ERAS = "Sail=1900..1922,Steam=1923..1959"


def test_they_are_of_equal_size_until_named_and_then_they_last(yearly):
    usual = yearly.corpus().periods()
    assert usual.column("documents") == [70] * 4
    yearly.corpus().name_periods(ERAS)
    named = [("Sail", 1900, 1922, 115), ("Steam", 1923, 1959, 165)]
    assert [row[:4] for row in Project(yearly.path).corpus().periods().rows] == named
    revised = yearly.prepare_words(stopwords=["oar"])
    assert [row[:4] for row in revised.periods().rows] == named
    revised.name_periods(" ")
    assert Project(yearly.path).corpus().periods().column("period") == usual.column("period")


def test_each_corpus_has_its_own(yearly, planted_texts):
    yearly.corpus().name_periods(ERAS)
    assert "Sail" not in yearly.import_texts(planted_texts).periods().column("period")


def test_they_label_a_ranking_without_limiting_its_dates(yearly):
    earlier = yearly.ranking().table()
    yearly.corpus().name_periods(ERAS)
    rows = {row["word"]: row for row in yearly.rank().table()}
    assert [(rows[word]["period"], rows[word]["year"]) for word in ("shell", "siege")] == [
        ("Sail", 1917),
        ("Steam", 1946),
    ]
    assert {row["word"]: row["raw_change"] for row in earlier} == {
        word: row["raw_change"] for word, row in rows.items()
    }
    assert Project(yearly.path).ranking("changes").table() == earlier


def test_texts_outside_them_are_still_ranked(yearly, write):
    def counted(ranking):
        return next(row["count"] for row in ranking.table() if row["word"] == "anchor")

    yearly.corpus().name_periods(ERAS)
    yearly.rank(name="eras")
    yearly.add_texts(write({"late_1970.txt": "anchor lawa lawb. " * 20}))
    [updated] = yearly.update("eras")
    assert counted(updated) == counted(yearly.rank()) == len(yearly.corpus().search("anchor"))


def test_other_views_and_the_recommended_model_take_them(yearly):
    corpus = yearly.corpus()
    corpus.name_periods(ERAS)
    assert corpus.frequency("anchor", periods="named") == corpus.frequency("anchor", periods=ERAS)
    assert yearly.rank(periods="named").table() == yearly.rank(periods=ERAS).table()
    assert yearly.rank("overlap").model.periods().column("period") == ["Sail", "Steam"]


@pytest.mark.parametrize(
    ("periods", "fault"),
    [
        ("by:genre", "stretches of time"),
        ("whenever", "whenever"),
        ("A=1900..1930,B=1920..1959", "overlap"),
        ("A=1700..1750,B=1751..1799", "No document"),
    ],
)
def test_periods_that_cannot_serve_are_refused_and_the_old_ones_stay(yearly, periods, fault):
    corpus = yearly.corpus()
    corpus.name_periods(ERAS)
    with pytest.raises(WordtideError, match=fault):
        corpus.name_periods(periods)
    assert corpus.periods().column("period") == ["Sail", "Steam"]


def test_the_command(yearly, cli):
    assert len(cli("periods", yearly.path).stdout.splitlines()) == 1 + 4
    header, *lines = cli("periods", yearly.path, ERAS, "--corpus", "annals").stdout.splitlines()
    assert header == "period,year_from,year_to,documents,tokens"
    assert [line.partition(",")[0] for line in lines] == ["Sail", "Steam"]
    assert cli("periods", yearly.path).stdout.splitlines()[1:] == lines
    assert "stretches of time" in cli("periods", yearly.path, "by:genre", status=1).stderr
