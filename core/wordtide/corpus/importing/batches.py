"""Carrying out an import: the files, and the pieces of large ones, are read in batches on all cores."""

from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import starmap
from pathlib import Path
from typing import NamedTuple, NoReturn

from wordtide.capacity import free_disk, installed_memory, require_disk
from wordtide.corpus.decoding import guessed_encodings
from wordtide.corpus.importing.adding import Earlier
from wordtide.corpus.importing.losses import Loss, refuse_if_mostly_lost
from wordtide.corpus.importing.plan import ImportPlan
from wordtide.corpus.importing.source_file import SourceFile
from wordtide.corpus.importing.storing.assembling import Assembler, changed_meanwhile
from wordtide.corpus.importing.storing.handover import SavedBatch, read_and_save
from wordtide.corpus.importing.storing.kept_batches import kept_bytes, read_or_recall
from wordtide.corpus.importing.storing.packing import Batch, Task
from wordtide.corpus.importing.storing.token_writer import writing_tokens
from wordtide.corpus.readers import READERS
from wordtide.corpus.readers.base import Piece, Spread, Texts
from wordtide.corpus.report_lines import PART_SKIPPED, Finding
from wordtide.corpus.store.documents import Document
from wordtide.corpus.store.segments import TOKEN_FOLDER
from wordtide.corpus.values import ImportValues
from wordtide.errors import WordtideError, explain
from wordtide.progress import Progress
from wordtide.tasks import available_cores, map_in_processes

_SECONDS_A_BATCH, _BYTES_A_BATCH = 0.5, 5e6
_SECONDS_WORTH_PROCESSES, _SECONDS_WORTH_KEEPING = 4, 15
_SECONDS_A_DOCUMENT = 3e-5
_BYTES_STORED_A_SECOND = 120e6  # by the one process that takes in what the others read; half if it also cuts the file
_MEMORY_FOR_A_PROCESS = 1e9
_ROOM_FOR_PACKING = 1.5


def _seconds(files: Sequence[SourceFile]) -> float:
    return sum(file.size / READERS[file.reader].bytes_a_second for file in files)


def reading_processes(files: Sequence[SourceFile]) -> int:
    """All cores, as far as they can be kept busy."""
    seconds, size = _seconds(files), sum(file.size * (1 + file.is_in_pieces) for file in files)
    if seconds <= _SECONDS_WORTH_PROCESSES or (len(files) == 1 and not files[0].is_in_pieces):
        return 1
    useful = min(seconds / size * _BYTES_STORED_A_SECOND, seconds, installed_memory() / _MEMORY_FOR_A_PROCESS)
    return min(available_cores(), max(round(useful), 1))


def estimate_import_seconds(plan: ImportPlan) -> float:
    reading = _seconds(plan.files)
    return 3 + reading / reading_processes(plan.files) + reading / 2 + len(plan.documents) * _SECONDS_A_DOCUMENT


def _stored_bytes(plan: ImportPlan) -> float:
    return sum(file.size * READERS[file.reader].stored_share for file in plan.files)


def refuse_import_that_cannot_fit(plan: ImportPlan, project: Path, is_addition: bool = False) -> None:
    """The project need not exist yet. An addition needs more room for a moment, while its files are packed."""
    needed = _stored_bytes(plan) * (_ROOM_FOR_PACKING if is_addition else 1)
    require_disk(project, needed, "These texts", "Or import fewer of them.")


def is_long(plan: ImportPlan) -> bool:
    return _seconds(plan.files) > _SECONDS_WORTH_KEEPING


def has_room_to_keep(plan: ImportPlan, kept: Path) -> bool:
    """The batches take as much again as the corpus, whose size is known only roughly."""
    return free_disk(kept) + kept_bytes(kept) > 3 * _stored_bytes(plan)


class _Job(NamedTuple):
    file: SourceFile
    task: Task
    size: int
    guess: str = ""


def _nothing(settings: ImportValues) -> Texts:
    return iter(())


def _fail(fault: str, settings: ImportValues) -> NoReturn:
    raise WordtideError(fault)


