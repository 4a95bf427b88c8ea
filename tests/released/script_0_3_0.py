"""Every member and keyword on the manual's Python page of version 0.3.0. It runs on that version too.

`usages` was removed in version 0.7. `build_example` is left to the example's own test, since it takes long.
"""

import pytest

import wordtide
from planted import as_trees


def has(table, columns):
    assert isinstance(table, wordtide.Table) and set(columns.split()) <= set(table.columns)
    assert len(table) == len(table.rows) == len(list(table)) == len(table.column(table.columns[0]))
    return table


def study(texts, vectors, scratch):
    told = []
    progress = wordtide.Progress(lambda fraction, message: told.append(fraction))
    project = wordtide.Project(wordtide.Project.create(scratch / "study").path)
    assert project.name == "study" and wordtide.__version__ and callable(wordtide.build_example)
    corpus = _corpora(project, texts, scratch, progress)
    model = _models(project, corpus, scratch, progress)
    ranking = _rankings(project, model, scratch, progress)
    comparison = _scores(project, model, ranking, scratch, progress)
    _campaigns(project, ranking, comparison, scratch, progress)

    imported = project.import_vectors(vectors, name="web", settings={}, progress=progress)
    assert imported.corpus is None
    project.export_recipe(scratch / "recipe.json", result=imported)
    assert (
        project.run_recipe(scratch / "recipe.json", sources=vectors, progress=progress).content_hash
        == imported.content_hash
    )
    project.export_report(scratch / "report.html")
    for each in (
        *project.corpora(),
        *project.models()[:1],
        *project.rankings(),
        *project.evaluations(),
        *project.experiments(),
        *project.comparisons(),
        project.campaigns()[-1],
    ):
        assert each.name and isinstance(each.notes, list) and each.recipe and each.content_hash and not each.outdated
        assert each.export(scratch / "table.csv") == [scratch / "table.csv"]
    with pytest.raises(wordtide.WordtideError):
        project.delete(model)
    assert "changes" in project.delete("decades", dependents=True) and told


def _corpora(project, texts, scratch, progress):
    (trees := scratch / "trees").mkdir()
    for file in texts.iterdir():
        (trees / f"{file.stem}.conllu").write_text(as_trees("\n".join(file.read_text().splitlines()[:150])))
    (table := scratch / "table.csv").write_text("file,genre\n" + "".join(f"{f.name},prose\n" for f in trees.iterdir()))
    (stop := scratch / "stop.txt").write_text("the\n")
    (phrases := scratch / "phrases.txt").write_text("res publica\n")
    project.import_texts(
        trees,
        name="trees",
        metadata=table,
        language="en",
        stopwords=stop,
        phrases=phrases,
        settings={},
        progress=progress,
    )
    project.redate({"ada_1900.conllu": 1901}, corpus="trees", progress=progress)
    project.edit_documents(
        {"ben_1900.conllu": {"date": 1902}},
        corpus="trees",
        metadata=table,
        split=[],
        leave_out=[],
        settings={},
        progress=progress,
    )
    corpus = project.prepare_words(
        corpus="trees",
        language="en",
        stopwords=["a"],
        phrases=[],
        corrections={"coint": "coins"},
        settings={},
        progress=progress,
    )
    assert (
        isinstance(corpus, wordtide.StoredCorpus)
        and project.corpus("trees") is project.corpus()
        and corpus.look_alikes() == {}
    )
    has(corpus.documents(), "document year year_from year_to tokens dated_by genre")
    has(corpus.words(), "word count").to_csv(scratch / "words.csv")
    for table in (corpus.report(), corpus.health()):
        has(table, "kind file detail")
    for table in (corpus.search("anch*"), corpus.passages("anchor")):
        assert len(has(table, "year before word after document citation"))
    return corpus


def _models(project, corpus, scratch, progress):
    part = {"corpus": corpus, "where": {"genre": ["prose"]}, "progress": progress}
    model = project.train(
        "svd", name="decades", periods="every:10", settings={"dimensions": 12, "min_count": 2}, **part
    )
    [graph] = project.train_grid(
        ["supergraph"],
        windows=[2],
        preset=None,
        name="graph",
        periods=None,
        settings={"dimensions": 8, "epochs": 1},
        **part,
    )
    assert isinstance(model, wordtide.StoredModel) and project.model("decades") is model and model.corpus is corpus
    assert "anchor" in graph.graph(period=None)
    has(model.periods(), "period year_from year_to documents tokens words")
    assert model.neighbours("seaa").columns == ("word", "similarity")
    has(
        model.neighbours("seaa", period=1950, k=3, min_count=1, parts_of_speech=["noun"], details=True),
        "count part_of_speech",
    )
    assert model.similarity("seaa", "seab", period=1950) > model.similarity("seaa", "lawa")
    has(model.shared_contexts("seaa", "seab", period=1950), "context word share with_first with_second")
    has(model.partners("seaa", period=1950), "role word count typicality")
    has(
        model.history("anchor"),
        "period year tokens count per_million compared_with similarity band_low typical band_high",
    )
    assert model.export(scratch / "v.csv", period=1950, vectors=True) and model.export(scratch / "v.vec")
    return model


