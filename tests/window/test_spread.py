"""Making groups by mouse, and following a word through more groups than fit on the screen."""

from string import ascii_lowercase

from PySide6.QtCore import QPointF

from window.user import LEFT, cells, passages
from wordtide.figures.editing import edited
from wordtide.figures.figure import LABELS
from wordtide.project.word_sets import saved_views

NAMES = [first + second for first in "abc" for second in ascii_lowercase]


def test_groups_are_made_by_mouse_and_every_group_has_its_row(user, project, write):
    texts = {f"{name}_{1900 + n % 3}.txt": f"{name} {'radio' if n else 'horn'} {name}." for n, name in enumerate(NAMES)}
    project.import_texts(write(texts))
    senses = project.fill_column("author", 1).senses("radio")
    senses.define("set", followed_by="ab")
    user.window.open_project(project.path)
    user.wait()
    user.open_tab("Groups")
    editor = user.page.groups.editor
    assert cells(editor.table, 2) == NAMES
    user.press("New groups")
    editor = user.page.groups.editor
    user.click_cell(editor.table, 1, 1)
    user.type(editor.group.lineEdit(), "Verse")
    user.press("Put in the group")
    user.choose(editor.rest_kind, "form the group")
    user.type(editor.rest, "Prose")
    user.type(editor.name, "Form")
    assert "Prose: 77 documents, Verse: 1 document" in user.reads()
    user.press("Save")

    user.look_up("radio")
    user.open_tab("Frequency")
    user.choose(user.page.frequency.scope.by, "Split by author")
    assert [name for _, name in user.page.frequency.plot.chart.figure.y_ticks] == NAMES
    user.open_tab("Spread")
    view = user.page.frequency_tabs.query_view
    assert "(1900, a tie)" in user.reads() and "77 of 78" in user.reads()
    user.choose(view.shape, "Timeline,")
    view.plot.scroll_bar.setValue(40)
    position = view.plot.plot.mapFromScene(view.plot.plot.getViewBox().mapViewToScene(QPointF(1901, -42)))
    user.qtbot.mouseClick(view.plot.plot.viewport(), LEFT, pos=position)
    user.wait()
    assert [each.metadata["author"] for each in passages(view.passages)] == [view.plot.chart.figure.y_ticks[42][1]]
    user.press("Figure", view.plot)
    dialog = view.plot.dialog
    dialog.tick_names.list.item(0).setText("Aachen")
    figure, _ = edited(view.plot._figure(), dialog.current_style())
    [printed] = [mark for mark in figure.marks if mark.kind == LABELS]
    assert sorted(printed.texts) == ["Aachen", *NAMES[1:]]
    user.wait()
    dialog.reject()
    user.choose(view.scope.by, "By Form")
    user.choose(view.sense, "set")
    assert "First used here by Verse (1901)" in user.reads()
    with user.answering("sets"):
        user.press("Save this view")
    assert saved_views(project.journal)["sets"]["by"] == "Form"
