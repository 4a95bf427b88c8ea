"""Mutation fuzzing of the parsers whose grammar is our own. Each must give a result or a clear error, and soon.

    python benchmarks/fuzz.py [TARGET...] [--seconds 600] [--seed 0] [--samples FOLDER] [--failures FOLDER]

The inputs are the samples in tests/corpus and any files under --samples, each changed at random in a few places.
Times are of the processor. It needs Linux, for the cap on memory.
"""

import argparse
import io
import random
import resource
import runpy
import signal
import sys
import tempfile
import time
import traceback
import zipfile
from contextlib import suppress
from pathlib import Path

from wordtide import Project, WordtideError
from wordtide.corpus.dates.in_names import dates_in_name
from wordtide.corpus.dates.parsing import try_parse_date, year_in_imprint
from wordtide.corpus.file_io import pieces
from wordtide.corpus.importing.file_dates import header_rows
from wordtide.corpus.importing.input_file import InputFile
from wordtide.corpus.importing.settings import ImportRequest
from wordtide.corpus.readers import reader_for
from wordtide.corpus.readers.base import NEXT, SAME, FileSample, RunningText
from wordtide.corpus.readers.common import json_records
from wordtide.corpus.readers.common.running_text import tokenise_text
from wordtide.senses.dictionaries.readers.files import read_dictionary_file
from wordtide.senses.dictionaries.readers.pasted import parse_entry

TESTS = Path(__file__).resolve().parents[1] / "tests"
MEMORY_CAP_BYTES = 4 * 2**30
TIMEOUT_SECONDS = 5
LONGEST_SAMPLE_BYTES = 30_000
LONGEST_REPEAT_BYTES = 100_000
USUAL_LARGE_BYTES = pieces.LARGE_BYTES

FILE_TARGETS = {
    "conllu": ["conllu"],
    "vertical": ["vertical"],
    "coha": ["wlp", "coha", "parlamint"],
    "openiti": ["openiti"],
    "news": ["news"],
    "text": ["text"],
    "documents": ["rtf", "html", "docx", "odt", "epub", "pdf"],
    "treebanks": ["treebank", "proiel", "diorisis", "tcf"],
    "editions": ["tei", "tei-corpus", "alto", "page", "hocr"],
    "tables": ["table", "jsonl"],
}
"""The keys of the readers that each target covers."""
SETTINGS = [ImportRequest([], given=given).settings() for given in ({}, {"tokenised": True, "sentence_language": "la"})]
ODD_TEXTS = [*"\0\t\r\n \"'<>&;#@|[]{}()\\/-.,:*?=_0²٣İßΣ𠀀\u0301\u00ad\u2028\ufeff", "9" * 30, "\r\n", "\n\n"]
QUERIES = ["ship", "sh?p* OR storm", '"the ship" NEAR/3 storm', "(ship | navis) it", "lemma:navis noun:*", "lo/gos"]
QUERIES += ["ship[Case=Nom|Acc,Number!=Plur]", "*[Voice==Mid+Pass] >obj|nsubj/- ship", "verb:* <>conj sail"]
TREE = "1\tship\tship\tNOUN\t_\tCase=Nom|Number=Sing\t2\tnsubj\t_\t_\n"
TREE += "2\tsails\tsail\tVERB\t_\tVoice=Mid,Pass\t0\troot\t_\t_\n"
DICTIONARIES = {
    "a.csv": "word,sense,parent,gloss,quotation,year\nnavis,I,,ship,,\nnavis,A,I,warship,navis longa,-55\n",
    "a.json": '[{"key": "navis1", "senses": ["A ship: navis longa, Caes. B. G. 4, 22", ["Esp., id. ib. 5, 1"]]}]',
    "a.txt": "I. A ship: navis longa, Caes. B. G. 4, 22; id. ib. 5, 1.\nA. Esp., a galley.\nII. The constellation.",
}


