"""The notebook, the report, and recipe files."""

import json
import shutil
from html.parser import HTMLParser

import pytest

from wordtide import Project, Table, WordtideError
from wordtide.corpus.search.quotation import Quotation
from wordtide.figures.figure import Figure
from wordtide.project.replay.recipe_files import RecipeFile, fingerprint

HOSTILE = '<script>alert("x")</script> & <b>ναῦς'


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_the_report_holds_what_was_noted_and_keeps_text_as_text(witnessed, tmp_path):
    ranking, notebook = witnessed.ranking(), witnessed.notebook
    notebook.star("anchor", ranking.id)
    notebook.write("anchor", HOSTILE)
    for _ in range(2):
        notebook.pin("anchor", Quotation(-44, "<i>before ", "anchor", " after", "a.txt", "Cicero, Letters 1"))
        notebook.pin("anchor", Figure(HOSTILE, "", "", [], Table((), []), (0, 1), (0, 1)), HOSTILE, ranking.id)
    witnessed.export_report(tmp_path / "report.html")
    page = Page(tmp_path / "report.html")
    assert not {"script", "b", "i", "link"} & {tag for tag, _ in page.tags}
    [picture] = [each for tag, each in page.tags if tag == "img"]
    assert picture["alt"] == f"{HOSTILE}." and picture["src"].startswith("data:image/png;base64,iVBOR")
    assert page.text.count("<i>before anchor after2") == page.text.count("Cicero, Letters 1 (44 BCE).") == 1
    for expected in (
        HOSTILE,
        "rank 1 of 124",
        "strong evidence",
        "in 3 resampled runs",
        "80 documents",
        "one space for all dates",
        "(Rubin 1981)",
        "the dates of 40 whole authors",
        f"{ranking.data.evidence.passed} of 124 tested words",
        "(Levy et al. 2015)",
        "Benjamini, Y. and Y. Hochberg. 1995.",
    ):
        assert expected in page.text
    # The model's own paragraph has them once. Meaning uses none of its vectors, and split does.
    assert "table" not in {tag for tag, _ in page.tags} and "typical passages" not in page.text
    assert "Mikolov" not in page.text and page.text.count("with 12 dimensions") == 1
    notebook.star("anchor", witnessed.rank("split").id)
    witnessed.export_report(tmp_path / "report.html")
    assert Page(tmp_path / "report.html").text.count("with 12 dimensions") == 2


def test_the_report_on_a_ranking_without_a_model_names_its_texts_and_its_dates(yearly, tmp_path):
    yearly.notebook.star("shell", yearly.ranking().id)
    yearly.export_report(tmp_path / "report.html")
    text = " ".join(Page(tmp_path / "report.html").text.split())
    for expected in ("280 documents", "read in order of their dates", "for a while, in 1917–28", "280 whole authors"):
        assert expected in text
    assert "trained" not in text
    yearly.export_report(tmp_path / "report.html", everything=True)
    text = Page(tmp_path / "report.html").text
    assert text.count("typical passages") == 2 and "uses of “shell” that have each context" in text


def test_notes_and_pins_outlast_every_result(witnessed, tmp_path):
    witnessed.notebook.write("anchor", "Mine", witnessed.ranking().id)
    witnessed.notebook.pin("anchor", witnessed.ranking().histories.shift("anchor").after[0])
    witnessed.delete(witnessed.corpus(), dependents=True)
    Project(witnessed.path).export_report(tmp_path / "report.html")
    assert "Mine" in (text := Page(tmp_path / "report.html").text) and "Author " in text


