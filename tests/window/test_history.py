"""A word's history, year by year, in a corpus that has no model."""

import numpy as np
import pytest
from PySide6.QtGui import QColor

import annals
from planted import topic_of
from window.user import cells, column_of, passages
from wordtide_app.plots.drawing.labels import Labels
from wordtide_app.theme import LIGHT


def curve(panel, **wanted):
    """The similarity in each year, from the plot's rows that have these values."""
    rows = (row for row in panel.chart.figure.table if wanted.items() <= row.items())
    return {row["year"]: row["similarity"] for row in rows}


def labels_shown(panel):
    panel.grab()  # they find their places as they are painted
    [labels] = [each for each in panel.plot.getPlotItem().items if isinstance(each, Labels)]
    return set(labels.shown)


@pytest.fixture
def years(historian):
    """The per-year plot on the page of “anchor”, which moves from the sea to the law in 1923."""
    historian.look_up("anchor")
    return historian.page.history.years


def test_the_sentence_the_plot_and_the_passages_agree_with_the_row(historian):
    table, word = historian.page.table, historian.page.word
    row = cells(table, 1).index("anchor")
    historian.click_cell(table, row, 1)
    assert word.tab == "History" and "From the ranking: changes" in historian.reads()
    assert [cells(table, column_of(table, title))[row] for title in ("Verdict", "When")] == ["stands out", "1923"]

    sentence = word.history.answer.text()
    assert sentence.startswith("The use of “anchor” changed in 1923, away from “sea") and "stands out" in sentence
    contexts = table.record(table.model.order[row])["what_changed"].replace(" →", ",").split(", ")
    assert all(f"“{each}”" in sentence for each in contexts)

    plot = word.history.years.plot
    assert list(curve(plot)) == annals.YEARS and labels_shown(plot) == {"1923"}
    below = {each["year"] for each in plot.chart.figure.table if each["similarity"] < each["band_low"] - 0.1}
    assert below ^ {year for year in annals.YEARS if year >= 1923} <= {1922, 1923}  # a point pools its neighbours
    before, after = word.history.before_after.comparison.passages
    assert max(each.year for each in before) < 1923 <= min(each.year for each in after)
    assert word.history.before_after.headings[1].text().startswith("In 1923")


def test_statistics_are_one_click_away(historian):
    table = historian.page.table
    first_screen = [historian.reads(), *(text for n in range(len(table.model.columns)) for text in cells(table, n))]
    assert not any("evidence" in text or "p ≤" in text for text in first_screen)
    historian.press("How this was measured")
    assert all(text in historian.reads() for text in ("rank 1 of 127", "95% range", "strong evidence", "grey band"))
    assert f"“{historian.page.word.word}” occurs 840 times, in 280 documents" in historian.reads()


def test_the_recipe_names_the_method_and_its_settings_as_the_wizard_does(historian):
    historian.open_tab("How it was made")
    recipe = dict(zip(cells(historian.page.recipe, 0), cells(historian.page.recipe, 1), strict=True))
    assert recipe["method"] == "Change of meaning"
    assert recipe["settings › Show the score"] == "relative to words of like frequency"
    assert not any("_" in item for item in recipe)


def test_a_sparkline_falls_and_has_its_dot_where_the_word_changed(historian):
    table = historian.page.table
    index = table.model.index(cells(table, 1).index("anchor"), column_of(table, "History"))
    table.view.scrollTo(index)
    image = table.view.viewport().grab(table.view.visualRect(index)).toImage()

    def pixels_in(ink):
        """The x and y of those that have nearly this colour."""
        places = np.argwhere(np.ones((image.width(), image.height())))
        colours = np.array([image.pixelColor(x, y).getRgb() for x, y in places.tolist()])
        return places[np.abs(colours - QColor(ink).getRgb()).sum(axis=1) < 150]

    line, dot = map(pixels_in, LIGHT.series[:2])
    (left, early), (right, late) = line[0], line[-1]
    assert late > early + 5
    assert (dot[:, 0].mean() - left) / (right - left) == pytest.approx(23 / 59, abs=0.06)


def test_the_reference_is_the_earliest_the_latest_typed_or_dragged(historian, years):
    def is_like_the_law():
        found = curve(years.plot)
        assert abs(found[1950] - found[1905]) > 0.7
        return found[1950] > found[1905]

    assert not is_like_the_law()
    historian.choose(years.reference, "Against its latest")
    assert is_like_the_law()
    with historian.answering("1905..1910"):
        historian.choose(years.reference, "Against other years")
    assert years.reference.currentText() == "Against 1905–10" and not is_like_the_law()
    historian.drag(years.plot, 1950, 1930)
    assert years.plot.chart.figure.title == "Similarity of “anchor” to its use in 1930–50" and is_like_the_law()


def test_years_that_cannot_be_compared_with_are_refused_and_the_curve_stays(historian, years):
    for typed, message in (("soon", "“soon” is not a date"), ("1942..1945", "No text is dated 1942–45")):
        historian.choose(years.reference, "Against its latest")
        shown = years.plot.chart
        with historian.answering(typed):
            historian.choose(years.reference, "Against other years")
        assert message in historian.reads()
        assert years.plot.chart is shown and years.reference.currentText() == "Against its latest years"


def test_other_words_are_laid_over_the_curve_and_cleared(historian, years):
    historian.type(years.other_word, "kraken", enter=True)
    assert "“kraken” does not occur" in historian.reads()
    historian.type(years.other_word, "OAR", enter=True)
    assert curve(years.plot, query="oar")[1950] > 0.9 > 0.2 > curve(years.plot, query="anchor")[1950]
    historian.press("Clear")
    assert "query" not in years.plot.chart.figure.table.columns


