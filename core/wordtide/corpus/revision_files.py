"""The files of a corpus's revision: its documents, its lexicon, its rules and its reports.

An import stores them whole. A later revision stores one archive of deltas from the revision before,
so that it takes room only for what it changed.
"""

import json
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import asdict
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np

from wordtide import filesystem
from wordtide.corpus.dates.years import YearRange
from wordtide.corpus.store import deltas
from wordtide.corpus.store.documents import Document, load_documents
from wordtide.corpus.store.segments import ImportedSegment, archive_entry, opened_archive
from wordtide.corpus.words.learnt_lemmas import LearntLemmas, LemmaTables
from wordtide.corpus.words.lemma_guesser import Edits
from wordtide.corpus.words.lexicon import LEFT_OUT, Lexicon
from wordtide.errors import WordtideError
from wordtide.serialisation import load_json, map_array, reading_project_file, save_array, save_json

DOCUMENTS_FILE = "documents.sqlite"
RANGES_FILE = "sentence_ranges.npy"
REPRINTS_FILE = "reprints.npy"
RULES_FILE = "word_rules.json"
VARIANTS_FILE = "variants.json"
REPORT_FILE = "report.json"
HEALTH_FILE = "health.json"
DELTAS_FILE = "deltas.zip"
_CORRECTED_USES_FILE = "corrected_uses.json"
"""Each revision that has any stores them whole."""
_LEARNT_LEMMAS_FILE = "learnt_lemmas.zip"
"""Only the revision that learnt them has it."""
_JSON_FILES = (RULES_FILE, VARIANTS_FILE, REPORT_FILE, HEALTH_FILE)
_WORDS_FILE = "words.json"
_LEXICON_ARRAYS = ("word_counts.npy", "word_of_form.npy", "phrases.npy")
_SEPARATOR = ", "
"""For its delta, a JSON file is split at these and treated as a list of strings."""

Delta = dict[str, Any]
"""How one file differs from the revision before: arrays and JSON values, by the names of their zip entries."""


