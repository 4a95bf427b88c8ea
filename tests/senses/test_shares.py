"""Shares from a checked sample, and senses from colleagues."""

import random

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.linear_model import Ridge
from sklearn.metrics import cohen_kappa_score, silhouette_score

from senses.test_senses import teach, truth
from wordtide import WordtideError
from wordtide.linalg.rows import unit_rows
from wordtide.senses import sampling
from wordtide.senses.classification.classifier import RIDGE_PENALTY, SOFTMAX_SCALE, RidgeClassifier, with_class_prior
from wordtide.senses.classification.clusters import cosine_silhouette
from wordtide.senses.quantification import estimates
from wordtide.senses.quantification.confusion_matrix import normalised
from wordtide.stats.confidence_intervals import wilson_interval


def test_wilsons_interval_is_scipys():
    assert wilson_interval(7 / 20, 20) == pytest.approx(tuple(binomtest(7, 20).proportion_ci(method="wilson")))


def test_the_silhouette_is_scikit_learns():
    labels = np.arange(30) % 3
    points = unit_rows(np.random.default_rng(0).normal(size=(30, 5)) + np.eye(5)[labels])
    assert cosine_silhouette(points, labels) == pytest.approx(silhouette_score(points, labels, metric="cosine"), 1e-5)


def simulated(chance, guessing, checks, mixes=None):
    """The estimate, the true shares and those of the guesses, for three senses in four periods of 500 uses."""
    mixes = chance.dirichlet([2, 2, 2], 4) if mixes is None else mixes
    senses = np.array([chance.choice(3, 500, p=mix) for mix in mixes])
    guesses = guessing(senses)
    known, guessed = (np.eye(3)[each].sum(axis=1) for each in (senses[:, :checks], guesses[:, checks:]))
    drawn = guesses[:, :checks].ravel(), senses[:, :checks].ravel(), normalised(guessed).mean(axis=0)
    found = estimates.estimate_shares(
        estimates.CellCounts(known, guessed, guessed),
        estimates.Checks(*drawn, np.ones(3, bool), np.zeros(3, bool)),
        np.eye(4).repeat(checks, axis=1),
    )
    return found, *(np.eye(3)[each].mean(axis=1) for each in (senses, guesses))


def right_or_random(chance, right):
    return lambda senses: np.where(chance.random(senses.shape) < right, senses, chance.integers(3, size=senses.shape))


def test_more_checks_mend_a_biased_sorting_and_all_of_them_count_it():
    chance = np.random.default_rng(0)

    def error(checks):
        runs = (simulated(chance, lambda senses: senses * (chance.random((4, 500)) < 0.6), checks) for _ in range(25))
        return np.mean(
            [np.abs([found.share - true, sorted_ - true]).mean(axis=(1, 2)) for found, true, sorted_ in runs], 0
        )

    (few, unaided), (more, _), (most, _) = error(5), error(20), error(499)
    assert most < 0.001 < more < few < 0.6 * unaided


def test_intervals_hold_in_a_period_where_the_sorting_is_much_worse():
    chance = np.random.default_rng(0)

    def guessing(senses):
        guesses = right_or_random(chance, 0.92)(senses)
        guesses[0] *= chance.random(500) < 0.3
        return guesses

    runs = (simulated(chance, guessing, 5) for _ in range(150))
    holds = np.array([(found.low <= true) & (true <= found.high) for found, true, _ in runs])
    assert holds.mean() >= 0.95 and holds[:, 0].mean() >= 0.92


def test_pooling_does_not_carry_a_new_sense_back_into_earlier_periods():
    chance = np.random.default_rng(0)
    mixes = [[0, 0.5, 0.5]] * 2 + [[0.8, 0.1, 0.1]] * 2
    runs = [simulated(chance, right_or_random(chance, 0.75), 10, mixes) for _ in range(25)]
    assert np.mean([found.share[0, 0] for found, *_ in runs]) < 0.7 * np.mean([each[2][0, 0] for each in runs])


def test_every_use_has_the_same_chance_of_a_check():
    drawn = [sampling.next_checks([np.arange(20)], np.arange(20) + 20 * n, np.zeros(20, bool), 5) for n in range(800)]
    assert np.bincount(np.ravel(drawn)) / 800 == pytest.approx([0.25] * 20, abs=0.05)
    assert sampling.checks_to_halve(10, 10**9) == 30 and sampling.checks_to_halve(50, 100) == 30


def test_a_check_is_weighed_by_the_other_checks_alone():
    """Of four checks, three have sense 0. Each count gains 1 + 0.05 × 4."""
    probabilities = with_class_prior(np.full((5, 2), 0.5), np.arange(4), np.array([0, 0, 0, 1]))
    assert (probabilities[:, 0] / probabilities[:, 1])[[0, 3, 4]] == pytest.approx(
        np.array([3.2 / 2.2, 4.2 / 1.2, 4.2 / 2.2]) ** 0.7
    )


def test_the_random_order_never_changes():
    """SplitMix64's first outputs for the seeds 0 to 3 begin e2, 91, 97 and 1d."""
    assert sampling.random_order(np.arange(4)).tolist() == [3, 1, 2, 0]


