"""Shares from a checked sample, and senses from colleagues."""

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.linear_model import Ridge
from sklearn.metrics import cohen_kappa_score

from uses.test_senses import teach, truth
from wordtide import WordtideError
from wordtide.uses.senses import estimates
from wordtide.uses.senses.sorter import PENALTY, Sorter


def test_wilsons_interval_is_scipys():
    assert estimates.wilson(7 / 20, 20) == pytest.approx(tuple(binomtest(7, 20).proportion_ci(method="wilson")))


def test_an_estimate_by_hand():
    """Of 60 guessed as 0, three of four checks are; of 40 guessed as 1, one of four is 0."""
    guesses, answers = np.array([0] * 4 + [1] * 4 + [0] * 56 + [1] * 36), np.array([0, 0, 0, 1, 0, 1, 1, 1])
    found = estimates.estimate(guesses, answers, 2)
    assert found.share == pytest.approx([0.6 * 3 / 4 + 0.4 / 4, 0.45])
    lows = estimates.wilson(3 / 4, 4 * 59 / 56)[0], estimates.wilson(1 / 4, 4 * 39 / 36)[0]
    assert found.low[0] == pytest.approx(0.55 - np.hypot(0.6 * (3 / 4 - lows[0]), 0.4 * (1 / 4 - lows[1])))
    assert estimates.checks_to_halve(10, 10**9) == 30 and estimates.checks_to_halve(50, 100) == 30


@pytest.mark.parametrize(("right", "most"), [(0.95, 1), (0.5, 0.98), (0.1, 0.98)])
def test_intervals_hold_however_the_sorting_errs(right, most):
    """Thirty checks without an error cannot show that there are few, so a near-perfect sorter gets room to spare."""
    chance, holds = np.random.default_rng(0), []
    for _ in range(700):
        senses = chance.choice(3, 300, p=chance.dirichlet([2, 2, 2]))
        guesses = np.where(chance.random(300) < right, senses, 0)
        found, true = estimates.estimate(guesses, senses[:30], 3), np.bincount(senses, minlength=3) / 300
        holds += ((found.low <= true) & (true <= found.high)).tolist()
    assert 0.92 <= np.mean(holds) <= most


def test_the_random_order_never_changes():
    """SplitMix64's first outputs for the seeds 0 to 3 begin e2, 91, 97 and 1d."""
    assert estimates.random_order(np.arange(4)).tolist() == [3, 1, 2, 0]


def test_an_example_is_judged_as_if_it_had_not_been_given():
    clues, senses = np.random.default_rng(0).normal(size=(12, 5)).astype(np.float32), np.arange(12) % 2
    chances = Sorter(clues, senses, np.ones(12), 2).chances(clues, np.arange(12))
    score = Ridge(PENALTY, fit_intercept=False).fit(clues[1:], 0.5 - senses[1:]).predict(clues[:1])[0]
    assert np.log(chances[0, 0] / chances[0, 1]) == pytest.approx(5 * 2 * score, abs=1e-4)


def check(senses, number, **scope):
    truths = {row["use"]: truth(row) for row in senses.uses()}
    senses.check(
        {use: truths[use] for use in senses.to_check(number, **scope)}, made_by="person", periods=scope.get("periods")
    )


def test_checks_overrule_a_sorting_that_is_wrong(study):
    senses = study.corpus().senses("anchor")
    senses.label({row["use"]: "sea" if row["year"] >= 1930 else "law" for row in senses.uses()}, made_by="model")
    before = next(row for row in senses.shares(periods="cuts:1930") if row["sense"] == "sea")
    assert (before["share"], before["status"]) == (0, "unchecked")
    check(senses, 40, periods="cuts:1930")
    after = next(row for row in senses.shares() if row["sense"] == "sea")
    assert (after["share"], after["high"], after["status"], after["checked"]) == (1, 1, "checked", 20) and 0.8 < after[
        "low"
    ] < 0.9
    assert "40 uses in all were drawn, at random" in senses.methods() and "had 0 of the 40 right" in senses.methods()
    assert "labelled by a model" in senses.methods()


def test_examples_are_no_checks_and_a_split_asks_again(study):
    senses = study.corpus().senses("anchor")
    teach(senses, 30)
    assert set(senses.shares().column("status")) == {"unchecked"}
    check(senses, 20, periods="cuts:1930")
    assert senses.shares().column("checked") == [10] * 4
    senses.split("law")
    assert senses.shares().column("checked")[:2] == [10, 0]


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
    items = campaign.ledger.file.items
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
    file = campaign.ledger.file
    for item in file.items.values():
        campaign.judge("A", item.id, 4 if file.passages[item.first].later == file.passages[item.second].later else 1)
    senses = study.corpus().senses("anchor")
    assert campaign.give_senses(senses) == "Made 2 senses from 18 judged pairs."
    assert len({(row["sense"], truth(row)) for row in senses.uses()}) == 2 and not senses.are_suggested
