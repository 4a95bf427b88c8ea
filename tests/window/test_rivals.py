import rival_texts
from window.user import cells


def test_a_replacement_leads_to_rivals_that_become_a_word_set(user, project, write):
    settings = {"lemmatise": False, "merge_spellings": False, "reprints_once": False}
    project.import_texts(write(rival_texts.yearly_texts()), language="en", settings=settings)
    project.rank()
    user.window.open_project(project.path)
    user.wait()
    user.open_tab("Rivals")
    table = user.page.replacements.table
    assert set(zip(cells(table, 0), cells(table, 1), strict=True)) == {("wireless", "radio"), ("steam", "motor")}
    row = cells(table, 0).index("wireless")
    year = cells(table, 2)[row]

    user.click_cell(table, row, 0, twice=True)
    view = user.page.frequency_tabs.query_view
    assert (cells(view.table, 0)[0], cells(view.table, 3)[0]) == ("radio", f"overtook it in {year}")
    assert set(view.plot.chart.figure.table.column("query")) == {"wireless", "radio"}
    assert [side[0].word for side in view.pairs.pairs.passages] == ["wireless", "radio"]

    user.press("Accept")
    assert set(view.plot.chart.figure.table.column("query")) == {"wireless", "radio", "receiver"}
    user.press("Reject")
    assert cells(view.table, 0)[:2] == ["✓ radio", "✗ receiver"]
    assert project.word_sets() == {"wireless": ["wireless", "radio"]}
    user.click_cell(view.table, 0, 0)
    user.press("Undo")
    assert project.word_sets() == {"wireless": ["wireless"]}
