"""Reading and writing tables of labels. Those that come in have `use,sense`, or `document,sense` for all its uses."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import numpy as np
import regex

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.dates.in_tables import normalise_heading
from wordtide.corpus.file_io.sheets import is_missing, read_sheets
from wordtide.corpus.search.anchors import Anchor, AnchorFinder
from wordtide.corpus.search.hits import Hits
from wordtide.corpus.words.normalise import normalise
from wordtide.errors import WordtideError
from wordtide.senses.inventories.inventory import Inventory
from wordtide.senses.inventories.label_history import DICTIONARY, MAKERS, PROGRAM
from wordtide.table import Table
from wordtide.wording import join_few, plural

LABEL_COLUMNS = ("use", "before", "word", "after", "document", "sense", "set_by", "how")
_HEADINGS = {
    "use": ("use", "use id", "uses"),
    "document": ("document", "documents", "file", "file name", "filename"),
    "sense": ("sense", "senses", "label"),
    "set_by": ("set by",),
    "guess": ("guess",),
    "before": ("before",),
    "word": ("word",),
    "after": ("after",),
}
# As a spreadsheet may write one: 1234, 1234.00 or 1,234.
_WHOLE_NUMBER = regex.compile(r"[0-9]{1,15}(?:[.,]0{1,2})?|[0-9]{1,3}(?:[,. '’][0-9]{3}){1,4}")


class LabelRow(NamedTuple):
    """A label as a table gives it."""

    sense: str
    made_by: str | None
    """None if the table does not say."""
    line: int
    is_exported: bool
    is_for_document: bool


def labels_table(inventory: Inventory, anchors: Mapping[int, Anchor]) -> Table:
    """Return the labels of some uses, each with its passage. It needs no corpus, and can be imported again."""
    rows = []
    for use, anchor in sorted(anchors.items(), key=lambda each: (each[1].document, each[1].offset)):
        if label := inventory.all_labels.get(use):
            passage = anchor.before.strip(), anchor.word, anchor.after.strip(), anchor.document
            how = "checked" if use in inventory.checks else "labelled"
            rows.append((None, *passage, inventory.name_of(label), label.made_by, how))
    return Table(LABEL_COLUMNS, rows)


def read_labels(
    path: Path, corpus: Corpus, uses: Hits, finder: AnchorFinder, subject: str, inventory: Inventory
) -> tuple[dict[int, LabelRow], list[str]]:
    """Return a table's labels by the ids of the uses, and notes on rows that gave none. One faulty row stops it all."""
    of_uses: dict[int, LabelRow] = {}
    of_documents: dict[int, LabelRow] = {}
    documents = _DocumentNames(corpus)
    skipped = _SkippedRows()
    for line, row in _rows(path):
        location = f"“{path.name}”, line {line}"
        maker = row.get("set_by", "").lower()
        if not row["sense"]:
            continue
        if is_missing(row["sense"]) and not inventory.once_named(row["sense"]):
            skipped.placeholders.append(f"“{row['sense']}”")
            continue
        # An export lists guesses and quotations too. They are labels only where someone has changed them.
        if maker in (PROGRAM, DICTIONARY) and row.get("guess", row["sense"]).casefold() == row["sense"].casefold():
            skipped.guesses += maker == PROGRAM
            skipped.quotations += maker == DICTIONARY
            continue
        if maker and maker not in (*MAKERS, PROGRAM, DICTIONARY):
            raise WordtideError(f"{location}: set_by must be {', '.join(MAKERS)} or empty, not “{row['set_by']}”.")

        anchor = _anchor(row)
        if anchor:
            quoted_use = finder.find_quoted(anchor, _parse_use_id(row, location) if row.get("use") else None)
            if quoted_use is None:
                skipped.lines_not_found.append(str(line))
                continue
            ids = [quoted_use]
        elif row.get("use"):
            ids = [_existing_use_id(row, location, uses, subject)]
        elif row.get("document"):
            first, end = uses.starts.searchsorted(documents.token_range(row["document"], location))
            ids = uses.starts[first:end].tolist()
            if not ids:
                skipped.documents_without_uses.append(row["document"])
        else:
            raise WordtideError(f"{location} gives a sense, but no use or document.")

        is_for_document = not anchor and not row.get("use")
        label = LabelRow(row["sense"], maker if maker in MAKERS else None, line, bool(maker), is_for_document)
        labels = of_documents if is_for_document else of_uses
        for use in ids:
            earlier = labels.setdefault(use, label)
            if earlier.sense.casefold() != label.sense.casefold():
                raise WordtideError(
                    f"{location} says “{label.sense}” of what line {earlier.line} calls “{earlier.sense}”."
                )
    notes = list(skipped.notes(subject))
    if not of_uses and not of_documents:
        raise WordtideError(" ".join([f"“{path.name}” labels no use of “{subject}”.", *notes]))
    return of_documents | of_uses, notes


