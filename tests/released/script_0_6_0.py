"""What the manual's Python page gained from version 0.3.0 to 0.6.0, and a ranking's columns. It runs on 0.6.0 too.

`download_encoder` is left to the encoders' own tests, since it goes online.
"""

import authors
import stand_in
import wordtide

SEA = "seaa, seaf, seak"
LAW = "lawa, lawf, lawk"
COLUMNS = (
    "rank word change period year count raw_change typical_change periods first_period last_period "
    "p q evidence witnesses word_class verdict kind kind_detail what_changed"
)


def has(table, columns):
    assert isinstance(table, wordtide.Table) and set(columns.split()) <= set(table.columns)
    return table


def study(scratch):
    project = wordtide.Project.create(scratch / "study")
    corpus = project.import_texts(scratch / "works", metadata=authors.write_corpus(scratch / "works"))
    _concepts(project, corpus, scratch)
    with stand_in.reading_by():
        encoder = stand_in.write_model(scratch / "tiny")
        _senses(corpus.senses("anchor"), encoder, scratch)
        _rankings(project, encoder)
    _upkeep(project, scratch)


def _concepts(project, corpus, scratch):
    scope = {"by": "genre", "periods": "every:100", "where": {"years": "1800..1999"}}
    cell = "group period year"
    project.save_word_set("ships", ["anchor", "seaa"])
    assert project.word_sets() == {"ships": ["anchor", "seaa"]}
    assert len(corpus.search("set:ships", where={"genre": "verse"})) < len(corpus.search("set:ships"))
    project.save_word_set("ships", None)
    has(corpus.frequency("anchor, harp", smoothing=1, **scope), f"query {cell} count tokens per_million low high")
    has(corpus.axis(["anchor"], SEA, LAW, smoothing=0, **scope), f"query {cell} uses position low high")
    has(corpus.similarity("anchor", "seaa", **scope), f"query {cell} uses uses_of_subject similarity low high")
    has(corpus.collocates("anchor", window=3, side="left", min_count=1, **scope), f"word {cell} count log_dice")
    parts = {"where": {"genre": "verse"}, "against": {"genre": "prose"}, "periods": "every:100"}
    assert "harp" in corpus.keywords(**parts, min_count=1).column("word")
    differences = corpus.differences(**parts, progress=wordtide.Progress())
    has(differences, "rank word difference p q course year moved count count_against")
    has(corpus.phrases(), "phrase count documents log_dice").to_xlsx(scratch / "phrases.xlsx")
    assert corpus.spellings() == {} and not corpus.recurring_lines()


def _senses(senses, encoder, scratch):
    senses.define("ship", gloss="of the sea", near="seaa", teaches=True)
    uses = {row["use"]: "court" if row["year"] >= 1900 else "ship" for row in senses.uses(where={"genre": "verse"})}
    senses.label(dict(list(uses.items())[::10]), made_by="script")
    (labels := scratch / "labels.csv").write_text("document,sense\n00a.txt,ship\n38a.txt,court\n")
    senses.import_labels(labels, made_by="script")
    assert {"ship", "court"} <= set(senses.names()) and len(senses.to_ask(2)) == 2
    checked = senses.to_check(4, by=None, periods=None, where={"genre": "verse"})
    senses.check({use: uses[use] for use in checked}, made_by="script", periods=None)
    has(senses.shares(by="genre", periods="every:100", where=None), "sense group period year uses share low high")
    assert senses.encode(encoder, uses=100) == "tiny" and len(senses.compare_encoders()) == 3
    senses.sort_by("tiny", alone=True)
    assert "tiny" in senses.methods(by=None, periods=None, where=None)
    senses.rename("ship", "vessel")
    senses.undo()
    senses.redo()
    assert "vessel" in senses.names()


def _rankings(project, encoder):
    model = project.train("auto", periods="every:50", settings={"window": 5})
    ranking = project.rank(name="changes", settings={"shuffle": "document", "within": "genre"})
    first = next(iter(has(ranking.table(), f"{COLUMNS} low high end_period end_year")))
    assert ranking.model is model and (first["word"], first["year"], first["verdict"]) == ("anchor", 1900, "stands out")
    assert len(ranking.contexts("anchor", period=first["period"])) and len(model.history("anchor")) == 4
    has(ranking.passages("anchor"), "side year before word after document citation use")
    arrivals = "word event period year count_before count_after per_million_before per_million_after witnesses kind"
    has(ranking.arrivals(), arrivals)
    options = {"words": ["anchor"], "ranking": ranking, "period": 1900, "name": "second", "settings": {"uses": 10}}
    rescoring = project.rescore(encoder, **options)
    assert isinstance(rescoring, wordtide.StoredRescoring) and project.rescorings() == [rescoring]
    has(rescoring.table(), "rank word change low high verdict period year first_rank first_change forms role distance")
    assert rescoring.ranking is ranking and project.delete(rescoring) == ["second"]
    network = project.rank("seq2seq", name="network", settings={"folds": 2, "epochs": 1})
    has(network.table(), f"{COLUMNS} course end_period end_year")
    assert "p" not in project.rank("split", name="untested", settings={"test": False}).table().columns


def _upkeep(project, scratch):
    (late := scratch / "late_1999.txt").write_text("Lawa anchor lawb.\n" * 10)
    project.add_texts(late, corpus="works", metadata=None, settings={})
    project.prepare_words(left_out_lines=["Printed in London"])
    assert project.ranking("changes").outdated
    assert project.update("changes", progress=wordtide.Progress())[-1].name == "changes"
    assert not project.rename("changes", "latest").outdated
    assert project.cautions() == project.merge_copies() == []
