"""Building a grammatical query by clicking, and seeing the tree of one of its passages."""

from small_treebanks import AGDT, agdt
from wordtide.figures.printing import render
from wordtide.figures.style import Style
from wordtide_app.features.corpus.tree import TreeDialog


def test_from_a_built_query_to_its_tree_and_on_to_a_word(user, project, write):
    project.import_texts(write(agdt(*AGDT)))
    user.window.open_project(project.path)
    user.wait()
    user.press("Build…")
    builder = user.window.menus.builder
    user.choose(builder.grammar.features["Gender"], "masculine")
    user.choose(builder.grammar.relation, "is the object of")
    user.type(builder.grammar.partners, "hold")
    user.press("Use this query", builder)
    assert user.page.word == "*[Gender=Masc] <obj hold"

    user.open_tab("Passages")
    passages = user.page.passages.list
    row = passages.model.row_at(0)
    [partner] = row.partners
    assert (row.parts[1], "".join(row.parts)[partner.start : partner.stop]) == ("horses", "hold")

    next(action for action in passages.view.actions() if action.text() == "Show the tree").trigger()
    panel = passages.findChild(TreeDialog).panel
    figure = panel.chart.figure
    assert [each["head"] for each in figure.table] == [2, 4, 2, 0, 4, 4, 4, 7]
    assert "Voice: middle or passive" in panel.chart.describe(3)
    printed = render(figure, Style(), "svg").decode()
    assert all(f">{each['form']}<" in printed for each in figure.table)
    panel.mark_clicked.emit(7)
    user.wait()
    assert user.page.word == "ports"
