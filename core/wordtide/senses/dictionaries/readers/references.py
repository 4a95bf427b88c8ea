"""Printed references, such as “Cic. Rep. 2, 35, 60”, and what “id.”, “ib.” and a bare number stand for."""

import re

from wordtide.senses.dictionaries.entries import Quotation

_SAME_AUTHOR = ("id.", "Id.", "idem", "Idem")
_SAME_WORK = re.compile(r"[Ii]b(?:id|idem)?\b\.?\s*")
_NUMBER = r"\d+(?:[a-e]\d*)?(?![^\W\d])"
_PLACE = rf"{_NUMBER}(?:(?:\.| {{0,14}}, ? ?(?:§+ ?|p\. ?)?| § ?){_NUMBER})*"
_ABBREVIATION = r"[A-Z][a-zë]{0,11}\."
_UNSHORTENED = "Cato|Mela|Cic|Liv|Ov|Verg|Hor|Plin|Plaut|Tac|LXX|Antipho|Livy|Cicero|Homer|Plato|Virgil|Ovid|Horace"
_NO_AUTHOR = r"(?:[IVX]+|Cf|Lit|Prop(?=\.,)|Trop|Transf|Absol|Esp|Meton|Poet|Prov|Sing|Plur|Lat|Gr|No)\b"
_AUTHOR = rf"(?!{_NO_AUTHOR})(?:D\.[HSLC]\.|{_ABBREVIATION}|(?:{_UNSHORTENED})\b,?)|id\.|ib(?:id)?\."
_TITLE_WORD = (
    r"(?:[1-4] (?=[A-Z]))?[A-Z][A-Za-zë]{0,14}\.?|(?:ad|de|in|pro|ex|et)(?= )"
    r"|(?:ap|adv|ib|ibid|prol|praef|prooem|poët|p|v|fr)\.|στεφ\."
)
REFERENCE = re.compile(
    rf"(?<![^\W\d])(?P<author>{_AUTHOR})(?P<work>(?: {{0,2}}(?>{_TITLE_WORD})){{0,7}}?)"
    rf"(?:(?<=[a-z]),)? {{0,2}}(?P<place>{_PLACE})"
    r"(?!(?<= [1-4]) [A-Z][a-z]+\. \d)(?: ?(?:fin|init|med)\.)?"  # the 1 of “1 Tim. 3” is no place
)
"""A reference in running text. It is recognised by its form, whatever its author."""
FURTHER_PLACE = re.compile(rf"(?: sqq?\.)?; (?P<place>{_PLACE})(?: ?(?:fin|init|med)\.)?(?! [A-Z][a-z]+\. \d)")
"""Another place in the work that was just cited."""
BARE_PLACE = re.compile(
    rf"(?:(?<=[,;”Ͱ-Ͽἀ-῿] )|(?<=[Ͱ-Ͽἀ-῿]\. ))(?P<author>)(?P<work>)(?P<place>\d+\.{_NUMBER}(?:\.\d+)*)"
)
"""A book and a line after a quotation, by which LSJ cites the same work again."""
_WORK_AND_PLACE = re.compile(rf"(?P<work>.*?)[ ,]*(?P<place>(?<![\d.]){_PLACE})(?! [A-Z][a-z]+\. \d)\D*")


def split_reference(text: str) -> tuple[str, str, str]:
    """Return the author, the work and the place of a reference that stands by itself."""
    if match := REFERENCE.match(text):
        return match["author"], match["work"], match["place"]
    rest, place = split_place(text)
    author, _, work = rest.partition("," if "," in rest else " ")
    return author, work, place


def split_place(text: str) -> tuple[str, str]:
    """Return what stands before the numbers that end a reference, and those numbers."""
    match = _WORK_AND_PLACE.fullmatch(text)
    return (match["work"], match["place"]) if match else (text, "")


class ReferenceResolver:
    """Completes the references of one entry, in their order, from the one before."""

    def __init__(self) -> None:
        self._last = Quotation()

    def quotation(self, wording: str, author: str, work: str, place: str, tlg: str = "") -> Quotation:
        """Return a quotation with its full reference. Without an author and a work, it is in the work cited last."""
        last = self._last
        author = author.strip(" ,")
        work = " ".join(work.split()).strip(",")
        place = " ".join(place.split()).replace(" ,", ",")  # another edition's number in brackets has left a gap
        if _SAME_WORK.fullmatch(author):
            author = ""
        elif same_work := _SAME_WORK.match(work):
            work = work[same_work.end() :]
            author = "" if author in (*_SAME_AUTHOR, last.author) else author
        if author in _SAME_AUTHOR:
            author = last.author
        elif not author and not work:
            author = last.author
            work = last.work
            tlg = tlg or (last.tlg if work else "")
            if "." in last.place and place.isdigit():  # “Hdt. 1.36, 37”
                place = f"{last.place.rpartition('.')[0]}.{place}"
        elif not author and (tlg[:4] == last.tlg[:4] != "" or not (tlg or last.tlg or work.isupper())):
            author = last.author  # another work of the same author, and not a collection such as IG
        reference = " ".join(filter(None, (author, work, place)))
        self._last = Quotation(wording, reference, author, work, place, tlg)
        return self._last