def test_faults_of_the_notebook(project, tmp_path):
    with pytest.raises(WordtideError, match="nothing to report"):
        project.export_report(tmp_path / "report.html")
    with pytest.raises(WordtideError, match=r"End the name in \.html"):
        project.export_report(tmp_path / "report.odt")
    assert not project.journal.path.exists() and not list(tmp_path.glob("*report*"))
    project.journal.path.touch()  # as a kill during the first write leaves it
    assert project.notebook.entries() == []
    project.journal.path.write_bytes(b"rubbish" * 100)
    with pytest.raises(WordtideError, match="cannot be read"):
        project.notebook.entries()
    with pytest.raises(WordtideError, match="cannot be read"):
        project.notebook.write("a", "b")
    assert project.journal.path.read_bytes() == b"rubbish" * 100


def test_a_recipe_repeats_every_kind_of_step_elsewhere(project, authors_folder, tmp_path, cli):
    sources = shutil.copytree(authors_folder, tmp_path / "sources", ignore=shutil.ignore_patterns("project"))
    (sources / "extra_1950.txt").write_text("anchor lawa lawb lawc. " * 5)
    (sources / "stop.txt").write_text("coina\n")
    texts = [sources / "works", sources / "extra_1950.txt"]
    project.import_texts(texts, metadata=sources / "authors.csv", stopwords=sources / "stop.txt", language="en")
    project.edit_documents({"works/00a.txt": {"date": 1851}}, leave_out="works/01a.txt")
    project.prepare_words(corrections={"seab": "seaa"}, phrases=["lawa lawb"])
    project.train("sgns", periods="cuts:1900", where={"genre": ["prose", "verse"]}, settings={"seed": 7, "epochs": 2})
    ranking = project.rank(settings={"within": "genre"})
    project.export_recipe(recipe := tmp_path / "recipe.json")
    assert str(tmp_path) not in recipe.read_text()
    done = cli("run", tmp_path / "again", recipe, sources)
    assert "The numbers are the same" in done.stderr
    assert Project(tmp_path / "again").ranking().table() == ranking.table()


def test_a_recipe_uses_the_projects_corpus_and_says_when_numbers_differ(witnessed, tmp_path):
    check = witnessed.ranking().stability
    witnessed.export_recipe(path := tmp_path / "recipe.json", result=check)
    again = witnessed.run_recipe(path)
    assert again.id != check.id and again.table() == check.table() and len(witnessed.corpora()) == 1
    witnessed.export_recipe(path, result="changes")
    content = json.loads(path.read_text())
    content["steps"][2]["settings"]["seed"] = 2
    path.write_text(json.dumps(content))
    assert RecipeFile.read(path, witnessed.operations).verdict(witnessed.run_recipe(path))[0] is False


def test_a_recipe_of_imported_vectors(imported, web_archive, tmp_path):
    ranking = imported.rank("procr")
    imported.export_recipe(path := tmp_path / "recipe.json")
    again = Project.create(tmp_path / "again").run_recipe(path, sources=web_archive)
    assert fingerprint(again) == fingerprint(ranking) and again.model.labels == ranking.model.labels


def test_missing_or_other_sources_are_named_before_any_work(witnessed, project, authors_folder, tmp_path):
    (tmp_path / "alone").mkdir()
    witnessed.export_recipe(path := tmp_path / "alone" / "recipe.json")
    with pytest.raises(WordtideError, match="needs “works”"):
        project.run_recipe(path)
    works = shutil.copytree(authors_folder / "works", tmp_path / "works")
    (table := tmp_path / "authors.csv").write_text("file,date\n")
    with pytest.raises(WordtideError, match="its content differs"):
        project.run_recipe(path, sources=[works, table])
    assert not project.results()
    (works / "00a.txt").write_text("Another text.")
    with pytest.raises(WordtideError, match="do not read as those"):
        project.run_recipe(path, sources=[works, authors_folder / "authors.csv"])


@pytest.mark.parametrize("content", ["", "[]", '{"wordtide_recipe": 1, "steps": [{"action": "delete"}]}', "\xff"])
def test_other_files_are_not_recipes(project, tmp_path, content):
    (path := tmp_path / "recipe.json").write_bytes(content.encode("latin-1"))
    with pytest.raises(WordtideError, match="is not a recipe"):
        project.run_recipe(path)
