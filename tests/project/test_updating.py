"""Results name all their inputs, can be made again when one is revised, and can be renamed."""

import json

import pytest

from every_kind import NAMES
from wordtide import Progress, Project, WordtideError

REMADE = [name for name in NAMES if name not in ("letters", "ratings", "glossary")]


def forget_inputs(result):
    """As formats 1 to 3 stored it."""
    record = json.loads((path := result.location / "result.json").read_text("utf-8"))
    path.write_text(json.dumps({key: value for key, value in record.items() if key not in ("inputs", "replaces")}))


@pytest.mark.parametrize("older_format", [False, True])
def test_a_comparison_follows_its_second_model_too(study, planted_texts, tmp_path, older_format):
    (pairs := tmp_path / "pairs.csv").write_text("a,b,score\nseaa,seab,9\nseaa,lawa,1\nlawa,lawb,8\n")
    other = study.train("ppmi", corpus=study.import_texts(planted_texts, name="again"))
    made = study.compare_models(pairs, name="contest", models=[other, "decades"])
    if older_format:
        forget_inputs(made)
    project = Project(study.path)
    project.edit_documents({"ada_1900.txt": {"date": 1901}}, corpus="letters")
    assert project.result("contest").outdated and not project.model("ppmi").outdated
    assert "contest" in [each.name for each in project.deletion("decades").dependents]
    assert [each.name for each in project.update("contest")] == ["decades", "contest"]
    assert project.result("contest").input_ids == [other.id, project.model("decades").id]
    assert project.ranking("changes").outdated and [each.name for each in project.update()] == ["changes"]


def test_every_kind_is_updated_from_its_recipe_alone(full):
    """A new note outdates nothing, and a language without lemmas changes no number. The benchmarks are out of reach."""
    before = {name: full.result(name).table() for name in REMADE}
    full.edit_documents({"ada_1900.txt": {"remark": "torn"}})
    assert full.update() == []
    full.prepare_words(language="en", settings={"lemmatise": False})
    assert sorted(each.name for each in full.update()) == sorted(REMADE)
    project = Project(full.path)
    for name in REMADE:
        new, old = project.result(name), project.result(f"{name} (earlier)")
        assert (new.outdated, old.outdated, old.newest) == (False, True, new)
        assert new.table() == before[name] == old.table()
    assert project.update() == [] and project.model("decades").corpus is project.corpus()


def test_an_update_sees_the_edit_and_keeps_what_was_typed(study):
    study.notebook.write("radio", "mine", study.ranking().id)
    study.prepare_words(stopwords=["radio"])
    _, ranking = study.update("changes")
    assert "radio" not in ranking.table().column("word") and study.notebook.entry("radio").note == "mine"
    assert "radio" in study.ranking("changes (earlier)").table().column("word")
    study.prepare_words(stopwords=[])
    assert [each.name for each in study.update("changes (earlier)")] == ["decades", "changes"]
    assert [each.name for each in study.rankings()] == ["changes (earlier)", "changes (earlier) 2", "changes"]


def test_an_update_that_fails_or_is_stopped_keeps_every_result(study):
    study.edit_documents({row["document"]: {"date": 1900} for row in study.corpus().documents()})
    with pytest.raises(WordtideError, match=r"“changes” could not be updated.*single period"):
        study.update()
    assert [each.name for each in study.results()][1:] == ["decades (earlier)", "changes", "letters", "decades"]

    def stop(fraction, message):
        raise KeyboardInterrupt

    study.edit_documents({"ada_1900.txt": {"date": 1950}})
    with pytest.raises(KeyboardInterrupt):
        study.update(progress=Progress(stop))
    with pytest.raises(WordtideError, match="already has something called"):
        study.train("ppmi", name="decades")
    assert [each.name for each in study.update()] == ["decades", "changes"]


@pytest.mark.parametrize("name", NAMES)
def test_every_kind_can_be_renamed(full, name):
    rows = len(full.result(name).table())
    assert full.rename(name, " Ζωή  <b> ").name == "Ζωή <b>"
    assert len(Project(full.path).result("ζωή <b>").table()) == rows
    with pytest.raises(WordtideError, match="There is no result"):
        full.result(name)


def test_renaming_a_corpus_reaches_its_revisions_and_its_campaigns(full):
    elsewhere = Project(full.path)
    assert elsewhere.corpus().name == "letters"
    full.edit_documents({"ada_1900.txt": {"date": 1901}})
    full.rename("letters", "Post")
    assert full.rename("post", "POST").name == elsewhere.model().corpus.name == "POST"
    assert elsewhere.campaign().corpus is elsewhere.corpus()
    for name, fault in (("Decades", "already has something called"), (" ", "The name is empty")):
        with pytest.raises(WordtideError, match=fault):
            full.rename("post", name)


def test_the_commands(study, cli):
    study.edit_documents({"ada_1900.txt": {"date": 1901}})
    cli("rename", study.path, "decades", "tens")
    assert "Saved the model “tens”" in cli("update", study.path, "tens").stderr
