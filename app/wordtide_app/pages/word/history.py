"""The tab “History”: a word's change in a sentence, its curve, and passages from before and after."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from wordtide import StoredCorpus, StoredRanking
from wordtide.change.registry import METHODS
from wordtide.corpus.partition import NAMED
from wordtide.corpus.search import passage
from wordtide.results.corpus.query_notes import query_notes
from wordtide.results.lineage import Lineage
from wordtide.results.ranking.grammar_history import GrammarHistory, has_grammar_history
from wordtide.results.ranking.word_summary import summarise_word, word_statistics
from wordtide.senses.quantification.shares import Shares
from wordtide.wording import plural
from wordtide_app.background import BackgroundTask
from wordtide_app.pages.word.before_after import BeforeAfterView
from wordtide_app.pages.word.grammar_plot import GrammarPlot
from wordtide_app.pages.word.period_plot import PeriodPlot
from wordtide_app.pages.word.year_plot import YearPlot
from wordtide_app.theme import SMALL
from wordtide_app.widgets.controls import button, disclosure, label, menu_button
from wordtide_app.widgets.corpus.scope import has_two_dates
from wordtide_app.widgets.layouts import column, panel, row, split_panes
from wordtide_app.widgets.lazy_view import LazyView
from wordtide_app.widgets.notices import Notice


class _Summary(NamedTuple):
    sentence: str
    statistics: list[str]
    """The phrases for “How this was measured”."""
    warnings: list[str]


def _summarise(corpus: StoredCorpus | None, ranking: StoredRanking | None, word: str, with_notes: bool) -> _Summary:
    """Return what History says of a word or a query. `with_notes` adds those on guessed senses and other accents."""
    counts = [_describe_occurrences(corpus, word)] if corpus else []
    notes = query_notes(corpus.definitions, [word]) if corpus and with_notes else []
    if ranking and word in ranking.data.row_of:
        statistics = [*counts, "  ·  ".join(word_statistics(ranking, word))]
        if method := METHODS.get(ranking.recipe["method"]):
            statistics.append(f"{method.title}: {method.description} {ranking.sources_note}")
        return _Summary(summarise_word(ranking, word), statistics, [*ranking.warnings(word), *notes])
    if corpus and not ranking and not has_two_dates(corpus.data):
        verdict = "A history needs texts of two dates or more. Find changes can also compare groups of texts."
    elif corpus and word not in corpus.data.word_ids:
        verdict = "Only single words are ranked, so it has a curve and no verdict."
    elif ranking:
        verdict = summarise_word(ranking, word)
    else:
        verdict = "To learn whether it changed more than other words, use Find changes."
    return _Summary(" ".join([*counts, verdict]), [], notes)


def _describe_occurrences(corpus: StoredCorpus, word: str) -> str:
    """Return a sentence on how often, in how many documents and when a word occurs in the whole corpus."""
    data = corpus.data
    uses = corpus.definitions.uses(word)
    counted_uses = uses.counted(data)
    documents = np.unique(data.document_of(counted_uses.starts)).tolist()
    sentence = f"“{word}” occurs {plural(len(counted_uses), 'time')}, in {plural(len(documents), 'document')}"
    dated = sorted((each for each in documents if data.documents[each].years), key=data.sorting_years.__getitem__)
    if dated:
        first, last = (passage.date_label(data.documents[each].years) for each in (dated[0], dated[-1]))
        sentence += f", all dated {first}" if first == last else f", from {first} to {last}"
    if repeats := len(uses) - len(counted_uses):
        sentence += f", not counting {plural(repeats, 'repeat')} in reprints"
    return f"{sentence}."


def _describe_senses(corpus: StoredCorpus, word: str) -> str:
    if word not in corpus.definitions.inventories():
        return ""
    senses = corpus.senses(word)
    return Shares(senses.predictions(), corpus.definitions.partition(NAMED)).summary()


class _GrammarLine(NamedTuple):
    sentence: str = ""
    feature: str = ""
    """Where the tab “Grammar” shows the largest shift, if one is named."""


def _describe_grammar(ranking: StoredRanking, word: str, only_findings: bool) -> _GrammarLine:
    """Return the line on a word's grammar. A ranking by grammar has said it all already, and needs only the link."""
    history = GrammarHistory(ranking, word)
    feature = history.indicators[0].key if history.indicators else ""
    if ranking.data.is_by_grammar:
        return _GrammarLine("", feature)
    if history.is_finding:
        return _GrammarLine(history.summary(), feature)
    return _GrammarLine() if only_findings else _GrammarLine(history.short_summary(), feature)


def _keep_ranges_together(text: str) -> str:
    """Return the text with a word joiner after each en dash, so that no line breaks within 1937–78."""
    return text.replace("–", "–\N{WORD JOINER}")


