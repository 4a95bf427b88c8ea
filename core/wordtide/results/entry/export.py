"""Saving a word's entry."""

from pathlib import Path

from wordtide.errors import WordtideError
from wordtide.filesystem import atomic_write
from wordtide.project.store import Store
from wordtide.results.corpus.stored import StoredCorpus
from wordtide.results.entry.blocks import entry_manuscript
from wordtide.results.entry.content import WordEntry, compose_entry
from wordtide.results.entry.lex0 import as_lex0
from wordtide.results.manuscript.saving import MANUSCRIPT_ENDINGS, save_manuscript
from wordtide.serialisation import PathLike
from wordtide.wording import join_few


def export_entry(
    store: Store,
    word: str,
    path: PathLike,
    *,
    corpus: str | StoredCorpus | None = None,
    abbreviations: str | None = None,
    paper: str | None = None,
) -> list[str]:
    """Write a word's entry in .docx for Word, in .html, or in .xml as TEI Lex-0, and say what is not confirmed.

    `abbreviations` names a column by which to cite, as in “Hdt. 1.12”. `paper` is “a4” or “letter”.
    """
    path = Path(path)
    if path.suffix.lower() not in (*MANUSCRIPT_ENDINGS, ".xml"):
        raise WordtideError(f"An entry cannot be saved as “{path.name}”. End the name in .docx, .html or .xml.")
    entry = compose_entry(store.get(StoredCorpus, corpus), word, abbreviations)
    if path.suffix.lower() == ".xml":
        with atomic_write(path) as draft:
            draft.write_text(as_lex0(entry), encoding="utf-8", newline="")
    else:
        save_manuscript(entry_manuscript(entry), path, paper)
    return unconfirmed_notes(entry)


def unconfirmed_notes(entry: WordEntry) -> list[str]:
    """Return a sentence on the senses whose first use is only a guess, if there are any."""
    numbers = [each.number for each in entry.senses if each.first and not each.first.is_confirmed]
    return [f"The entry says that the first use is not confirmed for {join_few(numbers, 8)}."] if numbers else []


def report_key(corpus: StoredCorpus, word: str) -> str:
    """Return the key of the tick that puts a word's entry in the report."""
    return f"entry {corpus.revisions()[0].id} {word}"
