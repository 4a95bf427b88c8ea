"""Project Gutenberg's books: the licence around them, and the transcribers' notes and tags within them."""

import re
from collections.abc import Iterator

from wordtide.corpus.dates.parsing import year_in_imprint
from wordtide.corpus.readers.base import DateProvenance
from wordtide.corpus.readers.prose.text import Span

_TOP_LENGTH = 3000
_HEAD_LENGTH = 30_000

_FILLED_LINE = r"(?:[^\r\n]++(?:\r\n?|\n)?)"  # a line that is not empty
_START = re.compile(
    r"\*{3} ?START OF (?:THE|THIS) (?:COPYRIGHTED )?PROJECT GUTENBERG(?:[^*]{0,300}\*{3}|[^\r\n]*)"
    r"|\*END\* ?THE SMALL PRINT[^\r\n]*|\*END THE SMALL PRINT[^\r\n]*",
    re.IGNORECASE,
)
_END = re.compile(r"(?:\*{3} ?|(?<![^\r\n]))End of (?:the |this )?(?:COPYRIGHTED )?Project Gutenberg", re.IGNORECASE)
_CREDITS = re.compile(
    r"\s*+(?:Produced by|(?:This )?e-?(?:text|book|-book) (?:was )?(?:prepared|produced)|Transcribed (?:from|by)"
    rf"|Scanned (?:by|and)|Note: Project Gutenberg|Credits:){_FILLED_LINE}{{1,12}}",
    re.IGNORECASE,
)
_TRANSCRIBERS_NOTE = re.compile(
    rf"(?<![^\r\n])[ \t]*Transcriber['’]s Notes?\b[:.]?\s*{_FILLED_LINE}{{0,30}}", re.IGNORECASE
)
_UNCLOSED_TAG = re.compile(
    r"\[(?:(?:Illustration|Footnote|Sidenote|Transcriber['’]s [Nn]ote|Blank [Pp]age)\b"
    r"(?>(?:[^][]|\[[^][]{0,200}\]){0,5000})"
    r"|(?:Pg|Page) ?[\divxlc]{1,8})"
)
_TAG = re.compile(rf"{_UNCLOSED_TAG.pattern}\]")
# Italics that end or start inside a word. Others split no word, and snake_case is left alone.
# The underscore comes before the look-behinds, since a pattern that opens with a literal is searched much faster.
_ITALICS_IN_A_WORD = re.compile(r"_(?:(?<!\w_)[^\W\d_]{1,30}_(?=[^\W\d_])|(?<=[^\W\d_]_)[^\W\d_]{1,30}_(?!\w))")
_FIELD = re.compile(r"^[ \t]*(Title|Author|Language|Original publication)[ \t]*:[ \t]*(\S[^\r\n]*)", re.MULTILINE)
_NUMBER = re.compile(r"(?:\[e-?(?:book|text) #|GUTENBERG EBOOK )(\d+)(?:\]| ?\*)", re.IGNORECASE)


def is_named_in(text: str) -> bool:
    """Return whether the text mentions Project Gutenberg."""
    return "Gutenberg" in text or "GUTENBERG" in text


def read_metadata(text: str) -> tuple[dict[str, str], DateProvenance] | None:
    """Return the fields of the book's header, or None if it has none. The e-book's release date is never used."""
    head = text[:_HEAD_LENGTH]
    if not is_named_in(head) or not (start := _START.search(head)):
        return None
    head = head[: start.end()].replace("\r", "\n")
    fields = {name.lower(): value.strip() for name, value in reversed(_FIELD.findall(head))}
    number = match[1] if (match := _NUMBER.search(head)) else ""
    if years := year_in_imprint(fields.pop("original publication", "")):
        return fields | {"date": str(years)}, DateProvenance(
            "Original publication", is_printing=True, own_number=number
        )
    doubt = "Project Gutenberg gives only the number and the date of its e-book. Give the work's date in a table."
    return fields, DateProvenance(doubt=doubt, own_number=number)


def book_span(text: str) -> Span:
    """Return the span of the book between its notices. Only the two ends of the text are looked at."""
    if not is_named_in(text[:_TOP_LENGTH] + text[-_TOP_LENGTH:]):
        return 0, len(text)
    first = start.end() if (start := _START.search(text, 0, _HEAD_LENGTH)) else 0
    if _END.search(text, 0, first):  # some early books have their small print at the end
        first = 0
    while first and (credits := _CREDITS.match(text, first)):
        first = credits.end()
    end = _END.search(text, max(first, len(text) - 2 * _HEAD_LENGTH))
    return first, end.start() if end else len(text)


def note_spans(text: str) -> Iterator[Span]:
    """Yield the spans of the transcriber's notes."""
    if "ranscriber" in text or "RANSCRIBER" in text:
        yield from (note.span() for note in _TRANSCRIBERS_NOTE.finditer(text))


def tag_spans(text: str, unclosed: bool = False) -> list[Span]:
    """Return the spans of tags such as [Pg 12]. With `unclosed`, the closing bracket is neither needed nor included."""
    return [tag.span() for tag in (_UNCLOSED_TAG if unclosed else _TAG).finditer(text)] if "[" in text else []


def italics_spans(text: str) -> Iterator[Span]:
    """Yield the spans of the underscores of italics that start or end inside a word."""
    for match in _ITALICS_IN_A_WORD.finditer(text) if "_" in text else ():
        yield match.start(), match.start() + 1
        yield match.end() - 1, match.end()
