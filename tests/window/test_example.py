"""The example takes long to build, so one test takes it from the window to the command line."""

import csv
import io

import pytest

from window.user import cells
from wordtide import Project


def rows(done):
    return list(csv.DictReader(io.StringIO(done.stdout)))


@pytest.mark.spawns
def test_the_example(user, cli):
    user.press("Open the example")
    assert "uniform" in cells(user.page.table, 1)[:20]
    assert user.page.word.title.text() == cells(user.page.table, 1)[0]
    assert len(user.page.word.history.plot.plot.chart.figure.table) > 200  # a point for each year that has a speech

    path = user.window.browser.project.path
    ranked = rows(cli("demo", path))
    # Changes that a dictionary records: to include → to welcome; alike → a soldier's dress; assent → a penalty.
    findings = {row["word"]: row for row in ranked if not row["kind"] and row["verdict"] == "stands out"}
    assert {"embrace", "uniform", "sanction"} <= findings.keys()
    assert 1919 <= int(findings["sanction"]["year"]) <= 1980  # economic sanctions came with the League of Nations
    kinds = {row["word"]: row["kind"] for row in ranked}
    assert (kinds["mr"], kinds["berlin"], kinds["economy"]) == ("formula", "name", "")
    events = {row["word"]: row["event"] for row in rows(cli("arrivals", path))}
    assert (events["nuclear"], events["intercourse"]) == ("arrives", "vanishes")
    project = Project(path)
    assert (len(project.corpus().documents()), len(project.corpus().report())) == (249, 0)
    assert rows(cli("demo", path)) == ranked
    assert [each.kind for each in project.results()] == ["corpus", "ranking"]