class RevisionFiles:
    """Reads a revision's files, applying the deltas since the last revision that stored them whole."""

    def __init__(self, folders: Sequence[Path]) -> None:
        """`folders` are those of the revisions from the first."""
        start = max((place for place, each in enumerate(folders) if not (each / DELTAS_FILE).exists()), default=0)
        self._folders = folders
        self._imported = ImportedSegment(folders[0])
        self._whole = folders[start]
        self._archives = [folder / DELTAS_FILE for folder in folders[start + 1 :]]

    def json(self, file: str) -> Any:
        """Return the content of one of the JSON files."""
        if not self._archives:
            return load_json(self._whole / file)
        with reading_project_file(self._archives[-1]):
            return json.loads(_SEPARATOR.join(self._json_pieces(file)))

    def rules(self) -> dict[str, Any]:
        """Return the stored fields of the word rules."""
        rules: dict[str, Any] = self.json(RULES_FILE)
        if origin := rules.get("learnt_lemmas"):
            paths = [folder / _LEARNT_LEMMAS_FILE for folder in self._folders]
            path = next(filter(Path.exists, reversed(paths)), paths[-1])
            rules["learnt_lemmas"] = LearntLemmas(origin["name"], origin["hash"], partial(_load_lemma_tables, path))
        return rules

    def corrected_uses(self) -> dict[int, str]:
        """Return the lemmas that were given to single uses, by their ids."""
        path = self._folders[-1] / _CORRECTED_USES_FILE
        return dict(load_json(path)) if path.exists() else {}

    def documents(self) -> list[Document]:
        """Return the documents."""
        return self._list(DOCUMENTS_FILE, partial(load_documents, self._whole / DOCUMENTS_FILE), _document_from_json)

    def sentence_ranges(self) -> np.ndarray:
        """Return each document's first sentence, and the one after its last."""
        if (path := self._whole / RANGES_FILE).exists():
            return self._rows(RANGES_FILE, map_array(path))
        edges = self._imported.array("document_sentence")
        return self._rows(RANGES_FILE, np.column_stack([edges[:-1], edges[1:]]))

    def reprint_rows(self) -> np.ndarray:
        """Return the rows of `Reprints`."""
        path = self._whole / REPRINTS_FILE
        return self._rows(REPRINTS_FILE, np.array(map_array(path)) if path.exists() else np.empty((0, 4), np.int64))

    def lexicon(self) -> Lexicon:
        """Return the lexicon."""
        counts, word_of_form, phrases = (self._whole / name for name in _LEXICON_ARRAYS)
        arrays = map_array(counts), map_array(word_of_form), self.load_phrases(phrases)
        lexicon = Lexicon(load_json(self._whole / _WORDS_FILE), *arrays)
        if not (patches := list(self._deltas(_WORDS_FILE, self._archives))):
            return lexicon
        words = deltas.as_objects(lexicon.words)
        columns = _lexicon_columns(lexicon)
        for entries in patches:
            origins = deltas.expanded_origins(entries["origins.npy"])
            expected = _renumbered(columns, origins, len(words))
            columns = {name: deltas.patched_array(old, entries[f"{name}.npy"]) for name, old in expected.items()}
            words = deltas.patched_list(words, origins, entries["added.json"])
        joined = np.array([columns["phrase_tokens"], columns["phrase_words"]])
        return Lexicon(words.tolist(), columns["counts"], columns["word_of_form"].astype(np.int32), joined)

    def load_phrases(self, path: Path) -> np.ndarray:
        """Return `Lexicon.phrases` from its whole file."""
        return map_array(path)

    def deltas_from(self, earlier: "RevisionFiles") -> dict[str, Delta]:
        """Return the delta of each file that differs from the earlier revision's, by the file's name."""
        delta_of_file = {
            DOCUMENTS_FILE: _list_delta(earlier.documents(), self.documents(), repr, asdict),
            _WORDS_FILE: _lexicon_delta(earlier.lexicon(), self.lexicon()),
            RANGES_FILE: _rows_delta(earlier.sentence_ranges(), self.sentence_ranges()),
            REPRINTS_FILE: _rows_delta(earlier.reprint_rows(), self.reprint_rows()),
        }
        for file in _JSON_FILES:
            delta_of_file[file] = _list_delta(earlier._json_pieces(file), self._json_pieces(file), str, str)
        return {file: entries for file, entries in delta_of_file.items() if entries}

    def _json_pieces(self, file: str) -> list[str]:
        def load_whole() -> list[str]:
            if not (path := self._whole / file).exists():
                return []
            return json.dumps(load_json(path), ensure_ascii=False).split(_SEPARATOR)

        return self._list(file, load_whole, str)

    def _list(self, file: str, load_whole: Callable[[], list[Any]], from_json: Callable[[Any], Any]) -> list[Any]:
        """Return a list with its deltas applied. Nothing is read from before a delta that replaces every item."""
        patches = []
        for entries in self._deltas(file, self._archives[::-1]):
            origins = deltas.expanded_origins(entries["origins.npy"])
            patches.append((origins, [from_json(each) for each in entries["added.json"]]))
            if len(entries["added.json"]) == len(origins):
                items = patches.pop()[1]
                break
        else:
            items = load_whole()
        patched = deltas.as_objects(items)
        for origins, added in reversed(patches):
            patched = deltas.patched_list(patched, origins, added)
        return list(patched)

    def _rows(self, file: str, rows: np.ndarray) -> np.ndarray:
        for entries in self._deltas(file, self._archives):
            rows = deltas.patched_array(rows.ravel(), entries["values.npy"]).reshape(-1, rows.shape[1])
        return rows

    @staticmethod
    def _deltas(file: str, archives: Sequence[Path]) -> Iterator[Delta]:
        """Yield a file's delta from each archive that has one."""
        prefix = f"{Path(file).stem}/"
        for path in archives:
            with opened_archive(path) as archive:
                names = [name for name in archive.namelist() if name.startswith(prefix)]
                entries = {name.removeprefix(prefix): _decoded(name, archive.read(name)) for name in names}
            if entries:
                yield entries


def save_lexicon(folder: Path, lexicon: Lexicon) -> None:
    """Write a lexicon's whole files into a revision's folder, or raise if it is empty."""
    if not lexicon.words:
        raise WordtideError("Every word of the texts is left out. Use a shorter stop list, or more parts of speech.")
    save_json(folder / _WORDS_FILE, lexicon.words)
    for name, array in zip(_LEXICON_ARRAYS, (lexicon.counts, lexicon.word_of_form, lexicon.phrases), strict=True):
        save_array(folder / name, array)


def save_corrected_uses(folder: Path, lemmas: Mapping[int, str]) -> None:
    """Write the lemmas of single uses into a revision's folder, if there are any."""
    if lemmas:
        save_json(folder / _CORRECTED_USES_FILE, sorted(lemmas.items()))


