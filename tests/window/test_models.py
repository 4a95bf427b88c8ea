"""Training several models, and exploring them, by mouse and keyboard."""

from itertools import combinations

import networkx
import pytest
from PySide6.QtCore import QPointF

from planted import topic_of
from window.user import LEFT, cells
from wordtide_app.plots.drawing.labels import Labels


@pytest.fixture
def explorer(user, treebank):
    """A user who is looking at a SuperGraph, in a project with two more models."""
    treebank.train_grid(["ppmi", "fasttext", "supergraph"], settings={"dimensions": 16, "epochs": 3})
    user.window.open_project(treebank.path)
    user.wait()
    return user


def to_the_models(user):
    user.press("Train a model")
    user.press("No periods")
    user.press("Next")
    return user.window.wizard.model


def test_without_trees_the_syntactic_models_are_disabled_with_the_reason(reader):
    step = to_the_models(reader)
    assert reader.find("Recommended: Blend").isChecked() and "MB of memory" in reader.reads()
    disabled = [key for key, button in step.kinds.buttons.items() if not button.isEnabled()]
    assert disabled == ["dep-ppmi", "dep-sgns", "supergraph"] and "no syntax trees" in reader.reads()
    reader.choose(step.preset, "Stopponi")
    assert (
        step.kinds.selected_keys() == ["svd", "ppmi", "sgns", "cbow"]
        and "“Weighted counts, Stopponi”" in reader.reads()
    )
    reader.choose(step.preset, "Published SuperGraph")
    assert not reader.window.wizard.next_button.isEnabled()
    reader.choose(step.preset, "Every model")
    assert "Training 16 models" in reader.reads()


def test_a_grid_is_queued_in_one_go(user, treebank):
    user.window.open_project(treebank.path)
    step = to_the_models(user)
    user.press("Count models")
    user.press("Weighted counts (PPMI)")
    user.choose(step.preset, "Several")
    user.press("Weighted counts on syntax")
    user.type(step.windows, "2 and x")
    assert "not “x”" in user.reads()
    user.type(step.windows, "2, 3")
    user.qtbot.mouseClick(user.window.wizard.next_button, LEFT)
    user.wait()
    names = ["Weighted counts, window 2", "Weighted counts, window 3", "Weighted counts on syntax"]
    listed = [item.text(0) for item in user.window.browser.sidebar.entries.values()]
    assert listed == ["★ Notebook", "trees", *names, "Groups and concepts"]
    assert treebank.model(names[1]).recipe["settings"]["window"] == 3


def test_similar_words_are_filtered_and_a_click_shows_the_shared_contexts(explorer, treebank):
    model = treebank.model()
    explorer.look_up("Seab")
    view = explorer.open_similar_words()
    explorer.choose(view.filters.part_of_speech, "verbs")
    table = view.neighbours
    assert cells(table, 0) == model.neighbours("seab", parts_of_speech="verb").column("word")
    explorer.click_cell(table, 2, 0)
    other = cells(table, 0)[2]
    assert f"seab and {other}: similarity {model.similarity('seab', other):.2f}" in explorer.reads()
    assert cells(view.shared_contexts.table, 0) == model.shared_contexts("seab", other).column("context")
    explorer.type(view.filters.fewest_uses, "9999", enter=True)
    assert "No word passes" in explorer.reads()

    explorer.choose(explorer.page.company.model_chooser, "ppmi")
    assert cells(explorer.page.company.similar.neighbours, 0)[0] == treebank.model("ppmi").neighbours("seab").rows[0][0]


def test_models_side_by_side_and_fasttext_for_an_unseen_form(explorer, treebank):
    explorer.open_tab("Beside other models")
    view = explorer.page.side_by_side
    explorer.type(view.box, "lawa", enter=True)
    lists = [set(model.neighbours("lawa").column("word")) for model in reversed(treebank.models())]
    assert cells(view.overlap, 2) == [str(len(one & other)) for one, other in combinations(lists, 2)]
    assert {cell[2:] for cell in cells(view.lists, 0) if cell[0] == "●"} == set.intersection(*lists)
    explorer.type(view.box, "farmers", enter=True)
    assert "does not occur" in explorer.reads()

    explorer.open_in_sidebar("fasttext")
    explorer.open_tab("Beside other models")
    view = explorer.page.side_by_side
    explorer.type(view.box, "farmers", enter=True)
    assert "by its letters alone" in explorer.reads() and topic_of(cells(view.lists, 0)[0]) == "farm"


def test_the_map_has_labels_that_never_overlap_and_leads_to_its_words(explorer):
    explorer.open_tab("Map")
    view = explorer.page.map
    panel = view.plot
    [labels] = [item for item in panel.plot.getPlotItem().items if isinstance(item, Labels)]
    panel.plot.grab()
    areas = [area.adjusted(1, 1, -1, -1) for word, area in labels.shown.items() if word != view.word]
    assert len(areas) > 20 and not any(one.intersects(other) for one, other in combinations(areas, 2))
    width = panel.plot.viewRect().width()
    explorer.press("Zoom in")
    assert panel.plot.viewRect().width() == pytest.approx(width / 1.5)
    explorer.press("Show all")
    word, x, y, *_ = panel.chart.figure.table.rows[-1]
    position = panel.plot.mapFromScene(panel.plot.getViewBox().mapViewToScene(QPointF(x, y)))
    explorer.qtbot.mouseClick(panel.plot.viewport(), LEFT, pos=position)
    explorer.wait()
    assert topic_of(view.word) == topic_of(word)
    explorer.press("Its page")
    assert explorer.page.word == view.word


def test_every_export_is_in_the_menu(explorer, tmp_path):
    for action, ending in zip(
        explorer.page.export_button.menu().actions(), ("vec", "csv", "tsv", "graphml"), strict=True
    ):
        with explorer.answering(tmp_path / "out"):
            action.trigger()
        assert f"out.{ending}" in explorer.reads()
    assert len(networkx.read_graphml(tmp_path / "out.graphml")) == 122
    assert len((tmp_path / "out.csv").read_text(encoding="utf-8").splitlines()) == 123