def _jobs(file: SourceFile, settings: ImportValues, spread: Spread, failed: dict[str, str]) -> Iterator[_Job]:
    if not file.is_in_pieces:
        task = replace(file, headers=file.headers[:1]) if len(file.headers) > 1 else file
        yield _Job(file, task, file.size)
        return
    state, pieces = file.state(), file.pieces(settings, spread)
    try:
        with guessed_encodings() as guesses:
            piece: Piece | None = next(pieces, Piece(_nothing, 0))
        while piece and file.name not in failed:
            yield _Job(file, piece, piece.length, guesses.popitem()[1] if guesses else "")
            piece = next(pieces, None)
    except (MemoryError, BrokenExecutor):  # no fault of the file's
        raise
    except Exception as error:  # one bad file must never stop the rest
        yield _Job(file, Piece(partial(_fail, explain(error)), 0), 0)
    if file.state() != state:  # it was passed through several times
        raise changed_meanwhile(file.name)


def _batches(jobs: Iterator[_Job]) -> Iterator[list[_Job]]:
    batch, share = [], 0.0
    for job in jobs:
        batch.append(job)
        share += job.size / min(READERS[job.file.reader].bytes_a_second * _SECONDS_A_BATCH, _BYTES_A_BATCH)
        if share > 1:
            yield batch
            batch, share = [], 0.0
    if batch:
        yield batch


def _read_batches(
    calls: Iterator[tuple[list[Task], ImportValues, Path | None]], processes: int, folder: Path
) -> Generator[Batch, None, None]:
    """The batches in order. Other processes hand theirs over in `folder`."""
    if processes == 1:
        yield from starmap(read_or_recall, calls)
        return
    with closing(map_in_processes(partial(read_and_save, folder), calls, processes)) as saved:
        yield from map(SavedBatch.load, saved)


def read_files(
    folder: Path,
    plan: ImportPlan,
    settings: ImportValues,
    processes: int,
    progress: Progress,
    earlier: Earlier | None = None,
    kept: Path | None = None,
) -> tuple[list[Document], list[Finding]]:
    """Read the planned files into a token store in `folder`. A bad file is reported, and never stops the rest.

    After any `earlier` texts it is a segment of their store, and holds none of their twins.
    Batches are saved in `kept`, and those that are there already are not read again.
    """
    planned = {document.name: document for document in plan.documents}
    spread, sent = partial(map_in_processes, processes=processes), deque[list[_Job]]()
    progress.update(0, "Reading the files")
    with writing_tokens(folder / TOKEN_FOLDER, earlier.corpus.store if earlier else None) as writer:
        assembler, gauge = Assembler(writer, planned, earlier), _Gauge(plan.files, progress)

        def calls() -> Iterator[tuple[list[Task], ImportValues, Path | None]]:
            for jobs in _batches(job for file in plan.files for job in _jobs(file, settings, spread, assembler.failed)):
                sent.append(jobs)
                yield [job.task for job in jobs], settings, kept

        with closing(_read_batches(calls(), processes, folder)) as read:
            for batch in read:
                jobs, first = sent.popleft(), 0
                for job, outcome in zip(jobs, batch.outcomes, strict=True):
                    outcome = outcome._replace(guess=job.guess or outcome.guess)
                    assembler.take(job.file, batch, first, outcome, isinstance(job.task, Piece))
                    first = outcome.end
                gauge.show(jobs, batch.was_kept)
        assembler.finish()
    documents, findings = assembler.documents, assembler.findings
    if not documents:
        raise WordtideError(f"Nothing could be imported. {' '.join(finding.detail for finding in findings[:3])}")
    lost = [
        Loss(file.name, file.size, file.reader, assembler.failed[file.name])
        for file in plan.files
        if file.name in assembler.failed
    ]
    refuse_if_mostly_lost(
        plan.survey.lost + lost, [file for file in plan.files if file.name not in assembler.failed], settings
    )
    for document in documents:
        del planned[document.name]
    return documents, findings + [
        each for each in plan.findings if each.file not in planned or each.kind == PART_SKIPPED
    ]


class _Gauge:
    def __init__(self, files: Sequence[SourceFile], progress: Progress) -> None:
        self._progress, self._files, self._seconds, self._before = progress, len(files), _seconds(files) or 1, 0.0
        self._file: SourceFile | None = None
        self._begun = self._taken = 0

    def show(self, jobs: Sequence[_Job], were_kept: bool) -> None:
        for job in jobs:
            if job.file is not self._file:
                self._before += _seconds([self._file] if self._file else [])
                self._file, self._begun, self._taken = job.file, self._begun + 1, 0
            self._taken += job.size
        last = jobs[-1].file
        share = min(self._taken / (last.size or 1), 1)
        message = f"Reading “{last.name}”" if last.is_in_pieces else f"Read {self._begun:,} of {self._files:,} files"
        message = "Taking up what was read before the import was interrupted" if were_kept else message
        self._progress.update((self._before + share * _seconds([last])) / self._seconds, message)
