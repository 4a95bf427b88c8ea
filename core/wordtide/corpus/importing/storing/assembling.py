"""Putting the texts of the batches together into documents, and deciding which of them are stored."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from wordtide.corpus.importing.adding import Earlier
from wordtide.corpus.importing.source_file import SourceFile
from wordtide.corpus.importing.storing.packing import Batch, Outcome
from wordtide.corpus.importing.storing.token_writer import Mark, TokenWriter
from wordtide.corpus.readers.base import SAME, Heading, Notes, Part
from wordtide.corpus.readers.common.running_text import top_level
from wordtide.corpus.readers.common.tallies import tallied_remarks
from wordtide.corpus.report_lines import ALREADY_THERE, ENCODING, FILTERED, PART_SKIPPED, SKIPPED, Finding
from wordtide.corpus.store.documents import Document
from wordtide.errors import WordtideError


def changed_meanwhile(name: str) -> WordtideError:
    return WordtideError(f"“{name}” was changed while it was being read, so nothing was saved. Import it again.")


@dataclass
class _Growing:
    """A document that is written piece by piece, and taken back if it is then not wanted."""

    name: str
    mark: Mark
    notes: Notes = field(default_factory=Notes)
    digest: Any = field(default_factory=hashlib.sha256)
    length: int = 0
    is_within_a_sentence: bool = False


@dataclass
class _File:
    source: SourceFile
    mark: Mark | None
    """Of a file in pieces, of which a late one may have a fault."""
    documents_before: int
    findings_before: int
    next_header: int = 0
    has_failed: bool = False


class Assembler:
    def __init__(self, writer: TokenWriter, planned: Mapping[str, Document], earlier: Earlier | None) -> None:
        self._writer, self._planned, self._earlier = writer, planned, earlier
        self.documents: list[Document] = []
        self.findings: list[Finding] = []
        self.failed: dict[str, str] = {}
        """Why each file that was skipped could not be read."""
        self._file: _File | None = None
        self._growing: _Growing | None = None
        # Whole documents that follow one another are written together.
        self._run: tuple[Batch, int, int] | None = None
        self._tokens_in_run = 0

    def take(self, source: SourceFile, batch: Batch, first: int, outcome: Outcome, is_piece: bool) -> None:
        """The texts of one task."""
        if self._file is None or self._file.source is not source:
            self._end_file()
            mark = self._mark() if is_piece else None
            self._file = _File(source, mark, len(self.documents), len(self.findings))
        file, texts = self._file, range(first, outcome.end)
        if file.has_failed:
            return
        faults = (batch.notes[text].fault for text in texts if text in batch.notes)
        if fault := outcome.fault or next(filter(None, faults), ""):
            self._fail(file, fault)
            return
        if outcome.guess:
            self.findings.append(Finding(ENCODING, source.name, outcome.guess))
        tokens = batch.layers["text_token"][first : outcome.end + 1].tolist()
        for text, start, end in zip(texts, tokens, tokens[1:], strict=False):
            if batch.parts[text] == SAME and self._growing:
                self._grow(self._growing, batch, text)
                continue
            self._end_document(file)
            name = self._name(file, batch.parts[text])
            if batch.parts[text + 1] == SAME if text + 1 < outcome.end else is_piece:
                self._growing = _Growing(name, self._mark())
                self._grow(self._growing, batch, text, is_first=True)
            else:
                self._add_whole(file, name, batch, text, end - start)

    def finish(self) -> None:
        self._end_file()
        self._write_run()

    def _name(self, file: _File, part: Part) -> str:
        """Any documents that were passed over have no words."""
        headers = file.source.headers
        place = file.next_header
        while isinstance(part, str) and place < len(headers) and headers[place].part != part:
            place += 1
        if place == len(headers):  # the survey did not find it
            raise changed_meanwhile(file.source.name)
        self._pass_over(file, place)
        file.next_header += 1
        return file.source.document_name(headers[place].part)

    def _pass_over(self, file: _File, end: int) -> None:
        for header in file.source.headers[file.next_header : end]:
            self._is_wanted(file, file.source.document_name(header.part), 0, None)
        file.next_header = end

    def _add_whole(self, file: _File, name: str, batch: Batch, text: int, tokens: int) -> None:
        twin = None
        if self._earlier:
            written = batch.text(text, text + 1)
            twin = self._earlier.twin_of(name, len(written), lambda: hashlib.sha256(written.data).digest())
        if self._is_wanted(file, name, tokens, notes := batch.notes.get(text), twin):
            if not (self._run and self._run[0] is batch and self._run[2] == text):
                self._write_run()
            if notes:
                self._add_parts(notes, self._writer.tokens + self._tokens_in_run, tokens)
            self._run = batch, self._run[1] if self._run else text, text + 1
            self._tokens_in_run += tokens

    def _grow(self, document: _Growing, batch: Batch, text: int, is_first: bool = False) -> None:
        whole, notes = document.notes, batch.notes.get(text, Notes())
        before = self._writer.tokens - document.mark.tokens
        opens, closes = notes.breaks_at_ends or (True, True)
        if is_first:
            self._writer.add(batch, text, text + 1)
        else:
            self._writer.extend(batch, text, document.is_within_a_sentence and not opens)
        has_tokens = self._writer.tokens - document.mark.tokens > before
        document.is_within_a_sentence = not closes and (has_tokens or document.is_within_a_sentence)

        headings = [Heading(level, before + token, title) for level, token, title in notes.headings]
        goes_on = notes.breaks_at_ends is None and headings and whole.headings
        whole.headings += headings[1:] if goes_on and headings[0].title == whole.headings[-1].title else headings
        whole.remarks += notes.remarks
        whole.tally += notes.tally
        whole.first_fault = whole.first_fault or notes.first_fault
        if self._earlier:
            document.digest.update((written := batch.text(text, text + 1)).data)
            document.length += len(written)

    def _end_document(self, file: _File) -> None:
        if document := self._growing:
            self._growing, tokens = None, self._writer.tokens - document.mark.tokens
            earlier = self._earlier
            twin = earlier.twin_of(document.name, document.length, document.digest.digest) if earlier else None
            if self._is_wanted(file, document.name, tokens, document.notes, twin):
                self._add_parts(document.notes, document.mark.tokens, tokens)
            else:
                self._writer.go_back_to(document.mark)

    def _is_wanted(self, file: _File, name: str, tokens: int, notes: Notes | None, twin: str | None = None) -> bool:
        """It is then listed, and otherwise the report says why not."""
        if twin:
            self.findings.append(Finding(ALREADY_THERE, name, f"It is the same as “{twin}”, and was not added."))
            return False
        remarks = tallied_remarks(notes, tokens) if notes else []
        if tokens or any(kind in (FILTERED, PART_SKIPPED) for kind, _ in remarks):
            self.findings += [Finding(kind, name, detail) for kind, detail in remarks]
        else:
            kind = SKIPPED if name == file.source.name else PART_SKIPPED
            self.findings.append(Finding(kind, name, f"“{name.rpartition('/')[2]}” holds no words."))
        if tokens:
            planned = self._planned[name]
            self.documents.append(
                Document(planned.name, planned.years, planned.dated_by, tokens, planned.metadata, planned.doubted_years)
            )
        return tokens > 0

    def _add_parts(self, notes: Notes, first: int, tokens: int) -> None:
        divisions = top_level(notes.headings)
        self._writer.parts += [(first + each.offset, each.title) for each in divisions if each.offset < tokens]

    def _end_file(self) -> None:
        if (file := self._file) and not file.has_failed:
            self._end_document(file)
            self._pass_over(file, len(file.source.headers))
            is_explained = any(each.kind in (SKIPPED, ALREADY_THERE) for each in self.findings[file.findings_before :])
            if len(self.documents) == file.documents_before and not is_explained:
                name = file.source.name
                detail = f"“{name.rpartition('/')[2]}” gave no document, because none of its parts has words to read."
                self.findings.append(Finding(SKIPPED, name, detail))

    def _fail(self, file: _File, fault: str) -> None:
        if file.mark:
            self._write_run()
            self._writer.go_back_to(file.mark)
        del self.documents[file.documents_before :], self.findings[file.findings_before :]
        self._growing, file.has_failed, self.failed[file.source.name] = None, True, fault
        self.findings.append(Finding(SKIPPED, file.source.name, fault))

    def _mark(self) -> Mark:
        self._write_run()
        return self._writer.mark()

    def _write_run(self) -> None:
        if self._run:
            self._writer.add(*self._run)
            self._run, self._tokens_in_run = None, 0
