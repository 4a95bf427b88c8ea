import paraphrases


def test_a_passage_leads_to_others_that_are_marked_and_plotted(user, project, write):
    corpus = project.import_texts(write(paraphrases.texts()), language="en", settings=paraphrases.SETTINGS)
    user.window.open_project(project.path)
    user.wait()
    passages = user.open_passages("flood").list
    [action] = [each for each in passages.view.actions() if each.text() == "Find passages like this"]
    action.trigger()
    user.wait()
    user.press("In other words")
    view = user.page.view
    without = view.without.text()
    assert without.startswith("flood, ") and view.list.model.row_at(0).parts[1] == "deluge"
    assert not project.journal.all_entries()

    with user.answering("high water"):
        user.press("Right")
    user.window.activateWindow()
    user.qtbot.waitUntil(view.list.view.hasFocus)
    user.qtbot.keyClicks(view.list.view, "wr")
    user.press("Undo")
    assert [view.list.model.row_at(row).tag.text[:5] for row in range(3)] == ["Right", "Wrong", "liken"]
    user.press("Improve the list")
    assert not set(view.list.model.passages.hits.starts) & set(corpus.marked_passages().column("use"))

    user.press("Count and plot")
    assert sum(user.page.frequency.plot.chart.figure.table.column("count")) == 2
    user.window.browser.step(-1)
    user.wait()
    assert (user.page.view.chooser.currentText(), user.page.view.without.text()) == ("high water", without)