def test_an_example_is_judged_as_if_it_had_not_been_given():
    features, senses = np.random.default_rng(0).normal(size=(12, 5)).astype(np.float32), np.arange(12) % 2
    probabilities = RidgeClassifier(features, senses, np.ones(12), 2).probabilities(features, np.arange(12))
    score = Ridge(RIDGE_PENALTY, fit_intercept=False).fit(features[1:], 0.5 - senses[1:]).predict(features[:1])[0]
    assert np.log(probabilities[0, 0] / probabilities[0, 1]) == pytest.approx(SOFTMAX_SCALE * 2 * score, abs=1e-4)


def check(senses, number, **scope):
    truths = {row["use"]: truth(row) for row in senses.uses()}
    senses.check({use: truths[use] for use in senses.to_check(number, **scope)}, made_by="person")


def checks_counted(senses, **scope):
    return [row["checked"] for row in senses.shares(**scope) if row["sense"] == "sea"]


def test_checks_overrule_a_sorting_that_is_wrong(study):
    senses = study.corpus().senses("anchor")
    senses.label({row["use"]: "sea" if row["year"] >= 1930 else "law" for row in senses.uses()}, made_by="model")
    before = next(row for row in senses.shares(periods="cuts:1930") if row["sense"] == "sea")
    assert (before["share"], before["status"]) == (0, "unchecked")
    check(senses, 40, periods="cuts:1930")
    after = next(row for row in senses.shares(periods="cuts:1930") if row["sense"] == "sea")
    assert (after["high"], after["status"], after["checked"]) == (1, "checked", 20)
    assert 0.75 < after["low"] < 0.95 < after["share"]
    assert "40 uses in all were drawn, at random" in senses.methods() and "had 0 of the 40 right" in senses.methods()
    assert "labelled by a model" in senses.methods()


@pytest.mark.parametrize("made_by", ["person", "script"])
def test_a_check_tests_the_label_that_a_model_gave(study, made_by):
    """The labels are random, so the program's own sorting could not repeat them."""
    senses, chance = study.corpus().senses("anchor"), random.Random(0)
    labels = {use: chance.choice(["sea", "law"]) for use in senses.uses().column("use")}
    senses.label(labels, made_by="model")
    senses.check({use: "law" if labels[use] == "sea" else "sea" for use in senses.to_check(20)}, made_by=made_by)
    assert "had 0 of the 20 right" in senses.methods()


def test_checks_that_agree_move_nothing_and_serve_any_periods(study):
    senses = study.corpus().senses("radio")
    uses = senses.uses().column("use")
    senses.label(dict.fromkeys(uses[:6:2], "sea") | dict.fromkeys(uses[1:6:2], "land"), made_by="person")
    before, guesses = senses.shares(), {row["use"]: row["sense"] for row in senses.uses()}
    senses.check({use: guesses[use] for use in senses.to_check(20)})
    assert senses.shares().column("share") == pytest.approx(before.column("share"), abs=1e-6)
    for periods in ("every:10", "cuts:1945"):
        assert sum(checks_counted(senses, periods=periods)) == 20
        assert set(senses.shares(periods=periods).column("status")) == {"checked"}


def test_the_blind_answer_counts_and_not_a_later_label(study):
    senses = study.corpus().senses("anchor")
    senses.label({row["use"]: truth(row) for row in senses.uses()}, made_by="model")
    check(senses, 20)
    before = senses.shares().column("share")
    checked = [row["use"] for row in senses.uses() if row["how"] == "checked"]
    senses.label(dict.fromkeys(checked, "sea"), made_by="person")
    assert senses.shares().column("share") == before and "20 of the 20 right" in senses.methods()


def test_examples_are_no_checks_and_a_split_asks_again(study):
    senses = study.corpus().senses("anchor")
    teach(senses, 30)
    assert set(senses.shares().column("status")) == {"unchecked"}
    check(senses, 20, periods="cuts:1930")
    assert checks_counted(senses, periods="cuts:1930") == [10, 10]
    senses.split("law")
    assert checks_counted(senses, periods="cuts:1930") == [10, 0]


RIVER = ["mud", "reed", "fish", "wet", "low", "green", "swan"]
MONEY = ["coin", "loan", "debt", "gold", "rich", "vault", "cash"]


def letters(numbers):
    """Each has a bank of a river or of money three times, and the Bank Council once."""

    def text(number):
        chance = random.Random(number)
        topics = RIVER, MONEY, chance.choice([RIVER, MONEY])
        lines = ["{} {} bank {} {}.".format(*chance.sample(each, 4)) for each in topics]
        return " ".join([*lines, f"Bank Council sat on day {number}."])

    return {f"{1900 + number % 40} letter {number:03}.txt": text(number) for number in numbers}


def banks(corpus):
    senses = corpus.senses("bank")
    return senses, {row["use"]: "sea" if row["after"].split()[0] in RIVER else "money" for row in senses.uses()}


