"""Finding the passages that are like some examples, and marking them as right or wrong."""

import textwrap
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence

from wordtide import StoredCorpus, WordtideError
from wordtide.concepts.similar_passages.search import NO_HITS, SimilarPassages, key_words, similar_passages
from wordtide.corpus.search.concordance import quote
from wordtide.corpus.search.hits import Hits
from wordtide.corpus.search.syntax import split_list
from wordtide.results.corpus.passage_sets.log import EXAMPLE, RIGHT, UNMARKED, WRONG, PassageSet, hits_of_spans
from wordtide.results.corpus.passage_sets.searching import examples_of, hits_of_any
from wordtide.wording import plural
from wordtide_app.background import BackgroundTask
from wordtide_app.pages.base import CONCEPTS, Place
from wordtide_app.pages.concepts.savable_view import SavableView
from wordtide_app.pages.reading.actions import PassageAction, PassageContext, Span
from wordtide_app.pages.reading.document import DocumentPane
from wordtide_app.pages.reading.passage_list import PassageList
from wordtide_app.pages.reading.passage_model import Passages, Tag
from wordtide_app.theme import colours
from wordtide_app.widgets.controls import button, dropdown, label, menu_button, tooltip
from wordtide_app.widgets.corpus.query_box import QueryBox
from wordtide_app.widgets.corpus.scope import ScopeBar
from wordtide_app.widgets.dialogs import ask_text, confirm
from wordtide_app.widgets.layouts import row, split_panes
from wordtide_app.widgets.notices import reporting_errors
from wordtide_app.widgets.tables.data_table import selected_view_rows

_ACTION_TEXT = "Find passages like this"
_HOW_TO_BEGIN = (
    f"Select one or more passages in any list, such as a word's Passages. Click them with the right button, and "
    f"choose “{_ACTION_TEXT}”."
)
_FOUND = "found"
_VERDICT_TITLES = {EXAMPLE: "Example", RIGHT: "Right", WRONG: "Wrong"}
_EXAMPLE_LETTERS = 230
_MAX_EXAMPLES = 200


def _find_similar(context: PassageContext) -> None:
    if len(context.spans) > _MAX_EXAMPLES:
        raise WordtideError(f"Select up to {_MAX_EXAMPLES} passages to search from.")
    controls: dict[str, Any] = {"without": "", "periods": None, "by": None, "where": {}}
    search = controls | {"set": None, "examples": sorted(context.spans)}
    context.page.go_to.emit(Place(context.corpus.id, tab=CONCEPTS, search=search))


FIND_SIMILAR = PassageAction(_ACTION_TEXT, _find_similar)


