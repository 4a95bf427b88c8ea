"""Numbering labels, such as written forms, by their first appearance."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np

_KEY_PARTS = 3  # of eight bytes each
_SLOT_BITS = 17
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_ALL_ONES = 2**64 - 1
# By a form's length, the bits of each part that lie past its end. UTF-8 has no byte 0xFF, so keys are unambiguous.
_PADDING = np.array(
    [
        [_ALL_ONES << 8 * max(length - 8 * part, 0) & _ALL_ONES for length in range(8 * _KEY_PARTS + 1)]
        for part in range(_KEY_PARTS)
    ],
    np.uint64,
)


class Labels:
    def __init__(self) -> None:
        self._ids: dict[Hashable, int] = defaultdict(count().__next__)

    def ids(self, labels: Sequence[Hashable]) -> np.ndarray:
        return np.fromiter(map(self._ids.__getitem__, labels), np.int32, len(labels))

    def ids_in_text(self, text: bytes, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """The same, for stretches of UTF-8. Most are found in a table of recent ones, and never become strings.

        The table holds a form's very bytes, so a clash of hashes only sends it the slow way.
        """
        known_keys, known_ids = self._recent
        lengths = ends - starts
        from_each_byte = np.ndarray(len(text) + 8 * _KEY_PARTS - 7, "<u8", text + bytes(8 * _KEY_PARTS), strides=(1,))
        keys, hashes = [], np.zeros(len(starts), np.uint64)
        for part in range(_KEY_PARTS):
            keys.append(from_each_byte[8 * part :][starts] | _PADDING[part].take(lengths, mode="clip"))
            hashes = (hashes + keys[part]) * _MULTIPLIER
        slots, fits = (hashes >> np.uint64(64 - _SLOT_BITS)).view(np.int64), lengths <= 8 * _KEY_PARTS
        found, there = fits.copy(), known_keys.take(slots, axis=0)
        for part, key in enumerate(keys):
            found &= there[:, part] == key

        ids, new = known_ids[slots], np.flatnonzero(~found)
        stretches = zip(starts[new].tolist(), ends[new].tolist(), strict=True)
        ids[new] = self.ids([text[start:end].decode() for start, end in stretches])
        new = new[fits[new]]
        taken, firsts = np.unique(slots[new], return_index=True)
        known_keys[taken], known_ids[taken] = np.column_stack([key[new[firsts]] for key in keys]), ids[new[firsts]]
        return ids

    def listed(self) -> list[Any]:
        return list(self._ids)

    @cached_property
    def _recent(self) -> tuple[np.ndarray, np.ndarray]:
        """At first every slot holds the empty form, which no text has."""
        return np.full((2**_SLOT_BITS, _KEY_PARTS), _ALL_ONES, np.uint64), np.zeros(2**_SLOT_BITS, np.int32)
