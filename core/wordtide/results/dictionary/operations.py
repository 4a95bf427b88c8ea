"""Importing a dictionary, and correcting a corpus's lemmas by its quotations."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from wordtide.corpus.file_io.decoding import guessed_encodings
from wordtide.progress import Progress
from wordtide.project.kinds import Operation, Replay, ResultKind
from wordtide.project.naming import name_from_paths
from wordtide.project.recipes import file_input, new_recipe
from wordtide.project.store import Store
from wordtide.results.corpus.lemmas.correcting import correct_lemmas
from wordtide.results.corpus.stored import StoredCorpus
from wordtide.results.dictionary.stored import StoredDictionary
from wordtide.senses.dictionaries.entries import Entry
from wordtide.senses.dictionaries.readers.files import dictionary_files, no_entries_error, read_dictionary_file
from wordtide.senses.dictionaries.storage import write_dictionary
from wordtide.senses.entry_senses import LocatedEntry, locate_entry
from wordtide.serialisation import PathLike, as_paths
from wordtide.wording import join_few

_KNOWN_FILES = {"LSJ": r"grc\.lsj\.", "Lewis and Short": r"lat\.ls\.|ls_[A-Z]\.json"}


def import_dictionary(
    store: Store, paths: PathLike | Sequence[PathLike], *, name: str | None = None, progress: Progress | None = None
) -> StoredDictionary:
    """Read a dictionary from files or folders: Perseus's TEI, TEI Lex-0, Lewis and Short as JSON, or a table."""
    files = dictionary_files(as_paths(paths))
    name = store.free_name(name, default_name(as_paths(paths), files))
    notes: list[str] = []
    with store.folder.drafting() as draft:
        with guessed_encodings() as guesses:
            _, repeats = write_dictionary(draft, _read_entries(files, notes, progress or Progress()))
        notes += [f"“{file}” is not in Unicode. If its letters look wrong, save it as UTF-8." for file in guesses]
        if repeats:
            notes.append(f"Entries that only repeat an earlier one were left out: {repeats:,}.")
        inputs = {f"file {number}": file_input(file) for number, file in enumerate(files, 1)}
        recipe = new_recipe("import-dictionary", inputs=inputs, settings={})
        return store.publish(StoredDictionary, draft, name, [], recipe, notes)


def default_name(paths: Sequence[Path], files: Sequence[Path]) -> str:
    """Return the title of a dictionary that is known by its files, since entries print it, or else the paths' name."""
    titles = {title for title, pattern in _KNOWN_FILES.items() if any(re.match(pattern, each.name) for each in files)}
    return titles.pop() if len(titles) == 1 else name_from_paths(paths, "dictionary")


def _read_entries(files: Sequence[Path], notes: list[str], progress: Progress) -> Iterator[Entry]:
    """Yield the entries of all files, and add to `notes` what the user should know of them."""
    without_entries = []
    for file, part in zip(files, progress.split(*(each.stat().st_size for each in files)), strict=True):
        part.update(0, f"Reading {file.name}")
        entries, remarks = read_dictionary_file(file)
        notes += remarks
        if not entries:
            without_entries.append(file)
        yield from entries
        part.update(1)
    if len(without_entries) == len(files):
        raise no_entries_error(files)
    if without_entries:
        notes.append(f"No entry was found in {join_few(each.name for each in without_entries)}.")


def take_entry_with_lemmas(
    store: Store, corpus: str, word: str, entry: LocatedEntry, dictionary: str, *, progress: Progress | None = None
) -> StoredCorpus:
    """Return a revision in which the wrong lemmas that an entry shows are corrected, and the word has its senses."""
    revised = correct_lemmas(store, uses=dict.fromkeys(entry.wrong_lemmas, word), corpus=corpus, progress=progress)
    senses = revised.senses(word)
    senses.take_entry(locate_entry(entry.entry, senses.corpus, senses.hits), dictionary)
    return revised


def _import_again(store: Store, replay: Replay) -> StoredDictionary:
    files = [file for role in replay.recipe["inputs"] if (file := replay.file(role))]
    return import_dictionary(store, files, **replay.arguments("name"))


DICTIONARY = ResultKind(StoredDictionary, "Import a dictionary", Operation("import-dictionary", _import_again))
