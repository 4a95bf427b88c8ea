"""A word's tab “Grammar”, by mouse."""

import csv

from sentences_with_have import write_treebank
from window.user import cells, passages
from wordtide.figures.printing import render
from wordtide.figures.style import Style
from wordtide_app.pages.base import Place


def test_objects_by_group_with_their_passages_a_figure_and_a_saved_view(user, project, tmp_path):
    corpus = project.import_texts(tmp_path / "trees", metadata=write_treebank(tmp_path / "trees"))
    user.window.open_project(project.path)
    user.window.browser.go_to(Place(corpus.id, "peace", feature="Case"))
    user.wait()
    view = user.page.company.grammar
    assert cells(view.table, 0) == ["dative", "accusative"]
    user.look_up("have")
    user.open_tab("Company")
    user.open_tab("Grammar")
    user.choose(view.scope.periods, "All time together")
    user.choose(view.scope.by, "Split by genre")
    assert [each.title for each in view.table.model.columns] == [
        "Objects",
        "All\n6 uses",
        "prose\n3 uses",
        "verse\n3 uses",
    ]
    assert (cells(view.table, 0), cells(view.table, 3)) == (["ship", "peace"], ["67% (2)", "67% (2)"])
    user.click_cell(view.table, 1, 2)
    assert "Objects: peace, prose. 1 of 3 uses that have an object" in user.reads()
    [passage] = passages(view.passages)
    assert "Dio" in passage.source and "ships and peace" in passage.text
    with user.answering(tmp_path / "objects.csv"):
        user.press("Export", view.table, wait=False)
    with (tmp_path / "objects.csv").open(encoding="utf-8-sig") as file:
        assert [row["count"] for row in csv.DictReader(file)] == ["3", "2", "1", "2"]

    user.click_cell(view.table, 1, 0)
    user.qtbot.keyClick(view.table.view, " ")  # ticks “peace”
    user.choose(view.shape, "As bars")
    assert view.plot.chart.figure.table.column("value") == ["peace", "peace"]
    assert b"<svg" in render(view.plot.chart.figure, Style(), "svg")
    with user.answering("Peace"):
        user.press("Save this view", wait=False)
    user.look_up("ship")
    user.open_in_sidebar("Peace")
    user.click_plot(view.plot, 1.1)
    assert "Objects: peace, verse" in user.reads() and len(passages(view.passages)) == 2
