"""The contract that every kind of model must keep."""

import numpy as np
import pytest

from planted import TOPICS, topic_of
from wordtide import Progress, Project, WordtideError
from wordtide.models.kinds import KINDS
from wordtide.models.space import is_sparse

pytestmark = pytest.mark.parametrize(
    ("kind", "settings"),
    [*((kind, {"dimensions": 16}) for kind in KINDS), ("svd", {"dimensions": 16, "axes": "separate"})],
)


def test_it_finds_the_planted_topics_after_reopening(study, kind, settings):
    study.train(kind, periods="cuts:1930", settings=settings)
    model = Project(study.path).model()
    for topic, words in TOPICS.items():
        near = model.neighbours(words[0], k=5).column("word")
        assert {topic_of(word) for word in near if word not in ("anchor", "radio")} == {topic}
    assert topic_of(model.neighbours("anchor", period=1900).rows[0][0]) == "sea"
    assert topic_of(model.neighbours("anchor", period="1930-50").rows[0][0]) == "law"


@pytest.mark.parametrize("method", ["split", "procr"])
def test_the_planted_changes_lead_the_ranking_with_their_dates(study, kind, settings, method):
    study.train(kind, periods="every:10", settings=settings)
    top = {
        row["word"]: (row["year"], row["periods"], row["first_period"]) for row in list(study.rank(method).table())[:2]
    }
    assert top == {"anchor": (1930, 6, "1900–09"), "radio": (1940, 4, "1920–29")}


def test_the_bytes_do_not_depend_on_the_number_of_threads(study, kind, settings):
    models = [study.train(kind, periods="every:10", settings=settings | {"threads": threads}) for threads in (1, 3)]
    assert models[0].content_hash == models[1].content_hash
    assert models[0].recipe == models[1].recipe


def test_a_tiny_corpus_trains(project, write, kind, settings):
    project.import_texts(write({"1900.txt": "a b c a b. lone.", "1950.txt": "b c d e b a"}))
    model = project.train(kind, periods="auto", settings=settings | {"min_count": 1})
    for space in model.data.spaces:
        assert np.isfinite(space.matrix.data if is_sparse(space.matrix) else space.matrix).all()
        assert (space.lengths > 0).all()
    assert np.isfinite(project.rank().table().column("change")).all()


def test_too_little_text_is_refused(project, write, kind, settings):
    project.import_texts(write({"1900.txt": "one two three"}))
    with pytest.raises(WordtideError, match="too little text"):
        project.train(kind, settings=settings)


def test_a_very_long_sentence_is_trained_on_to_its_end(project, write, kind, settings):
    project.import_texts(write({"a.txt": "a b c d e " * 6000 + "x p y p " * 300 + "q r s " * 300}))
    assert project.train(kind, settings=settings | {"sample": 0}).neighbours("x", k=1).rows[0][0] in ("y", "p")


def test_stopping_leaves_nothing(study, kind, settings):
    def stop(fraction, message):
        if fraction > 0.8:
            raise KeyboardInterrupt

    before = sorted(study.path.rglob("*"))
    with pytest.raises(KeyboardInterrupt):
        study.train(kind, periods="every:10", settings=settings, progress=Progress(stop))
    assert sorted(study.path.rglob("*")) == before
