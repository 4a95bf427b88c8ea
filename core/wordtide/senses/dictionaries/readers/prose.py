"""Dividing a sense that has no markup into its gloss, its quotations and their references.

It follows the layout of Lewis and Short and of LSJ: “gloss: quotation, translation, reference; reference: quotation”.
"""

import re

from wordtide.senses.dictionaries.entries import Quotation
from wordtide.senses.dictionaries.readers.references import BARE_PLACE, FURTHER_PLACE, REFERENCE, ReferenceResolver

_MAX_GLOSS_LENGTH = 160
_BRACKETED = re.compile(r"\([^()]*\)|\[[^][]*\]")
_ENGLISH = re.compile(
    r"\b(?:[Tt]o|[Tt]he|of|Of|and|for|For|from|be|on|one|[Ss]o|not|that|this|also|but|or|are|all|into|some|same|"
    r"[Hh]ence|under|after|against|like|other|same|sense|time|make|take|give|[Aa] (?=[a-z]+,?$))\b"
    r"|\b(?!etc\.)[A-Za-z][a-z]{0,6}\.(?=[,:]| [a-z]|$)(?<!\b[A-Z]\.)"
    r"|[wW]|[a-z](?:y|ng|[^s]ed|sed|tion|ness|ght|ous|[fhkp])\b(?<!\bah)(?<!\b[pv][ra]h)(?<!proh)|ee[dpnl]|oo[dklnt]"
)
_CLAUSE = re.compile(r"[^,;:]+[,;:]*")
# Where markup was stripped, no space follows the comma that ends a quotation.
_END_OF_QUOTATION = re.compile(r",(?=[^\s\d]|$)")
_GREEK_RUN = re.compile(r"[\[(]?[Ͱ-Ͽἀ-῿](?:[^A-Za-z\d;:—]|\(sc\.)*")
_WORD = re.compile(r"[^\W\d_]{2}")
_QUOTED = re.compile(r"[“\"«„]([^“”\"«»„]+)[”\"»“]")
_GLOSS_END = re.compile(r"[:—“\"«„]")
_ENDS_WITH_POINTER = re.compile(r"(?:^|[,;.] *)(?:cf\.|v\.|so|as in|in|e\.g\.|esp\.|freq\. in)$")
_EMPTY_CLAUSES = re.compile(r" *([,;])(?: *[,;])*")
_DEFINING = re.compile(r"=|\b[A-Za-z][a-z]{2,}(?![.\w])")
_END_OF_FORMS = re.compile(r": ?—")
_UNCLOSED_NOTE = re.compile(r"(?<=\.) +[(\[][A-Z]")
_CLOSING_NOTE = re.compile(r"(?<=\.) ?—(?! ?(?:Ad[jv]|Subst|Act|Med|Pass)\.)")
REFERENCE_MARK = "\N{OBJECT REPLACEMENT CHARACTER}"
"""Stands for a reference in the text of a sense that has markup."""


def blank_brackets(text: str) -> str:
    """Return the text with spaces in the place of all that is in brackets, so that offsets stay as they are."""
    count = text.count("(") + text.count("[")
    while count:
        text, count = _BRACKETED.subn(lambda match: " " * len(match[0]), text)
    return text


def open_brackets(text: str) -> str:
    """Return the round brackets that a text leaves open. Perseus starts the first sense even inside one."""
    return "(" * (text.count("(") - text.count(")"))


def blank_notes(text: str, after_forms: bool = False, before_note: bool = False) -> str:
    """Return a sense's text with spaces in the place of its asides, whose references do not attest the sense.

    Those are all that is in brackets. In LSJ, the first sense may also come `after_forms` that end in “:—”, and the
    last `before_note` on the whole word, which starts with “.—”.
    """
    plain = blank_brackets(text)
    start = _end_of_forms(plain) if after_forms else 0
    note = _UNCLOSED_NOTE.search(plain, start)
    end = note.start() if note else len(plain)
    if before_note and (note := _CLOSING_NOTE.search(plain, start, end)):
        end = note.start()
    return (" " * start + plain[start:end]).ljust(len(plain))


def _end_of_forms(text: str) -> int:
    """Return where a definition follows “:—”, or 0 if the text starts with its definition."""

    def defines(start: int) -> bool:
        opening = re.split(f"[:{REFERENCE_MARK}]", text[start:], maxsplit=1)[0]
        reference = REFERENCE.search(opening)
        return _DEFINING.search(opening[: reference.start()] if reference else opening) is not None

    starts = (0, *(each.end() for each in _END_OF_FORMS.finditer(text)))
    return next(filter(defines, starts), 0)


