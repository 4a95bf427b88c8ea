"""A word's senses: their shares over time, their list, and the passages to read and correct."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence, QShowEvent
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from wordtide import Project, Senses, StoredCorpus, WordtideError
from wordtide.corpus.partition import NAMED
from wordtide.senses.classification.predictions import Predictions
from wordtide.senses.inventories.label_history import PERSON, UNCLEAR
from wordtide.senses.inventories.sense_history import Sense
from wordtide.senses.inventories.tree import SenseTree
from wordtide.senses.quantification.shares import UNCHECKED
from wordtide.wording import join_few, plural
from wordtide_app.background import BackgroundTask
from wordtide_app.pages.reading.passage_list import PassageList
from wordtide_app.pages.senses.dictionary_menu import DictionaryMenu
from wordtide_app.pages.senses.encoders import ENCODERS_TITLE, EncoderCommand
from wordtide_app.pages.senses.import_export import ImportExportMenu
from wordtide_app.pages.senses.label_dialogs import labels_elsewhere_dialog
from wordtide_app.pages.senses.labelling_dialog import CHECK, LABEL, MODE_HELP, LabellingDialog
from wordtide_app.pages.senses.quotations import QuotationNotice
from wordtide_app.pages.senses.sense_dialog import SenseDialog
from wordtide_app.pages.senses.sense_list import ALL, SenseList
from wordtide_app.pages.senses.shares_plot import PlotSelection, SharesPlot
from wordtide_app.pages.senses.state import SensesState, passages_of, read_state
from wordtide_app.pages.senses.word_entry.dialog import EntryDialog
from wordtide_app.theme import SMALL
from wordtide_app.widgets.controls import button, disclosure, menu_button, shortcut, tooltip
from wordtide_app.widgets.corpus.scope import ScopeBar
from wordtide_app.widgets.dialogs import confirm
from wordtide_app.widgets.layouts import column, panel, row, split_panes
from wordtide_app.widgets.lazy_view import WORKING, LazyView
from wordtide_app.widgets.notices import Notice
from wordtide_app.widgets.pinning import flash

_SUGGESTED = (
    "These are unchecked suggestions, named after the words around them, and may be topics and not senses. Rename, "
    "merge and correct them, or start afresh with New sense or Dictionary."
)
_SET_ASIDE = "Set aside"
_WAITING = "Reading the uses… The first time in a large corpus, this takes several seconds."


def _verdict(state: SensesState) -> tuple[str, str]:
    """Return what to say above the plot, and the role of that notice."""
    shares = state.shares
    predictions = shares.predictions
    if predictions.untrained_names:
        names = join_few(f"“{name}”" for name in predictions.untrained_names)
        text = f"The program has no example of {names} yet: move some passages there, or press {LABEL}."
    else:
        text = " ".join([shares.verdict(), *shares.partition.notes[:1]])
    lacks_vectors = predictions.inventory.encoder and not predictions.encoder_features
    is_doubtful = predictions.untrained_names or lacks_vectors or shares.cells_with_status(UNCHECKED)
    text = _SUGGESTED if state.are_suggested else f"{state.encoder_note} {text}".strip()
    return text, "caution" if is_doubtful else "info"


class SensesView(LazyView):
    """The Senses tab of a word's page."""

    run = Signal(object)  # a Job

    def __init__(self, project: Project, corpus: StoredCorpus) -> None:
        super().__init__()
        self._project = project
        self._corpus = corpus
        self._word = ""
        self.state: SensesState | None = None
        self._selection: PlotSelection | None = None
        self.scope = ScopeBar(corpus, NAMED)
        self.notice = Notice(button("Dismiss", lambda: self.notice.clear()))
        self.verdict = Notice(most_lines=2)
        self.scope.changed.connect(self._change_scope)
        self._reclassifying = BackgroundTask(self, partial(self.show_answer, stay=True))
        self._reclassifying.failed.connect(self.notice.show_error)
        self.import_export = ImportExportMenu(self, project, corpus, self._current_state)
        self.encoders = EncoderCommand(self, project, corpus)
        self.dictionary = DictionaryMenu(self, project, corpus, self._current_state)
        for helper in (self.import_export, self.encoders, self.dictionary):
            helper.message.connect(self.notice.say)
            helper.changed.connect(self._reclassify)
            helper.run.connect(self.run)
        self.undo_button = button("Undo", lambda: self._undo_or_redo("Undone", self._editor.undo))
        self.redo_button = button("Redo", lambda: self._undo_or_redo("Redone", self._editor.redo))
        shortcut(self, self.undo_button.click, "Ctrl+Z")
        shortcut(self, self.redo_button.click, "Ctrl+Shift+Z", "Ctrl+Y")
        label_button = button(f"{LABEL}…", partial(self._open_labelling, LABEL))
        label_button.setToolTip(tooltip(MODE_HELP[LABEL]))
        check_button = button(f"{CHECK}…", partial(self._open_labelling, CHECK), "primary")
        check_button.setToolTip(tooltip(MODE_HELP[CHECK]))
        tools = self.undo_button, self.redo_button, label_button, check_button
        self._tools = panel(row(*tools, self.import_export.menu_button))
        self.method = Notice(most_lines=6)
        folded = panel(column(self.method))
        self.how = disclosure("How this was measured", folded)
        body = split_panes("senses", self._build_overview(), self._build_passage_list(), 0.45)
        top = row(self.scope, None, self._tools), self.notice, row(self.verdict, self.how, grow=self.verdict), folded
        self.setLayout(column(*top, body, grow=body, spacing=SMALL + 2))

    def _build_overview(self) -> QWidget:
        self.plot = SharesPlot()
        self.plot.selected.connect(self._follow_plot)
        self.senses = SenseList()
        self.senses.itemSelectionChanged.connect(self._follow_list)
        self.senses.itemActivated.connect(lambda: self._edit())
        self.senses.fold_wanted.connect(lambda name, fold: self._apply_edit(partial(self._editor.fold, name, fold)))
        more: dict[str, Callable[[], object]] = {
            "Split in two": self._split,
            _SET_ASIDE: self._set_aside,
            "Remove…": self._remove,
            "Confirm first and last uses…": self._open_entry,
            ENCODERS_TITLE: lambda: self.encoders.open(self._editor),
            "Keep the suggested senses": lambda: self._apply_edit(self._editor.keep_suggestions),
        }
        self.more_button = menu_button("More  ▾", more)
        [self._set_aside_action] = (each for each in self.more_button.menu().actions() if each.text() == _SET_ASIDE)
        self.depth_menu = QMenu("Depth of senses", self.more_button)
        self.more_button.menu().insertMenu(self.more_button.menu().actions()[0], self.depth_menu)
        buttons = (
            self.dictionary.menu_button,
            button("New sense…", partial(self._open_sense_dialog, None)),
            button("Edit…", self._edit),
            button("Merge", self._merge),
        )
        entry_button = button("Entry…", self._open_entry)
        entry_button.setToolTip("Confirm first and last uses, choose quotations, and write the word's entry")
        self._sense_tools = panel(row(*buttons, self.more_button, None, entry_button, spacing=SMALL))
        self.elsewhere_button = button("", self._list_elsewhere)
        self.elsewhere_button.hide()
        listed = panel(column(self.senses, self.elsewhere_button, self._sense_tools, spacing=SMALL))
        return split_panes("sense list", self.plot, listed, 0.56, vertical=True)

    def _list_elsewhere(self) -> None:
        self.dialog: Any = labels_elsewhere_dialog(self, self._editor)
        self.dialog.open()

    def _build_passage_list(self) -> QWidget:
        self.move_button = QPushButton("Move to  ▾", autoDefault=False)
        self.selection_button = button("", self._clear_selection)
        self._move_menu = QMenu(self.move_button)
        self.move_button.setMenu(self._move_menu)
        self.confirm_button = button("Confirm", self._confirm)
        self.confirm_button.setToolTip("Say that the selected passages have the right sense (the key C)")
        self.passages = PassageList(self._corpus, [self.selection_button], [self.move_button, self.confirm_button])
        self.selection_button.hide()
        for place in range(9):
            shortcut(self.passages.view, partial(self._move_by_key, place), str(place + 1))
        shortcut(self.passages.view, partial(self._move, UNCLEAR), "0", "U")
        shortcut(self.passages.view, partial(self._move, None), "Del", "Backspace")
        self.passages.add_action("Confirm", self._confirm, QKeySequence("C"))
        self._move_menu.setTitle("Move to")
        self.passages.view.addAction(self._move_menu.menuAction())
        self.quotation = QuotationNotice()
        self.quotation.reject_wanted.connect(lambda ids: self._apply_edit(partial(self._editor.reject, ids)))
        self.passages.current_changed.connect(self._show_quotation)
        self.passages.emptied.connect(self.quotation.clear)
        return panel(column(self.passages, self.quotation, grow=self.passages, spacing=SMALL))

    def _show_quotation(self, use: int) -> None:
        if self.state:
            self.quotation.show_use(self.state.shares.predictions.inventory, use)

    def show_word(self, word: str) -> None:
        """Turn to another word or query."""
        self._word = word
        self.passages.filter.clear()
        self._change_scope()

    def _change_scope(self) -> None:
        self._selection = None
        self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self.state:  # another page or window may have changed the labels
            self._reclassify()

    def make_work(self) -> Callable[[], Any]:
        return partial(read_state, self._corpus, self._word, self.scope.partition_maker())

    def _current_state(self) -> SensesState:
        assert self.state, "the tools should have been disabled"
        return self.state

    @property
    def _editor(self) -> Senses:
        return self._current_state().senses

    def show_nothing(self, reason: str) -> None:
        self.state = None
        self._reclassifying.discard()
        self.plot.show_nothing(_WAITING if reason == WORKING else reason)
        self.passages.show_nothing("")
        self.senses.clear()
        self.elsewhere_button.hide()
        self.verdict.clear()
        self.method.clear()
        self.notice.clear()
        self._enable_tools()

    def _enable_tools(self) -> None:
        for part in (self._tools, self._sense_tools, self.move_button, self.confirm_button):
            part.setEnabled(self.state is not None)
        self.how.setVisible(self.state is not None)

    def show_answer(self, answer: SensesState, stay: bool = False) -> None:
        self.state = answer
        predictions = answer.shares.predictions
        self.senses.show_rows(predictions, answer.rows, stay)
        self.verdict.say(*_verdict(answer))
        self.method.say(answer.method, "info")
        for tool, what in zip((self.undo_button, self.redo_button), answer.undo_and_redo, strict=True):
            tool.setEnabled(bool(what))
            tool.setToolTip(tooltip(f"{tool.text()} {what}" if what else ""))
        self.more_button.menu().actions()[-1].setVisible(answer.are_suggested)  # Keep the suggested senses
        self.elsewhere_button.setText(f"Labelled, but no longer uses ({len(predictions.labels_elsewhere):,})…")
        self.elsewhere_button.setVisible(bool(predictions.labels_elsewhere))
        self._fill_move_menu(predictions)
        self._fill_depth_menu(predictions.inventory.tree)
        self._enable_tools()
        self._follow_list(stay)

    def _fill_depth_menu(self, tree: SenseTree) -> None:
        self.depth_menu.clear()
        self.depth_menu.menuAction().setVisible(tree.height > 1)
        for depth in range(1, tree.height + 1):
            item = self.depth_menu.addAction("Main senses only" if depth == 1 else f"{depth} levels")
            item.setCheckable(True)
            item.setChecked(depth == tree.depth)
            item.triggered.connect(lambda _=False, n=depth: self._apply_edit(partial(self._editor.set_depth, n)))

    def _fill_move_menu(self, predictions: Predictions) -> None:
        self._move_menu.clear()
        entries = [
            (sense.name, str(number) if number < 10 else "", partial(self._move, sense.name))
            for number, sense in enumerate(predictions.senses, 1)
        ]
        entries += [
            ("Unclear", "0", partial(self._move, UNCLEAR)),
            ("Let the program sort them", "Del", partial(self._move, None)),
            ("A new sense…", "", partial(self._open_sense_dialog, None, with_selection=True)),
        ]
        for text, key, action in entries:
            item = self._move_menu.addAction(f"{text.replace('&', '&&')}\t{key}")
            item.triggered.connect(lambda _=False, action=action: action())

    def _follow_list(self, stay: bool = False) -> None:
        """Show the senses that are selected in the list, in the plot and among the passages."""
        if self.state:
            self.plot.show_state(self._word, self.state, self.senses.selected_senses())
            is_aside = any(each.is_set_aside for each in self._selected_senses(0))
            self._set_aside_action.setText("Count it again" if is_aside else _SET_ASIDE)
            self._list_passages(stay)

    def _list_passages(self, stay: bool = False) -> None:
        if self.state:
            name, documents = self._selection or ("", None)
            self.selection_button.setText(f"{name}  ✕".replace("&", "&&"))
            self.selection_button.setVisible(self._selection is not None)
            listing = partial(passages_of, self._word, self.state.shares, self.senses.selected_senses(), documents)
            self.passages.show_passages(listing, stay=stay)

    def _follow_plot(self, sense: int, selection: PlotSelection) -> None:
        self._selection = selection
        self.senses.choose([sense])
        self._follow_list()
        self.passages.setFocus()

    def _clear_selection(self) -> None:
        self._selection = None
        self._list_passages()

    def _apply_edit(self, action: Callable[[], object]) -> None:
        """Store an edit, or say why it is refused, and classify the uses again."""
        self.notice.clear()
        try:
            action()
        except WordtideError as error:
            self.notice.show_error(str(error))
        self._reclassify()

    def _reclassify(self) -> None:
        self._reclassifying.submit(self.make_work())

    def _undo_or_redo(self, done: str, action: Callable[[], str | None]) -> None:
        self._apply_edit(lambda: flash(self.undo_button, f"{done}: {action()}."))

    def _move_by_key(self, place: int) -> None:
        if self.state and place < len(senses := self.state.shares.predictions.senses):
            self._move(senses[place].name)

    def _move(self, name: str | None) -> None:
        self._label(dict.fromkeys(self.passages.selected_uses(), name))

    def _confirm(self) -> None:
        if self.state:
            predictions = self.state.shares.predictions
            uses = self.passages.selected_uses()
            senses = predictions.sense[predictions.uses.rows_of(np.array(uses, np.int64))].tolist()
            guesses = zip(uses, senses, strict=True)
            self._label({use: predictions.names[sense] for use, sense in guesses if sense != predictions.unsorted})

    def _label(self, labels: dict[int, str | None]) -> None:
        if self.state and labels:
            self._apply_edit(partial(self.state.senses.label, labels, made_by=PERSON))
            if ALL in self.senses.selected_senses() and len(labels) == 1:  # it stays in the list, so go on to the next
                view = self.passages.view
                view.selectRow(min(view.currentIndex().row() + 1, view.model().rowCount() - 1))
            self.passages.setFocus()

    def _selected_senses(self, min_count: int, advice: str = "First choose a sense in the list.") -> list[Sense]:
        """Return the senses that are selected in the list. With fewer than `min_count`, give advice and return none."""
        selected = self.senses.selected_heads()
        if len(selected) < min_count:
            self.notice.say(advice, "info")
        return selected if len(selected) >= min_count else []

    def _open_sense_dialog(self, sense: Sense | None, with_selection: bool = False) -> None:
        uses = self.passages.selected_uses() if with_selection else ()
        self.dialog = SenseDialog(self, self._corpus, self._editor, sense, uses)
        self.dialog.accepted.connect(self._reclassify)
        self.dialog.open()

    def _edit(self) -> None:
        if selected := self._selected_senses(1):
            self._open_sense_dialog(selected[0])

    def _merge(self) -> None:
        if selected := self._selected_senses(2, "Choose two senses or more: hold Ctrl (⌘ on a Mac) while you click."):
            self._apply_edit(partial(self._editor.merge, [each.name for each in selected]))

    def _split(self) -> None:
        def split(name: str) -> None:
            new = self._editor.split(name)
            text = f"“{new}” is split off. Your labels stay with “{name}”, and its checks will be asked again."
            self.notice.say(text, "info")

        if selected := self._selected_senses(1):
            self._apply_edit(partial(split, selected[0].name))

    def _set_aside(self) -> None:
        if selected := self._selected_senses(1):
            aside = not any(each.is_set_aside for each in selected)
            for sense in (each for each in selected if each.is_set_aside != aside):
                self._apply_edit(partial(self._editor.set_aside, sense.name, aside))

    def _remove(self) -> None:
        if selected := self._selected_senses(1):
            predictions = self._current_state().shares.predictions
            name = selected[0].name
            branch = {each.id for each in predictions.inventory.tree.branch(selected[0].id).members}
            label_count = sum(each.sense in branch for each in predictions.inventory.all_labels.values())
            below = f", the {plural(len(branch) - 1, 'sense')} below it" if len(branch) > 1 else ""
            question = f"Remove “{name}”{below} and its {plural(label_count, 'label')}? Undo brings them back."
            if not (label_count or below) or confirm(self, question, "Remove", "Keep"):
                self._apply_edit(partial(self._editor.remove, name))

    def _open_labelling(self, mode: str) -> None:
        self.dialog = LabellingDialog(self, self._corpus, self._editor, mode, self.scope.partition_maker())
        self.dialog.finished.connect(self._reclassify)
        self.dialog.open()

    def _open_entry(self) -> None:
        if self._editor.are_suggested:
            self.notice.say("An entry needs senses. Take them from a dictionary, or make your own.", "info")
            return
        self.dialog = EntryDialog(self, self._project, self._corpus, self._editor, self._selected_senses(0))
        self.dialog.finished.connect(self._reclassify)
        self.dialog.open()
