"""Word breaks in scripts that are written without spaces, by ICU's dictionaries."""

from collections.abc import Sequence

import numpy as np
import regex

UNSPACED_LETTER = regex.compile(r"(?=\p{L})[\p{Han}\p{Hiragana}\p{Katakana}ーｰ\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
_FIRST_IDEOGRAPH = 0x2E80
_LONGEST_MEAN_WORD_IDEOGRAPHS = 3
_LONGEST_MEAN_WORD_LETTERS = 7


def word_breaks(
    text: str, codes: np.ndarray, letters: np.ndarray, runs: tuple[np.ndarray, np.ndarray], seams: Sequence[int]
) -> np.ndarray:
    """The places at which words start inside the `runs`, which are the starts and ends of unbroken stretches.

    `letters` are the places of the letters of such scripts. A text that has been segmented already is left as it is.
    """
    from icu4py.breakers import WordBreaker

    letters = letters[~_is_in_segmented_text(codes, letters, seams)]
    starts, ends = (each[np.unique(runs[1].searchsorted(letters, "right"))] for each in runs)
    joined = "\n".join(text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True))
    # By the segments' lengths, since ICU's own offsets count UTF-16 units.
    places = np.cumsum(np.fromiter(map(len, WordBreaker(joined, "und")), np.int64))
    openings = np.cumsum(ends - starts + 1) - (ends - starts + 1)
    run = openings.searchsorted(places, "right") - 1
    breaks = places - openings[run] + starts[run]
    return np.asarray(breaks[(breaks > starts[run]) & (breaks < ends[run])])


def _is_in_segmented_text(codes: np.ndarray, letters: np.ndarray, seams: Sequence[int]) -> np.ndarray:
    """Marks the letters whose text has about as many spaces before such letters as it can have words."""
    owner = np.searchsorted(seams, letters)
    longest = np.where(codes[letters] >= _FIRST_IDEOGRAPH, _LONGEST_MEAN_WORD_IDEOGRAPHS, _LONGEST_MEAN_WORD_LETTERS)
    is_after_a_space = (codes[letters - 1] == ord(" ")) & (letters > 0)
    spaces = np.bincount(owner, is_after_a_space)
    return np.asarray(((spaces > 0) & (spaces + 1 >= np.bincount(owner, 1 / longest)))[owner])
