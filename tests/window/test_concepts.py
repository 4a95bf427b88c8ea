"""The Concepts page, by mouse and keyboard."""

import pytest

from planted import topic_of
from window.user import LEFT, cells, passages
from wordtide import Project


@pytest.fixture
def page(reader):
    reader.press("Concepts")
    return reader.page


def test_a_point_leads_to_its_passages_and_a_bad_query_is_pointed_at(reader, page, study):
    view = page.view
    reader.type(view.query.box, "anchor", enter=True)
    counted = {row["year"]: row["count"] for row in view.plot.chart.figure.table}
    assert sum(counted.values()) == dict(study.corpus().words().rows)["anchor"]
    reader.qtbot.mouseClick(view.plot.plot.viewport(), LEFT, pos=reader.point(view.plot, 1930))
    reader.wait()
    assert [each.year for each in passages(view.passages)] == [1930] * counted[1930]
    reader.type(view.query.box, "anchor OR", enter=True)
    assert "▸" in reader.reads() and view.plot.chart is None


def test_a_word_set_serves_as_a_pole_and_the_view_is_there_after_a_restart(reader, page, study, launch):
    reader.open_tab("Word sets")
    with reader.answering("ships"):
        reader.press("New set")
    reader.type(page.view.box, "seaa, seaf, seak", enter=True)
    suggested = cells(page.view.suggestions, 0)
    assert topic_of(suggested[0]) == "sea"
    reader.click_cell(page.view.suggestions, 0, 0)
    reader.press("Accept")
    assert Project(study.path).word_sets() == {"ships": ["seaa", "seaf", "seak", suggested[0]]}

    reader.open_tab("Axis")
    for box, text in ((page.view.query, "anchor"), (page.view.start, "set:ships"), (page.view.end, "lawa, lawf, lawk")):
        reader.type(box.box, text, enter=True)
    with reader.answering("From sea to law"):
        reader.press("Save this view")

    again = launch()
    again.window.open_project(study.path)
    again.open_in_sidebar("From sea to law")
    rows = list(again.page.view.plot.chart.figure.table)
    assert [row["position"] > 0 for row in rows] == [row["year"] >= 1930 for row in rows] and len(rows) == 6


def test_a_suggested_phrase_is_joined_with_a_click(user, project, write):
    text = "The cold war began. No cold war ends. Peace came late. " * 3
    project.import_texts(write({"a.txt": text, "b.txt": text}), language="en")
    user.window.open_project(project.path)
    user.wait()
    user.open_tab("Phrases")
    table = user.page.suggestions.phrases
    user.click_cell(table, cells(table, 0).index("cold war"), 1)
    user.press("Count as one word")
    assert dict(Project(project.path).corpus().words().rows)["cold war"] == 12


def test_each_century_of_a_text_leads_to_its_passages(user, project, write):
    project.import_texts(write({"t.csv": "date,text\n400-301 BC,one ship\n300-101 BC,ship after ship"}))
    user.window.open_project(project.path)
    user.press("Concepts")
    view = user.page.view
    user.type(view.query.box, "ship", enter=True)
    assert view.plot.chart.figure.table.column("count") == [1, 1, 1]
    for century in (1, 2):
        view.plot.picked.emit(century)
        user.wait()
        assert len(passages(view.passages)) == 2
