"""Making the next revision of a corpus, with other words or other documents, and with what the journal has for them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from wordtide.corpus.derived_columns.applying import apply_rules, rule_to_json
from wordtide.corpus.importing.plan import with_dates_as_read
from wordtide.corpus.importing.settings import JOIN_SETTINGS
from wordtide.corpus.revisions.editing import Cells, DocumentEdit
from wordtide.corpus.word_settings import WordChoices
from wordtide.corpus.words.rules import WordRules
from wordtide.errors import WordtideError
from wordtide.progress import Progress
from wordtide.project.recipes import file_input, new_recipe, result_input
from wordtide.project.store import Store
from wordtide.results.corpus.column_rules import RuleChanges, RuleLog, applied_rules, documents_before_rules
from wordtide.results.corpus.corrections import Corrections, move_corrections_to_journal
from wordtide.results.corpus.lemmas.correcting import with_corrected_lemmas
from wordtide.results.corpus.lemmas.log import LemmaLog
from wordtide.results.corpus.revisions import revise_into
from wordtide.results.corpus.stored import StoredCorpus
from wordtide.settings import Values, resolve
from wordtide.wording import plural


@dataclass(frozen=True)
class DocumentChanges:
    """What to do to a corpus's documents, in the order of these fields."""

    split: Sequence[str] = ()
    table: Path | None = None
    settings: Values = field(default_factory=dict)
    merged: Cells = field(default_factory=dict)
    """What tables have changed in another copy of the project."""
    typed: Cells = field(default_factory=dict)
    leave_out: Sequence[str] = ()
    recalled: Cells | None = None
    """Earlier corrections to apply again, as a recipe lists them. With None, they come from the journal."""
    rules: RuleChanges = field(default_factory=dict)
    """Changes to the rules for columns: to the journal's or, with `recalled`, to those that the corpus shows."""
    undoes: str = ""
    """The id of the journal's entry that the change to the rules undoes."""


def change_documents(
    store: Store,
    old: StoredCorpus,
    changes: DocumentChanges,
    progress: Progress,
    other_copy: StoredCorpus | None = None,
    notes: Sequence[str] = (),
) -> StoredCorpus:
    """Store and return the next revision. It also replaces the revision of an `other_copy` that it merges."""
    move_corrections_to_journal(store)
    corrections = Corrections(store, old)
    join_settings = resolve(JOIN_SETTINGS, changes.settings)
    edit = DocumentEdit(old.data, old.findings())
    edit.documents = documents_before_rules(old)
    # These come before the split, so that the parts inherit them.
    edit.set_values({name: cells for name, cells in changes.typed.items() if name in changes.split})
    if changes.split:
        edit.split(changes.split)
    if changes.table:
        edit.join(changes.table, join_settings)
    edit.set_values(changes.merged, dated_by="table")
    edit.set_values({name: cells for name, cells in changes.typed.items() if name not in changes.split})
    edit.leave_out(changes.leave_out)
    recalled = corrections.unapplied(edit.documents, changes.typed) if changes.recalled is None else changes.recalled
    edit.set_values(recalled)
    rule_log = RuleLog(store.journal, old)
    earlier_rules = rule_log.rules() if changes.recalled is None else applied_rules(old)
    rules = [rule for _, rule in sorted({**earlier_rules, **changes.rules}.items()) if rule]

    def typed_columns(document: str) -> set[str]:
        return corrections.typed_columns(document) | set(map(str.lower, changes.typed.get(document, ())))

    edit.documents, filled_cells = apply_rules(edit.documents, rules, typed_columns)
    recipe = new_recipe(
        "edit-documents",
        inputs=result_input(old) | {"metadata": file_input(changes.table)},
        settings=join_settings,
        values={name: dict(cells) for name, cells in changes.typed.items()},
        split=list(changes.split),
        left_out=list(changes.leave_out),
        merged=changes.merged,
        recalled=recalled,
        column_rules=list(map(rule_to_json, rules)),
        filled_cells=filled_cells,
    )
    if recalled:
        notes = [*notes, f"Kept {plural(sum(map(len, recalled.values())), 'correction')} that you had typed."]
    with store.folder.drafting() as draft:
        notes = [*notes, *revise_into(draft, old, edit, old.data.rules, progress)]
        # The journal is written first: if a crash left it out of date, the next edit would undo the correction.
        corrections.record(changes.typed)
        corrections.record(changes.recalled or {})
        rule_log.record(changes.rules, changes.undoes)
        is_merged = other_copy is not None or changes == DocumentChanges()
        return store.publish(StoredCorpus, draft, old.name, [old], recipe, notes, is_merged=is_merged, joins=other_copy)


def change_words(
    store: Store, old: StoredCorpus, rules: WordRules, progress: Progress, *, is_merged: bool = False
) -> StoredCorpus:
    """Store and return the next revision, which counts words by other rules. Its corrections go into the journal."""
    choices = asdict(WordChoices.from_rules(rules))
    recipe = new_recipe("prepare-words", inputs=result_input(old), treebank=rules.treebank, **choices)
    with store.folder.drafting() as draft:
        notes = revise_into(draft, old, DocumentEdit(old.data, old.findings()), rules, progress)
        if not is_merged:
            LemmaLog(store, old).record_words(rules.corrections)
        return store.publish(StoredCorpus, draft, old.name, [old], recipe, notes, is_merged=is_merged)


def with_corrections(store: Store, corpus: StoredCorpus, progress: Progress) -> StoredCorpus:
    """Return the corpus if it shows all of the journal's corrections and rules, and else a new revision that does."""
    documents_progress, lemmas_progress = progress.split(1, 1)
    if _has_unapplied_corrections(store, corpus):
        corpus = change_documents(store, corpus, DocumentChanges(), documents_progress)
    return with_corrected_lemmas(store, corpus, lemmas_progress)


def apply_corrections(store: Store, progress: Progress) -> list[StoredCorpus]:
    """Revise each corpus that lacks some of the journal's corrections, and return the new revisions."""
    outdated = []
    for corpus in store.current(StoredCorpus):
        with suppress(WordtideError):  # a damaged corpus must not hold up the others
            if _has_unapplied_corrections(store, corpus) or not LemmaLog(store, corpus).is_applied:
                outdated.append(corpus)
    parts = progress.split(*(1 for _ in outdated))
    return [with_corrections(store, each, part) for each, part in zip(outdated, parts, strict=True)]


def _has_unapplied_corrections(store: Store, corpus: StoredCorpus) -> bool:
    corrections = Corrections(store, corpus)
    rules = RuleLog(store.journal, corpus).rules()
    if rules != applied_rules(corpus):
        return True
    if not (corrections or rules):
        return False
    documents = with_dates_as_read(corpus.data.documents)
    with_rules, _ = apply_rules(documents_before_rules(corpus), rules.values(), corrections.typed_columns)
    return with_rules != documents or bool(corrections.unapplied(documents, {}))