@dataclass
class _SkippedRows:
    documents_without_uses: list[str] = field(default_factory=list)
    lines_not_found: list[str] = field(default_factory=list)
    placeholders: list[str] = field(default_factory=list)
    guesses: int = 0
    quotations: int = 0

    def notes(self, subject: str) -> Iterator[str]:
        if self.documents_without_uses:
            yield f"No use of “{subject}” is in {join_few(self.documents_without_uses)}."
        if self.lines_not_found:
            lines = f"{'lines' if len(self.lines_not_found) > 1 else 'line'} {join_few(self.lines_not_found)}"
            yield f"Passed over, because this corpus has no such passage with “{subject}”: {lines}."
        if self.placeholders:
            marks = join_few(dict.fromkeys(self.placeholders))
            yield f"Passed over: {plural(len(self.placeholders), 'row')} with {marks} in the place of a sense."
        if self.guesses:
            yield f"Passed over: {plural(self.guesses, 'row')} with the program's own guess."
        if self.quotations:
            yield f"Passed over: {plural(self.quotations, 'row')} with the sense that a dictionary gave."


def _rows(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield the line and the known cells of each row, from the first sheet that has the needed headings."""
    keys = {heading: key for key, headings in _HEADINGS.items() for heading in headings}
    for sheet in read_sheets(path):
        for place, (_, cells) in enumerate(sheet[:20]):
            header = [keys.get(normalise_heading(cell), "") for cell in cells]
            if "sense" in header and ("use" in header or "document" in header):
                # An export's own columns come before those of the documents' metadata.
                columns = {key: header.index(key) for key in header if key}
                for line, row in sheet[place + 1 :]:
                    if any(row[len(header) :]):
                        raise WordtideError(
                            f"“{path.name}”, line {line}, has more cells than there are headings. Put a sense's name "
                            "in quotation marks if it has a comma."
                        )
                    if row != cells:
                        yield line, {key: row[column] if column < len(row) else "" for key, column in columns.items()}
                return
    raise WordtideError(f"“{path.name}” needs the columns “use” and “sense”, or “document” and “sense”.")


def _anchor(row: dict[str, str]) -> Anchor | None:
    """Return the passage that a row quotes, as an export does."""
    is_quoted = "use" in row and all(key in row for key in ("document", "before", "word", "after")) and row["word"]
    return Anchor(row["document"], row["before"], row["word"], row["after"]) if is_quoted else None


def _parse_use_id(row: dict[str, str], location: str) -> int:
    if not _WHOLE_NUMBER.fullmatch(row["use"]):
        raise WordtideError(
            f"{location}: “{row['use']}” is not the id of a use. Take it from the column “use” of an export."
        )
    return int(regex.sub(r"[.,]0{1,2}$|\D", "", row["use"]))


def _existing_use_id(row: dict[str, str], location: str, uses: Hits, subject: str) -> int:
    use = _parse_use_id(row, location)
    if uses.rows_of(np.array([use]))[0] < 0:
        raise WordtideError(
            f"{location}: {use} is not a use of “{subject}”. Is the table another word's, or another corpus's?"
        )
    return use


class _DocumentNames:
    """Finds a document by its name, also without its folders or ending and in any case, if only one fits."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._documents: dict[tuple[str, str], list[int]] = defaultdict(list)
        for number, document in enumerate(corpus.documents):
            path = PurePosixPath(self._key(document.name))
            for entry in (("exact", document.name), ("path", str(path)), ("file", path.name), ("stem", path.stem)):
                self._documents[entry].append(number)

    @staticmethod
    def _key(name: str) -> str:
        return normalise(name).casefold().replace("\\", "/")

    def token_range(self, name: str, location: str) -> np.ndarray:
        key = self._key(name)
        attempts = ("exact", name), ("path", key), ("file", key), ("stem", key), ("path", key.rpartition("/")[2])
        documents = next(filter(None, map(self._documents.get, attempts)), [])
        if not documents:
            raise WordtideError(f"{location}: the corpus has no document “{name}”.")
        if len(documents) > 1:
            names = join_few(self._corpus.documents[number].name for number in documents)
            raise WordtideError(f"{location}: “{name}” could be any of {names}. Give the whole name.")
        return self._corpus.token_ranges[documents[0]]