def test_the_curve_splits_by_group(historian, years):
    historian.look_up("harp")
    historian.choose(years.by, "Split by genre")
    assert curve(years.plot, group="verse")[1950] > 0.9 > 0.2 > curve(years.plot, group="prose")[1950]


def test_a_split_says_so_if_the_words_documents_are_in_no_group(user, project, write):
    texts = write({f"{name}_{year}.txt": f"{name} sea law " * 20 for name in ("ada", "ben") for year in (1900, 1950)})
    table = write({"t.csv": "file,genre\nada_1900.txt,verse\nada_1950.txt,prose"}, "tables") / "t.csv"
    project.import_texts(texts, metadata=table)
    user.window.open_project(project.path)
    user.look_up("ben")
    user.choose(user.page.history.years.by, "Split by genre")
    assert "No document that has “ben” gives its genre." in user.reads()


def test_a_click_on_a_year_opens_its_passages_and_back_returns(historian, years):
    historian.click_plot(years.plot, 1930)
    page = historian.page
    assert page.tab == "Passages" and page.passages.period.currentText() == "1930"
    assert [each.year for each in passages(page.passages.list)] == [1930] * annals.AUTHORS_A_YEAR * annals.USES_A_TEXT
    historian.press("‹ Back")
    assert years.isVisible() and page.word == "anchor"
    historian.open_tab("Passages")
    assert page.passages.period.currentText() == "All periods"


def test_each_of_several_changes_has_its_label_and_its_passages(historian):
    historian.look_up("mint")
    history = historian.page.history
    assert labels_shown(history.years.plot) == {"1913", "1927", "1948"}
    historian.choose(history.before_after.point, "Its change of 1948")
    contexts = dict(zip(cells(history.before_after.contexts, 0), cells(history.before_after.contexts, 1), strict=True))
    assert {(topic_of(word), change) for word, change in contexts.items()} == {("song", "Lost"), ("war", "Gained")}


def test_a_change_in_the_last_year_keeps_its_label(user, yearly):
    ranking = yearly.rank(corpus="annals", where={"years": "1900..1923"})
    user.window.open_project(yearly.path, ranking.id)
    user.wait()
    user.click_cell(user.page.table, cells(user.page.table, 1).index("anchor"), 1)
    assert "1923" in labels_shown(user.page.word.history.years.plot)


def test_a_query_has_a_curve_and_no_verdict(historian):
    historian.look_up("anch*")
    history = historian.page.history
    assert "“anch*” occurs 840 times" in history.answer.text() and "no verdict" in history.answer.text()
    assert curve(history.years.plot)[1900] > 0.8 > 0.3 > curve(history.years.plot)[1959]
    assert [{each.year for each in side} for side in history.before_after.comparison.passages] == [{1900}, {1959}]


def test_a_corpus_that_was_never_ranked_gives_curves_too(user, yearly):
    yearly.delete("changes")
    user.window.open_project(yearly.path)
    user.look_up("anchor")
    assert "use Find changes" in user.reads() and "From the ranking" not in user.reads()
    assert curve(user.page.history.years.plot)[1959] < 0.3


def test_similar_words_offer_to_train_and_then_appear_in_place(historian, years, yearly):
    page = historian.page
    assert historian.open_similar_words() is None and "there is none yet" in historian.reads()
    historian.press("Train the recommended model")
    assert historian.page is page and "there is none yet" not in historian.reads()
    assert f"From the model “{yearly.model().name}”" in historian.reads() and "is ready" not in historian.reads()
    neighbours = page.company.similar.neighbours
    nearest = [cells(neighbours, n)[0] for n in (0, len(neighbours.model.columns) - 1)]
    assert nearest[0].startswith(("sea", "oar")) and nearest[1].startswith("law")


def test_a_word_has_the_same_answer_wherever_it_is_looked_up(user, study):
    study.rank(corpus="letters", name="meaning")
    study.rank("overlap", model="decades", name="lists")
    user.window.open_project(study.path)
    answers = set()
    for page in ("lists", "changes", "decades", "letters", "★ Notebook"):
        user.open_in_sidebar(page)
        user.look_up("radio")
        answers.add((user.page.history.origin.text(), user.page.history.answer.text()))
    assert [origin for origin, _ in answers] == ["From the ranking: meaning"]

    user.choose_from(user.find("Other rankings"), "lists")
    history, ranking = user.page.history, study.ranking("lists").data
    when = ranking.when(ranking.row_of["radio"])
    assert history.origin.text() == "From the ranking: lists"
    assert (
        f"shifted most in {when}" in user.reads() and history.before_after.point.currentText() == f"Its shift of {when}"
    )
    assert user.reads().count("pools each period's texts") == 1
    before, after = history.before_after.comparison.passages
    assert max(each.year for each in before) < int(when[:4]) <= min(each.year for each in after)


def test_uses_of_one_date_are_not_called_the_earliest_and_the_latest(user, project, write):
    project.import_texts(write({"ada_1900.txt": "a ship", "ben_1900.txt": "the ship", "cy_1950.txt": "a car"}))
    user.window.open_project(project.path)
    user.look_up("ship")
    assert [each.text() for each in user.page.history.before_after.headings] == [
        "Uses of 1900",
        "More of the same date",
    ]


def test_a_word_that_did_not_change_has_no_mark_that_says_it_did(historian, yearly):
    ordinary = next(row["word"] for row in yearly.ranking().table() if row["verdict"] == "ordinary")
    for word, expected in (("shell", "change"), (ordinary, "largest shift")):
        historian.look_up(word)
        names = {mark.name for mark in historian.page.history.years.plot.chart.figure.marks}
        assert names & {"change", "largest shift"} == {expected}