def samples_in(value, name="sample.txt"):
    """Yield a file name and the bytes of each string that a test's constants or parameters hold."""
    if isinstance(value, str | bytes):
        yield name, value if isinstance(value, bytes) else value.encode(errors="replace")
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from samples_in(key)
            yield from samples_in(inner, Path(key).name if isinstance(key, str) and "." in key[-7:] else name)
    elif isinstance(value, list | tuple):
        for inner in value:
            yield from samples_in(inner, name)
    elif marks := getattr(value, "pytestmark", None):
        yield from samples_in([mark.args[1:] for mark in marks])


def samples_in_tests(pattern):
    """Return the distinct samples of the test files whose names match."""
    samples = []
    for file in sorted(TESTS.glob(pattern)):
        samples += samples_in([value for name, value in runpy.run_path(file).items() if not name.startswith("__")])
    return list(dict.fromkeys(samples))


def mutate(data, donors, rng):
    """Return the bytes with a few stretches deleted, repeated, or replaced by others. A zip stays a zip."""
    if zipfile.is_zipfile(io.BytesIO(data)):
        return mutate_member(data, rng)
    is_unicode = data.decode(errors="ignore").encode() == data and rng.random() < 0.9
    for _ in range(rng.choice([1, 1, 2, 5])):
        start = rng.randrange(len(data) + 1)
        end = start + rng.choice([0, 1, 1, 3, 20, 200])
        donor = rng.choice([data, rng.choice(donors)])
        place = rng.randrange(len(donor) + 1)
        new = rng.choice([b"", rng.choice(ODD_TEXTS).encode(), donor[place : place + rng.choice([1, 3, 30, 300])]])
        if rng.random() < 0.01:  # finds patterns that take quadratic time
            new *= rng.randrange(LONGEST_REPEAT_BYTES) // (len(new) + 1)
        data = data[:start] + new + data[end:]
    return data.decode(errors="ignore").encode() if is_unicode else data


def mutate_member(data, rng):
    """Return the zip with one of its members mutated."""
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(packed, "w") as new:
        members = {name: old.read(name) for name in old.namelist()}
        target = rng.choice(list(members))
        for name, content in members.items():
            new.writestr(name, mutate(content, list(members.values()), rng) if name == target else content)
    return packed.getvalue()


def discover(path, settings):
    """Return the file with its reader and its headers, as an import discovers it."""
    sample = FileSample.of(path)
    reader = reader_for(sample)
    headers = [header for header in reader.read_headers(sample, settings) if not header.fault]
    return InputFile(path.name, path, reader.key, headers)


def read_file(path):
    """Read the file as an import does, whole and in pieces. It may give no document that its headers lack."""
    for settings, large_bytes in zip(SETTINGS, (USUAL_LARGE_BYTES, 0), strict=True):
        pieces.LARGE_BYTES = large_bytes
        file = discover(path, settings)
        if not file.headers:
            return
        header_rows(file.headers, None, path)
        parts = []
        for part, text in file.read(settings):
            if part != SAME or not parts:
                parts.append(part)
            if isinstance(text, RunningText) and len(parts) < 100:  # an import takes many at once, and is faster
                tokenise_text(text, settings)
        assert len(parts) <= len(file.headers)
        assert set(parts) <= {NEXT, SAME, *(header.part for header in file.headers)}


def read_dates(path):
    """Read the file's text as a cell, an imprint and a file's name."""
    text = path.read_bytes().decode(errors="ignore")
    try_parse_date(text)
    year_in_imprint(text)
    dates_in_name(text[:255], early_years=len(text) % 2 == 0)


def read_dictionary(path):
    """Read the file as a dictionary, or as a pasted entry if it is plain text."""
    if path.suffix == ".txt" and not path.read_bytes().lstrip().startswith(b"<"):
        parse_entry(path.read_bytes().decode(errors="ignore"), "navis")
    else:
        read_dictionary_file(path.rename(path.with_suffix(".xml")) if path.suffix == ".txt" else path)


