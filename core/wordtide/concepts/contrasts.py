"""Two parts of a corpus to compare: their documents, the periods that are held fixed, and the witnesses."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wordtide.corpus.corpus import ONLY_REPRINTS, Corpus
from wordtide.corpus.partition import YEARS, Partition, Where, in_words, partition, select
from wordtide.corpus.periods import dates_apart
from wordtide.corpus.store.documents import metadata_columns
from wordtide.errors import WordtideError, counted

_FEWEST_UNITS, _NEARLY_ALL = 12, 0.97


@dataclass(frozen=True, eq=False)
class Contrast:
    names: tuple[str, str]
    strata: Partition
    """One period, unless time is held fixed."""
    side_of: np.ndarray
    """For each document: 0, 1, or −1 for neither."""
    unit_of: np.ndarray
    """For each document, its witness. Documents of one witness are not independent, and are shuffled together."""
    unit: str
    notes: list[str]

    @property
    def corpus(self) -> Corpus:
        return self.strata.corpus

    @cached_property
    def side_of_unit(self) -> np.ndarray:
        sides = np.zeros(self.unit_of.max() + 1, np.int64)
        sides[self.unit_of[self.side_of >= 0]] = self.side_of[self.side_of >= 0]
        return sides

    @cached_property
    def sources_keep_to_a_period(self) -> bool:
        chosen = self.side_of >= 0
        pairs = np.unique([self.unit_of[chosen], self.strata.cell_of[chosen]], axis=1)
        return bool(pairs.shape[1] == len(np.unique(pairs[0])))

    def describe(self) -> str:
        sizes = (
            f"{name} ({counted(int((self.side_of == side).sum()), 'document')})" for side, name in enumerate(self.names)
        )
        held = f", within each of {counted(len(self.strata.periods), 'period')}" if len(self.strata.periods) > 1 else ""
        witness = "document" if self.unit == "document" else f"value of {self.unit}"
        return f"{' against '.join(sizes)}{held}. The test counts each {witness} as one witness."


def contrast(corpus: Corpus, where: Where, against: Where | None = None, periods: str | None = None) -> Contrast:
    """Without `against`, the other part is all the rest. With `periods`, like is compared with like in each."""
    if not where:
        raise WordtideError("Choose the documents of the part that is to be compared.")
    side_of = np.full(len(corpus.documents), 1 if not against else -1)
    side_of[select(corpus, against) if against else []] = 1
    first, notes = select(corpus, where), []
    if against and (shared := int((side_of[first] == 1).sum())):
        notes.append(f"{counted(shared, 'document')} would be in both parts, and count only in the first.")
    side_of[first] = 0
    if not (side_of == 1).any():
        raise WordtideError("The first part has all of the documents, so nothing is left to compare it with.")
    side_of[corpus.counted_tokens == 0] = -1
    if not ((side_of == 0).any() and (side_of == 1).any()):
        raise WordtideError(ONLY_REPRINTS)
    names, strata = (
        (in_words(where, brief=True), in_words(against, brief=True) if against else "the rest"),
        partition(corpus, periods),
    )
    if periods:
        in_both = np.intersect1d(*(strata.cell_of[(side_of == side) & (strata.cell_of >= 0)] for side in (0, 1)))
        if not len(in_both):
            raise WordtideError(
                "No period has texts of both parts, so time cannot be held fixed. Use longer periods, or none."
            )
        if (alone := (side_of >= 0) & ~np.isin(strata.cell_of, in_both)).any():
            notes.append(
                "Left out, with no date or no text of the other part in their period: "
                f"{counted(int(alone.sum()), 'document')}."
            )
        side_of[alone] = -1
    elif set(map(str.lower, where)) != {YEARS}:
        apart = dates_apart(corpus, {name: np.flatnonzero(side_of == side) for side, name in enumerate(names)})
        notes += [f"{warning} Hold time fixed by choosing periods." for warning in apart]
    return Contrast(names, strata, side_of, *_witnesses(corpus, side_of), notes)


def _witnesses(corpus: Corpus, side_of: np.ndarray) -> tuple[np.ndarray, str]:
    """The broadest column that decides the side, such as the country where blocs are compared; or else documents."""
    chosen = np.flatnonzero(side_of >= 0)
    best, name = np.arange(len(chosen)), "document"
    for column in metadata_columns(corpus.documents):
        written = [corpus.documents[n].metadata.get(column, "").lower() for n in chosen.tolist()]
        numbers: dict[object, int] = {}
        values = [numbers.setdefault(text or n, len(numbers)) for n, text in enumerate(written)]
        named = np.flatnonzero(list(map(bool, written)))
        # A country that changed sides is a witness on each.
        units = np.unique(np.array(values) * 2 + side_of[chosen], return_inverse=True)[1]
        on_each_side = min(len(np.unique(units[side_of[chosen] == side])) for side in (0, 1))
        if (
            len(named) > len(chosen) / 2
            and len(set(written) - {""}) >= _NEARLY_ALL * len(np.unique(units[named]))
            and units.max() < best.max()
            and on_each_side >= _FEWEST_UNITS / 3
            and len(numbers) >= _FEWEST_UNITS
        ):
            best, name = units, column
    unit_of = np.full(len(side_of), -1)
    unit_of[chosen] = best
    return unit_of, name
