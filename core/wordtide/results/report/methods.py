"""The report's section on methods. Its wording is in the templates in `wordtide_resources/report`."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from wordtide.annotation.reliability import MEASUREMENT_LEVELS
from wordtide.change.from_uses.detection.distance import RESAMPLES
from wordtide.change.from_uses.detection.evidence import TEST_CAVEAT
from wordtide.change.from_uses.detection.verdicts import STANDS_OUT_QUANTILE
from wordtide.change.registry import METHODS
from wordtide.corpus.partition import describe_selection
from wordtide.corpus.store.documents import span_of
from wordtide.corpus.words.languages import languages
from wordtide.errors import WordtideError
from wordtide.linalg.rows import is_sparse
from wordtide.models.kinds import KINDS
from wordtide.project.result import Result
from wordtide.results.manuscript.model import Block, Heading, Paragraph
from wordtide.results.report import formatting
from wordtide.results.report.bibliography import Bibliography
from wordtide.results.report.content import Content, cautions
from wordtide.results.report.result_tables import heading_of, in_report_order
from wordtide.stats.false_discovery import SIGNIFICANT_Q, STRONG_Q
from wordtide.uses.contexts import WINDOW
from wordtide.uses.contextual.checkpoint import PIECES_PER_SIDE
from wordtide.uses.sources import source_noun, what_is_shuffled
from wordtide.version import __version__
from wordtide.wording import join_and, join_few, plural

_MAX_NOTES_PER_RESULT = 5
_TEMPLATE_GLOBALS = {
    "formatting": formatting,
    "join_and": join_and,
    "describe_selection": describe_selection,
    "span_of": span_of,
    "plural": plural,
    "join_few": join_few,
    "languages": languages,
    "is_sparse": is_sparse,
    "source_noun": source_noun,
    "what_is_shuffled": what_is_shuffled,
    "LEVELS": MEASUREMENT_LEVELS,
    "KINDS": KINDS,
    "METHODS": METHODS,
    "TEST_CAVEAT": TEST_CAVEAT,
    "STANDS_OUT_QUANTILE": STANDS_OUT_QUANTILE,
    "RESAMPLES": RESAMPLES,
    "PIECES_A_SIDE": PIECES_PER_SIDE,
    "CONTEXT_WINDOW": WINDOW,
    "SIGNIFICANT_Q": SIGNIFICANT_Q,
    "STRONG_Q": STRONG_Q,
}


def methods_section(contents: Sequence[Content], works: Bibliography) -> list[Block]:
    """Return the methods behind these contents and no others, and cite their works in `works`."""
    from jinja2 import Environment, PackageLoader, StrictUndefined  # the window opens sooner without it

    templates = Environment(loader=PackageLoader("wordtide_resources", "report"), undefined=StrictUndefined)
    templates.globals.update(_TEMPLATE_GLOBALS, works=works)
    by_kind = templates.get_template("results.jinja").module
    concepts: Any = templates.get_template("methods.jinja").module
    results = _with_inputs(result for each in contents for result in each.results)
    blocks: list[Block] = []
    for result in results:
        try:
            blocks.append(_paragraph(getattr(by_kind, result.kind)(result)))
        except WordtideError as error:  # the rest is still written
            blocks += cautions([f"{heading_of(result)} cannot be described. {error}"])
        if result.outdated:
            blocks += cautions([f"{heading_of(result)} was made before the corpus was last edited."])
        if result.kind != "corpus":  # its notes are about files, and belong in its health report
            blocks += cautions(result.notes[:_MAX_NOTES_PER_RESULT])
    texts = [concepts.concept_methods(key) for each in contents for key in each.methods]
    texts += [text for each in contents for text in each.method_paragraphs]
    blocks += [_paragraph(text) for text in dict.fromkeys(texts) if text.strip()]
    if not blocks:
        return []
    versions = {each.recipe.get("versions", {}).get("wordtide", "") for each in results} - {""} or {__version__}
    return [
        Heading("Methods"),
        *blocks,
        Paragraph(f"The analysis was made with Wordtide {join_and(sorted(versions))}."),
    ]


def _with_inputs(results: Iterable[Result]) -> list[Result]:
    """Return the results with all that they were made from. A corpus stands for its earlier revisions."""
    found: dict[str, Result] = {}
    waiting = list(results)
    while waiting:
        result = waiting.pop()
        if result.id not in found:
            found[result.id] = result
            waiting += [each for each in result.inputs if result.kind != "corpus"]
    return in_report_order(found.values())


def _paragraph(text: str) -> Paragraph:
    """Return a template's output as a paragraph, without the spaces that its layout leaves."""
    return Paragraph(re.sub(r" (?=[.,])", "", " ".join(text.split())))