def save_learnt_lemmas(folder: Path, learnt: LearntLemmas) -> None:
    """Write a treebank's lemmas into a revision's folder, so that the corpus does not depend on the treebank."""
    with ZipFile(folder / _LEARNT_LEMMAS_FILE, "w") as archive:
        archive.writestr(archive_entry("tables.json"), _encoded(learnt.tables))


def _load_lemma_tables(path: Path) -> LemmaTables:
    with opened_archive(path) as archive:
        lemmas, capitalised, edits = json.loads(archive.read("tables.json"))
        return LemmaTables(lemmas, capitalised, Edits(*edits))


def replace_with_deltas(folder: Path, delta_of_file: dict[str, Delta], earlier_hash: str) -> None:
    """Store a new revision's deltas in the place of its whole files, none of which may still be mapped.

    The archive names the earlier revision, so that the hash of the new one still stands for all of its content.
    """
    with ZipFile(folder / DELTAS_FILE, "w") as archive:
        archive.writestr(archive_entry("earlier.json"), json.dumps(earlier_hash))
        for file, entries in delta_of_file.items():
            for name, value in entries.items():
                archive.writestr(archive_entry(f"{Path(file).stem}/{name}"), _encoded(value))
    for name in (DOCUMENTS_FILE, RANGES_FILE, REPRINTS_FILE, _WORDS_FILE, *_LEXICON_ARRAYS, *_JSON_FILES):
        filesystem.remove(folder / name)


def _list_delta(
    old: Sequence[Any], new: Sequence[Any], key: Callable[[Any], Hashable], to_json: Callable[[Any], Any]
) -> Delta:
    old_keys = list(map(key, old))
    new_keys = list(map(key, new))
    if old_keys == new_keys:
        return {}
    return _list_entries(deltas.find_origins(old_keys, new_keys), len(old), new, to_json)


def _list_entries(origins: np.ndarray, old_length: int, new: Sequence[Any], to_json: Callable[[Any], Any]) -> Delta:
    added = [to_json(new[place]) for place in np.flatnonzero(origins >= old_length).tolist()]
    return {"origins.npy": deltas.origins_delta(origins), "added.json": added}


def _rows_delta(old: np.ndarray, new: np.ndarray) -> Delta:
    return {} if np.array_equal(old, new) else {"values.npy": deltas.array_delta(old.ravel(), new.ravel())}


def _lexicon_delta(old: Lexicon, new: Lexicon) -> Delta:
    """Return the delta of the words, and of the arrays after renumbering, since most ids move when a text is added."""
    if old.is_same_as(new):
        return {}
    origins = deltas.find_origins(old.words, new.words)
    expected = _renumbered(_lexicon_columns(old), origins, len(old.words))
    arrays = {f"{name}.npy": deltas.array_delta(expected[name], each) for name, each in _lexicon_columns(new).items()}
    return _list_entries(origins, len(old.words), new.words, str) | arrays


def _lexicon_columns(lexicon: Lexicon) -> dict[str, np.ndarray]:
    return {
        "counts": lexicon.counts,
        "word_of_form": lexicon.word_of_form,
        "phrase_tokens": lexicon.phrases[0],
        "phrase_words": lexicon.phrases[1],
    }


def _renumbered(columns: dict[str, np.ndarray], origins: np.ndarray, old_size: int) -> dict[str, np.ndarray]:
    """Return a lexicon's arrays with the word ids of the next lexicon."""
    kept = np.flatnonzero(origins < old_size)
    new_id = np.full(old_size + 1, LEFT_OUT)  # the extra entry, at index −1, keeps LEFT_OUT as it is
    new_id[origins[kept]] = kept
    counts = np.zeros(len(origins), np.int64)
    counts[kept] = columns["counts"][origins[kept]]
    renumbered = {name: new_id[columns[name]] for name in ("word_of_form", "phrase_words")}
    return columns | renumbered | {"counts": counts}


def _document_from_json(fields: dict[str, Any]) -> Document:
    dates: dict[str, Any] = {key: YearRange(*fields[key]) for key in ("years", "doubted_years") if fields[key]}
    return Document(**fields | dates)


def _encoded(value: Any) -> bytes:
    if not isinstance(value, np.ndarray):
        return json.dumps(value, ensure_ascii=False).encode()
    stream = BytesIO()
    np.save(stream, value, allow_pickle=False)
    return stream.getvalue()


def _decoded(name: str, content: bytes) -> Any:
    return np.load(BytesIO(content), allow_pickle=False) if name.endswith(".npy") else json.loads(content)
