"""Which words are scored again, across which dates, and from which passages."""

from __future__ import annotations

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from wordtide.change.ranking import Ranking
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.periods import find_period, in_own_order
from wordtide.corpus.search.passage import Parts
from wordtide.corpus.search.query import word_hits
from wordtide.corpus.search.syntax import split_list
from wordtide.errors import WordtideError
from wordtide.results.ranking.stored import StoredRanking
from wordtide.settings import Setting, Values, resolve
from wordtide.uses.contextual.distance import draw
from wordtide.uses.contextual.reading import passages_of
from wordtide.uses.sources import choose_sources
from wordtide.uses.timeline import marks

MOST_WORDS, _MOST_PASSAGES, _PEERS = 500, 100_000, 20
TOP = Setting(
    "top",
    int,
    20,
    "Words from the top",
    "So many of the ranking's first words are scored, unless you list some. Names and set phrases are passed over.",
    bounds=(1, MOST_WORDS),
    advanced=False,
)
RESCORING_SETTINGS = (
    TOP,
    Setting(
        "uses",
        int,
        50,
        "Uses on each side",
        "So many uses of each word are drawn from before its change, and as many from after it. More uses narrow the "
        "intervals, and take longer.",
        bounds=(10, 500),
        advanced=False,
    ),
    Setting(
        "controls",
        int,
        10,
        "Words drawn for comparison",
        "Ranked words of like frequency, drawn at random, show how much change is ordinary. Verdicts need five.",
        bounds=(0, 100),
    ),
    Setting(
        "seed", int, 1, "Random seed", "Another seed draws other uses, and other words for comparison.", (0, 10**9)
    ),
)


class WordSample(NamedTuple):
    word: str
    is_control: bool
    cut: int
    passages: list[Parts]
    sources: np.ndarray
    later: np.ndarray


@dataclass(frozen=True)
class RescoringPlan:
    corpus: Corpus
    settings: Values
    words: list[str] | None
    """Those that were asked for, if it is not the top of the ranking."""
    source_noun: str
    samples: list[WordSample]

    @property
    def passages(self) -> list[Parts]:
        return [passage for each in self.samples for passage in each.passages]


def plan_rescoring(
    ranking: StoredRanking, words: str | Sequence[str] | None, period: str | int | None, given: Mapping[str, Any]
) -> RescoringPlan:
    settings, data = resolve(RESCORING_SETTINGS, given), ranking.data
    if ranking.corpus is None:
        raise WordtideError(f"“{ranking.name}” ranks imported vectors, which have no passages for an encoder to read.")
    corpus, periods, timeline = ranking.corpus.data, ranking.periods, ranking.timeline
    cut = None if period is None else find_period(periods, period)
    if cut == 0 and periods[0].years:
        raise WordtideError("Nothing lies before the first period. Name a later one.")
    listed = None if words is None else _listed(corpus, words)
    chosen = listed or [data.words[row] for row in (data.plain_rows() or range(len(data.words)))[: settings["top"]]]
    controls = _controls(corpus, data, chosen, settings)
    if (len(chosen) + len(controls)) * 2 * settings["uses"] > _MOST_PASSAGES:
        raise WordtideError(f"That would be more than {_MOST_PASSAGES:,} passages. Ask for fewer words or fewer uses.")
    all_sources = choose_sources(timeline, ranking.recipe["settings"].get("shuffle"))

    if_unranked = len(periods) // 2 if periods[0].years else in_own_order(periods)[0]

    def sample(word: str) -> WordSample:
        own_cut = cut if cut is not None else int(data.onset[data.row_of[word]]) if word in data.row_of else if_unranked
        is_as_ranked = cut is None and word in data.row_of
        scored = ranking.histories.scored(word) if is_as_ranked else ranking.histories.sides_of_period(own_cut).after
        uses = timeline.within(word_hits(corpus, word))
        documents = corpus.document_of(uses.starts)
        sources, later = all_sources.of_document[documents], marks(timeline.step_of[documents], scored)
        chance = np.random.default_rng([settings["seed"], zlib.crc32(word.encode())])
        sides = map(np.flatnonzero, (~later, later))
        rows = np.concatenate([side[draw(sources[side], settings["uses"], chance)] for side in sides])
        passages = passages_of(corpus, uses[rows])
        return WordSample(word, word in controls, own_cut, passages, sources[rows], later[rows])

    return RescoringPlan(corpus, settings, listed, all_sources.shuffle, list(map(sample, [*chosen, *controls])))


def _listed(corpus: Corpus, words: str | Sequence[str]) -> list[str]:
    if not 0 < len(typed := split_list(words)) <= MOST_WORDS:
        raise WordtideError(f"Type from one to {MOST_WORDS} words, with commas between them.")
    return list(dict.fromkeys(map(corpus.finder.find, typed)))


def _controls(corpus: Corpus, ranking: Ranking, chosen: Sequence[str], settings: Values) -> list[str]:
    """Each is drawn from the ranked words that are nearest in frequency to one of the chosen."""

    def sizes(words: Sequence[str]) -> np.ndarray:
        return np.asarray(np.log1p(corpus.lexicon.counts[[corpus.word_ids[word] for word in words]]))

    taken, chance = set(chosen), np.random.default_rng(settings["seed"])
    free = [word for row in ranking.plain_rows() if (word := ranking.words[row]) not in taken]
    free.sort()  # or among equally frequent words, the first in the ranking would be preferred
    number, own, controls = min(settings["controls"], len(free)), sizes(free), []
    for size in np.quantile(sizes(chosen), (np.arange(number) + 0.5) / max(number, 1), method="nearest"):
        place = chance.choice(np.argsort(np.abs(own - size), kind="stable")[:_PEERS])
        controls.append(free.pop(place))
        own = np.delete(own, place)
    return controls