def file_samples(target, folder, scratch):
    """Return the samples that are read by one of the target's readers."""
    samples = samples_in_tests("corpus/test_*.py")
    samples += [
        (path.name, path.read_bytes()) for path in sorted(folder.rglob("*") if folder else []) if path.is_file()
    ]
    kept = []
    for name, data in samples:
        if 50 < len(data) < LONGEST_SAMPLE_BYTES:
            with suppress(WordtideError, OSError):
                (scratch / name).write_bytes(data)
                file = discover(scratch / name, SETTINGS[0])
                if file.headers and ("news" if file.is_news else file.reader) in FILE_TARGETS[target]:
                    kept.append((name, data))
    return kept


def prepare(target, folder, scratch):
    """Return a target's samples, and the function that parses a file."""
    if target == "dates":
        return [each for each in samples_in_tests("corpus/test_date*.py") if len(each[1]) < 80], read_dates
    if target == "dictionaries":
        return [*samples_in(DICTIONARIES), *samples_in_tests("senses/test_dictionary_readers.py")], read_dictionary
    if target == "queries":
        (scratch / "1850.txt").write_text("The ship sailed. It met a storm, and the navis said λόγος.\n" * 3)
        (scratch / "1860.conllu").write_text(TREE)
        corpus = Project.create(scratch / "project").import_texts([scratch / "1850.txt", scratch / "1860.conllu"])
        samples = [*samples_in(QUERIES), *samples_in_tests("concepts/test_queries.py")]
        return samples, lambda path: corpus.find(path.read_bytes().decode(errors="ignore"))
    return file_samples(target, folder, scratch), read_file


def time_out(*_):
    raise TimeoutError(f"more than {TIMEOUT_SECONDS} s")


def fuzz(target, options, scratch):
    """Run one target, print each distinct failure and a summary, and return the number of those failures."""
    samples, parse = prepare(target, options.samples, scratch)
    donors = [data for _, data in samples]
    rng = random.Random(options.seed)
    failures = set()
    tried = refused = 0
    end = time.process_time() + options.seconds
    while time.process_time() < end:
        name, data = rng.choice(samples)
        data = mutate(data, donors, rng)
        (scratch / name).write_bytes(data)
        tried += 1
        try:
            signal.setitimer(signal.ITIMER_PROF, TIMEOUT_SECONDS)
            parse(scratch / name)
        except Exception as error:
            signal.setitimer(signal.ITIMER_PROF, 0)
            cause = error.__cause__ if isinstance(error.__cause__, TimeoutError) else error
            if isinstance(cause, WordtideError):
                refused += 1
                continue
            frames = traceback.extract_tb(cause.__traceback__)
            frame = next((each for each in reversed(frames) if "wordtide" in each.filename), frames[-1])
            failure = f"{type(cause).__name__} at {Path(frame.filename).name}:{frame.lineno}"
            if failure not in failures:
                failures.add(failure)
                saved = options.failures / f"{target}-{options.seed}-{tried}" / name
                saved.parent.mkdir(parents=True, exist_ok=True)
                saved.write_bytes(data)
                print(f"  {failure}: {str(cause)[:100]} ({saved})", flush=True)
    signal.setitimer(signal.ITIMER_PROF, 0)
    summary = f"{len(samples)} samples, {tried:,} inputs, {refused:,} refused, {len(failures)} failures"
    print(f"{target}: {options.seconds} s, {summary}", flush=True)
    return len(failures)


def main():
    targets = [*FILE_TARGETS, "dates", "queries", "dictionaries"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help=f"of {', '.join(targets)}; all by default")
    parser.add_argument("--seconds", type=int, default=600, help="for each target")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--samples", type=Path, help="a folder of further samples")
    parser.add_argument("--failures", type=Path, default=Path(tempfile.gettempdir(), "wordtide-fuzz"))
    options = parser.parse_args()
    sys.path.insert(0, str(TESTS))
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP_BYTES, MEMORY_CAP_BYTES))
    signal.signal(signal.SIGPROF, time_out)
    pieces.PIECE_BYTES = 1000
    json_records._MIN_STREAMED_BYTES = 0
    failures = 0
    for target in options.targets or targets:
        with tempfile.TemporaryDirectory() as scratch:
            failures += fuzz(target, options, Path(scratch))
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
