"""From running text, with marks for citations and headings, to a document."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import regex

from wordtide.corpus.readers.base import ReadText
from wordtide.corpus.report_lines import MARKUP
from wordtide.corpus.values import ImportValues
from wordtide.corpus.words.tokenise import line_starts, tokenise
from wordtide.errors import WordtideError

_NUMBERED = r"\s+(?:\d+|[IVXLC]+|[A-ZΑ-Ω][\w']*)\b(?:\W*|[.:]?\s+[^a-z].*)"
_HEADING = re.compile(
    rf"(# +\S.*|(?:Book|BOOK|Part|PART|Liber|LIBER|Livre|LIVRE|Buch|BUCH|Libro|LIBRO|ΒΙΒΛΙΟΝ){_NUMBERED})"
    r"|(##+ +\S.*|(?:Chapter|CHAPTER|Act|ACT|Canto|CANTO|Letter|LETTER|Caput|CAPUT|Chapitre|CHAPITRE|Kapitel|KAPITEL"
    rf"|Capitolo|CAPITOLO|Capítulo|CAPÍTULO){_NUMBERED})"
)
_MARKUP = re.compile(r"</[a-z]\w*>|<(?:br|p) ?/?>|\{\\rtf|&(?:nbsp|amp|quot|#\d+);|<[a-z]+\. [^<>\n]*\d>")
_HEADING_STARTS = frozenset("# \tABCKLPΒ")
_LONGEST_HEADING = 80
# The mean length above which tokens are phrases and not words.
_UNSPACED = {
    regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]"): 3.2,
    regex.compile(r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"): 12.0,
}
_ANY_SCRIPT_UNSPACED = 30
_FAR_EAST = re.compile("[\u0e00-\u17ff\u2e80-\ud7ff\uf900-\U0003ffff]")  # a quick look for those scripts


class Heading(NamedTuple):
    level: int
    """Lower is a larger division."""
    offset: int
    title: str


def top_level(headings: Sequence[Heading]) -> list[Heading]:
    """The largest kind of division that parts the text in two or more."""
    for level in sorted({heading.level for heading in headings}):
        if len(found := [heading for heading in headings if heading.level <= level]) > 1:
            return found
    return []


def running_text(
    text: str,
    settings: ImportValues,
    marks: Sequence[tuple[int, str]] = (),
    headings: Sequence[Heading] = (),
    remarks: Sequence[tuple[str, str]] = (),
) -> ReadText:
    """`marks` say from which character each citation holds. Without any, sentences are cited by their line."""
    tokens = tokenise(text, tokenised=settings["tokenised"], numbers=settings["numbers"])
    lengths = tokens.ends[:300] - tokens.starts[:300]
    if len(lengths) and (
        lengths.mean() > _ANY_SCRIPT_UNSPACED or _FAR_EAST.search(text, 0, tokens.ends[len(lengths) - 1])
    ):
        _refuse_unspaced(tokens.forms[:300])
    lines = line_starts(text)
    if marks:
        # Of several marks before one token, the last holds.
        at_token = {0: ""} | dict(
            zip(
                np.searchsorted(tokens.starts, [at for at, _ in marks]).tolist(),
                (place for _, place in marks),
                strict=True,
            )
        )
        at_token.pop(len(tokens.forms) or -1, None)
        cited, citations = np.array(list(at_token)), list(at_token.values())
    else:
        cited = tokens.sentence_starts
        citations = [f"line {line}" for line in np.searchsorted(lines, tokens.starts[cited], "right").tolist()]
    divisions = top_level(headings or _written_headings(text, lines))
    firsts = np.searchsorted(tokens.starts, [heading.offset for heading in divisions]).tolist()
    parts = [(first, each.title) for first, each in zip(firsts, divisions, strict=True) if first < len(tokens.forms)]
    return ReadText(
        text,
        tokens.forms,
        tokens.starts,
        tokens.ends,
        tokens.sentence_starts,
        cited,
        citations,
        parts,
        remarks=[*remarks, *_markup_remarks(text)],
    )


def _markup_remarks(text: str) -> list[tuple[str, str]]:
    found = _MARKUP.search(text, 0, 3000)
    return (
        [(MARKUP, f"It holds markup such as {found[0]}, whose letters are counted as words. Remove it first.")]
        if found
        else []
    )


def _written_headings(text: str, lines: np.ndarray) -> list[Heading]:
    lengths, found = np.diff(lines), []
    starts = lines[:-1][short := (lengths > 3) & (lengths < _LONGEST_HEADING)]
    for start, length in zip(starts.tolist(), lengths[short].tolist(), strict=True):
        if text[start] not in _HEADING_STARTS:
            continue
        line = text[start : start + length].strip()
        if heading := _HEADING.fullmatch(line):
            found.append(Heading(heading.lastindex or 0, start, line.strip("# .")))
    return found


def _refuse_unspaced(forms: Sequence[str]) -> None:
    letters = "".join(forms)
    length = len(letters) / max(len(forms), 1)
    unspaced = length > _ANY_SCRIPT_UNSPACED and len(letters) > 200
    if unspaced or (
        not letters.isascii()
        and any(length > most and 3 * len(script.findall(letters)) > len(letters) for script, most in _UNSPACED.items())
    ):
        raise WordtideError(
            "It is written without spaces between its words, so it must be segmented first. Run a word segmenter "
            "for its language, and import the result."
        )
