"""What a ranking says of one word's grammar: a sentence with its counts, and the shares that moved, by period."""

from functools import cached_property

import numpy as np

from wordtide.change.from_uses.detection import verdicts
from wordtide.change.from_uses.explanation import artefacts
from wordtide.change.from_uses.explanation.before_and_after import Sides, whole_sides
from wordtide.concepts.grammar.blocks import Block
from wordtide.concepts.grammar.profile import BlockShares, Profile
from wordtide.corpus.partition import partition_by_periods
from wordtide.corpus.search.hits import Hits
from wordtide.corpus.search.query import find
from wordtide.corpus.search.syntax import literal_query
from wordtide.results.ranking.change_wording import describe_change_point, describe_mix, verb_phrase
from wordtide.results.ranking.stored import StoredRanking
from wordtide.uses.timeline import in_interval
from wordtide.wording import join_and

_VERDICT_SENTENCES = {
    verdicts.STANDS_OUT: "That is more than chance, and more than the drift of its word class.",
    verdicts.MAY_STAND_OUT: "That is more than chance, but perhaps no more than most words of its class show.",
    verdicts.ORDINARY: "That is no more than is ordinary for a word of its class.",
}
_UNSURE = "The evidence does not show whether that is more than the habits of a few sources."


def has_grammar_history(ranking: StoredRanking, word: str) -> bool:
    """Return whether a ranking compared the grammar of this word. It does not compare that of a phrase."""
    return ranking.data.grammar is not None and word in ranking.data.row_of and " " not in word


class GrammarHistory:
    """The change of a word for which `has_grammar_history` holds. Its counts are those of queries."""

    def __init__(self, ranking: StoredRanking, word: str) -> None:
        analysis = ranking.data.grammar
        assert analysis and analysis.changes
        self._ranking = ranking
        self._timeline = ranking.timeline
        self._changes = analysis.changes
        self._is_tested = analysis.evidence is not None
        self._row = ranking.data.row_of[word]
        self.word = word
        self.indicators = self._changes.indicators[self._row]
        """What it gained and lost, the largest shift first."""

    @property
    def is_finding(self) -> bool:
        """Whether it passed the test and all the guards."""
        stands_out = self._changes.verdict[self._row] in (verdicts.STANDS_OUT, verdicts.MAY_STAND_OUT)
        return self._is_tested and stands_out and bool(self.indicators) and not self._changes.artefacts[self._row].key

    def query(self, number: int) -> str:
        """Return the query that finds the word's uses with one of its indicators, and not another word's equal form."""
        return f"lemma:{literal_query(self.word)}{self.indicators[number].condition}"

    @cached_property
    def hits(self) -> Hits:
        """The word's uses in the ranking's texts."""
        return self._ranking.histories.hits(self.word)

    @cached_property
    def masks(self) -> np.ndarray:
        """indicators × hits: the uses that have each."""
        found = (find(self._timeline.corpus, self.query(number)) for number in range(len(self.indicators)))
        return np.array([np.isin(self.hits.starts, each.starts) for each in found]).reshape(-1, len(self.hits))

    @cached_property
    def sides(self) -> Sides:
        """The steps that its score sets against all earlier ones, or its group and the rest."""
        if points := self._changes.points[self._row]:
            return whole_sides(self._timeline, points[0].later_steps(self._timeline))
        group = self._changes.groups[self._row]
        return whole_sides(self._timeline, range(group, group + 1))

    @cached_property
    def side_masks(self) -> tuple[np.ndarray, np.ndarray]:
        """The hits on the earlier side, and those on the later."""
        steps = self._timeline.step_of[self._timeline.corpus.document_of(self.hits.starts)]
        is_later = in_interval(steps, self.sides.after)
        return in_interval(steps, self.sides.before) & ~is_later, is_later

    def summary(self) -> str:
        """Return sentences on what shifted, when, and how sure that is."""
        if not self.indicators:
            return f"No inflection or construction of “{self.word}” shifted by more than in words of its class."
        changes = self._changes
        points = changes.points[self._row]
        if points:
            when = verb_phrase(describe_change_point(points[0]), self.is_finding)
        else:
            when = f"differs most in {self._timeline.periods[self.sides.after.start].name}"
        sentences = [f"The grammar of “{self.word}” {when}: {self._describe_shifts()}."]
        if further := sorted(points[1:]):
            sentences.append(f"It also changed {join_and(map(describe_change_point, further))}.")
        if (artefact := changes.artefacts[self._row]).key:
            sentences.append(artefact.caution if artefact.key != artefacts.NAME else "It is mostly a name.")
        elif not self._is_tested:
            sentences.append("That was not tested against chance.")
        else:
            sentences.append(_VERDICT_SENTENCES.get(changes.verdict[self._row], _UNSURE))
        if self.is_finding:
            sentences.append(describe_mix(changes.within_groups[self._row], self._timeline.is_dated))
        return " ".join(filter(None, sentences))

    def short_summary(self) -> str:
        """Return one line for a word that is no finding. Too little evidence is not reported as no change."""
        if not self.indicators or self._changes.verdict[self._row] == verdicts.ORDINARY:
            return "Its grammar, taken as a whole, shifted no more than is ordinary for a word of its class."
        shift = self._describe_shifts(most=1)
        return f"The evidence does not show whether its grammar as a whole changed, though {shift}."

    def _describe_shifts(self, most: int = 2) -> str:
        """Return the largest shift in each of some features, like “middle went from 10% (4 of 40) to 50% (5 of 10)”."""
        pattern = "{} went from {} to {} of its uses"
        if not self._timeline.is_dated:
            pattern = "{0} makes up {2} of its uses there, against {1} elsewhere"
        phrases = []
        keys = [each.key for each in self.indicators]
        for number in [keys.index(key) for key in dict.fromkeys(keys)][:most]:
            indicator = self.indicators[number]
            has_it = self.masks[number]
            counts = [(int((has_it & side).sum()), int(side.sum())) for side in self.side_masks]
            shares = (f"{count / max(total, 1):.0%} ({count:,} of {total:,})" for count, total in counts)
            phrases.append(pattern.format(f"“{indicator.name}”", *shares))
        return ", and ".join(phrases)

    def shares(self) -> BlockShares:
        """Return each indicator's share of all the word's uses in each of the ranking's periods."""
        partition = partition_by_periods(self._timeline.corpus, self._ranking.periods, self._ranking.where)
        profile = Profile({self.word: self.hits}, partition)
        names = [*(each.name for each in self.indicators), "any"]  # the last makes all uses the base of the shares
        masks = self.masks[:, self.hits.rows_of(profile.hits.starts)]
        use, value = np.nonzero(np.vstack([masks, np.ones(len(profile.hits), bool)]).T)
        return profile.shares(Block("grammar", "Grammar", "uses", names, names, use, value))
