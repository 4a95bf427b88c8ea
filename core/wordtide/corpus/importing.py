"""Carrying out an import, and previewing how one file will be read."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from wordtide.corpus.corpus import save_revision
from wordtide.corpus.import_plan import ENCODING, SKIPPED, Finding, ImportPlan
from wordtide.corpus.lexicon import LEFT_OUT, WordRules, build_lexicon
from wordtide.corpus.readers import reader_for
from wordtide.corpus.readers.base import ReadText
from wordtide.corpus.token_store import TokenStore, writing_tokens
from wordtide.errors import WordtideError, counted, some_of
from wordtide.progress import Progress
from wordtide.settings import Values

TOKEN_FOLDER = "tokens"
_BYTES_PER_SECOND = 4e6


def _read(path: Path, settings: Values) -> ReadText:
    reader = reader_for(path)
    if reader is None or not path.is_file():
        raise WordtideError(f"“{path.name}” is not a file that can be read.")
    text = reader.read(path, settings)
    if not len(text.starts):
        raise WordtideError(f"“{path.name}” holds no words.")
    return text


def import_corpus(
    folder: Path, plan: ImportPlan, settings: Values, rules: WordRules, progress: Progress
) -> list[Finding]:
    """Read the planned files into `folder`. A bad file is reported, and never stops the rest."""
    reading, indexing = progress.split(9, 1)
    documents, findings, skipped = [], [], {}
    with writing_tokens(folder / TOKEN_FOLDER) as writer:
        for done, document in enumerate(plan.documents):
            reading.update(done / len(plan.documents), f"Reading file {done + 1:,} of {len(plan.documents):,}")
            try:
                text = _read(plan.files[document.name], settings)
            except WordtideError as fault:
                skipped[document.name] = str(fault)
                continue
            if settings["encoding"] == "auto" and not text.encoding.startswith(("utf", "ascii")):
                detail = f"It was read as {text.encoding}. If its letters look wrong, choose the encoding."
                findings.append(Finding(ENCODING, document.name, detail))
            writer.add(text)
            documents.append(replace(document, tokens=len(text.starts)))
    if not documents:
        raise WordtideError(f"Nothing could be imported. {' '.join(list(skipped.values())[:3])}")
    reading.update(1, "Listing the words")
    store = TokenStore(folder / TOKEN_FOLDER)
    lexicon = build_lexicon(store.labels("form"), store.form_counts().tolist(), rules)
    if not lexicon.words:
        raise WordtideError("Every word of the texts is a stop word. Use a shorter stop list, or none.")
    save_revision(folder, documents, rules, lexicon)
    indexing.update(1)
    findings += [Finding(SKIPPED, name, reason) for name, reason in skipped.items()]
    findings += [finding for finding in plan.findings if finding.file not in skipped]
    return findings


def summarise(findings: list[Finding]) -> list[str]:
    """One line for each kind of finding, with its first case in full."""
    lines = []
    for kind in dict.fromkeys(finding.kind for finding in findings):
        first, *others = (finding for finding in findings if finding.kind == kind)
        files = [file for file in dict.fromkeys(other.file for other in others) if file != first.file]
        more = f" Also: {some_of(files, 3)}." if files else f" And {counted(len(others), 'other')}." if others else ""
        lines.append(f"{kind}: {first.file}. {first.detail}{more}")
    return lines


def estimate_import_seconds(plan: ImportPlan) -> float:
    sizes = [path.stat().st_size for path in plan.files.values() if path.is_file()]
    return 2 + sum(sizes) / _BYTES_PER_SECOND


@dataclass(frozen=True)
class Preview:
    encoding: str
    tokens: int
    sentences: list[tuple[str, str]]
    """The first few: each as written, and the words that are counted in it."""


def preview_file(path: Path, settings: Values, rules: WordRules, sentences: int = 30) -> Preview:
    text = _read(path, settings)
    bounds = [*text.sentence_starts[: sentences + 1].tolist(), len(text.starts)][: sentences + 1]
    forms = text.layers["form"]
    form_counts = Counter(forms[:20_000])
    lexicon = build_lexicon(list(form_counts), list(form_counts.values()), rules)
    word_ids = dict(zip(form_counts, lexicon.word_of_form.tolist(), strict=True))
    shown = []
    for first, end in pairwise(bounds):
        last = min(end, first + 200) - 1
        written = text.text[text.starts[first] : text.ends[last]]
        ids = (word_ids.get(form, LEFT_OUT) for form in forms[first : last + 1])
        shown.append((" ".join(written.split()), " ".join(lexicon.words[n] for n in ids if n != LEFT_OUT)))
    return Preview(text.encoding, len(forms), shown)
