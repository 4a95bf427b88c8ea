"""From running text, with marks for citations and headings, to a document."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from wordtide.corpus.readers.base import Heading, Notes, ReadText, RunningText
from wordtide.corpus.report_lines import MARKUP, PART_SKIPPED
from wordtide.corpus.values import ImportValues
from wordtide.corpus.words.tokenise import BETWEEN_TEXTS, Tokens, markup_in, tokenise
from wordtide.errors import WordtideError, some_of

_NUMBERED = r"\s+(?:\d+|[IVXLC]+|[A-ZΑ-Ω][\w']*)\b(?:\W*|[.:]?\s+[^a-z].*)"
_HEADING = re.compile(
    rf"(# +\S.*|(?:Book|BOOK|Part|PART|Liber|LIBER|Livre|LIVRE|Buch|BUCH|Libro|LIBRO|ΒΙΒΛΙΟΝ){_NUMBERED})"
    r"|(##+ +\S.*|(?:Chapter|CHAPTER|Act|ACT|Canto|CANTO|Letter|LETTER|Caput|CAPUT|Chapitre|CHAPITRE|Kapitel|KAPITEL"
    rf"|Capitolo|CAPITOLO|Capítulo|CAPÍTULO){_NUMBERED})"
)
_HEADING_STARTS = np.array([*map(ord, "# \tABCKLPΒ")])
LONGEST_HEADING = 80
_TOKENS_TO_JUDGE_BY, _LOOK_FOR_MARKUP = 300, 3000
_LONGEST_MEAN_WORD = 30
_UNSPACED_FAULT = (
    "It is written without spaces between its words, in a script for which Wordtide has no dictionary. Divide its "
    "words, and import the result."
)


def top_level(headings: Sequence[Heading]) -> list[Heading]:
    """The largest kind of division that parts the text in two or more."""
    for level in sorted({heading.level for heading in headings}):
        if len(found := [heading for heading in headings if heading.level <= level]) > 1:
            return found
    return []


def tokenised_alone(text: RunningText, settings: ImportValues) -> ReadText:
    read, _, notes = tokenised_together([text], settings)
    read.notes = notes.get(0, read.notes)
    if read.notes.fault:
        raise WordtideError(read.notes.fault)
    return read


def tokenised_together(
    texts: Sequence[RunningText], settings: ImportValues
) -> tuple[ReadText, np.ndarray, dict[int, Notes]]:
    """Their tokens in the joined text, the character at which each starts, and the notes of those that have any.

    Either all of them have marks, or none has. A piece comes alone.
    """
    joined = BETWEEN_TEXTS.join(each.text for each in texts)
    offsets = np.array(list(accumulate((len(each.text) + 1 for each in texts), initial=0)))
    tokens = tokenise(
        joined,
        tokenised=settings["tokenised"],
        numbers=settings["numbers"],
        seams=(offsets[1:-1] - 1).tolist(),
        habit=texts[0].habit,
    )
    firsts = tokens.starts.searchsorted(offsets)
    unspaced = [n for n in _perhaps_unspaced(tokens, firsts) if texts[n].is_opening]
    unspaced = [n for n in unspaced if _is_unspaced(tokens.forms[firsts[n] : firsts[n + 1]][:_TOKENS_TO_JUDGE_BY])]
    if rows := {number for number in unspaced if texts[number].is_row}:
        emptied = RunningText("", remarks=[(PART_SKIPPED, _UNSPACED_FAULT)])
        return tokenised_together([emptied if n in rows else each for n, each in enumerate(texts)], settings)

    notes = _notes(texts, joined, tokens, offsets, firsts, settings["tokenised"])
    for number in unspaced:
        notes[number].fault = _UNSPACED_FAULT
    cited = _by_marks(texts, tokens, offsets, firsts) if texts[0].marks else _by_lines(texts, tokens, offsets)
    return ReadText(joined, tokens.forms, tokens.starts, tokens.ends, tokens.sentence_starts, *cited), offsets, notes


def _by_lines(texts: Sequence[RunningText], tokens: Tokens, offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    places, lines = tokens.starts[tokens.sentence_starts], tokens.line_starts
    before = lines.searchsorted(offsets, "right")[offsets.searchsorted(places, "right") - 1]
    return tokens.sentence_starts, lines.searchsorted(places, "right") - before + texts[0].first_line


def _by_marks(
    texts: Sequence[RunningText], tokens: Tokens, offsets: np.ndarray, firsts: np.ndarray
) -> tuple[np.ndarray, list[str]]:
    cited: dict[int, str] = {}
    for text, offset, first, end in zip(texts, offsets.tolist(), firsts.tolist(), firsts[1:].tolist(), strict=False):
        marked = tokens.starts.searchsorted([offset + at for at, _ in text.marks]).tolist()
        # Of several marks before one token, the last holds.
        own = {first: ""} | dict(zip(marked, (place for _, place in text.marks), strict=True))
        cited |= {token: place for token, place in own.items() if token < end}
    return np.array(list(cited), np.int64), list(cited.values())


def _notes(
    texts: Sequence[RunningText], joined: str, tokens: Tokens, offsets: np.ndarray, firsts: np.ndarray, is_split: bool
) -> defaultdict[int, Notes]:
    notes, written = defaultdict[int, Notes](Notes), _written_headings(joined, tokens, offsets)
    for number, text in enumerate(texts):
        if text.remarks:
            notes[number].remarks += text.remarks
        if text.is_opening and (detail := _remark_on_markup(text.text[:_LOOK_FOR_MARKUP], is_split)):
            notes[number].remarks.append((MARKUP, detail))
        if headings := text.headings or written.get(number):
            places = tokens.starts.searchsorted([offsets[number] + each.offset for each in headings]) - firsts[number]
            notes[number].headings = [
                each._replace(offset=token) for each, token in zip(headings, places.tolist(), strict=True)
            ]
    if texts[0].habit:
        notes[0].breaks_at_ends = tokens.breaks_at_ends
    return notes


def _remark_on_markup(text: str, is_split: bool) -> str:
    if "{\\rtf" in text:
        return "It holds the codes of an RTF file, whose letters are counted as words. Import that file itself."
    if spans := markup_in(text):
        examples = some_of(dict.fromkeys(text[start:end] for start, end in spans), 3)
        if is_split:
            return f"It is already split into words, so its markup is counted as it stands: {examples}."
        return f"Passages show its markup, but that is not counted: {examples}."
    return ""


def _written_headings(text: str, tokens: Tokens, offsets: np.ndarray) -> dict[int, list[Heading]]:
    """By the number of their text. A heading's line has an end."""
    found, lines, codes = defaultdict(list), tokens.line_starts, tokens.codes
    ends = lines[1:]
    owners = offsets.searchsorted(ends, "right") - 1
    starts = np.maximum(lines[:-1], offsets[owners])
    short = np.flatnonzero((ends - starts > 3) & (ends - starts < LONGEST_HEADING))
    short = short[(codes[starts[short], None] == _HEADING_STARTS).any(axis=1)]
    for start, end, owner in zip(starts[short].tolist(), ends[short].tolist(), owners[short].tolist(), strict=True):
        if heading := _HEADING.fullmatch(line := text[start:end].strip()):
            found[owner].append(Heading(heading.lastindex or 0, start - int(offsets[owner]), line.strip("# .")))
    return found


def _perhaps_unspaced(tokens: Tokens, firsts: np.ndarray) -> list[int]:
    """The texts that open with a very long token."""
    starts, ends = firsts[:-1], np.minimum(firsts[1:], firsts[:-1] + _TOKENS_TO_JUDGE_BY)
    long = np.flatnonzero(tokens.ends - tokens.starts > _LONGEST_MEAN_WORD)
    return list(np.flatnonzero(long.searchsorted(ends) > long.searchsorted(starts)).tolist())


def _is_unspaced(forms: Sequence[str]) -> bool:
    letters = sum(map(len, forms))
    return letters > max(_LONGEST_MEAN_WORD * len(forms), 200)
