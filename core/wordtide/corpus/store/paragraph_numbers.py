"""The numbers that a text gives its own paragraphs, as the records of assemblies and courts do."""

import re
from bisect import bisect_right
from statistics import median

MAX_TEXT_BYTES = 2**22
"""Longer texts are not searched, since that would delay their first passage."""
_NUMBER = re.compile(rb"(?:^|(?<=[\r\n])|(?<=[.?!\"] ))[ \t]*(\d{1,3}) ?[.,](?:[ \t]|\xc2\xa0)+(?![a-z\d\s])")
_MIN_PARAGRAPHS = 4
_MAX_STEP = 4
_MIN_SHARE_OF_NUMBERS = 2 / 3
_MIN_SHARE_OF_TEXT = 1 / 2
_MAX_LENGTH_IN_MEDIANS = 10


class ParagraphNumbers:
    """The numbered paragraphs of one text.

    A text has them if most of it is covered by one rising series of numbers. So a list within a speech is not taken
    for them, and nor are verses whose numbers start again in each chapter.
    """

    def __init__(self, text: bytes | memoryview) -> None:
        found = [(each.start(1), int(each[1])) for each in _NUMBER.finditer(text)]
        series = _longest_series(found)
        starts = [start for start, _ in series]
        is_long = len(series) >= max(_MIN_PARAGRAPHS, _MIN_SHARE_OF_NUMBERS * len(found))
        is_numbered = is_long and starts[-1] - starts[0] >= _MIN_SHARE_OF_TEXT * len(text)
        self._numbers = [number for _, number in series] if is_numbered else []
        self._starts = [*starts, len(text)] if is_numbered else []
        lengths = [end - start for start, end in zip(self._starts, self._starts[1:], strict=False)]
        self._max_length = _MAX_LENGTH_IN_MEDIANS * median(lengths or [0])

    def citation(self, byte: int) -> str:
        """Return a place such as “para. 74”, or nothing if no number can be trusted there.

        Where the numbers skip, as after a misreading, the place is the range of paragraphs that it may be in.
        """
        if not self._numbers:
            return ""
        index = bisect_right(self._starts, byte) - 1
        if index < 0:
            return f"before para. {self._numbers[0]}"
        first = self._numbers[index]
        last = self._numbers[index + 1] - 1 if index + 1 < len(self._numbers) else first
        if self._starts[index + 1] - self._starts[index] > self._max_length * (last - first + 1):
            return ""
        return f"para. {first}" if first == last else f"paras. {first}–{last}"


def _longest_series(found: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Return the longest subsequence of (start, number) pairs in which each number is a little above the last."""
    lengths: list[int] = []
    previous: list[int | None] = []
    best_ending_in: dict[int, int] = {}
    for index, (_, number) in enumerate(found):
        before = (
            best_ending_in[each] for each in range(number - 1, number - _MAX_STEP - 1, -1) if each in best_ending_in
        )
        link = max(before, key=lengths.__getitem__, default=None)
        previous.append(link)
        lengths.append(1 if link is None else lengths[link] + 1)
        if number not in best_ending_in or lengths[index] > lengths[best_ending_in[number]]:
            best_ending_in[number] = index
    series = []
    last = max(range(len(found)), key=lengths.__getitem__, default=None)
    while last is not None:
        series.append(found[last])
        last = previous[last]
    return series[::-1]
