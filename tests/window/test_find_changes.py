"""Find changes on a corpus, at one press or through its wizard."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton

import annals
from window.user import cells, column_of, passages
from wordtide.change.registry import METHODS


@pytest.fixture
def newcomer(user, yearly):
    """A user who is looking at the annals, from which nothing has been made."""
    yearly.delete("changes")
    user.window.open_project(yearly.path)
    user.wait()
    return user


def items(box):
    return [box.itemText(n) for n in range(box.count())]


def test_from_the_empty_window_to_a_finding_takes_six_clicks(user, tmp_path):
    table = annals.write_corpus(tmp_path / "annals")
    table.rename(tmp_path / "annals" / "catalogue.csv")
    user.press("Bring my own texts")
    with user.answering(tmp_path / "annals"):  # two clicks: the folder, and Open
        user.press("Choose a folder")
    assert "Not read" not in user.reads()
    user.press("Take dates, authors and other details from “catalogue.csv”")
    user.press("Import and find changes")
    assert set(cells(user.page.table, 1)[:6]) == set(annals.CHANGING)
    assert "Imported 280 documents, from 1900–59; all of them dated" in user.reads()
    assert [each.kind for each in user.window.browser.project.results()] == ["corpus", "ranking"]
    user.open_in_sidebar("annals")
    user.press("Show its changes")
    assert user.window.browser.result.kind == "ranking"


def test_one_press_on_a_corpus_opens_its_ranking(newcomer):
    newcomer.press("Find changes", newcomer.page)
    assert set(cells(newcomer.page.table, 1)[:6]) == set(annals.CHANGING)


def test_the_wizards_that_follow_a_ranking_need_no_model(historian):
    for command in ("rescore", "check_stability", "evaluate", "annotate"):
        historian.window.menus.commands[command].trigger()
        historian.wait()
        assert historian.front is historian.window.wizard and not historian.front.step.has_failed, historian.reads()
        historian.front.reject()


@pytest.mark.parametrize("elsewhere", ["another tab", "another page"])
def test_a_user_who_went_elsewhere_meanwhile_is_not_moved(newcomer, elsewhere):
    newcomer.press("Find changes", newcomer.page, wait=False)
    if elsewhere == "another tab":
        newcomer.open_tab("Words")
        assert newcomer.page.words.isVisible() and newcomer.find("Show its changes").isEnabled()
    else:
        newcomer.look_up("anchor")
        assert newcomer.page.word == "anchor"
    assert "“Changes” is ready" in newcomer.reads()
    newcomer.press("Show it", newcomer.window.notice)
    assert set(cells(newcomer.page.table, 1)[:6]) == set(annals.CHANGING)


def test_an_undated_corpus_leads_to_the_wizard_and_is_compared_by_groups(user, project, tmp_path):
    table = annals.write_corpus(tmp_path / "annals")
    table.write_text("\n".join(line.rpartition(",")[0] for line in table.read_text().splitlines()))
    project.import_texts(tmp_path / "annals", metadata=table)
    user.window.open_project(project.path)
    user.look_up("harp")
    assert "A history needs texts of two dates" in user.reads() and user.page.history.plot is None
    user.press("‹ Back")
    user.press("Find changes", user.page)
    assert items(user.front.method.compare) == ["Groups, by genre", "Groups, by author"]
    assert "The documents of one author count as one source. There are 280." in user.reads()
    user.press("Find changes")
    assert cells(user.page.table, 1)[0] == "harp"
    assert cells(user.page.table, column_of(user.page.table, "Where"))[0] in ("prose", "verse")

    user.press("Enlarge")
    history = user.page.history
    assert "“harp” differs most in" in history.answer.text() and not history.years.reference.isVisible()
    assert history.years.plot.chart.figure.table.column("period") == ["prose", "verse"]
    assert set(cells(history.before_after.contexts, 1)) == {"More here", "More elsewhere"}
    user.click_plot(history.years.plot, 1)
    listed = passages(user.page.passages.list)
    assert user.page.passages.period.currentText() == "verse" and len(listed) == 140 * annals.USES_A_TEXT


def test_the_wizard_ranks_some_documents_by_whole_periods(newcomer, yearly):
    yearly.corpus().name_periods("Sail=1900..1929,Steam=1930..1959")
    newcomer.window.menus.commands["rank"].trigger()
    newcomer.wait()
    step = newcomer.front.method
    assert items(step.compare)[:3] == ["Earlier with later texts", "Whole periods of the corpus", "Groups, by genre"]
    assert "The documents of one author count as one source. There are 280." in newcomer.reads()
    newcomer.press("All documents")
    step.subcorpus.columns.setCurrentText("genre")
    step.subcorpus.values.findItems("verse", Qt.MatchFlag.MatchStartsWith)[0].setCheckState(Qt.CheckState.Checked)
    newcomer.press("Done", step.subcorpus.dialog)
    newcomer.choose(step.compare, "Whole periods")
    newcomer.choose(step.source, "each document")
    assert "Each document counts as one source. There are 140." in newcomer.reads()
    newcomer.make("Find changes")
    ranking = newcomer.window.browser.result
    assert ranking.recipe["test"]["shuffle"] == "document"
    assert ranking.timeline.has_fixed_periods and [each.name for each in ranking.periods] == ["Sail", "Steam"]
    verdicts = dict(zip(cells(newcomer.page.table, 1), cells(newcomer.page.table, 3), strict=True))
    assert verdicts["anchor"] == "stands out" != verdicts["harp"]


def test_the_wizard_offers_families_with_every_method_one_step_further_in(newcomer):
    newcomer.window.menus.commands["rank"].trigger()
    newcomer.wait()
    methods = newcomer.front.method.methods

    def offered():
        return [key for key, each in methods.buttons.items() if each.isVisible()]

    assert newcomer.find("Recommended: Change of meaning").isChecked() and not offered()
    reached = []
    for family, first in (("Compare periods", "split"), ("Follow a trend", "gt-beta"), ("Learn what", "seq2seq")):
        newcomer.press(family)
        assert methods.selected_keys() == [first]
        reached += offered()
    assert sorted(["meaning", "grammar", *reached]) == sorted(METHODS)
    titles = " ".join(each.text() for each in newcomer.front.findChildren(QAbstractButton))
    assert not [key for key in METHODS if f"({key})" in titles]


def test_seq2seq_trains_its_model_and_shows_its_own_curves(newcomer, yearly):
    yearly.corpus().name_periods("every:10")
    newcomer.window.menus.commands["rank"].trigger()
    newcomer.press("Learn what is usual")
    assert "the recommended one is trained first, on 6 periods" in newcomer.reads()
    newcomer.press("Advanced")
    for key, value in (("folds", "2"), ("epochs", "3")):
        newcomer.type(newcomer.front.method.form.fields[key], value)
    newcomer.make("Find changes")
    assert len(newcomer.window.training.view.log.losses()) > 0 and not newcomer.window.training.switch.isHidden()
    assert len(yearly.model().periods()) == 6

    newcomer.click_cell(newcomer.page.table, cells(newcomer.page.table, 1).index("anchor"), 1, twice=True)
    assert f"From the ranking: {yearly.ranking().name}" in newcomer.reads()
    curves = newcomer.page.history.plot
    assert curves.plot_chooser.currentText() == "Surprise" and not newcomer.page.history.years.isVisible()
    newcomer.choose(curves.plot_chooser, "Predicted against actual")
    assert curves.plot.chart.figure.table.column("role") == ["recalled"] * 3 + ["predicted"] * 3
    newcomer.press("How this was measured")
    assert "Surprise is the network's error" in newcomer.reads()
    newcomer.look_up("anch*")
    assert newcomer.page.history.years.isVisible() and not curves.isVisible()
