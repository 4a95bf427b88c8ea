"""A passage that stands on its own: it can be read and cited without the corpus."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from wordtide.corpus.dates.in_tables import normalise_heading
from wordtide.corpus.dates.years import year_label
from wordtide.errors import WordtideError
from wordtide.settings import unknown_name_error

_BUILT_IN_FIELDS = ("date", "year", "citation", "place", "document")
_FIELD = re.compile(r"\{([^{}]*)\}")
_SPEAKER_HEADINGS = (  # the person is cited first
    re.compile(r"speaker(?: name)?|name of person speaking|orator"),
    re.compile(r"country|newspaper|publication"),
)
_MAX_PATTERN_LETTERS = 500


class Quotation(NamedTuple):
    """A passage with its date, its citation and its document's metadata."""

    year: int | None
    before: str
    word: str
    after: str
    document: str
    citation: str
    date: str = ""
    """The date as it is written: a range or a century, of which `year` is the middle."""
    place: str = ""
    metadata: dict[str, str] | None = None
    pattern: str = ""
    """The scholar's citation pattern, such as “{speaker} ({year})”."""
    repeat_of: str = ""
    """If it stands in a reprint, the document and the date of the earliest copy."""

    @property
    def text(self) -> str:
        return self.before + self.word + self.after

    @property
    def repeat_note(self) -> str:
        return f"A repeat of {self.repeat_of}" if self.repeat_of else ""

    @property
    def source(self) -> str:
        """The line by which it is cited in a list, with its date first."""
        if self.pattern:
            return cite(self, self.pattern)
        return "  ·  ".join(filter(None, (self._date_label, *self._origin)))

    @property
    def reference(self) -> str:
        """Its citation for a footnote: “Plato, Apology 17a (399 BCE)” or “Singh, India (1974), para. 75”."""
        if self.pattern:
            return cite(self, self.pattern)
        name, citation = self._origin
        first, *rest = filter(None, (name, citation, "" if name or citation else self.document or "Untitled"))
        return ", ".join([f"{first} ({self._date_label})" if self._date_label else first, *rest])

    @property
    def _date_label(self) -> str:
        return self.date or (year_label(self.year) if self.year else "")

    @property
    def _origin(self) -> tuple[str, str]:
        """Its speaker or document, and its citation. Either is empty where the other says enough."""
        if self.citation != self.place and ", " in self.citation:  # it has an author or a title before its place
            return "", self.citation
        columns = [(normalise_heading(key), value) for key, value in (self.metadata or {}).items() if value]
        speakers = [value for pattern in _SPEAKER_HEADINGS for heading, value in columns if pattern.fullmatch(heading)]
        if not speakers:
            return self.document, self.citation
        return ", ".join(speakers), "" if re.fullmatch(r"line \d+", self.citation) else self.citation


def citation_fields(columns: Sequence[str]) -> list[str]:
    """Return the fields that a citation pattern may use."""
    return [*_BUILT_IN_FIELDS, *(each for each in columns if each.lower() not in _BUILT_IN_FIELDS)]


def cite(quotation: Quotation, pattern: str) -> str:
    """Fill in a pattern such as “{speaker}, {country} ({year})”. An empty field takes its comma or brackets with it."""
    if len(pattern) > _MAX_PATTERN_LETTERS or set("{}") & set(_FIELD.sub("", pattern)):
        raise WordtideError(f"Write each field between braces, like {{date}}, in up to {_MAX_PATTERN_LETTERS} letters.")
    year = year_label(quotation.year) if quotation.year else ""
    own_values = quotation.date or year, year, quotation.citation, quotation.place, quotation.document
    values = {key.lower(): value for key, value in (quotation.metadata or {}).items()}
    values.update(zip(_BUILT_IN_FIELDS, own_values, strict=True))
    # Empty fields become NUL, and are then removed with the punctuation around them.
    filled = _FIELD.sub(lambda field: field[0] if values.get(field[1].strip().lower()) else "\0", pattern)
    filled = re.sub(r"\s*(?:\(\0\)|\[\0\]|“\0”|\"\0\")", "", filled)
    filled = re.sub(r"[,;:·\s]*\0", "", re.sub(r"^(?:\0[,;:.·\s]*)+", "", filled))
    return _FIELD.sub(lambda field: values[field[1].strip().lower()], filled).strip()


def checked_citation_pattern(pattern: str, columns: Sequence[str]) -> str:
    """Return the pattern with each field's whole name, or raise. One word of a heading may stand for it."""
    fields = citation_fields(columns)

    def whole(field: re.Match[str]) -> str:
        typed = field[1].strip().lower()
        matches = [each for each in fields if each.lower() == typed] or [
            each for each in fields if typed in normalise_heading(each).split()
        ]
        if len(matches) != 1:
            raise unknown_name_error("field", field[1], fields)
        return f"{{{matches[0]}}}"

    cite(Quotation(None, "", "", "", "", ""), pattern)  # raises for unbalanced braces
    return _FIELD.sub(whole, " ".join(pattern.split()))
