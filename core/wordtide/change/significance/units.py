"""What the test shuffles: whole authors or single documents, freely or within a column such as genre."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from wordtide.change.values import RankingValues
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.periods import Period
from wordtide.errors import WordtideError, counted
from wordtide.settings import Setting

SHUFFLE = Setting(
    "shuffle",
    str,
    None,
    "The test shuffles",
    "One author's documents resemble each other, so they count as one witness. Automatic shuffles whole authors "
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
DOCUMENT, AUTHOR = "document", "author"

_NOBODY = re.compile(
    r"\W*(anon(?:[yi]m\w*)?|unknown|unbekannt|inconnu|ignot\w+|sconosciuto|(auct\w+ )?incert\w+( auct\w+)?|no author|"
    r"none|n/?a|various|uari\w+|vari[oi]\w*|adespot\w+|)\W*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Units:
    """A unit is a document, or all the documents of an author. It keeps one date in a shuffle."""

    documents: np.ndarray
    """The corpus's numbers for those of the periods, in order."""
    unit: np.ndarray
    """Of each of those."""
    period: np.ndarray
    stratum: np.ndarray
    """Units exchange dates only inside one. They are numbered stratum by stratum."""
    ordered: bool
    """Whether the periods follow each other in time."""
    shuffle: str
    within: list[str]

    @property
    def on_the_smaller_side(self) -> int:
        """At the most even cut."""
        sizes = np.bincount(self.period)
        sizes = sizes.cumsum() if self.ordered else sizes
        return int(np.minimum(sizes, len(self.period) - sizes).max())

    @cached_property
    def lots(self) -> np.ndarray:
        """A random order of the units, by which some are drawn where there are too many."""
        return np.random.default_rng(0).permutation(len(self.period))

    def of_document(self, documents: np.ndarray) -> np.ndarray:
        """−1 for one that is in no period."""
        return np.asarray(self._by_number.take(documents, mode="clip"))

    @cached_property
    def _by_number(self) -> np.ndarray:
        units = np.full(self.documents[-1] + 2, -1)
        units[self.documents] = self.unit
        return units

    def describe(self) -> dict[str, Any]:
        return {"shuffle": self.shuffle, "within": self.within, "units": len(self.period)}

    def shuffled_periods(self, chance: np.random.Generator) -> np.ndarray:
        """A period for each document, as one shuffle of the test would deal them."""
        return np.asarray(self.period[np.lexsort((chance.random(len(self.period)), self.stratum))][self.unit])


def unit_noun(test: dict[str, Any]) -> str:
    """What was shuffled, by `Units.describe`."""
    return test["shuffle"] if test["shuffle"] in (DOCUMENT, AUTHOR) else f"“{test['shuffle']}” group"


def what_is_shuffled(test: dict[str, Any]) -> str:
    within = f", within each {' and '.join(test['within'])}" if test["within"] else ""
    return f"the dates of {counted(test['units'], 'whole ' + unit_noun(test))}{within}"


def named(value: str) -> str:
    """Empty for “Anonymous” and its like, who are not one person."""
    return "" if _NOBODY.fullmatch(value) else " ".join(value.split())


def choose_units(corpus: Corpus, periods: Sequence[Period], settings: RankingValues) -> Units:
    numbers, period = np.array(sorted((n, place) for place, each in enumerate(periods) for n in each.documents)).T
    documents = [corpus.documents[n] for n in numbers.tolist()]

    def values(column: str) -> list[str]:
        return [each.author if column == AUTHOR else each.metadata.get(column, "") for each in documents]

    asked = settings["shuffle"]
    shuffle = _column(corpus, asked or AUTHOR, must_exist=bool(asked))
    within = [_column(corpus, settings["within"], must_exist=True)] if settings["within"] else []
    if DOCUMENT in within:
        raise WordtideError("Nothing can be shuffled within a single document. For “within”, name a column.")
    owners = [named(value).lower() for value in values(shuffle)] if shuffle != DOCUMENT else []
    if any(owners) and _spread_over_time(owners, period):
        shuffle, within = DOCUMENT, list(dict.fromkeys([*within, shuffle]))
    elif not any(owners):
        shuffle = DOCUMENT
    keys = zip(*([value.strip().lower() for value in values(column)] for column in within), strict=True)
    strata = _numbered(list(keys) if within else [0] * len(documents))
    witnesses = numbers.tolist() if shuffle == DOCUMENT else [a or n for a, n in zip(owners, numbers, strict=True)]
    # An author who wrote in two genres is a unit in each.
    pairs, unit = np.unique(np.column_stack([strata, _numbered(witnesses)]), axis=0, return_inverse=True)
    tokens = np.zeros((len(pairs), len(periods)))
    np.add.at(tokens, (unit, period), [each.tokens + 1e-3 for each in documents])
    ordered = periods[0].years is not None
    middle = (tokens.cumsum(axis=1) >= tokens.sum(axis=1, keepdims=True) / 2) if ordered else tokens
    return Units(numbers, unit, middle.argmax(axis=1), pairs[:, 0], ordered, shuffle, within)


def _column(corpus: Corpus, typed: str, must_exist: bool) -> str:
    plain = typed.strip().lower().removesuffix("s")
    if plain == DOCUMENT or (plain == AUTHOR and (not must_exist or any(each.author for each in corpus.documents))):
        return plain
    return corpus.column(typed)


def _numbered(values: Sequence[object]) -> np.ndarray:
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values])


def _spread_over_time(owners: Sequence[str], period: np.ndarray) -> bool:
    """Whether dates differ more inside the owners than between them. Then an owner has no one date to exchange."""
    owner = _numbered([name or place for place, name in enumerate(owners)])
    own_mean = (np.bincount(owner, period) / np.bincount(owner))[owner]
    return bool(np.var(period - own_mean) > np.var(own_mean))
