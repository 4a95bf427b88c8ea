"""A project with a result of every kind, for the tests that damage, move and delete them."""

import hashlib
import shutil

import stand_in
from wordtide import Project
from wordtide.results.kinds import RESULT_KINDS

BY_KIND = {
    "corpus": "letters",
    "model": "decades",
    "ranking": "changes",
    "stability": "steady",
    "rescoring": "second",
    "evaluation": "scores",
    "experiment": "planted",
    "comparison": "contest",
    "campaign": "ratings",
    "dictionary": "glossary",
}
GLOSSARY = "word,sense,gloss,quotation\nharbour,I,a port,seaa harbour seab\n"
NAMES = tuple(BY_KIND[kind.stored.kind] for kind in RESULT_KINDS)  # a kind that is missing above stops every test


def build(study, folder):
    project = Project(shutil.copytree(study, folder / "every kind"))
    (folder / "changed.txt").write_text("anchor\nradio\n")
    (folder / "pairs.csv").write_text("word1,word2,score\nseaa,seab,9\nseaa,lawa,1\nlawa,lawb,8\nwara,songa,2\n")
    campaign = project.start_campaign("rate", name="ratings", words=["seaa"], models=["decades"])
    campaign.judge("one", campaign.items().rows[0][0], 70)
    (folder / "glossary.csv").write_text(GLOSSARY)
    project.import_dictionary(folder / "glossary.csv")
    project.evaluate(folder / "changed.txt", name="scores")
    project.test_methods("random", name="planted", settings={"levels": "0", "repeats": 1})
    project.compare_models(folder / "pairs.csv", name="contest")
    project.check_stability(name="steady", settings={"runs": 0})
    with stand_in.reading_by():
        project.rescore(stand_in.write_model(folder / "tiny"), name="second", settings={"top": 2, "uses": 10})
    return project.path


def exported(path, name, scratch):
    """A digest of the result's main table, read through a project that is opened anew."""
    return hashlib.sha256(Project(path).result(name).export(scratch / "table.csv")[0].read_bytes()).hexdigest()
