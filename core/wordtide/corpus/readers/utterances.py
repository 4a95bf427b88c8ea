"""ParlaMint's plain text: on each line a speech's id, a tab, and the speech with the clerk's notes in [[ ]]."""

import re
from collections.abc import Iterator
from pathlib import Path

from wordtide.corpus.decoding import numbered_lines, read_text
from wordtide.corpus.readers.base import Header, Reader, ReadText, Sample, distinct_parts
from wordtide.corpus.readers.common.running_text import running_text
from wordtide.corpus.values import ImportValues

_SPEECH = re.compile(r"(?<![^\r\n]) *(?:ParlaMint-\S+|\S*[.\-_]u\d+) *\t", re.IGNORECASE)
_NOTE = re.compile(r"\[\[(?:[^][]|\[[^][]*+\])*+\]\]")


def _recognises(sample: Sample) -> bool:
    start = sample.text[:300]
    if sample.suffix != ".txt" or "\t" not in start:
        return False
    return bool(_SPEECH.search(start) or (sample.path.name.startswith("ParlaMint-") and re.match(r"\S+\t", start)))


def _speeches(path: Path, settings: ImportValues) -> dict[str, str]:
    names: list[str] = []
    texts: list[str] = []
    for _, line in numbered_lines(read_text(path, settings["encoding"])[0]):
        name, _, text = line.partition("\t")
        if text:
            names.append(name.strip())
            texts.append(text)
        elif " " in line and texts:  # a speech that an editor has wrapped
            texts[-1] += f"\n{line}"
    return dict(zip(distinct_parts(names), texts, strict=True))


def _outline(sample: Sample, settings: ImportValues) -> list[Header]:
    return [Header(part) for part in _speeches(sample.path, settings)]


def _read(path: Path, settings: ImportValues) -> Iterator[tuple[str, ReadText]]:
    for part, text in _speeches(path, settings).items():
        yield part, running_text(_NOTE.sub(" ", text), settings, [(0, "")])


UTTERANCES = Reader("parlamint", "ParlaMint text", _recognises, _read, _outline, stored_share=2)