def _rankings(project, model, scratch, progress):
    ranking = project.rank("auto", name="changes", model=model, settings={"test": True}, progress=progress)
    assert (
        isinstance(ranking, wordtide.StoredRanking) and project.ranking("changes") is ranking and ranking.model is model
    )
    has(
        ranking.table(), "rank word change period year count raw_change typical_change periods first_period last_period"
    )
    assert "anchor" in has(ranking.table(), "p q evidence witnesses word_class").column("word")[:2]
    has(ranking.contexts("anchor", period=1930), "change context share_before share_after documents log_likelihood")
    has(ranking.passages("anchor", period=1930), "side year before word after document citation")
    assert isinstance(ranking.warnings("anchor"), list) and ranking.stability is None
    check = project.check_stability(ranking=ranking, name="steady", settings={"runs": 1}, progress=progress)
    assert isinstance(check, wordtide.StoredStability) and ranking.stability is check and check.ranking is ranking
    has(check.table(), "rank word rank_from rank_to period period_from period_to same_period runs raw raw_shuffled")
    return ranking


def _scores(project, model, ranking, scratch, progress):
    (gold := scratch / "changed.txt").write_text("anchor\nradio\n")
    evaluation = project.evaluate(gold, name="scores", ranking=[ranking], by=[], progress=progress)
    assert isinstance(evaluation, wordtide.StoredEvaluation) and len(evaluation.words()) == 2
    has(evaluation.table(), "metric subset value low high ranking")
    experiment = project.test_methods(
        ["random"], name="planted", model=model, settings={"levels": "0", "repeats": 1}, progress=progress
    )
    assert isinstance(experiment, wordtide.StoredExperiment)
    has(experiment.table(), "method c duration mean_rank low high planted frequency_correlation")
    (pairs := scratch / "pairs.csv").write_text("a,b,score\nseaa,seab,9\nseaa,lawa,1\nlawa,lawb,8\nwara,songa,2\n")
    comparison = project.compare_models(
        pairs, name="contest", models=[model, "graph"], period=1950, k=[5], settings={}, progress=progress
    )
    assert isinstance(comparison, wordtide.StoredComparison) and len(comparison.missing()) == 0
    has(comparison.table(by=None), "metric subset value low high model")
    has(comparison.standings("spearman", subset="common"), "model value low high p")
    has(comparison.differences("spearman", subset="common"), "model other difference low high p")
    assert (
        len(comparison.breakdown("model", k=5, model=None, subset="all")) and len(comparison.pairs(model="graph")) == 4
    )
    assert len(comparison.neighbours("seaa", model="graph"))
    return comparison


def _campaigns(project, ranking, comparison, scratch, progress):
    proposals = project.start_campaign(
        "propose", name="ideas", words=["seaa"], corpus="trees", instructions="Go on.", progress=progress
    )
    proposals.judge("one", proposals.items().rows[0][0], ["seab"], comment="near", made_by="model")
    assert project.start_campaign("rate", proposals=proposals, comparison=comparison, models=["graph"]).task == "rate"
    campaign = project.start_campaign("durel", name="passages", ranking=ranking, settings={"top": 1, "others": 0})
    assert isinstance(campaign, wordtide.StoredCampaign) and project.campaign("passages") is campaign
    for row in has(campaign.items(), "item word first second"):
        campaign.judge("one", row["item"], 4)
    campaign.send("two", scratch / "two.wordtask")
    assert campaign.merge(scratch / "two.wordtask", annotator="two", made_by="script") == 0
    assert len(campaign.judgments()) == len(campaign.items()) and campaign.alpha() is None
    assert len(campaign.conflicts()) == len(campaign.agreement()) == 0
    campaign.export(scratch / "dwug")
    again = project.import_judgments(scratch / "dwug", name="read back", progress=progress)
    assert has(again.table(), "word EARLIER LATER COMPARE delta_later change pairs").rows == campaign.table().rows
