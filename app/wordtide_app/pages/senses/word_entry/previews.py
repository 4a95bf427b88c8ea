"""The entry and its timeline, as they will be printed."""

import re
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Signal
from PySide6.QtWidgets import QTextBrowser, QWidget

from wordtide import Project, StoredCorpus
from wordtide.corpus.search.concordance import quote
from wordtide.results.entry.blocks import entry_manuscript
from wordtide.results.entry.content import WordEntry, compose_entry, share_text
from wordtide.results.entry.export import report_key, unconfirmed_notes
from wordtide.results.entry.timeline import timeline, timeline_senses
from wordtide.results.manuscript.html_writer import as_html
from wordtide.wording import plural
from wordtide_app.background import BackgroundTask
from wordtide_app.pages.reading.document import CitationDialog
from wordtide_app.plots.chart import Chart, period_at
from wordtide_app.plots.charts.common import CLICK_TO_READ
from wordtide_app.plots.panel import PlotPanel
from wordtide_app.theme import SMALL
from wordtide_app.widgets.controls import button, menu_button, tooltip
from wordtide_app.widgets.dialogs import ask_save
from wordtide_app.widgets.layouts import column, row
from wordtide_app.widgets.notices import Notice, reporting_errors

_PREVIEW_DPI = 120
_FORMATS = {"docx": "Word document", "html": "Web page", "xml": "TEI Lex-0"}
_CITING_HELP = (
    "A column of the documents that is headed “Abbreviation” is used by itself, as in “Hdt. 1.12”. Here you can write "
    "another pattern."
)


class TimelinePane(PlotPanel):
    """The timeline of senses. A click on it asks for the passages of a sense in a period."""

    passages_wanted = Signal(str, str, object)  # a sense's id, and a period's name and documents

    def __init__(self, corpus: StoredCorpus, word: str) -> None:
        super().__init__("Timeline of senses")
        self._compose = partial(compose_entry, corpus, word)
        self._composing = BackgroundTask(self, self._show_entry, self.show_nothing)
        self.mark_clicked.connect(self._ask_for_passages)

    def refresh(self) -> None:
        """Draw it anew."""
        self._composing.submit(self._compose)

    def _show_entry(self, entry: WordEntry) -> None:
        self._shares = entry.shares
        self._senses = timeline_senses(entry)
        if figure := timeline(entry):
            self.show_chart(Chart(figure, self._describe, self._locate))
        else:
            self.show_nothing("A timeline needs uses that have dates.")

    def _locate(self, point: QPointF, _: QPointF) -> int | None:
        periods = self._shares.partition.periods
        place = -round(point.y()) - 1
        period = period_at(periods, point.x())
        return place * len(periods) + period if 0 <= place < len(self._senses) and self._shares.totals[period] else None

    def _describe(self, index: int) -> str:
        shares = self._shares
        place, period = divmod(index, len(shares.partition.periods))
        sense = self._senses[place]
        assert sense.by_period
        share = share_text(sense.by_period, period, shares.status[period])
        counted = f"{share} of {plural(shares.totals[period], 'use')} in {shares.partition.name(period)}"
        return "\n".join([f"{sense.number} {sense.name}", counted, CLICK_TO_READ])

    def _ask_for_passages(self, index: int) -> None:
        partition = self._shares.partition
        place, period = divmod(index, len(partition.periods))
        self.passages_wanted.emit(self._senses[place].id, partition.name(period), np.array(partition.documents(period)))


def _preview(corpus: StoredCorpus, word: str) -> tuple[str, list[str]]:
    """Return the entry's web page in the part of HTML that Qt can show, and the notes on it."""
    entry = compose_entry(corpus, word)
    page = as_html(entry_manuscript(entry, _PREVIEW_DPI), "a4")
    page = re.sub(r"margin-inline-start: ([\d.]+)em\"", lambda indent: f'margin-left: {16 * float(indent[1])}px"', page)
    page = page.replace("<figure>", "<p>").replace("<figcaption>", '</p><p class="note">')
    page = page.replace("</figcaption></figure>", "</p>").replace("<table>", '<table width="98%" cellpadding="3">')
    style = "<style>.note, td, th { font-size: small } .number { text-align: right } th { text-align: left }</style>"
    return re.sub(r"<style>.*?</style>", style, page, count=1, flags=re.DOTALL), unconfirmed_notes(entry)


class EntryPane(QWidget):
    """The entry, with the buttons that save it."""

    def __init__(self, project: Project, corpus: StoredCorpus, word: str) -> None:
        super().__init__()
        self._project = project
        self._corpus = corpus
        self._word = word
        self.page = QTextBrowser(openLinks=False)
        self.page.setPlaceholderText("Writing the entry…")
        self.page.setAccessibleName("The entry")
        self.page.document().setDocumentMargin(4 * SMALL)
        self.notice = Notice()
        self._composing = BackgroundTask(self, self._show_page, self.notice.show_error)
        self._saving = BackgroundTask(self, partial(self.notice.say, role="info"), self.notice.show_error)
        entries: dict[str, Callable[[], object]] = {
            f"{kind}…": partial(self._save, key) for key, kind in _FORMATS.items()
        }
        self.save_button = menu_button("Save as  ▾", entries)
        self.save_button.setProperty("role", "primary")
        self.report_button = button("", self._tick)
        citing = button("How passages are cited…", self._edit_citations)
        citing.setToolTip(tooltip(_CITING_HELP))
        tools = row(self.save_button, self.report_button, citing, None)
        self.setLayout(column(self.notice, self.page, tools, grow=self.page, spacing=SMALL + 2))

    def refresh(self) -> None:
        """Write it anew."""
        self.page.clear()
        self.report_button.setText("Take it out of the report" if self._is_in_report() else "Add it to the report")
        self._composing.submit(partial(_preview, self._corpus, self._word))

    def _show_page(self, answer: tuple[str, list[str]]) -> None:
        self.page.setHtml(answer[0])
        self.notice.say(answer[1])

    def _is_in_report(self) -> bool:
        return self._project.notebook.ticks().get(report_key(self._corpus, self._word).casefold(), False)

    def _tick(self) -> None:
        with reporting_errors(self.notice.show_error):
            is_added = not self._is_in_report()
            self._project.notebook.tick(report_key(self._corpus, self._word), is_added)
            self.report_button.setText("Take it out of the report" if is_added else "Add it to the report")
            self.notice.say("It is in the report, which you save from the Notebook." if is_added else "", "info")

    def _save(self, ending: str) -> None:
        if path := ask_save(self, self._word, _FORMATS[ending], ending):
            self.notice.say("Saving…", "info")
            export = partial(self._project.export_entry, self._word, path, corpus=self._corpus)
            self._saving.submit(lambda: " ".join([f"Saved “{path.name}”.", *export()]))

    def _edit_citations(self) -> None:
        uses = self._corpus.senses(self._word).hits
        pattern = self._corpus.definitions.citation_pattern
        example = quote(self._corpus.data, int(uses.starts[0]), int(uses.lengths[0]), pattern)
        self.dialog = CitationDialog(self, self._corpus, example)
        self.dialog.accepted.connect(self.refresh)
        self.dialog.open()
