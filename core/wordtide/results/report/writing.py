"""The report: the notebook's words, the rankings behind them, the methods, and the works to cite."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import zip_longest
from pathlib import Path

from wordtide.change.meaning.estimates import VERDICTS
from wordtide.change.reading.contrast import Context
from wordtide.change.significance.evidence import LIMITS
from wordtide.errors import WordtideError
from wordtide.files import PathLike
from wordtide.project.notebook import GENERAL, Entry, Pin
from wordtide.project.store import Store
from wordtide.results.ranking.stored import StoredRanking
from wordtide.results.report.markup import Html, document, figure, passage, table, tag
from wordtide.results.report.methods_text import Bibliography, methods_paragraph
from wordtide.table import replacing

_TOP_WORDS, _CONTEXTS, _PASSAGES = 20, 8, 3


def export_report(project: Store, path: PathLike) -> None:
    """Write the notebook as one HTML file, with the rankings behind it, their methods and the works to cite."""
    path = Path(path)
    if path.suffix.lower() not in (".html", ".htm"):
        raise WordtideError(f"A report cannot be saved as “{path.name}”. End the name in .html.")
    with replacing(path) as draft:
        draft.write_text(document(project.name, _parts(project)), encoding="utf-8")


def _parts(project: Store) -> Iterator[Html]:
    notebook, known, works = project.notebook, {each.id: each for each in project.all(StoredRanking)}, Bibliography()
    entries = [(entry, notebook.pins(entry.word)) for entry in notebook.entries()]
    sources = [entry.source for entry, _ in entries] + [pin.source for _, pins in entries for pin in pins]
    rankings = [known[each] for each in dict.fromkeys(sources) if each in known] or list(known.values())[-1:]
    if not entries and not rankings:
        raise WordtideError("There is nothing to report yet. Find changes, and star the words that interest you.")
    yield tag("p", f"Made with Wordtide on {date.today().isoformat()}", css="quiet")
    yield from _note(notebook.entry(GENERAL).note)
    yield from _pinned(notebook.pins(GENERAL))
    for entry, pins in entries:
        yield from _word(entry, pins, known.get(entry.source or ""))
    for ranking in rankings:
        yield tag("h2", f"The ranking “{ranking.name}”")
        yield from (tag("p", note, css="caution") for note in (*ranking.model.notes, *ranking.notes))
        yield from _top(ranking)
        yield tag("h3", "Methods")
        yield tag("p", methods_paragraph(ranking, works))
    if any(ranking.data.evidence for ranking in rankings):
        yield tag("p", LIMITS, css="caution")
    yield tag("h2", "Works to cite")
    yield tag("ul", *(tag("li", work) for work in works.cited))
    yield tag("p", "Cite the makers of your texts too, and Wordtide with its version.", css="quiet")


def _note(text: str) -> list[Html]:
    return [tag("p", text, css="note")] if text.strip() else []


def _pinned(pins: Sequence[Pin]) -> Iterator[Html]:
    yield from (figure(pin.picture, pin.caption) for pin in pins if pin.picture)
    if passages := [pin.passage for pin in pins if pin.passage]:
        yield tag("h3", "Chosen passages")
        yield from map(passage, sorted(passages, key=lambda each: each.year or 0))


def _word(entry: Entry, pins: Sequence[Pin], ranking: StoredRanking | None) -> Iterator[Html]:
    word = entry.word
    yield tag("h2", word)
    if ranking and word in ranking.data.row_of:
        yield tag("p", f"In “{ranking.name}”: {'; '.join(ranking.findings(word))}.")
        yield from (tag("p", warning, css="caution") for warning in ranking.warnings(word))
    yield from _note(entry.note)
    yield from _pinned(pins)
    if not ranking or not ranking.data.reading or word not in ranking.data.row_of:
        return
    shift = ranking.shift(word)
    if shift.lost or shift.gained:
        yield tag("h3", "Contexts lost and gained")
        rows = zip_longest(shift.lost[:_CONTEXTS], shift.gained[:_CONTEXTS])
        cells = ((*_context(lost, False), *_context(gained, True)) for lost, gained in rows)
        yield table(("Lost", "Share of uses", "Gained", "Share of uses"), cells)
    sides = zip(shift.sides, (shift.before, shift.after), strict=True)
    typical = (
        tag("div", tag("h3", f"{name}: typical passages"), *map(passage, each[:_PASSAGES])) for name, each in sides
    )
    yield tag("div", *typical, css="sides")
    if ranking.has_named_usages(word):
        usages = ranking.sorted_uses(word).usages
        yield tag("h3", "Usages")
        listed = ((each.name, f"{each.uses.sum():,.0f}", ", ".join(each.contexts)) for each in usages)
        yield table(("Usage", "Uses", "Contexts"), listed)


def _context(context: Context | None, gained: bool) -> tuple[str, str]:
    return (context.word, context.shares(gained)) if context else ("", "")


def _top(ranking: StoredRanking) -> Iterator[Html]:
    """The first words, as the window shows them."""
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
    yield table(list(columns), zip(*columns.values(), strict=True))
    if rows and rows[-1] >= len(rows):
        yield tag(
            "p", "The ranks left out are names, set phrases, formulas, spellings or one author's habits.", css="quiet"
        )