class HistoryView(LazyView):
    """The tab “History”. Its curve is `years`, from the word's uses, or `periods`, from a model's vectors."""

    word_chosen = Signal(str)
    period_chosen = Signal(object)  # a Period
    passages_chosen = Signal(str, object)  # a query and a Period
    grammar_chosen = Signal(str)  # a feature, as `Place` has it
    ranking_chosen = Signal(str)  # its id

    def __init__(self, lineage: Lineage, wide: bool, other_rankings: Sequence[StoredRanking]) -> None:
        super().__init__()
        corpus, model, ranking = lineage
        model = ranking.model if ranking else model
        self._corpus = corpus
        self._ranking = ranking
        self._word = ""
        self.answer = label(role="answer")
        self.answer.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.senses = label(role="answer")
        self._loading_senses = BackgroundTask(self, self._show_senses, self._show_senses)
        self._is_wide = wide
        self._feature = ""
        self.grammar = label(role="answer")
        self.grammar_button = button("Show its grammar", lambda: self.grammar_chosen.emit(self._feature))
        self._loading_grammar = BackgroundTask(self, self._show_grammar, self._show_grammar_fault)
        self.warnings = Notice(most_lines=2)

        self.years: YearPlot | None = None
        self.periods: PeriodPlot | None = None
        self.before_after: BeforeAfterView | None = None
        if corpus:
            self.before_after = BeforeAfterView(corpus, ranking, wide)
            self.before_after.word_chosen.connect(self.word_chosen)
        if corpus and (ranking or has_two_dates(corpus.data)):
            self.years = YearPlot(corpus, ranking, wide)
        if model and (not self.years or (ranking and not ranking.data.is_by_uses)):
            self.periods = PeriodPlot(model, ranking)
        for each in (self.years, self.periods):
            if each:
                each.period_chosen.connect(self.period_chosen)
        self.grammar_plot = GrammarPlot(ranking) if ranking and ranking.data.is_by_grammar else None
        if self.grammar_plot:
            self.grammar_plot.passages_chosen.connect(self.passages_chosen)
        self._plots = [each for each in (self.years, self.periods, self.grammar_plot) if each]
        self._plot_panel = panel(column(*self._plots))
        body: QWidget = self._plot_panel
        if self.before_after:
            body = split_panes(
                "history" if wide else "narrow history", self._plot_panel, self.before_after, 0.6, vertical=True
            )

        self.statistics = Notice(most_lines=6)
        statistics_panel = panel(column(self.statistics))
        self.how = disclosure("How this was measured", statistics_panel)
        self.origin = label(f"From the ranking: {ranking.name}" if ranking else "", "quiet")
        self.origin.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        foot = row(self.how, self.grammar_button, self.origin, grow=self.origin)
        if other_rankings:
            entries = {each.name: partial(self.ranking_chosen.emit, each.id) for each in other_rankings}
            foot.addWidget(menu_button("Other rankings  ▾", entries))
        parts = (self.answer, self.senses, self.grammar, self.warnings, body, foot, statistics_panel)
        self.setLayout(column(*parts, grow=body, spacing=SMALL))

    @property
    def plot(self) -> YearPlot | PeriodPlot | GrammarPlot | None:
        """The curve that the word's score was made from. A model has no vector for a query, which gets `years`."""
        if self.grammar_plot and self._has_grammar:
            return self.grammar_plot
        is_query = self._corpus is not None and self._word not in self._corpus.data.word_ids
        return self.years if is_query else self.periods or self.years

    @property
    def _has_grammar(self) -> bool:
        return self._ranking is not None and has_grammar_history(self._ranking, self._word)

    def show_word(self, word: str) -> None:
        """Show the history of a word or a query."""
        self._word = word
        for each in self._plots:
            if each is not self.plot:
                each.hide()
        self._plot_panel.setVisible(self.plot is not None)
        self.how.setEnabled(self.plot is not None)
        if self.plot:
            self.plot.show_word(word)
            self.plot.show()
        if self.before_after:
            self.before_after.show_word(word)
        self.refresh()

    def make_work(self) -> Callable[[], Any] | str:
        if not self._word:
            return "Choose a word."
        with_notes = not isinstance(self.plot, YearPlot)  # whose chart has the notes already
        return partial(_summarise, self._corpus, self._ranking, self._word, with_notes)

    def show_nothing(self, reason: str) -> None:
        self._loading_senses.discard()
        self.answer.setText(reason)
        self.warnings.clear()
        self.statistics.clear()
        self._show_senses("")
        self._loading_grammar.discard()
        self._show_grammar(_GrammarLine())

    def show_answer(self, answer: _Summary) -> None:
        self.answer.setText(_keep_ranges_together(answer.sentence))
        self.warnings.say(answer.warnings)
        lines = [*answer.statistics, self.plot.explanation] if self.plot else answer.statistics
        self.statistics.say(_keep_ranges_together("\n".join(lines)), "info")
        if self._corpus:
            self._loading_senses.submit(partial(_describe_senses, self._corpus, self._word))
        if self._ranking and self._has_grammar:
            self._loading_grammar.submit(partial(_describe_grammar, self._ranking, self._word, not self._is_wide))
        else:
            self._loading_grammar.discard()
            self._show_grammar(_GrammarLine())

    def _show_grammar(self, line: _GrammarLine) -> None:
        self._feature = line.feature
        self.grammar.setText(_keep_ranges_together(line.sentence))
        self.grammar.setVisible(bool(line.sentence))
        self.grammar_button.setVisible(bool(line.feature) and self._is_wide)

    def _show_grammar_fault(self, message: str) -> None:
        self._show_grammar(_GrammarLine(message))

    def _show_senses(self, text: str) -> None:
        self.senses.setText(text)
        self.senses.setVisible(bool(text))