class SimilarPassagesView(SavableView):
    """The tab “Similar passages”. A new search is stored, as a passage set, only when something is marked."""

    title = "Similar passages"
    plot_wanted = Signal(str)  # a query
    marks_changed = Signal()

    def __init__(self, corpus: StoredCorpus) -> None:
        super().__init__(corpus)
        self._sets = corpus.definitions.passage_sets
        self._new_examples: Sequence[Span] = ()
        self._verdicts: dict[int, str] = {}
        self._found: SimilarPassages | None = None
        self._why_empty = ""
        self.chooser = dropdown("Passage set", {})
        self.chooser.activated.connect(self._start_again)
        entries = {"Name it…": self._name_set, "Delete it": self._delete_set}
        self.set_button = menu_button("This set  ▾", entries)
        self.undo_button = button("Undo", partial(self._reverse, 0))
        self.redo_button = button("Redo", partial(self._reverse, 1))
        self.scope = ScopeBar(corpus, default_periods=None)
        self.example = label(role="quiet")
        self.without = QueryBox(corpus, "Words that the passages must not have")
        self.key_words_button = button("In other words", self._leave_out_key_words)
        self.key_words_button.setToolTip("Leave out the passages that have the key words of your examples")
        self._finding_key_words = BackgroundTask(self, self._add_key_words, self.notice.show_error)
        self.improve_button = button("Improve the list", self._start_again, "primary")
        self.improve_button.setToolTip("Search again, learning from all that you have marked")
        self.plot_button = button("Count and plot", self._plot)
        self.shown = dropdown("Which passages", {"Found": _FOUND, "Right (0)": RIGHT, "Wrong (0)": WRONG})
        self.shown.activated.connect(self._list_passages)

        verdicts = {"Right": (RIGHT, "R"), "Wrong": (WRONG, "W"), "Unmark": (UNMARKED, "U")}
        buttons = [button(text, partial(self._mark, verdict)) for text, (verdict, _) in verdicts.items()]
        self.copies = label(role="quiet", wrap=False)
        self.copies.setToolTip("They repeat, nearly word for word, a passage that is marked or higher in the list")
        self.list = PassageList(corpus, [self.shown], [self.copies, *buttons])
        for each, (text, (verdict, key)) in zip(buttons, verdicts.items(), strict=True):
            each.setToolTip(f"Or press {key} in the list")
            self.list.add_action(text, partial(self._mark, verdict), QKeySequence(key))
        self.document = DocumentPane(corpus)
        self.list.current_changed.connect(self.document.show_passage)
        self.list.emptied.connect(partial(self.document.show_nothing, ""))

        top = row(self.chooser, self.set_button, self.undo_button, self.redo_button, None, self.scope)
        actions = self.improve_button, self.plot_button
        tools = row(self.key_words_button, label("Without:", wrap=False), self.without, *actions, grow=self.without)
        body = split_panes("similar passages", self.list, self.document, 0.62)
        self._list_sets()
        self.lay_out([top, row(self.example), tools], body, scope=self.scope, without=self.without)
        self.setFocusProxy(self.list)

    def search_state(self) -> dict[str, Any]:
        """Return all that `show_search` needs to come back to this search."""
        return self.state() | {"set": self.chooser.currentData(), "examples": self._new_examples}

    def show_search(self, search: Mapping[str, Any]) -> None:
        """Show a passage set, or a search from new examples."""
        if search != self.search_state():
            self._new_examples = search["examples"]
            self._list_sets(search["set"])
            self.restore({key: search[key] for key in self.state()})
            self._start_again()

    @property
    def _set(self) -> PassageSet | None:
        name = self.chooser.currentData()
        return self._sets.get(name) if name else None

    def _examples(self) -> Hits:
        return examples_of(stored) if (stored := self._set) else hits_of_spans(self._new_examples)

    def _list_sets(self, chosen: str | None = None) -> None:
        self.chooser.clear()
        if self._new_examples:
            self.chooser.addItem("New search", None)
        for each in self._sets.all():
            self.chooser.addItem(each.name, each.name)
        self.chooser.setCurrentIndex(max(self.chooser.findData(chosen), 0))

    def _start_again(self) -> None:
        self.shown.setCurrentIndex(0)
        self.refresh()

    def _show_marks(self) -> None:
        """Bring the counts, the buttons and the rows' tags up to date. The list stays as it is."""
        stored = self._set
        examples = self._examples()
        marks = [(each.use, each.verdict) for each in stored.marks if each.use >= 0] if stored else []
        self._verdicts = dict(marks) if stored else dict.fromkeys(examples.starts.tolist(), EXAMPLE)
        wrong_count = list(self._verdicts.values()).count(WRONG)
        self.shown.setItemText(1, f"Right ({len(self._verdicts) - wrong_count:,})")
        self.shown.setItemText(2, f"Wrong ({wrong_count:,})")
        self._show_examples(examples)
        for part in (self.chooser, self.set_button, self.list):
            part.setEnabled(self.chooser.count() > 0)
        self.key_words_button.setEnabled(len(examples) > 0)
        self.improve_button.setEnabled(stored is not None)
        self.plot_button.setEnabled(bool(stored and stored.accepted))
        self.plot_button.setToolTip(tooltip(f"In any query, the right ones are {stored.query}" if stored else ""))
        for each, entry in zip((self.undo_button, self.redo_button), self._sets.next_undo_and_redo(), strict=True):
            each.setEnabled(entry is not None)
            each.setToolTip(tooltip(f"{each.text()} {entry.what}" if entry else ""))
        self.list.model.row_at.cache_clear()
        self.list.view.viewport().update()

    def _show_examples(self, examples: Hits) -> None:
        self.example.setVisible(len(examples) > 0)
        if len(examples):
            first = quote(self.corpus.data, int(examples.starts[0]), int(examples.lengths[0]))
            others = f" and {plural(len(examples) - 1, 'other example')}" if len(examples) > 1 else ""
            shortened = (
                first.text
                if len(first.text) <= _EXAMPLE_LETTERS
                else textwrap.wrap(first.text, _EXAMPLE_LETTERS)[0] + " …"
            )
            self.example.setText(f"Like “{shortened}”{others}")
            self.example.setToolTip(tooltip(f"{first.text}\n{first.source}"))

    def make_work(self) -> Callable[[], Any] | str:
        self._show_marks()
        self._finding_key_words.discard()
        if not self.chooser.count():
            return _HOW_TO_BEGIN
        stored = self._set
        right = stored.accepted if stored else self._examples()
        wrong = stored.marked(WRONG) if stored else NO_HITS
        definitions = self.corpus.definitions
        scope = self.scope.state()
        without = self.without.text()

        def work() -> SimilarPassages:
            partition = definitions.partition(**scope, spread=False)
            return similar_passages(partition, right, wrong, hits_of_any(partition.corpus, definitions, without))

        return work

    def show_nothing(self, reason: str) -> None:
        super().show_nothing(reason)
        self._found = None
        self._why_empty = reason
        self._list_passages()

    def show_answer(self, answer: SimilarPassages) -> None:
        self._found = answer
        self.notice.say(stored.notes if (stored := self._set) else [], "info")
        self._list_passages()

    def _list_passages(self) -> None:
        shown = self.shown.currentData()
        self.copies.clear()
        if shown != _FOUND:
            stored = self._set
            right = stored.accepted if stored else self._examples()
            hits = right if shown == RIGHT else stored.marked(WRONG) if stored else NO_HITS
            name = f"{self.chooser.currentText()}, {shown}"
            passages = Passages(name, hits, None, f"No passage is marked as {shown}.", partial(self._tag, hits, None))
            self.list.show_passages(lambda: passages, "date")
        elif found := self._found:
            when_empty = "No other passage of these documents is at all like it."
            order = "Best of each first" if found.partition.size > 1 else "Most alike first"
            orders = {order: np.argsort(found.order)}
            tag = partial(self._tag, found.hits, found)
            passages = Passages("Similar passages", found.hits, None, when_empty, tag, orders, found.table)
            self.list.show_passages(lambda: passages, order)
            self.copies.setText(f"{plural(found.copies, 'repeat')} left out" if found.copies else "")
        else:
            self.list.show_nothing(self._why_empty)

    def _tag(self, hits: Hits, found: SimilarPassages | None, row: int) -> Tag:
        """Return a row's mark, or else its likeness. Before that stand any group and period."""
        verdict = self._verdicts.get(int(hits.starts[row]), UNMARKED)
        cell = found.partition.name(int(found.cells[row])) if found and found.partition.size > 1 else ""
        text = _VERDICT_TITLES.get(verdict) or (f"likeness {found.likeness[row]:.2f}" if found else "")
        colour = colours().caution if verdict == WRONG else colours().accent
        return Tag(" · ".join(filter(None, (cell, text))), colour if verdict else None)

    def _leave_out_key_words(self) -> None:
        make_partition = partial(self.corpus.definitions.partition, **self.scope.state(), spread=False)
        examples = self._examples()
        self.notice.say("Finding the key words…", "info")
        self._finding_key_words.submit(lambda: key_words(make_partition(), examples))

    def _add_key_words(self, words: Sequence[str]) -> None:
        self.without.set_text(", ".join(dict.fromkeys([*split_list(self.without.text()), *words])))
        self._start_again()

    def _mark(self, verdict: str) -> None:
        """Mark the selected passages, and go on to the next."""
        hits = self.list.model.passages.hits
        last_row = max(selected_view_rows(self.list.view), default=-1)
        selected = hits[hits.rows_of(np.array(self.list.selected_uses(), np.int64))]
        if verdict != WRONG:  # an example stays one, and there may be nothing to take back
            unchanged = (EXAMPLE, RIGHT) if verdict == RIGHT else (UNMARKED,)
            changes = [self._verdicts.get(use, UNMARKED) not in unchanged for use in selected.starts.tolist()]
            selected = selected[np.array(changes, bool)]
        with reporting_errors(self.notice.show_error):
            if len(selected):
                if not (name := self.chooser.currentData() or self._store_new_search()):
                    return
                self._sets.mark(name, {verdict: selected})
                self._show_change(name)
            view = self.list.view
            if (following := self.list.model.index(last_row + 1)).isValid():
                view.setCurrentIndex(following)
            view.setFocus()

    def _store_new_search(self) -> str:
        """Ask for a name, and store the examples under it. Return the name, or nothing if the user declines."""
        question = "Your marks are kept under a name. What do these passages say, in a word or two?"
        if (name := ask_text(self, "Name this set of passages", question)) is None:
            return ""
        existing = self._sets.get(name)
        if existing and not confirm(self, f"Add these passages to the set “{existing.name}”?", "Add", "Cancel"):
            return ""
        name = self._sets.mark(name, {EXAMPLE: hits_of_spans(self._new_examples)})
        self._new_examples = ()
        return name

    def _show_change(self, name: str | None) -> None:
        """Show a set after its marks have changed. If it is gone, show another."""
        self._list_sets(name)
        self._show_marks()
        self.marks_changed.emit()
        if self.chooser.currentData() != name:
            self._start_again()

    def _name_set(self) -> None:
        with reporting_errors(self.notice.show_error):
            if not (stored := self._set):
                if name := self._store_new_search():
                    self._show_change(name)
            elif (typed := ask_text(self, "Name this set of passages", "Its new name:", stored.name)) is not None:
                self._show_change(self._sets.rename(stored.name, typed))

    def _delete_set(self) -> None:
        with reporting_errors(self.notice.show_error):
            if not (stored := self._set):
                self._new_examples = ()
                self._list_sets()
                self._start_again()
            elif confirm(self, f"Delete the set “{stored.name}”, with all its marks?", "Delete", "Keep"):
                self._sets.delete(stored.name)
                self._show_change(stored.name)

    def _reverse(self, which: int) -> None:
        """Undo (0) or redo (1) the last change, and show the set that it was made in."""
        with reporting_errors(self.notice.show_error):
            if entry := self._sets.next_undo_and_redo()[which]:
                shown_before = self.chooser.currentData()
                self._sets.reverse(entry)
                self._show_change(entry.subject)
                if shown_before != entry.subject:
                    self._start_again()
                elif self.shown.currentData() != _FOUND:
                    self._list_passages()

    def _plot(self) -> None:
        if stored := self._set:
            self.plot_wanted.emit(stored.query)
