"""A ranking may take over another's reading of the passages, but only one that it would have made itself."""

from wordtide.results.ranking.operations import _known_reading


def test_a_reading_is_shared_only_at_the_same_least_count(witnessed):
    model, least = witnessed.model(), witnessed.ranking().recipe["settings"]["min_count"]
    same, other = (model.plan_ranking("auto", {"min_count": each}) for each in (least, least + 1))
    assert other.words == same.words
    assert _known_reading(witnessed, model, same) is not None
    assert _known_reading(witnessed, model, other) is None
