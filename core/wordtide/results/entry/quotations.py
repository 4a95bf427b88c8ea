"""A use as an entry prints it: a date, a short citation, and a few words on each side."""

import re
from typing import NamedTuple

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.dates.years import YearRange
from wordtide.corpus.search import passage
from wordtide.corpus.search.concordance import quote
from wordtide.corpus.search.quotation import Quotation, cite
from wordtide.corpus.store.documents import metadata_columns
from wordtide.senses.attestations import Attestations

_ABBREVIATION_HEADING = re.compile(
    r"(?:.*[ _])?(?:abbr(?:ev(?:iations?)?)?|siglum|sigla|abkürzung|abréviation)\.?", re.I
)
_LINE_OF_FILE = re.compile(r"line \d+ of the file.*$")
_CLUTTER_OF_LEMMAS = re.compile(r"(?<=\w)#\d+| (?=[,.;:?!])")
"""The numbers of homographs, and the space before a mark."""
_WORDS_A_SIDE = 12
_MAX_LETTERS_A_SIDE = 120


class EntryQuotation(NamedTuple):
    """A quotation in an entry."""

    use: int
    years: YearRange | None
    citation: str
    before: str
    word: str
    after: str
    is_lemmas: bool
    """Its words are a string of lemmas, and not the author's wording."""
    is_in_dictionary: bool


def abbreviation_column(corpus: Corpus) -> str:
    """Return the documents' column of standard abbreviations, if a heading shows one."""
    return next(filter(_ABBREVIATION_HEADING.fullmatch, metadata_columns(corpus.documents)), "")


def short_citation(quotation: Quotation, column: str) -> str:
    """Return a citation without its date: by a column of abbreviations, by the scholar's pattern, or as usual.

    A document that has no value for the column, or for any column of the pattern, is cited as usual.
    """
    undated = quotation._replace(date="", year=None)
    line = _LINE_OF_FILE.search(quotation.citation)
    place = line[0] if line else quotation.place
    if abbreviation := (quotation.metadata or {}).get(column, "").strip():
        return (" " if place[:1].isdigit() else ", ").join(filter(None, (abbreviation, place)))
    by_pattern = cite(undated._replace(place=place), quotation.pattern)
    return by_pattern if by_pattern not in ("", place) else undated._replace(pattern="").reference


def entry_quotation(attestations: Attestations, row: int, pattern: str, column: str) -> EntryQuotation:
    """Return a use for the entry. Where the corpus lacks its wording or its place, the dictionary's stand in."""
    predictions = attestations.predictions
    corpus = predictions.corpus
    use = int(predictions.uses.starts[row])
    quoted = quote(corpus, use, int(predictions.uses.lengths[row]), pattern)
    citation = short_citation(quoted, column)
    in_dictionary = predictions.inventory.quotations_by_use.get(use, [])
    before, word, after = quoted.before, quoted.word, quoted.after
    if is_lemmas := passage.is_lemmas_only(corpus):
        before, word, after = (_CLUTTER_OF_LEMMAS.sub("", each) for each in (before, word, after))
        if wordings := list(filter(None, (_around_word(each.wording, word) for each in in_dictionary))):
            before, word, after = wordings[0]
            is_lemmas = False
    parts = _shortened(before, at_start=True), word, _shortened(after)
    if not quoted.place or quoted.place.startswith("line "):
        citation = next((each.reference for each in in_dictionary if each.reference), citation)
    attribution = predictions.inventory.attributions.get(use)
    if attribution and " ap. " not in citation:
        citation = f"{attribution.author or 'Another author'}, quoted in {citation}"
    years = attestations.years(row)
    if years is None and not attribution:  # a reprint
        years = corpus.documents[int(corpus.document_of(predictions.uses.starts[row]))].years
    return EntryQuotation(use, years, citation, *parts, is_lemmas, bool(in_dictionary))


def _shortened(text: str, at_start: bool = False) -> str:
    """Return the few words of a text that are next to the headword. A script without spaces is cut by letters."""
    words = text.split(" ")
    if at_start:
        kept = " ".join(words[-_WORDS_A_SIDE - 1 :])[-_MAX_LETTERS_A_SIDE:]
        if len(kept) == _MAX_LETTERS_A_SIDE:
            kept = passage.without_cut_word(kept, at_start=True)
        return text if len(text) - len(kept) < 4 else f"…\N{NO-BREAK SPACE}{kept}"
    kept = " ".join(words[: _WORDS_A_SIDE + 1])[:_MAX_LETTERS_A_SIDE]
    if len(kept) == _MAX_LETTERS_A_SIDE:
        kept = passage.without_cut_word(kept)
    return text if len(text) - len(kept) < 4 else f"{kept}\N{NO-BREAK SPACE}…"


def _around_word(wording: str, lemma: str) -> passage.Parts | None:
    """Return a dictionary's wording, parted around the first word that starts as the lemma does, if one does."""
    stem = re.escape(lemma[: max(len(lemma) - 2, 3)])
    match = re.search(rf"\b{stem}\w*", wording, re.IGNORECASE)
    return (wording[: match.start()], match[0], wording[match.end() :]) if match else None
