"""A result is outdated only when something that it read has changed."""

import shutil

import pytest

import stand_in
from every_kind import BY_KIND, GLOSSARY
from wordtide import Progress, Project, WordtideError
from wordtide.results.cancellation import WorkSnapshot
from wordtide.results.lineage import lineage_for_word

ADA = [f"ada_{year}.txt" for year in range(1900, 1960, 10)]
BEN = [name.replace("ada", "ben") for name in ADA]


def outdated(project):
    return {each.name for each in Project(project.path).results() if each.kind != "corpus" and each.outdated}


@pytest.fixture(scope="module")
def _ranked_in_part(_finished_study, tmp_path_factory):
    project = Project(shutil.copytree(_finished_study, tmp_path_factory.mktemp("part") / "study"))
    project.edit_documents({name: {"shelf": name[0], "remark": "whole"} for name in ADA + BEN})
    project.train("ppmi", name="undated", where={"shelf": "b"})
    project.rank(name="of ben", where={"shelf": "b"})
    return project.path


@pytest.fixture
def shelved(_ranked_in_part, tmp_path):
    """The study, with a model without periods and a ranking that both read Ben's letters alone."""
    return Project(shutil.copytree(_ranked_in_part, tmp_path / "shelved"))


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({name: {"bloc": name[4:7]} for name in ADA + BEN}, set()),
        ({BEN[0]: {"remark": "torn"}}, set()),
        ({ADA[0]: {"date": 1901}}, {"decades", "changes"}),
        ({BEN[0]: {"date": 1901}}, {"decades", "changes", "of ben"}),
        ({ADA[0]: {"author": "Cy"}}, {"changes"}),
        ({ADA[0]: {"shelf": "b"}}, {"undated", "of ben"}),
    ],
)
def test_an_edit_outdates_only_what_read_it(shelved, values, expected):
    shelved.edit_documents(values)
    assert outdated(shelved) == expected


def test_word_rules_outdate_only_those_whose_words_they_change(shelved, write):
    shelved.prepare_words(stopwords=["absent"])
    assert not outdated(shelved)
    shelved.add_texts(write({"cy_1960.txt": "Novelty " + "anchor " * 900}))
    shelved.prepare_words(stopwords=["novelty"])
    assert outdated(shelved) == {"decades", "changes"}
    shelved.prepare_words(stopwords=["radio"])
    assert outdated(shelved) == {"decades", "changes", "undated", "of ben"}


def test_an_earlier_copy_among_other_documents_makes_a_reprint_of_what_was_read(shelved, planted_texts, write):
    shelved.add_texts(write({"cy_1850.txt": (planted_texts / BEN[2]).read_text()[:3000]}))
    assert {"undated", "of ben"} <= outdated(shelved)


def test_a_ranking_reads_the_column_of_its_sources_and_those_whose_mix_shifts(yearly):
    documents = list(yearly.corpus().documents())
    late = {row["document"]: row["year"] + number % 30 > 1945 for number, row in enumerate(documents)}
    yearly.edit_documents({name: {"paper": "Post" if is_late else "Times"} for name, is_late in late.items()})
    assert not outdated(yearly)
    yearly.rank(name="checked", settings={"min_count": 60})
    yearly.edit_documents({"text000.txt": {"genre": "verse"}})
    assert not outdated(yearly)
    yearly.edit_documents({"text000.txt": {"paper": "Post"}})
    assert outdated(yearly) == {"checked"}


def test_a_word_keeps_its_verdict_and_its_views_gain_the_new_column(shelved):
    ranking = shelved.ranking("of ben")
    curve = ranking.history("anchor")
    corpus = shelved.edit_documents({name: {"bloc": "East" if name < BEN[3] else "West"} for name in BEN})
    assert lineage_for_word(corpus) == (corpus, shelved.model("decades"), shelved.ranking("changes"))

    corpus = shelved.edit_documents(leave_out=ADA[:2])
    behind = lineage_for_word(corpus)
    assert behind == lineage_for_word(ranking) == (corpus, shelved.model("undated"), ranking)
    assert ranking.history("anchor") == curve
    assert set(ranking.history("anchor", by="bloc").column("group")) == {"East", "West"}
    for period in (ranking.periods[0], behind.model.data.periods[0]):
        assert corpus.data.documents[behind.period_in_corpus(period).documents[0]].name == BEN[0]


def test_an_update_ranks_the_same_model_with_the_corrected_column(shelved, planted_texts, tmp_path):
    model = shelved.model("decades")
    corpus = shelved.edit_documents({name: {"author": name[:8]} for name in ADA})
    [ranking] = shelved.update()
    assert (ranking.model, ranking.corpus, ranking.outdated) == (model, corpus, False)
    assert ranking.recipe["test"] != shelved.ranking("changes (earlier)").recipe["test"]
    assert shelved.rank("procr", corpus=corpus, periods="every:10", settings={"test": False}).model is model

    shelved.export_recipe(tmp_path / "recipe.json", result=ranking)
    (tmp_path / "authors.csv").write_text(
        "file,author\n" + "".join(f"{p.name},{p.name[:3].title()}\n" for p in planted_texts.iterdir())
    )
    again = Project.create(tmp_path / "again").run_recipe(tmp_path / "recipe.json", sources=planted_texts)
    assert again.table() == ranking.table() and again.corpus is not again.model.corpus


@pytest.mark.parametrize("kind", [kind for kind in BY_KIND if kind not in ("corpus", "model", "ranking", "stability")])
def test_a_recipe_of_each_other_kind_runs_or_is_refused_with_the_reason(full, kind, tmp_path):
    result, file = full.result(BY_KIND[kind]), tmp_path / "recipe.json"
    if kind in ("evaluation", "comparison", "campaign"):
        with pytest.raises(WordtideError, match="rests on a benchmark or on judgments"):
            full.export_recipe(file, result=result)
        return
    full.export_recipe(file, result=result)
    (tmp_path / "glossary.csv").write_text(GLOSSARY)
    with stand_in.reading_by():
        again = full.run_recipe(file)
    assert again is not result and again.kind == kind and again.table() == result.table()


def test_a_cancelled_job_says_what_it_kept(study):
    def cancel(step, kinds="ppmi"):
        def watch(fraction, message):
            if step in message:
                raise KeyboardInterrupt

        before = WorkSnapshot.of(study.path)
        with pytest.raises(KeyboardInterrupt):
            study.train_grid(kinds, periods="every:10", settings={"threads": 1}, progress=Progress(watch))
        return before.describe_new_work()

    assert cancel("1900") == "The unfinished step left nothing behind."
    assert not (study.path / "searches").exists()
    for step in ("1910", "1940"):
        said, periods = cancel(step), len(list(study.path.glob("searches/*/*")))
        assert said.startswith(f"The project keeps {periods} finished period") and "Start the same work again" in said
    assert "what an earlier run kept is still there" in WorkSnapshot.of(study.path).describe_new_work()
    assert cancel("2 of 2", ["ppmi", "svd"]).startswith("What was finished is saved: the model “ppmi")


def test_an_encoders_reading_counts_as_kept(study, tmp_path):
    before = WorkSnapshot.of(study.path)
    with stand_in.reading_by() as seen:
        study.rescore(stand_in.write_model(tmp_path / "tiny"), settings={"top": 1, "uses": 10, "controls": 0})
    assert f"keeps the encoder's reading of {len(seen)} passages" in before.describe_new_work()
