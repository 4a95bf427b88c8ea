"""A word's uses: their ids, their contexts and their vectors, as the window and the compiled code each read them."""

import numpy as np
import pytest
from scipy import sparse

from wordtide.change.significance.unit_means import departures
from wordtide.corpus.periods import Period
from wordtide.corpus.words.lexicon import LEFT_OUT
from wordtide.uses.encoders.company import CompanyEncoder
from wordtide.uses.encoders.frames import FrameEncoder
from wordtide.uses.encoders.wide import WideEncoder
from wordtide.uses.encoders.word_table import main_axes, pooled_text
from wordtide.uses.index import UseIndex
from wordtide.uses.sample import sample_uses
from wordtide.uses.sums import Sources, single_uses


def whole(corpus):
    return [Period("all", None, list(range(len(corpus.documents))), 0)]


def nothing(sample):
    return np.empty(0)


def both_samples(corpus, periods, word, most=4000):
    return sample_uses(corpus, periods, word, nothing), UseIndex(corpus, periods, [word], most).sample(0, nothing)


def test_contexts_skip_stop_words_and_stay_in_their_sentence(project, write):
    text = "Far away. The old ship of the line met a ship at sea. Ship. " + "the " * 90 + "last ship."
    project.import_texts(write({"a.txt": text}))
    corpus = project.prepare_words(stopwords=["the", "of", "a", "at"]).data
    for sample in both_samples(corpus, whole(corpus), "ship"):
        read = [[corpus.lexicon.words[n] if n != LEFT_OUT else "" for n in row[8:15]] for row in sample.contexts]
        assert sample.ids.tolist() == [4, 10, 13, 105]
        assert read == [
            ["", "old", "line", "met", "", "sea", ""],
            ["line", "met", "sea", "", "", "", ""],
            [""] * 7,
            ["", "last", "", "", "", "", ""],
        ]


def test_ids_outlast_new_word_rules_and_documents_that_are_left_out(project, write):
    first = project.import_texts(write({"a.txt": "A ship sails.", "b.txt": "The tall ship. Our tall ship sank."})).data
    project.edit_documents(leave_out="a.txt")
    revised = project.prepare_words(stopwords=["the"], phrases=["our tall"]).data
    assert [each.ids.tolist() for each in both_samples(first, whole(first), "ship")] == [[1, 5, 8]] * 2
    assert [each.ids.tolist() for each in both_samples(revised, whole(revised), "ship")] == [[5, 8]] * 2
    for phrase in both_samples(revised, whole(revised), "our tall"):
        assert {use: each.word for use, each in phrase.quote(np.ones(1), np.ones(1, bool), 1).items()} == {
            6: "Our tall"
        }


def test_the_window_and_the_ranking_take_the_same_uses_of_a_common_word(witnessed, monkeypatch):
    monkeypatch.setattr("wordtide.uses.sample.MOST_USES", 100)
    model = witnessed.model()
    window, compiled = both_samples(model.corpus.data, model.data.periods, "harp", 100)
    assert len(window) == 92 and window.totals.tolist() == [40, 40, 40, 336]
    for name in ("ids", "document", "period", "totals", "contexts"):
        assert np.array_equal(getattr(window, name), getattr(compiled, name))


@pytest.fixture
def indexed(witnessed):
    model = witnessed.model()
    index = UseIndex(model.corpus.data, model.data.periods, ["anchor"], 4000)
    return index, pooled_text(index.corpus, index.periods)


def test_the_company_encoder_written_out(indexed):
    index, text = indexed
    encoder = CompanyEncoder.learn(text)
    sample = index.sample(0, encoder.encode_compiled)
    every = sample.contexts[sample.contexts != LEFT_OUT]
    expected = np.zeros(32)
    for column, word in enumerate(sample.contexts[7]):
        if word != LEFT_OUT:
            association = max(0, np.log(np.mean(every == word) / encoder.background[word]))
            expected += encoder.table[word] * (0.1 + association) / (abs(column - 9.5) + 0.5) ** 0.5
    assert sample.vectors[7] == pytest.approx(expected / np.linalg.norm(expected), abs=1e-5)
    assert encoder.encode(sample) == pytest.approx(sample.vectors, abs=1e-5)


def test_the_wide_encoders_compiled_sums_are_those_of_its_vectors(indexed):
    index, text = indexed
    encoder = WideEncoder.learn(text)
    sample = index.sample(0, encoder.encode)
    sums, uses = encoder.sum_by(sample, sample.period, 4)
    assert uses.tolist() == [80] * 4
    assert sums == pytest.approx(np.array([sample.vectors[sample.period == n].sum(axis=0) for n in range(4)]), abs=1e-3)


def test_sums_by_source_and_period(indexed):
    index, text = indexed
    sample = index.sample(0, CompanyEncoder.learn(text).encode)
    sample.vectors[:2] = 0  # uses without a context count for nothing
    cells = Sources(np.arange(80) % 2, index.period_of).cells(sample)
    assert list(zip(cells.source, cells.period, strict=True)) == [(source, n) for source in (0, 1) for n in range(4)]
    assert cells.uses.tolist() == [38] + [40] * 7 and len(single_uses(sample)) == 318
    own = sample.vectors[(sample.document % 2 == 0) & (sample.period == 0)]
    assert cells.means(sample.vectors)[0] == pytest.approx(own[2:].mean(axis=0), abs=1e-6)


def test_departures_against_numpys_mahalanobis_distance(indexed):
    index, text = indexed
    sample = index.sample(0, CompanyEncoder.learn(text).encode)
    frames = FrameEncoder(index).encode(sample)
    rows = np.hstack([sample.vectors[:, :30], 0.7 * frames]).astype(float)
    rows -= rows.mean(axis=0)
    scatter = rows.T @ rows
    oddness = np.sqrt(np.diag(rows @ np.linalg.inv(scatter + np.eye(46) * 0.3 * scatter.trace() / 46) @ rows.T))
    found = departures(sample, frames, single_uses(sample))
    assert found[:, :46] == pytest.approx(rows * (oddness / oddness.mean())[:, None], abs=1e-4)


def test_frames_see_the_stop_words_that_contexts_skip(project, write):
    nouns, verbs = (
        " ".join(f"We {frame} {word} now." for word in words) * 5
        for frame, words in (("see the", ("ship", "address")), ("want to", ("sail", "address")))
    )
    project.import_texts(write({"a.txt": nouns, "b.txt": verbs}))
    corpus = project.prepare_words(stopwords=["the", "to"]).data
    index = UseIndex(corpus, whole(corpus), ["address", "ship", "sail"], 4000)
    address, ship, sail = (FrameEncoder(index).encode(index.sample(row, nothing)) for row in range(3))
    assert np.array_equal(address[0], ship[0]) and np.array_equal(address[-1], sail[0])
    assert np.linalg.norm(address[0] - address[-1]) > 0.5


def test_the_main_axes_are_numpys():
    rng = np.random.default_rng(0)
    matrix = (rng.random((200, 12)) @ rng.random((12, 150)) + 0.01 * rng.random((200, 150))).astype(np.float32)
    _, strengths, axes = np.linalg.svd(matrix)
    found = main_axes(sparse.csr_array(matrix), 10, power=0.5)
    assert np.abs(found) == pytest.approx(np.abs(axes[:10].T * strengths[:10] ** 0.5), abs=2e-3)
