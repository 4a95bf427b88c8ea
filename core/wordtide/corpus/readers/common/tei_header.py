"""What a TEI header says of its text."""

import re
from xml.etree.ElementTree import Element

from wordtide.corpus.readers.base import Header
from wordtide.corpus.readers.common.xml_tree import text_at
from wordtide.corpus.tlg import find_tlg, tlg_of_parts

# Only these say when the text was written. The other dates are those of editions and of files.
_DATES = (
    ".//profileDesc/creation/date",
    "fileDesc/sourceDesc/msDesc//origDate",
    ".//correspAction[@type='sent']/date",
    ".//profileDesc/creation",
)
_ISO_YEAR = re.compile(r"\s*(-?\d{1,4})(?:-\d\d.*)?\s*")
_PERSEUS_SUFFIX = re.compile(r"(?: \(\w+\))?\.? Machine readable text\.?$")


def _year(date: Element, *names: str) -> str:
    value = next(filter(None, (date.get(name + suffix) for name in names for suffix in ("", "-iso", "-custom"))), "")
    return match[1] if (match := _ISO_YEAR.fullmatch(value)) else value


def _date_fields(header: Element) -> dict[str, str]:
    for path in _DATES:
        if (date := header.find(path)) is None:
            continue
        if exact := _year(date, "when", "value"):
            return {"date": exact}
        first, last = _year(date, "notBefore", "from"), _year(date, "notAfter", "to")
        if first and last:
            return {"not before": first, "not after": last}
        if first or last:
            return {"terminus": f"after {first}" if first else f"before {last}"}
        if written := text_at(date, "."):
            return {"date": written}
    return {}


def read_header(tei: Element, part: str, file_name: str) -> Header:
    header = tei.find("teiHeader")
    header = Element("teiHeader") if header is None else header
    urns = [*(element.get("n", "") for tag in ("body", "div") for element in tei.iter(tag)), file_name]
    tlg = tlg_of_parts(text_at(header, ".//tlgAuthor") or "?", text_at(header, ".//tlgId")) or next(
        filter(None, map(find_tlg, urns)), ""
    )
    fields = {
        "author": text_at(header, "fileDesc/titleStmt/author"),
        "title": _PERSEUS_SUFFIX.sub("", text_at(header, "fileDesc/titleStmt/title")),
        "genre": text_at(header, "xenoData/genre"),
        "tlg": tlg,
    }
    return Header(part, fields | _date_fields(header), ancient=bool(tlg))
