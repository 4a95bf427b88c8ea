"""A word's forms, features and partners, against counts by hand, and the coverage of their intervals."""

import csv

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.stats import binomtest

from sentences_with_have import write_treebank
from wordtide import WordtideError
from wordtide.concepts.grammar.profile import Profile
from wordtide.corpus.partition import beside_the_rest
from wordtide.stats.clustered_shares import clustered_shares


@pytest.fixture
def corpus(project, tmp_path):
    return project.import_texts(tmp_path / "trees", metadata=write_treebank(tmp_path / "trees"))


def counts(table, feature, *columns):
    rows = (row for row in table if row["feature"] == feature)
    return {tuple(row[key] for key in ("value", *columns)): (row["count"], row["total"]) for row in rows}


def test_counts_by_hand(corpus):
    table = corpus.grammar("have")
    assert counts(table, "form") == {("has",): (6, 8), ("held",): (2, 8)}
    assert counts(table, "Voice") == {("Act",): (6, 8), ("Mid",): (2, 8)}
    # Both conjuncts count, and “ships and ships” is one use.
    assert counts(table, ">obj") == {("ship",): (5, 6), ("peace",): (3, 6)}
    assert counts(table, ">obj[Case]") == {("Acc",): (6, 6)}
    assert counts(table, ">preposition") == {("in",): (2, 2)}
    of_peace = corpus.grammar("peace")
    assert counts(of_peace, "<verb") == {("have",): (5, 5)}
    assert counts(of_peace, "<") == {("obj",): (3, 5), ("adv",): (2, 5)}
    assert counts(of_peace, "<>and") == {("ship",): (2, 2)}


def test_a_phrase_is_not_its_own_partner(corpus):
    assert counts(corpus.grammar("have ship"), ">obj") == {("peace",): (2, 3), ("ship",): (1, 3)}


def test_the_command_counts_by_period_and_a_range_of_years_lies_in_one(corpus, project, cli):
    output = cli("grammar", project.path, "have", "--periods", "cuts:1850", "--feature", "voice").stdout
    rows = list(csv.DictReader(output.splitlines()))
    assert [(row["value"], row["count"], row["total"], row["sources"]) for row in rows] == [
        *(("Act", "4", "4", "2"), ("Act", "2", "4", "2"), ("Mid", "0", "4", "2"), ("Mid", "2", "4", "2"))
    ]
    assert all(float(row["low"]) <= float(row["share"]) <= float(row["high"]) for row in rows)
    with pytest.raises(WordtideError, match="Voice"):
        corpus.grammar("have", features="Voise")


def test_each_share_has_the_passages_of_its_query(corpus):
    whole = corpus.definitions.partition("cuts:1850", spread=False)
    partition = beside_the_rest(whole, {"genre": "verse"})
    profile = Profile({word: corpus.find(word) for word in ("have", "peace")}, partition)
    for key, pattern in {"Voice": "{}[Voice={}]", ">obj": "{} >obj {}", "<obj": "{} <obj {}"}.items():
        shares = profile.shares(profile.block(key))
        for (sample, value), count in np.ndenumerate(shares.estimates.counts):
            cell, subject = shares.samples[sample]
            found = corpus.find(pattern.format(list(profile.subjects)[subject], shares.block.values[value])).starts
            found = found[np.isin(corpus.data.document_of(found), partition.documents(cell))]
            assert profile.uses_with(shares.block, value, shares.samples[sample]).starts.tolist() == found.tolist()
            assert count == len(found)


def test_plain_texts_have_forms_and_one_text_gives_no_interval(project, write):
    corpus = project.import_texts(write({"a.txt": "Cold wars end. The cold war and a cold War."}))
    table = corpus.grammar("cold war* OR end")
    assert counts(table, "form") == {("cold war",): (2, 4), ("cold wars",): (1, 4), ("end",): (1, 4)}
    assert {(row["feature"], row["low"], row["high"]) for row in table} == {("form", 0, 1)}


def test_without_clusters_the_interval_is_wilsons():
    outcomes = csr_array((np.arange(1000) < 300)[:, None].astype(float))
    shares = clustered_shares(outcomes, np.ones(1000), np.zeros(1000, int))
    expected = binomtest(300, 1000).proportion_ci(method="wilson")
    assert (shares.low.item(), shares.high.item()) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(("truth", "correlation"), [(0.4, 0.1), (0.05, 0.02)])
def test_intervals_cover_the_truth_where_sources_differ(truth, correlation):
    rng = np.random.default_rng(0)
    sizes = np.ceil(rng.lognormal(3, 1.5, 90)).astype(int)
    rates = rng.beta(truth * (1 / correlation - 1), (1 - truth) * (1 / correlation - 1), (90, 400))
    shares = clustered_shares(csr_array(rng.binomial(sizes[:, None], rates)), sizes, np.arange(90) // 15)
    assert 0.93 < np.mean((shares.low <= truth) & (truth <= shares.high)) < 0.99
