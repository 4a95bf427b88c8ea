"""The report's facts. Its words and layout are the templates in `wordtide_resources/report`."""

from base64 import b64encode
from collections.abc import Sequence
from datetime import date
from itertools import zip_longest
from pathlib import Path

from wordtide.change.meaning.estimates import BAR, VERDICTS
from wordtide.change.meaning.size import RESAMPLES
from wordtide.change.plan import METHODS
from wordtide.change.reading.contrast import Context
from wordtide.change.reading.shift import Shift
from wordtide.change.significance.evidence import LIMITS, SOME_Q, STRONG_Q
from wordtide.change.significance.units import unit_noun, what_is_shuffled
from wordtide.corpus.search.quotation import Quotation
from wordtide.corpus.words.languages import languages
from wordtide.errors import WordtideError, counted, some_of
from wordtide.files import PathLike
from wordtide.models.kinds import KINDS
from wordtide.models.space import is_sparse
from wordtide.project.notebook import GENERAL, Pin
from wordtide.project.store import Store
from wordtide.results.ranking.stored import StoredRanking
from wordtide.results.report.bibliography import Bibliography
from wordtide.table import Table, from_columns, replacing
from wordtide.uses.encoders.company import DIMENSIONS
from wordtide.uses.sample import REACH

_TOP_WORDS, _CONTEXTS = 20, 8


def export_report(project: Store, path: PathLike) -> None:
    """Write the notebook as one HTML file, with the rankings behind it, their methods and the works to cite."""
    from jinja2 import Environment, PackageLoader, StrictUndefined  # the window opens sooner without it

    path, notebook = Path(path), project.notebook
    if path.suffix.lower() not in (".html", ".htm"):
        raise WordtideError(f"A report cannot be saved as “{path.name}”. End the name in .html.")
    entries, known = notebook.entries(), {each.id: each for each in project.all(StoredRanking)}
    sources = [entry.source for entry in entries] + [
        pin.source for entry in entries for pin in notebook.pins(entry.word)
    ]
    rankings = [known[each] for each in dict.fromkeys(sources) if each in known] or list(known.values())[-1:]
    if not entries and not rankings:
        raise WordtideError("There is nothing to report yet. Find changes, and star the words that interest you.")
    words = [(entry.word, _if_it_ranks(known.get(entry.source or ""), entry.word)) for entry in entries]
    loader = PackageLoader("wordtide_resources", "report")
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    page = templates.get_template("report.html").render(
        _FOR_TEMPLATES,
        title=project.name,
        today=date.today(),
        notebook=notebook,
        words=words,
        rankings=rankings,
        works=Bibliography(),
    )
    with replacing(path) as draft:
        draft.write_text(page.lstrip(), encoding="utf-8")


def _if_it_ranks(ranking: StoredRanking | None, word: str) -> StoredRanking | None:
    return ranking if ranking and word in ranking.data.row_of else None


def pinned_passages(pins: Sequence[Pin]) -> list[Quotation]:
    return sorted((pin.passage for pin in pins if pin.passage), key=lambda each: each.year or 0)


def context_rows(shift: Shift) -> list[tuple[str, ...]]:
    def cells(context: Context | None, gained: bool) -> tuple[str, str]:
        return (context.word, context.shares(gained)) if context else ("", "")

    rows = zip_longest(shift.lost[:_CONTEXTS], shift.gained[:_CONTEXTS])
    return [(*cells(lost, False), *cells(gained, True)) for lost, gained in rows]


def usage_rows(ranking: StoredRanking, word: str) -> list[tuple[str, str, str]]:
    usages = ranking.sorted_uses(word).usages
    return [(each.name, f"{each.uses.sum():,.0f}", ", ".join(each.contexts)) for each in usages]


def top_words(ranking: StoredRanking) -> Table:
    """As the window shows them."""
    data, periods, changes = ranking.data, ranking.model.data.periods, ranking.data.changes
    rows = data.plain_rows()[:_TOP_WORDS]
    columns: dict[str, Sequence[object]] = {
        "Rank": [row + 1 for row in rows],
        "Word": [data.words[row] for row in rows],
        "Change": [f"{data.change[row]:.2f}" for row in rows],
        "When": [data.when(row, periods) for row in rows],
    }
    if changes:
        columns["What changed"] = [changes.lines[row].text(periods[0].years is not None) for row in rows]
    if changes and data.evidence:
        columns["Verdict"] = [VERDICTS[changes.verdict[row]] for row in rows]
    if data.evidence:
        columns["Evidence"] = [data.evidence.describe(row) for row in rows]
    return from_columns(columns)


_FUNCTIONS = (
    pinned_passages,
    context_rows,
    usage_rows,
    top_words,
    b64encode,
    counted,
    some_of,
    languages,
    is_sparse,
    unit_noun,
    what_is_shuffled,
)
_FOR_TEMPLATES = {each.__name__: each for each in _FUNCTIONS} | {
    "GENERAL": GENERAL,
    "KINDS": KINDS,
    "METHODS": METHODS,
    "LIMITS": LIMITS,
    "BAR": BAR,
    "RESAMPLES": RESAMPLES,
    "DIMENSIONS": DIMENSIONS,
    "REACH": REACH,
    "SOME_Q": SOME_Q,
    "STRONG_Q": STRONG_Q,
}
