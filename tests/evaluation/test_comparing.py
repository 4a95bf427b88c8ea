"""Models scored against related words: by hand, and beside SciPy."""

import csv
import io
import json

import numpy as np
import pytest
from scipy import stats

import planted
from wordtide import WordtideError
from wordtide.evaluation.relatedness.coverage import covered_entries
from wordtide.evaluation.relatedness.reading import READING_SETTINGS, is_word_benchmark, read_benchmark
from wordtide.settings import resolve

PEACE = "πόλεμος σπονδή ἥσυχος ἡσυχία σπένδω μάχη γαληνός πολιτεία συγγραφή ὁμολογέω νίκη ὄλβος γαλήνη φιλία".split()  # noqa: SIM905


def on_a_circle(project, write, name, words):
    """Each word is further from the first than the one before it."""
    text = "".join(f"{word} {np.cos(n / 10):.6f} {np.sin(n / 10):.6f}\n" for n, word in enumerate(words))
    return project.import_vectors(write({f"{name}.vec": text}, name) / f"{name}.vec", name=name)


def values(comparison, model=None):
    return {(r["metric"], r["subset"]): r["value"] for r in comparison.table() if model in (None, r["model"])}


@pytest.fixture
def peace(project, write):
    """The example of Stopponi et al. (2023), with invented numbers of proposers."""
    on_a_circle(
        project, write, "cbow", ["εἰρήνη", "διάλυσις", "σπονδή", "συμμαχία", "Λακεδαιμόνιος", "πολεμέω", "μάχη"]
    )
    on_a_circle(project, write, "ppmi", ["εἰρήνη", "πόλεμος", "συμμαχία", "Φίλιππος", "πολεμέω", "πρεσβεία", "μάχη"])
    votes = {"πόλεμος": 4, "σπονδή": 2}
    pairs = [{"pair": f"εἰρήνη, {w}", "frequency": votes.get(w, 1), "POS1": "N", "benchmark": "no"} for w in PEACE]
    return project.compare_models(
        write({"task1.json": json.dumps({"pairs": pairs})}) / "task1.json", models=["cbow", "ppmi"]
    )


def test_the_papers_example(peace):
    for model in ("cbow", "ppmi"):
        scores = values(peace, model)
        assert (scores["precision@5", "all"], scores["recall@5", "all"]) == pytest.approx((0.2, 1 / 14))
        assert scores["coverage", "all"] == pytest.approx(2 / 14)
    assert peace.neighbours("εἰρήνη", "cbow").column("verdict")[:3] == ["unjudged", "related", "unjudged"]


def test_weights_layers_ranks_and_common_pairs_by_hand(peace):
    scores = values(peace, "ppmi")
    assert scores["weighted_precision@5", "all"] == pytest.approx(4 / (4 + 4))
    assert scores["weighted_recall@5", "all"] == pytest.approx(4 / 18)
    assert scores["recall@5", "layer=several proposers"] == pytest.approx(1 / 14)
    assert scores["layer_recall@5", "layer=several proposers"] == pytest.approx(1 / 2)
    assert scores["precision@10", "layer=one proposer"] == pytest.approx(1 / 10)
    assert scores["median_rank", "all"] == (1 + 6) / 2 and scores["precision@5", "part_of_speech=noun"] == 0.2
    assert (scores["precision@5", "common"], scores["recall@10", "common"]) == (0, 1)  # only μάχη is in both
    assert peace.breakdown("k").column("precision") == pytest.approx([0.2, 0.2, 2 / 15])
    assert peace.breakdown("model", k=1).column("precision") == [0, 1]
    assert len(peace.breakdown(["layer", "k", "model"])) == 3 * 3 * 2


def test_of_two_words_that_are_one_to_the_model_only_its_own_spelling_is_covered(write):
    gold = write({"g.csv": "ship,sails\nship,sail\nship,ships\nship,mast\nboat,sails\n"}) / "g.csv"
    benchmark = read_benchmark(gold, resolve(READING_SETTINGS, {}))
    match_of = {"ship": "ship", "ships": "ship", "boat": "boat", "sail": "sail", "sails": "sail", "mast": None}
    assert covered_entries(benchmark, match_of) == [False, True, False, False, True]


def test_near_matches_are_shown_and_used_only_on_request(project, write):
    on_a_circle(project, write, "m", ["ναῦς", "Κορωνίς", "λέγω2", "Κύπρος", "ἱστός", "ὅρος", "ὄρος"])
    gold = (
        write({"g.csv": "".join(f"ναῦς,{w}\n" for w in ["κορωνίς", "λέγω", "Kύπρος", "ἱστός", "ορος", "οὐδείς"])})
        / "g.csv"
    )
    strict = project.compare_models(gold)
    near = dict(zip(strict.missing().column("word"), strict.missing().column("near_matches"), strict=True))
    assert near == {"κορωνίς": "Κορωνίς", "λέγω": "λέγω2", "Kύπρος": "Κύπρος", "ορος": "ὅρος, ὄρος", "οὐδείς": ""}
    assert project.compare_models(gold, settings={"near_matches": True}).pairs().column("rank") == [
        1,
        2,
        3,
        4,
        None,
        None,
    ]
    with pytest.raises(WordtideError, match="covers none"):
        project.compare_models(write({"e.csv": "sun,moon\ncat,dog\n"}) / "e.csv")


