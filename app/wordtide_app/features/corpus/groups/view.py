"""The tab “Groups”: the choice of a column to make or change, its editor, and Undo."""

from collections.abc import Callable

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from wordtide import Project, StoredCorpus, WordtideError
from wordtide.corpus.derived_columns.groups import GroupRule
from wordtide.project.journal import Journal
from wordtide.results.corpus.column_operations import checked_rule, save_column_rule
from wordtide.results.corpus.column_rules import RuleLog
from wordtide_app.features.corpus.groups.file_name_editor import FileNameEditor
from wordtide_app.features.corpus.groups.group_editor import GroupEditor
from wordtide_app.widgets.controls import button, dropdown, tooltip
from wordtide_app.widgets.layouts import column, row
from wordtide_app.widgets.notices import Notice, reporting_errors

_NEW_GROUPS = "New groups"
_NEW_FILLING = "Fill from file names"


class GroupsView(QWidget):
    """Edits one column's rule at a time. `revise` starts a job from a method of `Project`, a title and arguments."""

    def __init__(self, corpus: StoredCorpus, journal: Journal, revise: Callable[..., None]) -> None:
        super().__init__()
        self._corpus = corpus
        self._journal = journal
        self._revise = revise
        self.editor: GroupEditor | FileNameEditor | None = None
        self._key = _NEW_GROUPS
        """The column being edited, in lower case, or the kind of a new one."""
        self.chooser = dropdown("Column", {})
        self.chooser.setPlaceholderText("Columns made here")
        self.chooser.activated.connect(lambda: self._edit(self.chooser.currentData()))
        self.undo_button = button("Undo", lambda: revise(Project.undo_column_rule, "Undoing"))
        self.redo_button = button("Redo", lambda: revise(Project.undo_column_rule, "Redoing", redo=True))
        self.remove_button = button("Remove", self._remove)
        self.remove_button.setToolTip("Take these groups, or the values that were filled in, out of the corpus")
        self.notice = Notice()
        self._slot = column()
        new = (
            button(_NEW_GROUPS, lambda: self._edit(_NEW_GROUPS)),
            button(_NEW_FILLING, lambda: self._edit(_NEW_FILLING)),
        )
        actions = self.undo_button, self.redo_button, self.remove_button, button("Save", self._save, "primary")
        self.setLayout(column(row(self.chooser, *new, None, *actions), self.notice, self._slot, grow=self._slot))

    def showEvent(self, event: QShowEvent) -> None:
        if self.editor is None:
            with reporting_errors(self.notice.show_error):
                self._load()

    def _load(self) -> None:
        log = RuleLog(self._journal, self._corpus)
        self._rules = log.rules()
        for key, rule in self._rules.items():
            self.chooser.addItem(rule.column, key)
        self.chooser.setVisible(bool(self._rules))
        undo = log.next_undo()
        for each, reversal in ((self.undo_button, undo), (self.redo_button, log.next_redo())):
            each.setEnabled(reversal is not None)
            each.setToolTip(tooltip(f"{each.text()} {reversal.entry.what}" if reversal else ""))
        last_changed = undo.entry.subject.lower() if undo else ""
        self._edit(last_changed if last_changed in self._rules else next(iter(self._rules), _NEW_GROUPS))

    def _edit(self, key: str) -> None:
        """Open the editor on a column's rule, or on a new one of either kind."""
        if isinstance(self.editor, GroupEditor) and not self.editor.may_discard():
            self.chooser.setCurrentIndex(self.chooser.findData(self._key))
            return
        self._key = key
        rule = self._rules.get(key)
        if self.editor:
            self.editor.hide()
            self.editor.deleteLater()
        if isinstance(rule, GroupRule):
            self.editor = GroupEditor(self._corpus, rule)
        elif key == _NEW_GROUPS:
            self.editor = GroupEditor(self._corpus, None)
        else:
            self.editor = FileNameEditor(self._corpus, rule)
        self._slot.addWidget(self.editor)
        self.editor.show()
        self.chooser.setCurrentIndex(self.chooser.findData(key))
        self.remove_button.setVisible(rule is not None)
        self.notice.clear()

    def _save(self) -> None:
        with reporting_errors(self.notice.show_error):
            assert self.editor
            rule = checked_rule(self.editor.rule(), self._corpus, self._rules)
            if (key := rule.column.lower()) in self._rules and key != self._key:
                raise WordtideError(
                    f"The column “{rule.column}” was already made here. Choose it in the list to change it."
                )
            self.notice.clear()
            self._revise(save_column_rule, "Saving the column", rule=rule)

    def _remove(self) -> None:
        self._revise(Project.remove_column_rule, "Removing", column=self._rules[self._key].column)
