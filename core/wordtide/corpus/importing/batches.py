"""Carrying out an import, and previewing how one file will be read."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from pathlib import Path

from wordtide.capacity import require_disk
from wordtide.corpus.decoding import guessed_encodings
from wordtide.corpus.importing.adding import Earlier
from wordtide.corpus.importing.packing import Packed, read_batch
from wordtide.corpus.importing.plan import ImportPlan
from wordtide.corpus.importing.source_file import SourceFile
from wordtide.corpus.importing.token_writer import writing_tokens
from wordtide.corpus.readers import READERS
from wordtide.corpus.report_lines import ALREADY_THERE, ENCODING, FILTERED, PART_SKIPPED, SKIPPED, Finding
from wordtide.corpus.store.documents import Document
from wordtide.corpus.store.tokens import TOKEN_FOLDER
from wordtide.corpus.values import ImportValues
from wordtide.corpus.words.languages import guess_language, languages
from wordtide.corpus.words.lexicon import LEFT_OUT, build_lexicon, unknown_share
from wordtide.corpus.words.rules import WordRules
from wordtide.errors import WordtideError
from wordtide.progress import Progress
from wordtide.tasks import available_cores, map_in_processes

_SECONDS_A_BATCH = 0.5
_SECONDS_WORTH_PROCESSES = 4
_MOST_PROCESSES = 4


def _seconds(file: SourceFile) -> float:
    return file.size / READERS[file.reader].bytes_a_second


def _processes(files: Sequence[SourceFile]) -> int:
    worth_it = len(files) > 1 and sum(map(_seconds, files)) > _SECONDS_WORTH_PROCESSES
    return min(available_cores(), _MOST_PROCESSES) if worth_it else 1


def estimate_import_seconds(plan: ImportPlan) -> float:
    return 3 + 1.5 * sum(map(_seconds, plan.files)) / _processes(plan.files)


def refuse_import_that_cannot_fit(plan: ImportPlan, project: Path, copied_bytes: int = 0) -> None:
    """The project need not exist yet."""
    needed = copied_bytes + sum(file.size * READERS[file.reader].stored_share for file in plan.files)
    require_disk(project, needed, "These texts", "Or import fewer of them.")


def _batches(files: Sequence[SourceFile]) -> Iterator[list[SourceFile]]:
    batch, seconds = [], 0.0
    for file in files:
        batch.append(file)
        seconds += _seconds(file)
        if seconds > _SECONDS_A_BATCH or file is files[-1]:
            yield batch
            batch, seconds = [], 0.0


def read_files(
    folder: Path, plan: ImportPlan, settings: ImportValues, progress: Progress, earlier: Earlier | None = None
) -> tuple[list[Document], list[Finding]]:
    """Read the planned files into a token store in `folder`. A bad file is reported, and never stops the rest.

    The store starts with any `earlier` texts, whose twins are not read again. Only the new documents are returned.
    """
    planned = {document.name: document for document in plan.documents}
    documents: list[Document] = []
    findings: list[Finding] = []
    batches, done = list(_batches(plan.files)), 0
    progress.update(0, "Reading the files")
    read = map_in_processes(read_batch, [(batch, settings) for batch in batches], _processes(plan.files))
    with writing_tokens(folder / TOKEN_FOLDER) as writer:
        if earlier:
            writer.start_with(earlier.corpus.store)
        for number, (files, batch) in enumerate(zip(batches, read, strict=True), 1):
            id_maps = writer.id_maps(batch)
            findings += [Finding(SKIPPED, name, reason) for name, reason in batch.faults.items()]
            findings += [Finding(ENCODING, name, guess) for name, guess in batch.guesses.items()]
            for file in (file for file in files if file.name not in batch.faults):
                for name in (file.document_name(header.part) for header in file.headers):
                    packed = batch.documents.get(name)
                    if earlier and packed and (twin := earlier.twin_of(name, packed.text)):
                        findings.append(Finding(ALREADY_THERE, name, f"It is the same as “{twin}”, and was not added."))
                        continue
                    findings += _remarks(name, file, packed)
                    if packed and packed.tokens:
                        writer.add(packed, id_maps)
                        documents.append(replace(planned[name], tokens=packed.tokens))
            done += len(files)
            progress.update(number / len(batches), f"Read {done:,} of {len(plan.files):,} files")
    if not documents:
        raise WordtideError(f"Nothing could be imported. {' '.join(finding.detail for finding in findings[:3])}")
    dropped = planned.keys() - {document.name for document in documents}
    return documents, findings + [
        each for each in plan.findings if each.file not in dropped or each.kind == PART_SKIPPED
    ]


def _remarks(name: str, file: SourceFile, packed: Packed | None) -> list[Finding]:
    remarks = [Finding(kind, name, detail) for kind, detail in packed.remarks] if packed else []
    if (packed and packed.tokens) or any(each.kind in (FILTERED, PART_SKIPPED) for each in remarks):
        return remarks
    return [
        Finding(SKIPPED if name == file.name else PART_SKIPPED, name, f"“{name.rpartition('/')[2]}” holds no words.")
    ]


@dataclass(frozen=True)
class Preview:
    tokens: int
    sentences: list[tuple[str, str, str]]
    """The first few: how each is cited, how it is written, and the words that are counted in it."""
    notes: list[str]


def propose_language(files: Sequence[SourceFile], settings: ImportValues) -> str | None:
    """The one that a few texts from all over the collection are in, or failing that, that their files name."""
    forms: list[str] = []
    for file in files[len(files) // 6 :: max(len(files) // 3, 1)][:3]:
        with suppress(WordtideError):
            texts = (text for _, text in islice(file.read(settings), 50))
            entries = list(islice((entry for text in texts for entry in text.entries[:1000]), 1000))
            forms += [each if isinstance(each, str) else each[0] for each in entries]
    [(named, _)] = Counter(file.headers[0].fields.get("language", "") for file in files).most_common(1)
    by_name = {name.lower(): code for code, each in languages().items() for name in (code, each.name)}
    return guess_language(forms) or by_name.get(named.lower().partition("-")[0])


def preview_file(file: SourceFile, settings: ImportValues, rules: WordRules, sentences: int = 30) -> Preview:
    with guessed_encodings() as guesses:
        text = next((text for _, text in file.read(settings) if len(text.starts)), None)
    if text is None:
        raise WordtideError(f"“{file.path.name}” holds no words, or none that pass the filters.")
    bounds = [*text.sentence_starts[: sentences + 1].tolist(), len(text.starts)][: sentences + 1]
    tokens = [(each, "", "") if isinstance(each, str) else each for each in text.entries[:20_000]]
    counts = Counter(tokens)
    lexicon = build_lexicon(list(counts), list(counts.values()), rules)
    word_ids = dict(zip(counts, lexicon.word_of_form.tolist(), strict=True))
    shown = []
    for first, end in pairwise(bounds):
        last = min(end, first + 200) - 1
        written = " ".join(text.text[text.starts[first] : text.ends[last]].split())
        words = (lexicon.words[n] for n in map(word_ids.__getitem__, tokens[first : last + 1]) if n != LEFT_OUT)
        shown.append((text.citations[text.citation_starts.searchsorted(first, "right") - 1], written, " ".join(words)))
    notes = [*guesses.values(), *(detail for _, detail in text.remarks)]
    notes += unknown_share(list(counts), list(counts.values()), rules)
    return Preview(len(text.entries), shown, notes)