@pytest.fixture
def graded(write):
    chance, words = np.random.default_rng(0), [word for topic in planted.TOPICS.values() for word in topic]
    rows = [
        (seed, word, 50 * alike + int(chance.integers(50)), alike)
        for seed in words[::4]
        for word in [*chance.choice(planted.TOPICS[seed[:-1]], 4, replace=False), *chance.choice(words, 6)]
        for alike in [int(seed[:-1] == word[:-1])]
        if seed != word
    ]
    rows = list({row[:2]: row for row in rows}.values())
    text = "seed,word,score,related\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)
    return write({"graded.csv": text}, "gold") / "graded.csv", rows


def test_correlations_intervals_and_the_paired_test_against_scipy(study, graded):
    path, rows = graded
    good, poor = (study.train("svd", name=f"d{n}", settings={"dimensions": n}) for n in (16, 2))
    twin = study.train("svd", name="twin", settings={"dimensions": 16, "seed": 2})
    comparison = study.compare_models(path, models=[good, poor, twin], k=[10])
    scores, seeds = values(comparison, "d16"), list(dict.fromkeys(row[0] for row in rows))
    by_seed = [np.array([(good.similarity(a, b), score) for a, b, score, _ in rows if a == seed]) for seed in seeds]
    for name, correlate in (("spearman", stats.spearmanr), ("pearson", stats.pearsonr)):
        assert scores[name, "all"] == pytest.approx(correlate(*np.concatenate(by_seed).T)[0], abs=1e-4)
        assert scores[f"{name}_per_seed", "all"] == pytest.approx(
            np.mean([correlate(*s.T)[0] for s in by_seed]), abs=1e-4
        )

    related = {row[:2] for row in rows if row[3]}
    good_hits, poor_hits = (
        [np.mean([(seed, word) in related for word in model.neighbours(seed, k=10).column("word")]) for seed in seeds]
        for model in (good, poor)
    )
    own = next(row for row in comparison.standings("precision@10") if row["model"] == "d16")
    reference = stats.bootstrap([good_hits], np.mean, method="percentile", rng=0).confidence_interval
    assert (own["value"], own["low"], own["high"]) == pytest.approx((np.mean(good_hits), *reference), abs=0.006)
    p = {frozenset(row[:2]): row[-1] for row in comparison.differences("precision@10").rows}
    expected = stats.ttest_rel(good_hits, poor_hits).pvalue
    assert np.log(p[frozenset(("d16", "d2"))]) == pytest.approx(np.log(expected), rel=0.1, abs=0.1)
    order = list(comparison.standings("spearman"))
    assert order[1]["p"] > 0.05 and order[2]["model"] == "d2" and order[2]["p"] < 0.05


@pytest.mark.parametrize("kind", ["svd", "ppmi"])
def test_purity_by_hand(study, write, kind):
    """Two of the 18 words are filed under the wrong topic."""
    listed = [(topic, word) for topic in ("sea", "law", "war") for word in planted.TOPICS[topic][:6]]
    listed[0], listed[6] = ("law", "seaa"), ("war", "lawa")
    gold = write({"c.csv": "category,word\nsea,absent\n" + "".join(f"{a},{b}\n" for a, b in listed)}, "gold") / "c.csv"
    scores = values(study.compare_models(gold, models=study.train(kind)))
    assert scores == pytest.approx({("purity", "all"): 16 / 18, ("coverage", "all"): 18 / 19})


def test_thematic_fit_is_the_cosine_with_the_typical_fillers(treebank, write):
    model, words = treebank.train("svd", settings={"dimensions": 16}), ["seab", "seak", "lawb", "warc"]
    text = "".join(f"seaa\t{word}\t{9 - n}\n" for n, word in enumerate(words))
    comparison = treebank.compare_models(write({"dobj_annotation.txt": text}, "gold") / "dobj_annotation.txt")
    unit = lambda word: (vector := model.data.spaces[0].vector(word)) / np.linalg.norm(vector)  # noqa: E731
    prototype = np.mean([unit(r["word"]) for r in model.partners("seaa") if r["role"] == "objects"][:20], axis=0)
    fits = [unit(word) @ prototype / np.linalg.norm(prototype) for word in words]
    assert comparison.outputs.fit[0] == pytest.approx(fits, abs=1e-5)
    assert values(comparison)["thematic_fit", "all"] == pytest.approx(stats.spearmanr(fits, [9, 8, 7, 6])[0])


def test_the_command_line_knows_what_a_benchmark_is_for(study, graded, write, cli):
    rows = list(csv.DictReader(io.StringIO(cli("evaluate", study.path, graded[0], "-k", "3").stdout)))
    assert {("precision@3", "all"), ("spearman", "all")} <= {(row["metric"], row["subset"]) for row in rows}
    assert rows[0]["model"] == "decades (1950)"
    assert "precision@5,all" in cli("evaluate", study.path, graded[0]).stdout
    assert (
        "mean_rank,all" in cli("evaluate", study.path, write({"changed.txt": "anchor\nradio"}) / "changed.txt").stdout
    )


@pytest.mark.shared_data
def test_every_real_benchmark_is_read_whole(shared_data):
    folder, settings = shared_data("benchmarks", lambda name: "dwug" not in name), resolve(READING_SETTINGS, {})
    for file in [*folder.glob("wordsim/*.txt"), *folder.glob("sp10k/*annotation.txt")]:
        rows = [line.split() for line in file.read_text().splitlines()]
        assert [pair[:3] for pair in read_benchmark(file, settings).pairs] == [(a, b, float(s)) for a, b, s in rows]
        assert is_word_benchmark(file)
    assert (
        "1,438 pairs of 36 seed words, 398 related"
        in read_benchmark(folder / "agree/2_agree_task2.json", settings).describe()
    )
    assert len(read_benchmark(folder / "pollux_lexicon.txt", settings).seeds) == 23
    assert "402 words in 21" in read_benchmark(folder / "categorisation/ap.csv", settings).describe()
