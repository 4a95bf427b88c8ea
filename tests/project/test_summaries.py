"""The sentences on a ranked word are about one change point."""

from dataclasses import replace

import numpy as np

from wordtide.change.from_uses.explanation import artefacts
from wordtide.results.ranking.change_wording import verb_phrase
from wordtide.results.ranking.word_summary import summarise_word, word_statistics


def test_what_was_found_at_the_uses_own_change_point_is_not_said_of_another(study):
    ranking = study.rank("split")
    data = ranking.data
    row = data.row_of["anchor"]
    phrases = [artefacts.Artefact(artefacts.PHRASE, "sheet anchor")] * len(data.words)
    analysis = replace(data.analysis, changes=replace(data.changes, artefacts=phrases))
    analysis = replace(analysis, evidence=replace(data.evidence, p=np.full(len(data.words), 0.001)))

    ranking.data = replace(data, analysis=analysis)
    assert "shifted most in 1930" in summarise_word(ranking, "anchor")
    assert summarise_word(ranking, "anchor").endswith("”. Its passages differ by more than chance gives.")
    assert "sheet anchor" in ranking.warnings("anchor")[0]

    ranking.data = replace(data, analysis=analysis, onset=np.full(len(data.words), data.onset[row] + 2))
    assert "shifted most in 1950" in summarise_word(ranking, "anchor")
    assert "That date was not tested by itself. Over the word's whole history" in summarise_word(ranking, "anchor")
    assert any(part.endswith("for a change anywhere") for part in word_statistics(ranking, "anchor"))
    assert "sheet anchor" not in " ".join(ranking.warnings("anchor"))


def test_a_word_that_could_not_be_tested_is_not_said_to_differ_only_by_chance(study):
    ranking = study.rank("split")
    data = ranking.data
    untested = replace(data.evidence, p=np.full(len(data.words), np.nan))
    ranking.data = replace(data, analysis=replace(data.analysis, evidence=untested))
    assert summarise_word(ranking, "anchor").endswith("It is in too few sources to be tested against chance.")


def test_a_gradual_shift_is_not_called_the_most_gradual():
    assert verb_phrase("gradually over 1910–50", is_finding=True) == "changed gradually over 1910–50"
    assert verb_phrase("gradually over 1910–50", is_finding=False) == "shifted most over 1910–50"