def test_all_checks_count_after_texts_are_added_and_the_new_ones_are_sampled(project, write):
    senses, truths = banks(project.import_texts(write(letters(range(200)))))
    senses.label(truths, made_by="model")
    senses.check({use: truths[use] for use in senses.to_check(200)})
    senses = project.add_texts(write(letters(range(200, 210)), "more")).senses("bank")
    assert sum(checks_counted(senses)) == 200
    assert sum(use not in truths for use in senses.to_check(10)) >= 5
    again = project.import_texts(write(letters(range(200)) | letters(range(200, 210)), "all"), name="again")
    assert sum(checks_counted(again.senses("bank"))) == 200


def test_a_phrase_is_exact_and_can_be_set_aside(project, write):
    senses, truths = banks(project.import_texts(write(letters(range(40)))))
    senses.define("sea")
    assert senses.names() == ["“bank council”", "sea"]
    in_phrase = {row["use"] for row in senses.uses() if row["how"] == "rule"}
    senses.label({use: name for use, name in truths.items() if use not in in_phrase}, made_by="model")
    assert len(in_phrase) == 40 and not in_phrase & set(senses.to_check(1000))
    unchecked = senses.shares()
    senses.check({use: truths[use] for use in senses.to_check(10)})
    exact = [row for row in (*unchecked, *senses.shares()) if row["sense"] == "“bank council”"]
    assert {row[key] for row in exact for key in ("share", "low", "high")} == {0.25}
    senses.set_aside("“bank council”")
    assert set(senses.shares().column("sense")) == {"sea", "money"}
    assert sum(row["total"] for row in senses.shares() if row["sense"] == "sea") == 120
    assert "40 uses of “bank council” were set aside" in senses.methods()


def test_examples_of_two_senses_do_not_swell_a_third(yearly):
    """They contradict the suggested groups, which leaves the first two senses with little to go by."""
    senses = yearly.corpus().senses("mint")
    senses.keep_suggestions()
    first, second, *others = senses.names()
    before = {row["use"]: row["sense"] for row in senses.uses()}
    swapped = {first: second, second: first}
    senses.label(dict([(use, swapped[name]) for use, name in before.items() if name in swapped][::20]))
    assert others and all(before[row["use"]] == row["sense"] for row in senses.uses() if row["sense"] in others)


def test_ask_me_offers_a_doubtful_use(study):
    senses = study.corpus().senses("anchor")
    given = teach(senses, 1)
    confidence = dict(zip(*map(senses.uses().column, ("use", "confidence")), strict=True))
    asked = senses.to_ask(5)
    assert len(set(asked) - set(given)) == 5 and confidence[asked[0]] < np.median(list(confidence.values()))


def test_colleagues_name_senses_and_their_answers_become_checks(study, tmp_path):
    import krippendorff

    senses = study.corpus().senses("anchor")
    with pytest.raises(WordtideError, match="needs two senses"):
        study.start_campaign("sense", words=["anchor"])
    teach(senses)
    campaign = study.start_campaign("sense", words=["anchor"], settings={"passages": 12, "periods": "cuts:1930"})
    truths = {row["use"]: truth(row) for row in senses.uses()}
    items = campaign.judgment_log.file.items
    first = [truths[int(item.origin)] for item in items.values()]
    second = ["unclear", *first[1:]]
    for item, one in zip(items, first, strict=True):
        campaign.judge("A", item, one.upper())
    campaign.send("B", sheet := tmp_path / "b.csv")
    assert campaign.outcome().annotators().rows[-1] == ("B", "colleague who has not replied", 0, 0, 12)
    numbers = {"sea": 1, "law": 2, "unclear": 0}
    sheet.write_text(
        "item,answer,annotator\n"
        + "".join(f"{item},{numbers[name]},B\n" for item, name in zip(items, second, strict=True))
    )
    assert campaign.merge(sheet) == 12
    coded = [[numbers[name] for name in own] for own in (first, second)]
    assert campaign.alpha() == pytest.approx(krippendorff.alpha(coded, level_of_measurement="nominal"))
    assert campaign.agreement().column("kappa") == pytest.approx([cohen_kappa_score(first, second)])
    senses.rename("sea", "of ships")
    assert campaign.give_senses(senses) == "Took 11 new answers as checks. Left for you to check: 1 with no majority."
    assert {row["sense"] for row in senses.uses() if row["how"] == "checked"} == {"of ships", "law"}
    with pytest.raises(WordtideError, match="no sense “sky”"):
        campaign.judge("A", next(iter(items)), "sky")


def test_compared_passages_seed_senses(study):
    campaign = study.start_campaign("durel", settings={"top": 1, "others": 0, "pairs": 6})
    file = campaign.judgment_log.file
    for item in file.items.values():
        campaign.judge("A", item.id, 4 if file.passages[item.first].later == file.passages[item.second].later else 1)
    senses = study.corpus().senses("anchor")
    assert campaign.give_senses(senses) == "Made 2 senses from 18 judged pairs."
    assert len({(row["sense"], truth(row)) for row in senses.uses()}) == 2 and not senses.are_suggested
