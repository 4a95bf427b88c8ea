"""Which verbs moved into the middle voice? The answer by mouse, with its plot and its passages."""

from PySide6.QtWidgets import QComboBox

from change.test_grammar import write_treebank
from wordtide import Project


def test_from_the_wizard_to_the_passages_in_the_middle(user, tmp_path):
    project = Project.create(tmp_path / "project")
    corpus = project.import_texts(write_treebank(tmp_path / "texts"))
    user.window.open_project(project.path)
    user.window.menus.commands["rank"].trigger()
    user.wait()
    user.press("Change of grammar")
    [features] = [box for box in user.front.findChildren(QComboBox) if box.findText("only case") >= 0]
    user.choose(features, "only the voice")
    user.make("Find changes")
    user.choose(user.page.words.gained, "Gained: middle")
    assert len(user.page.table.model.order) == 1
    assert "The grammar of “verba” changed in 1921" in user.reads()

    history = user.page.word.history.grammar_plot
    last_period = project.ranking().periods[-1]
    history.plot.mark_clicked.emit((len(project.ranking().periods) - 1) * 3)  # the first of two shifts and “any”
    user.wait()
    assert user.page.tab == "Passages"
    assert f"{8 * len(last_period.documents)} passages" in user.reads()
    assert len(corpus.find(user.page.word)) == 20 * 1 + 20 * 8
