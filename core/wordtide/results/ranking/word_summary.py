"""What a ranking says of one word, in plain words: what changed, when, and how sure that is."""

import math

from wordtide.change.frequency_peers import NO_CHANGE
from wordtide.change.from_uses.detection import verdicts
from wordtide.change.from_uses.explanation import artefacts
from wordtide.change.ranking import Ranking
from wordtide.corpus.dates.years import YearRange, year_label
from wordtide.results.ranking.change_wording import (
    PREPOSITIONS,
    describe_change_point,
    describe_mix,
    plural_of_column,
    verb_phrase,
)
from wordtide.results.ranking.grammar_history import GrammarHistory
from wordtide.results.ranking.stored import StoredRanking
from wordtide.stats.false_discovery import SIGNIFICANT_Q
from wordtide.uses.sources import source_noun
from wordtide.wording import join_and, plural

_VERDICT_SENTENCES = {
    verdicts.STANDS_OUT: "That stands out among words of its frequency.",
    verdicts.MAY_STAND_OUT: "That is more than chance, but it may be no more than the drift that most words show.",
    verdicts.ORDINARY: "Its uses as a whole moved no further than is ordinary, though a rare sense may have grown.",
}
_UNSURE = "The evidence does not show whether it changed more than most words."


def summarise_word(ranking: StoredRanking, word: str) -> str:
    """Return a word's history in a sentence, and the verdict on it."""
    data = ranking.data
    if (row := data.row_of.get(word)) is None:
        reason = f"it is frequent enough in too few {'periods' if data.is_dated else 'groups'}"
        return f"“{word}” is not ranked: {reason}{', or lacks what was compared' if data.is_by_grammar else ''}."
    if data.is_by_grammar:
        return GrammarHistory(ranking, word).summary()
    changes = data.changes if data.is_by_uses else None
    if changes is not None and (artefact := changes.artefacts[row]).key == artefacts.MIX:
        change = _describe_change(data, row, is_finding=False)
        return f"{change} That does not hold once the mix of {plural_of_column(artefact.detail)} is held fixed."
    if changes is None or data.evidence is None:
        return f"{_describe_change(data, row, is_finding=False)} {_describe_test(ranking, row)}"
    verdict = changes.verdict[row]
    is_finding = data.is_finding(row)
    sentences = [_describe_change(data, row, is_finding), _VERDICT_SENTENCES.get(verdict, _UNSURE)]
    if is_finding:
        sentences.append(describe_mix(changes.within_groups[row], data.is_dated))
    return " ".join(filter(None, sentences))


def _describe_change(data: Ranking, row: int, is_finding: bool) -> str:
    """Return a sentence on when a word changed, and which contexts it lost and gained."""
    lost, gained = data.changes.summaries[row] if data.changes else ([], [])
    if data.is_dated:
        predicate = verb_phrase(_describe_date(data, row), is_finding)
        contexts = {"away from": lost, "towards": gained}
    else:
        predicate = f"differs most in {data.when(row)}"
        contexts = {"where it stands more with": gained, "less with": lost}
    sentence = f"The use of “{data.words[row]}” {predicate}"
    for preposition, words in contexts.items():
        if words:
            sentence += f", {preposition} {join_and(f'“{each}”' for each in words)}"
    if others := sorted(data.points(row)[1:]):
        sentence += f"; it also changed {' and '.join(map(describe_change_point, others))}"
    return f"{sentence}."


def _describe_date(data: Ranking, row: int) -> str:
    if data.dates_by_year:
        return describe_change_point(data.points(row)[0])
    return f"{PREPOSITIONS[data.course(row)]} {data.when(row)}"


def _describe_test(ranking: StoredRanking, row: int) -> str:
    """Return a sentence on the permutation test alone. Only the default method has verdicts."""
    evidence = ranking.data.evidence
    if evidence is None:
        return "That was not tested against chance."
    if math.isnan(evidence.q[row]):
        return "It is in too few sources to be tested against chance."
    outcome = f"passages differ by {'more' if evidence.q[row] < SIGNIFICANT_Q else 'no more'} than chance gives."
    if ranking.agrees_with_uses(row):
        return f"Its {outcome}"
    if ranking.data.is_dated:
        return f"That date was not tested by itself. Over the word's whole history, its {outcome}"
    return f"That group was not tested by itself. Among all the groups, its {outcome}"


def word_statistics(ranking: StoredRanking, word: str) -> list[str]:
    """Return the figures behind a ranked word's summary, as phrases."""
    data = ranking.data
    row = data.row_of[word]
    parts = [f"rank {row + 1:,} of {len(data.words):,}"]
    if data.typical[row] > NO_CHANGE and not data.is_by_uses:
        parts.append(f"{data.raw[row] / data.typical[row]:.1f}× the usual change")
    if data.range is not None and data.range[0, row] <= data.range[1, row]:
        parts.append("score {:z.2f} (95% range {:z.2f} to {:z.2f})".format(data.change[row], *data.range[:, row]))
    if data.dates_by_year:
        ranges = (f"{year_label(each.year)} (95% range {YearRange(each.low, each.high)})" for each in data.points(row))
        parts.append(f"dated {join_and(ranges)}")
    else:
        parts.append(f"{'dated' if data.is_dated else 'differs most in'} {data.when(row)}")
    if data.evidence:
        tested = int(data.evidence.units[row])
        total = max(ranking.histories.count_sources(word), tested)
        sources = plural(total, source_noun(ranking.recipe["test"]))
        if tested < total:
            sources = f"{tested:,} of its {sources}"
        extent = "" if ranking.agrees_with_uses(row) else ", for a change anywhere"
        parts.append(f"{data.evidence.describe(row)} from {sources}{extent}")
    if data.changes and (arrival := data.changes.arrival_of.get(word)):
        parts.append(arrival.describe(data.periods))
    if (check := ranking.stability) and check.data.runs:
        parts.append(check.data.describe(row, data.periods))
    return parts
