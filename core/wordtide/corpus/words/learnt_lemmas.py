"""The lemmas that were learnt from a treebank: for each form, the one that it has most often there."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from wordtide.corpus.words.lemma_guesser import Edits, LemmaGuesser


class LemmaTables(NamedTuple):
    """Lemmas by form. The forms are in lower case, and without optional marks."""

    lemmas: dict[str, str]
    capitalised: dict[str, str]
    """The forms that have another lemma when they are written with a capital."""
    edits: Edits


@dataclass(frozen=True)
class LearntLemmas:
    """A treebank's lemmas, which are read when the first is looked up."""

    treebank: str = field(compare=False)
    treebank_hash: str
    load: Callable[[], LemmaTables] = field(compare=False, repr=False)

    @cached_property
    def tables(self) -> LemmaTables:
        return self.load()

    @cached_property
    def guesser(self) -> LemmaGuesser:
        return LemmaGuesser(self.tables.lemmas, self.tables.edits)

    def lemma(self, spellings: Iterable[str], as_name: bool) -> str | None:
        """Return the lemma of the first of these spellings that the treebank has."""
        lemmas, capitalised, _ = self.tables
        for spelling in spellings:
            if spelling in lemmas:
                return capitalised[spelling] if as_name and spelling in capitalised else lemmas[spelling]
        return None
