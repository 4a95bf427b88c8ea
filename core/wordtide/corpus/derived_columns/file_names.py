"""A column's missing values, taken from a part of the files' names."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from posixpath import splitext

from wordtide.corpus.store.documents import Document

_SEPARATORS = ("_", " - ", "-", ".", " ")
"""A name is cut at the first of these that it has, so that “Jane Austen_Emma” has two parts."""


def name_parts(document: Document) -> dict[int, str]:
    """Return the parts of a document's file name, numbered from 1, and its folders, from −1 for the innermost."""
    *parents, file = document.name.partition("#")[0].split("/")
    stem = splitext(file)[0]
    separator = next((each for each in _SEPARATORS if each in stem), _SEPARATORS[0])
    pieces = [" ".join(piece.split()) for piece in stem.split(separator)]
    folders = {-depth: folder for depth, folder in enumerate(reversed(parents), 1)}
    return dict(enumerate(pieces, 1)) | folders


def part_title(part: int) -> str:
    """Return what a part of a name is called."""
    if part > 0:
        return f"part {part} of the file's name"
    return "the file's folder" if part == -1 else f"the folder {-part} levels above the file"


@dataclass(frozen=True)
class FileNameRule:
    """A column whose empty cells get a part of the file's name."""

    column: str
    part: int
    """As in `name_parts`."""
    source: str = ""
    """A column that translates the part: “ARG” becomes the value that most files with “ARG” have there."""

    def parts(self, documents: Sequence[Document]) -> list[str]:
        """Return that part of each document's name, or nothing if it has none."""
        return [name_parts(each).get(self.part, "") for each in documents]

    def precedents(self, documents: Sequence[Document]) -> dict[str, Counter[str]]:
        """Return, for each part in lower case, how many of its documents have each value in `source`."""
        counts = defaultdict[str, Counter[str]](Counter)
        for document, part in zip(documents, self.parts(documents), strict=True):
            if part and (value := document.metadata.get(self.source)):
                counts[part.lower()][value] += 1
        return dict(counts)

    def values(self, documents: Sequence[Document]) -> list[str]:
        """Return the value that each document would get. A part that `source` cannot translate stands as it is."""
        commonest = {part: counts.most_common(1)[0][0] for part, counts in self.precedents(documents).items()}
        return [commonest.get(part.lower(), part) for part in self.parts(documents)]

    def agreement(self, documents: Sequence[Document]) -> float:
        """Return about what share of the known values in `source` the part would predict, from the other documents."""
        precedents = self.precedents(documents)
        right = 0
        for part, counts in precedents.items():
            value, count = counts.most_common(1)[0]
            right += count if value.lower() == part else count - 1
        return right / max(sum(each.total() for each in precedents.values()), 1)

    def describe(self) -> str:
        """Return the rule in words."""
        translation = f", written as most such files have it in {self.source}" if self.source else ""
        return f"Filled from {part_title(self.part)}{translation}"

    def as_sentence(self) -> str:
        """Return the rule as a report's methods state it."""
        translation = f", written as most such files have it in “{self.source}”" if self.source else ""
        return f"Missing values of “{self.column}” were taken from {part_title(self.part)}{translation}."
