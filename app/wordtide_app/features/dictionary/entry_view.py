"""One entry of a dictionary, laid out for reading."""

from html import escape

from PySide6.QtWidgets import QTextBrowser

from wordtide.senses.dictionaries.entries import DictionarySense, Entry, Quotation
from wordtide_app.theme import GAP, colours

_INDENT_PIXELS = 16


class EntryView(QTextBrowser):
    """An entry's senses, each indented below its parent, with its quotations and references."""

    def __init__(self) -> None:
        super().__init__()
        self.setOpenLinks(False)
        self.setAccessibleName("The entry")
        self.document().setDocumentMargin(GAP)

    def show_entry(self, entry: Entry) -> None:
        """Show an entry from its start."""
        note = f" <span style='color:{colours().quiet}'>{escape(entry.note)}</span>"
        heading = f"<p><big><b>{escape(entry.label)}</b></big>{note}</p>"
        self.setHtml(heading + "".join(map(_sense_html, entry.walk())))


def _sense_html(sense: DictionarySense) -> str:
    indent = _INDENT_PIXELS * sense.number.count(".")
    gloss = f"<p style='margin:8px 0 2px {indent}px'><b>{escape(sense.number)}</b>&nbsp; {escape(sense.gloss)}</p>"
    quotations = "; ".join(map(_quotation_html, sense.quotations))
    return gloss + (f"<p style='margin:0 0 0 {indent + _INDENT_PIXELS}px'>{quotations}</p>" if quotations else "")


def _quotation_html(quotation: Quotation) -> str:
    reference = f"{quotation.reference} ({quotation.years})" if quotation.years else quotation.reference
    wording = f"<i>{escape(quotation.wording)}</i> " if quotation.wording else ""
    return f"{wording}<span style='color:{colours().quiet}'>{escape(reference)}</span>"
