"""What counts as independent evidence: whole authors or single documents. The test shuffles their dates."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.errors import WordtideError, counted
from wordtide.settings import Setting
from wordtide.uses.timeline import Timeline

SHUFFLE = Setting(
    "shuffle",
    str,
    None,
    "The test shuffles",
    "One author's documents resemble each other, so they count as one source. Automatic shuffles whole authors "
    "where they are known, and otherwise documents. Give “document”, or a column whose documents belong together.",
)
WITHIN = Setting(
    "within",
    str,
    None,
    "The test shuffles only within",
    "A column, such as genre. Dates are then exchanged only between texts that share its value, so that a change in "
    "the mixture of genres does not count as a change in usage. Automatic is none.",
)
TEST = Setting(
    "test",
    bool,
    True,
    "Test each word against shuffled dates",
    "Gives every word a verdict, with p and q: could its change be chance?",
)
TEST_SETTINGS = (TEST, SHUFFLE, WITHIN)
DOCUMENT = "document"
AUTHOR = "author"
_FEWEST_ON_A_SIDE = 3

_NOBODY = re.compile(
    r"\W*(anon(?:[yi]m\w*)?|unknown|unbekannt|inconnu|ignot\w+|sconosciuto|(auct\w+ )?incert\w+( auct\w+)?|no author|"
    r"none|n/?a|various|uari\w+|vari[oi]\w*|adespot\w+|)\W*",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class Sources:
    """A source is a document, or all the documents of an author. It keeps one date in a shuffle."""

    of_document: np.ndarray
    """Each document's source; −1 for one that is not read."""
    step: np.ndarray
    """Each source's step on the timeline: that of the middle of its text."""
    stratum: np.ndarray
    """Each source's stratum, inside which it exchanges dates. Sources are numbered stratum by stratum."""
    on_the_smaller_side: int
    """How many lie on the smaller side of the most even cut."""
    shuffle: str
    within: list[str]

    def __len__(self) -> int:
        return len(self.step)

    @property
    def are_enough(self) -> bool:
        """Whether sources can be compared at all. They cannot where each period is one file."""
        return self.on_the_smaller_side >= _FEWEST_ON_A_SIDE

    @cached_property
    def lots(self) -> np.ndarray:
        """A random number from 0 to 1 for each source, by which it is put in a bundle."""
        return np.random.default_rng(0).random(len(self))

    def describe(self) -> dict[str, Any]:
        """For a ranking's recipe."""
        return {"shuffle": self.shuffle, "within": self.within, "units": len(self)}

    def shuffled_steps(self, chance: np.random.Generator) -> np.ndarray:
        """A step for each document, as one shuffle of the test would deal them; −1 for one that is not read."""
        dealt = self.step[np.lexsort((chance.random(len(self)), self.stratum))]
        return np.where(self.of_document >= 0, dealt[self.of_document], -1)


def source_noun(test: dict[str, Any]) -> str:
    """What a source was, by `Sources.describe`."""
    return test["shuffle"] if test["shuffle"] in (DOCUMENT, AUTHOR) else f"“{test['shuffle']}” group"


def what_is_shuffled(test: dict[str, Any]) -> str:
    within = f", within each {' and '.join(test['within'])}" if test["within"] else ""
    return f"the dates of {counted(test['units'], 'whole ' + source_noun(test))}{within}"


def named(value: str) -> str:
    """Empty for “Anonymous” and its like, who are not one person."""
    return "" if _NOBODY.fullmatch(value) else " ".join(value.split())


def choose_sources(timeline: Timeline, asked: str | None = None, asked_within: str | None = None) -> Sources:
    """The sources of a timeline's documents, by the values of the settings SHUFFLE and WITHIN."""
    corpus = timeline.corpus
    numbers = np.unique(timeline.documents)
    documents = [corpus.documents[n] for n in numbers.tolist()]
    step = timeline.step_of[numbers]
    label_of_step = timeline.period_of_step if timeline.is_limited else np.arange(len(timeline))

    def values(column: str) -> list[str]:
        return [each.author if column == AUTHOR else each.metadata.get(column, "") for each in documents]

    shuffle = _column(corpus, asked or AUTHOR, must_exist=bool(asked))
    within = [_column(corpus, asked_within, must_exist=True)] if asked_within else []
    if DOCUMENT in within:
        raise WordtideError("Nothing can be shuffled within a single document. For “within”, name a column.")
    owners = [named(value).lower() for value in values(shuffle)] if shuffle != DOCUMENT else []
    if not any(owners):
        shuffle = DOCUMENT
    elif _spread_over_time(owners, label_of_step[step]):
        within = list(dict.fromkeys([*within, shuffle]))
        shuffle = DOCUMENT

    keys = zip(*([value.strip().lower() for value in values(column)] for column in within), strict=True)
    strata = _numbered(list(keys) if within else [0] * len(documents))
    names = numbers.tolist() if shuffle == DOCUMENT else [a or n for a, n in zip(owners, numbers, strict=True)]
    # An author who wrote in two genres is a source in each.
    pairs, source = np.unique(np.column_stack([strata, _numbered(names)]), axis=0, return_inverse=True)
    of_document = np.full(len(corpus.documents), -1)
    of_document[numbers] = source

    source_step = _middle_steps(source, step, np.array([each.tokens + 1 for each in documents]))
    sizes = np.bincount(label_of_step[source_step])
    on_one_side = sizes.cumsum() if timeline.is_dated else sizes
    on_the_smaller_side = int(np.minimum(on_one_side, len(pairs) - on_one_side).max())
    return Sources(of_document, source_step, pairs[:, 0], on_the_smaller_side, shuffle, within)


def _middle_steps(source: np.ndarray, step: np.ndarray, tokens: np.ndarray) -> np.ndarray:
    """Each source's median step, with its documents weighted by their tokens."""
    order = np.lexsort((step, source))
    totals = np.bincount(source, tokens)
    return np.asarray(step[order][tokens[order].cumsum().searchsorted(totals.cumsum() - totals / 2)])


def _column(corpus: Corpus, typed: str, must_exist: bool) -> str:
    plain = typed.strip().lower().removesuffix("s")
    if plain == DOCUMENT or (plain == AUTHOR and (not must_exist or any(each.author for each in corpus.documents))):
        return plain
    return corpus.column(typed)


def _numbered(values: Sequence[object]) -> np.ndarray:
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values])


def _spread_over_time(owners: Sequence[str], date: np.ndarray) -> bool:
    """Whether dates differ more inside the owners than between them. Then an owner has no one date to exchange."""
    owner = _numbered([name or place for place, name in enumerate(owners)])
    own_mean = (np.bincount(owner, date) / np.bincount(owner))[owner]
    return bool(np.var(date - own_mean) > np.var(own_mean))
