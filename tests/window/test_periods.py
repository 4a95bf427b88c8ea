"""A corpus's own periods: its Periods tab, and the views that start from them."""

import pytest
from PySide6.QtCore import Qt

from window.user import LEFT


@pytest.fixture
def view(historian):
    historian.open_in_sidebar("annals")
    historian.open_tab("Periods")
    return historian.page.periods


def type_in(user, view, row, column, text):
    table = view.editor.table
    cell = table.visualRect(table.model().index(row, column)).center()
    user.qtbot.mouseClick(table.viewport(), LEFT, pos=cell)
    if not table.indexWidget(table.currentIndex()):  # it was the current cell already
        user.qtbot.keyClick(table, Qt.Key.Key_F2)
    editor = table.indexWidget(table.currentIndex())
    user.type(editor, text)
    user.qtbot.keyClick(editor, Qt.Key.Key_Return)
    user.qtbot.wait(1)  # the table takes the text in the event loop
    user.wait()


def names(periods):
    return [each.name for each in periods]


def test_saved_periods_are_where_every_view_starts(historian, view, yearly):
    historian.look_up("anchor")
    historian.open_tab("Passages")  # a page that was made before the change
    historian.press("‹ Back")
    assert not view.save_button.isEnabled()
    for _ in view.editor.rows()[2:]:
        historian.press("Remove")
    for row, column, text in ((0, 0, "Sail"), (0, 2, "1922"), (1, 0, "Steam"), (1, 1, "1923"), (1, 2, "1959")):
        type_in(historian, view, row, column, text)
    assert "not saved yet" in historian.reads() and not yearly.corpus().definitions.has_named_periods
    historian.press("Save these periods")
    assert [row[:3] for row in yearly.corpus().periods().rows] == [("Sail", 1900, 1922), ("Steam", 1923, 1959)]

    historian.look_up("anchor")
    page = historian.page
    historian.open_tab("Passages")
    offered = page.passages.period
    assert [offered.itemText(n) for n in range(offered.count())] == ["All periods", "Sail", "Steam"]
    historian.open_tab("Senses")
    assert set(page.senses.state.shares.table().column("period")) == {"Sail", "Steam"}
    historian.open_tab("Company")
    assert [each.title for each in page.company.collocates.lists.model.columns] == ["Sail", "Steam"]
    historian.press("Train a model")
    assert names(historian.front.periods.periods) == ["Sail", "Steam"]


def test_bad_periods_are_explained_and_cannot_be_saved(historian, view):
    usual = view.editor.rows()
    for column, text, message in (
        (2, "soon", "“soon” is not a date"),
        (2, "1950", "overlap"),
        (0, "a, b", "cannot hold a comma"),
    ):
        type_in(historian, view, 0, column, text)
        assert message in historian.reads() and not view.save_button.isEnabled()
    historian.press("Reset to equal sizes")
    assert view.editor.rows() == usual
