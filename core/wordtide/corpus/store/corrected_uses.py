"""A token store in which single uses have the lemma that the scholar gave them.

Each such use gets a form id of its own, after all the stored ones. So whatever goes from tokens to words by way of
form ids sees the correction, without knowing of it.
"""

import hashlib
import json
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np

from wordtide import filesystem
from wordtide.corpus.store.chunks import read_at
from wordtide.corpus.store.joining import cache_folder, join_pieces
from wordtide.corpus.store.segments import ImportedSegment
from wordtide.corpus.store.tokens import TokenStore

_PIECE_TOKENS = 2**22
"""A piece must be short enough for `read_slice` to take it from the mapping, since it starts in the middle of it."""
_SAMPLE_STEP_TOKENS = 997


class CorrectedLemma(str):
    """The lemma of an entry that stands for corrected uses. It prevails over a correction of the form."""

    __slots__ = ()


class CorrectedStore(TokenStore):
    """A token store with other lemmas for some tokens."""

    def __init__(self, imported: ImportedSegment, folders: Sequence[Path], lemmas: Mapping[int, str]) -> None:
        """`folders` are those of all revisions, and `lemmas` are by token."""
        super().__init__(imported, folders[1:])
        self._uncorrected = TokenStore(imported, folders[1:])
        self._place_hash = hashlib.sha256(bytes(folders[0])).hexdigest()
        self._lemmas = dict(sorted(lemmas.items()))

    @cached_property
    def entries(self) -> list[tuple[str, str, str]]:
        stored = self._uncorrected.entries
        originals = (stored[form] for form in self.layer("form")[list(self._lemmas)].tolist())
        pairs = zip(originals, self._lemmas.values(), strict=True)
        return stored + [(form, CorrectedLemma(lemma), part) for (form, _, part), lemma in pairs]

    @cached_property
    def forms(self) -> np.ndarray:
        stored = self.layer("form")
        first_id = len(self.entries) - len(self._lemmas)
        dtype = np.promote_types(stored.dtype, np.min_scalar_type(len(self.entries)))
        corrected = {token: np.array([first_id + number], dtype) for number, token in enumerate(self._lemmas)}
        edges = {*range(0, len(stored), _PIECE_TOKENS), len(stored), *corrected, *(token + 1 for token in corrected)}
        pieces = [corrected.get(start, stored[start:end]) for start, end in pairwise(sorted(edges))]
        return join_pieces("corrected_form", pieces, self._cache_keys(stored, first_id))

    def discard_cache(self) -> None:
        super().discard_cache()
        filesystem.remove(cache_folder(self._place_hash))

    def _cache_keys(self, stored: np.ndarray, first_id: int) -> list[str]:
        """Return a hash of where the corpus is, and one of its corrected form ids."""
        sample = read_at(stored, np.arange(0, len(stored), _SAMPLE_STEP_TOKENS))
        content = json.dumps([len(stored), first_id, list(self._lemmas)]).encode() + sample.tobytes()
        return [self._place_hash, hashlib.sha256(content).hexdigest()]


def open_store(imported: ImportedSegment, folders: Sequence[Path], lemmas: Mapping[int, str]) -> TokenStore:
    """Return the token store of a revision, with any corrected uses. `folders` are those from the import on."""
    return CorrectedStore(imported, folders, lemmas) if lemmas else TokenStore(imported, folders[1:])
