"""The work behind a project's corpora: an import, and the revisions that change its documents or its words."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from wordtide.corpus.editing import DocumentEdit
from wordtide.corpus.health import ABOUT_PERIODS
from wordtide.corpus.importing.batches import TOKEN_FOLDER, read_files, refuse_import_that_cannot_fit
from wordtide.corpus.importing.plan import plan_import
from wordtide.corpus.importing.settings import ImportRequest
from wordtide.corpus.importing.survey import survey_files
from wordtide.corpus.report_lines import Finding, summarise
from wordtide.corpus.revision import write_revision
from wordtide.corpus.word_settings import WordChoices, WordList, read_phrases, read_stop_list
from wordtide.corpus.words.normalise import normalise
from wordtide.corpus.words.rules import WordRules
from wordtide.progress import Progress
from wordtide.project.folder import content_hash
from wordtide.project.recipes import file_input, recipe
from wordtide.project.result import Recipe
from wordtide.results.corpus.stored import StoredCorpus


@dataclass(frozen=True)
class Made:
    recipe: Recipe
    notes: list[str]


def _notes(findings: Sequence[Finding], health: Sequence[Finding]) -> list[str]:
    """Periods are the business of training, which says the same of those that are really chosen."""
    return summarise([*findings, *(each for each in health if each.kind not in ABOUT_PERIODS)])


def import_into(draft: Path, request: ImportRequest, progress: Progress) -> Made:
    rules, used = request.word_choices().rules(), request.settings()
    surveying, reading, listing = progress.split(1, 7, 2)
    surveying.update(0, "Looking for texts and dates")
    survey = survey_files(request.paths, used, request.companions, draft, surveying)
    try:
        plan = plan_import(request, survey)
        refuse_import_that_cannot_fit(plan, draft)
        documents, findings = read_files(draft, plan, used, reading)
    finally:
        survey.discard_unpacked()
    health = write_revision(draft, draft / TOKEN_FOLDER, documents, None, rules, findings, listing)
    if plan.table:
        used["key_column"] = "+".join(plan.table.key_columns)
        used["date_column"] = "+".join(plan.table.date_columns) or None
    used["lemmatise"] = rules.lemmatise
    first, *others = (path.resolve().name for path in request.paths)
    inputs = {
        "texts": {"name": first, "hash": content_hash(draft / TOKEN_FOLDER), **({"others": others} if others else {})},
        **{name: file_input(getattr(request, name)) for name in ("metadata", "stopwords", "phrases")},
    }
    made = recipe("import", inputs=inputs, formats=dict(survey.formats), language=rules.language, settings=used)
    return Made(made, _notes(findings, health))


def revised_rules(
    old: StoredCorpus,
    language: str | None,
    stopwords: WordList | None,
    phrases: WordList | None,
    corrections: Mapping[str, str],
    settings: Mapping[str, Any],
) -> WordRules:
    """What is not given stays as it was. Corrections are added to the earlier ones."""
    choices = WordChoices.behind(old.data.rules)
    if language is not None and language.strip().lower() in ("", "none"):
        kept = {key: value for key, value in choices.settings.items() if key != "lemmatise"}
        choices = replace(choices, language=None, settings=kept)
    elif language is not None:
        choices = replace(choices, language=language)
    merged = dict(choices.corrections)
    for wrong, right in corrections.items():
        earlier = normalise(wrong.strip()) in merged
        merged[normalise(wrong.strip()) if earlier else old.data.finder.find_exactly(wrong)] = old.data.finder.spelled(
            right
        )
    return replace(
        choices,
        settings=choices.settings | dict(settings),
        stopwords=choices.stopwords if stopwords is None else read_stop_list(stopwords),
        phrases=choices.phrases if phrases is None else read_phrases(phrases),
        corrections=merged,
    ).rules()


def revise_into(draft: Path, old: StoredCorpus, edit: DocumentEdit, rules: WordRules, progress: Progress) -> list[str]:
    """Returns the notes."""
    data, findings = old.data, edit.findings()
    same_text = sum(each.tokens for each in edit.documents) == sum(each.tokens for each in data.documents)
    lexicon = data.lexicon if same_text and rules == data.rules else None
    health = write_revision(draft, data.token_folder, edit.documents, edit.ranges, rules, findings, progress, lexicon)
    return _notes(findings, health)
