"""What the classifier goes by besides the words around a use: its grammar, similar uses and a sense's quotations."""

import numpy as np
import pytest
from sklearn.neighbors import NearestNeighbors

from small_treebanks import AGDT, agdt
from wordtide import Project
from wordtide.corpus.search.query import word_hits
from wordtide.linalg.rows import unit_rows
from wordtide.senses.classification.classifier import with_class_prior
from wordtide.senses.classification.features import TOPIC_COLUMNS
from wordtide.senses.classification.grammar_features import read_grammar
from wordtide.senses.classification.similar_uses import DIMENSIONS, NeighbourEncoder


def imported(folder, files):
    (folder / "texts").mkdir()
    for name, text in files.items():
        (folder / "texts" / name).write_text(text, encoding="utf-8")
    project = Project.create(folder / "project")
    project.import_texts(folder / "texts")
    return project.corpus()


def sentence(voice="Act", relation="obj"):
    return f"1\trule\trule\tVERB\t_\tVoice={voice}\t0\troot\t_\t_\n2\tships\tship\tNOUN\t_\t_\t1\t{relation}\t_\t_\n\n"


@pytest.mark.parametrize("other", [sentence(voice="Mid"), sentence(relation="nsubj")], ids=["voice", "relation"])
def test_uses_with_the_same_words_are_told_apart_by_their_grammar(tmp_path, other):
    senses = imported(tmp_path, {"a.conllu": (sentence() + other) * 12}).senses("rule")
    first, second, *_ = senses.hits.starts.tolist()
    senses.define("govern")
    senses.define("begin")
    senses.label({first: "govern", second: "begin"}, made_by="person")
    predictions = senses.predictions()
    assert [predictions.names[each] for each in predictions.sense] == ["govern", "begin"] * 12
    assert "their annotated grammar" in senses.methods()


def test_partners_are_found_through_coordination_and_prepositions(tmp_path):
    corpus = imported(tmp_path, agdt(*AGDT)).data
    grammar = read_grammar(corpus, word_hits(corpus, "hold").starts)
    partners = {corpus.lexicon.words[each] for each in grammar.partners[0] if each >= 0}
    assert partners == {"men", "boys", "ships", "horses", "ports"}


def test_a_text_without_annotation_is_not_set_apart_by_that(tmp_path):
    bare = sentence().replace("Voice=Act", "_")
    senses = imported(tmp_path, {"a.conllu": sentence() * 4, "b.conllu": bare * 4}).senses("rule")
    assert not senses.predictions().features.matrix[:, TOPIC_COLUMNS.stop : -1].any()


def test_the_neighbours_are_scikit_learns_and_a_use_is_not_its_own():
    features = unit_rows(np.random.default_rng(0).normal(size=(30, DIMENSIONS))).astype(np.float32)
    nearest = NearestNeighbors(n_neighbors=6).fit(features).kneighbors(return_distance=False)
    expected = unit_rows(features[nearest].mean(axis=1))
    encoded = NeighbourEncoder(features).encode(features, np.arange(30))
    assert encoded @ encoded.T == pytest.approx(expected @ expected.T, abs=1e-4)


def test_quotations_set_the_prior_until_checks_outweigh_them():
    def odds(checks):
        probabilities = with_class_prior(
            np.full((41, 2), 0.5), np.arange(checks), np.ones(checks, int), np.array([31, 0])
        )
        return probabilities[-1, 0] / probabilities[-1, 1]

    assert odds(0) == pytest.approx(32**0.4)
    assert odds(40) < 0.3


def test_bare_references_make_a_sense_likelier_until_they_are_rejected(tmp_path):
    corpus = imported(tmp_path, {"a.conllu": sentence() * 3})
    rows = ["word,sense,gloss,reference", "rule,I,a,Cic. Rep. 1", *(f"rule,II,b,Cic. Rep. {n}" for n in range(2, 9))]
    (tmp_path / "lexicon.csv").write_text("\n".join(rows))
    senses = corpus.senses("rule")
    senses.take_from(Project(tmp_path / "project").import_dictionary(tmp_path / "lexicon.csv"))
    senses.label(dict(zip(senses.hits.starts.tolist(), ["I", "II"], strict=False)), made_by="person")
    odds = ((7 + 2) / (1 + 2)) ** 0.4  # each count gains the label and 1
    assert senses.predictions().sense[2] == 1
    assert senses.predictions().confidence[2] == pytest.approx(odds / (1 + odds), abs=1e-4)
    senses.reject(senses.quotations().column("quotation"))
    assert senses.predictions().confidence[2] == pytest.approx(0.5, abs=1e-4)
