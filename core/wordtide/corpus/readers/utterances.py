"""ParlaMint's plain text: on each line a speech's id, a tab, and the speech with the clerk's notes in [[ ]]."""

import re
from collections.abc import Iterator
from pathlib import Path

from wordtide.corpus.decoding import numbered_lines, read_text
from wordtide.corpus.readers.base import Header, Reader, ReadText, Sample, distinct_parts
from wordtide.corpus.readers.common.running_text import running_text
from wordtide.corpus.values import ImportValues

_SPEECH = re.compile(r"(ParlaMint-\S+|\S*[.\-_]u\d+)\t")
_NOTE = re.compile(r"\[\[(?:[^][]|\[[^][]*+\])*+\]\]")


def _recognises(sample: Sample) -> bool:
    if sample.suffix != ".txt" or "\t" not in sample.text[:200]:
        return False
    first = sample.text.lstrip().partition("\n")[0]
    is_named = sample.path.name.startswith("ParlaMint-") and re.match(r"\S+\t", first)
    return first.count("\t") == 1 and bool(is_named or _SPEECH.match(first))


def _speeches(path: Path, settings: ImportValues) -> dict[str, str]:
    names: list[str] = []
    texts: list[str] = []
    for _, line in numbered_lines(read_text(path, settings["encoding"])[0]):
        name, _, text = line.partition("\t")
        if " " in name and names:  # a speech that an editor has wrapped
            texts[-1] += f"\n{line}"
        elif name:
            names.append(name)
            texts.append(text)
    return dict(zip(distinct_parts(names), texts, strict=True))


def _outline(sample: Sample, settings: ImportValues) -> list[Header]:
    return [Header(part) for part in _speeches(sample.path, settings)]


def _read(path: Path, settings: ImportValues) -> Iterator[tuple[str, ReadText]]:
    for part, text in _speeches(path, settings).items():
        yield part, running_text(_NOTE.sub(" ", text), settings, [(0, "")])


UTTERANCES = Reader("parlamint", "ParlaMint text", _recognises, _read, _outline, stored_share=2)
