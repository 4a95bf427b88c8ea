"""From a ranking to a report, by mouse and keyboard."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QTextDocument
from PySide6.QtWidgets import QCheckBox

from planted import topic_of
from window.user import LEFT, cells, column_of
from wordtide.change.ranking import UseRanking
from wordtide_app.features.ranking.columns import rank_column


@pytest.fixture
def scholar(user, witnessed):
    user.window.open_project(witnessed.path, witnessed.ranking().id)
    user.wait()
    return user


def lost_and_gained(word_page):
    contexts = word_page.history.before_after.contexts
    rows = list(zip(cells(contexts, 0), cells(contexts, 1), strict=True))
    return [[word for word, change in rows if change == side] for side in ("Lost", "Gained")]


def test_verdicts_lines_and_hiding(scholar):
    page = scholar.page
    assert (cells(page.table, 1)[0], cells(page.table, 3)[0], cells(page.table, 4)[0]) == (
        "anchor",
        "stands out",
        "1900",
    )
    assert "of 124 words stand" in scholar.reads() and "Hidden: names (1)" in scholar.reads()
    lost, gained = page.table.record(0)["what_changed"].split(" → ")
    scholar.press("Enlarge")
    assert [", ".join(side[:3]) for side in lost_and_gained(scholar.page)] == [lost, gained]
    scholar.press("‹ Back")
    assert "rome" not in cells(page.table, 1)
    scholar.type(page.table.filter, "rome")
    assert cells(page.table, 1) == ["rome"] and "mostly a name" in scholar.reads()
    page.table.filter.clear()
    names, *_, others = page.table.hide_menu.menu().actions()
    names.trigger()
    scholar.wait()
    assert "rome" in cells(page.table, 1) and "names" not in page.table.hidden_label.text()
    others.trigger()
    scholar.wait()
    assert set(cells(page.table, 3)) == {"stands out"}


def test_no_rank_or_date_is_cut_short(user, witnessed, monkeypatch):
    monkeypatch.setattr(UseRanking, "when", lambda data, row: "1987" if row < 100 else "1250 BCE–1100 CE")
    user.window.open_project(witnessed.path, witnessed.ranking().id)
    user.wait()
    table = user.page.table
    room = table.fontMetrics().horizontalAdvance
    assert table.view.columnWidth(column_of(table, "When")) > room("1250 BCE–1100 CE") + 12
    assert rank_column(table, 30_000).width * table.fontMetrics().height() / 15 > room("30,000") + 12


def test_a_ranking_of_vectors_shows_the_test_and_no_verdict(user, witnessed):
    user.window.open_project(witnessed.path, witnessed.rank("split").id)
    user.wait()
    tested = cells(user.page.table, column_of(user.page.table, "Test"))
    assert (tested[0], tested[-1]) == ("beyond chance", "could be chance")
    assert "of 124 tested words changed by more than chance" in user.reads()
    assert "stand" not in user.reads()


def test_a_word_that_arrives_leads_to_its_frequency(user, study):
    user.window.open_project(study.path, study.ranking().id)
    user.wait()
    user.open_tab("New and lost")
    table = user.page.arrivals.table
    assert [cells(table, n) for n in range(4)] == [["radio"], ["arrives"], ["1920–29"], ["0"]]
    user.click_cell(table, 0, 0)
    user.press("How this was measured")
    assert "arrives in 1920–29" in user.reads()
    user.click_cell(table, 0, 0, twice=True)
    assert user.page.frequency.isVisible() and user.page.frequency.plot.chart.figure.title == "Frequency of “radio”"


def test_the_page_says_when_nothing_passes(user, witnessed):
    witnessed.train("ppmi", periods="by:genre")
    user.window.open_project(witnessed.path, witnessed.rank().id)
    user.wait()
    assert user.page.words.verdict.text().startswith("No word passes the test")


def test_from_what_changed_to_the_report(scholar, witnessed, qtbot, tmp_path):
    scholar.press("☆ Star")
    scholar.press("Enlarge")
    word = scholar.page
    assert [set(map(topic_of, side)) for side in lost_and_gained(word)] == [{"sea"}, {"law"}]
    after = word.history.before_after.excerpts[1]
    link = after.document().find("Pin", 0, QTextDocument.FindFlag.FindCaseSensitively)
    link.setPosition(link.selectionStart() + 1)
    after.setTextCursor(link)
    qtbot.mouseClick(after.viewport(), LEFT, pos=after.cursorRect(link).center())
    scholar.open_tab("Notes")
    scholar.type(word.notes.editor, "From <ships> to courts")
    senses = witnessed.corpus().senses("anchor")
    senses.rename(senses.names()[0], "pledge")
    scholar.open_tab("Senses")
    scholar.press("Pin", word.senses.plot)

    passage, shares = witnessed.notebook.pins("anchor")
    assert (
        passage.passage.text == word.history.before_after.comparison.shift.after[0].text and "“anchor”" in shares.title
    )
    assert QImage.fromData(shares.as_png(300)).width() > 1000
    scholar.open_in_sidebar("★ Notebook")
    qtbot.keyClick(scholar.page.words, Qt.Key.Key_Down)
    assert scholar.page.editor.toPlainText() == "From <ships> to courts"
    with scholar.answering(tmp_path / "report.html"):
        scholar.choose_from(scholar.page.export_button, "As a web page")
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert report.count("<img") == 1 and "From &lt;ships&gt; to courts" in report and "<td>pledge</td>" in report
    scholar.page.words.setCurrentRow(2)
    scholar.wait()
    boxes = {each.text(): each for each in scholar.page.pins.widget().findChildren(QCheckBox)}
    boxes["Its senses and their shares"].click()
    boxes["The ranking “changes”"].click()
    witnessed.export_report(tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "<td>pledge</td>" not in report and "<strong>Table 1.</strong> The words whose use changed" in report
    scholar.page.words.setCurrentRow(1)
    scholar.press("Open its page")
    assert scholar.page.word == "anchor" and scholar.page.notes.star.isChecked()


def test_a_note_stays_with_its_word(scholar, witnessed):
    scholar.open_tab("Notes")
    scholar.type(scholar.page.word.notes.editor, "first")
    scholar.click_cell(scholar.page.table, 1, 1)
    assert scholar.page.word.notes.editor.toPlainText() == ""
    assert [entry[::2] for entry in witnessed.notebook.entries()] == [("anchor", "first")]


def test_checking_stability_adds_ranges_bands_and_the_control(user, witnessed):
    witnessed.delete(witnessed.ranking().stability)
    user.window.open_project(witnessed.path)
    user.wait()
    user.open_tab("Checks")
    user.press("Check stability")
    user.type(user.window.wizard.runs.form.fields["runs"], "2")
    user.make("Check")
    page = user.page
    user.press("How this was measured")
    assert cells(page.stability.table, 1)[0] == "anchor" and "in 2 resampled runs: rank 1" in user.reads()
    user.open_tab("Company")
    assert "resampled_low" in page.word.company.similar.pairs.chart.figure.table.columns
    assert any(cell.startswith("2/2") for cell in cells(page.word.company.similar.neighbours, 0))
    user.open_tab("Diagnostics")
    assert page.diagnostics.plot.chart.figure.table.columns == ("word", "count", "shuffled_dates", "true_dates")


def test_a_recipe_is_saved_and_run(scholar, tmp_path):
    scholar.open_tab("How it was made")
    with scholar.answering(tmp_path / "recipe.json"):
        scholar.press("Save the recipe")
    with scholar.answering(tmp_path / "recipe.json"):
        scholar.window.menus.commands["run_recipe"].trigger()
    assert "has the corpus already" in scholar.reads()
    scholar.press("Run")
    assert scholar.window.notice.text().endswith("is ready. The numbers are the same as those of the recipe.")
    assert len(scholar.window.browser.project.rankings()) == 2