def shorten_gloss(text: str) -> str:
    """Return a definition in a line, without its brackets and loose punctuation."""
    text = " ".join(blank_brackets(text).split()).replace(" .", ".")
    text = _EMPTY_CLAUSES.sub(r"\1", text.rpartition(")")[2].partition("(")[0]).strip(" ,;:*†—").lstrip(".· ")
    if len(text) > _MAX_GLOSS_LENGTH:
        cut = max(text.rfind(mark, _MAX_GLOSS_LENGTH // 3, _MAX_GLOSS_LENGTH) for mark in ",;")
        return text[:cut] if cut > 0 else f"{text[:_MAX_GLOSS_LENGTH].rpartition(' ')[0]}…"
    return _ENDS_WITH_POINTER.sub("", text).rstrip(" ,;")


def read_sense(
    text: str, resolver: ReferenceResolver, in_greek: bool = False, is_first: bool = False, is_last: bool = False
) -> tuple[str, list[Quotation]]:
    """Return the gloss and the quotations of a sense, without its asides."""
    plain = blank_notes(text, in_greek and is_first, in_greek and is_last)
    quotations: list[Quotation] = []
    gloss_end = len(text)
    start = 0
    while match := _next_reference(plain, start, in_greek):
        before = text[start : match.start()]
        wording = _greek_wording(before) if in_greek else wording_in(before, opens_sense=not start)
        if not start:
            gloss_end = before.rfind(wording) if wording else len(before)
        quotations.append(resolver.quotation(wording, match["author"], match["work"], match["place"]))
        start = match.end()
        while further := FURTHER_PLACE.match(plain, start):
            quotations.append(resolver.quotation("", "", "", further["place"]))
            start = further.end()
    cited = {_tidy(blank_brackets(each.wording)) for each in quotations}
    unreferenced = (_tidy(each) for each in _QUOTED.findall(plain) if " " in each.strip())
    quotations += [Quotation(wording) for wording in unreferenced if wording not in cited]
    parts = (shorten_gloss(part) for part in _GLOSS_END.split(plain[:gloss_end]))
    gloss = next(parts)
    if is_heading(gloss) and ":" in plain[:gloss_end] and _ENGLISH.search(definition := next(parts)):
        gloss = f"{gloss}: {definition}" if gloss else definition
    return gloss, quotations


def _next_reference(text: str, start: int, in_greek: bool) -> re.Match[str] | None:
    full = REFERENCE.search(text, start)
    bare = BARE_PLACE.search(text, start, full.start() if full else len(text)) if in_greek and start else None
    return bare or full


def is_heading(gloss: str) -> bool:
    """Whether a gloss defines nothing, being empty or a label such as “Lit.” or “In gen.”."""
    return not gloss or re.fullmatch(r"(?:In |in )?[A-Za-z]{2,6}\.", gloss) is not None


def wording_in(text: str, opens_sense: bool) -> str:
    """Return the quotation with which the text before a reference ends, without any translation of it."""
    if len(text) < 4:
        return ""
    if quoted := _QUOTED.findall(text):
        return _tidy(quoted[-1])
    plain = blank_brackets(text)
    start = plain.rfind("—") + 1
    is_marked = plain.endswith(",")
    if (colon := plain.find(":", start)) >= 0:
        start = colon + 1
    elif (opens_sense or start) and not is_marked:
        return ""
    end = match.start() if is_marked and (match := _END_OF_QUOTATION.search(plain, start)) else len(text)
    clauses = list(_CLAUSE.finditer(plain, start, end))
    is_english = [_ENGLISH.search(clause[0].rstrip(",;: ")) is not None for clause in clauses]
    # The quotation follows the last colon that English leads up to, and ends where English resumes.
    colons = (n + 1 for n, clause in enumerate(clauses[:-1]) if is_english[n] and clause[0].endswith(":"))
    first = max(colons, default=0)
    while first < len(clauses) and (
        is_english[first] or not any(map(str.isalpha, text[slice(*clauses[first].span())]))
    ):
        first += 1
    last = first
    while last < len(clauses) and not is_english[last]:
        last += 1
    if first == last or (colon < 0 and first > 1 and not is_marked):
        return ""
    return _tidy(text[clauses[first].start() : clauses[last - 1].end()])


def _greek_wording(text: str) -> str:
    """Return the last run of Greek letters that no semicolon parts from the reference."""
    runs = _GREEK_RUN.findall(text[max(map(text.rfind, ";:—")) + 1 :])
    return _tidy(runs[-1].rstrip(" ([")) if runs else ""


def _tidy(wording: str) -> str:
    """Return a wording without loose punctuation, or nothing if it has no word, as “(3, 14 M.)” has not."""
    return " ".join(wording.split()).strip(' ,;:*“”"«»') if _WORD.search(wording) else ""
