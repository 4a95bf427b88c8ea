"""The quick ways through an import give what the plain ways give."""

import random
import re
from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from wordtide.corpus.health import repeats
from wordtide.corpus.importing.storing import labels
from wordtide.corpus.words.tokenise import tokenise


@pytest.mark.parametrize("slot_bits", [2, 18])
def test_forms_get_the_same_numbers_from_their_bytes_as_from_strings(monkeypatch, slot_bits):
    monkeypatch.setattr(labels, "_SLOT_BITS", slot_bits)  # in four slots nearly all hashes clash
    rng = random.Random(0)
    forms = [letter * size + end for letter in "aλ\0" for size in range(1, 28) for end in ("", "b", "\0", "𐀀")]
    quick, plain = labels.Labels(), labels.Labels()
    for size in (0, 1, 500, 500, 500):
        tokens = rng.choices(forms, k=size)
        lengths = np.array([len(token.encode()) for token in tokens], np.int64)
        ends = np.cumsum(lengths)
        found = quick.ids_in_text("".join(tokens).encode(), ends - lengths, ends)
        assert found.tolist() == plain.ids(tokens).tolist()
    assert quick.listed() == plain.listed()


def test_lines_start_after_every_kind_of_line_end():
    rng = random.Random(0)
    for _ in range(300):
        text = "".join(rng.choices("\r\n\t aλ", k=rng.randrange(8)))
        assert tokenise(text).line_starts.tolist() == [0, *(match.end() for match in re.finditer(r"\r\n?|\n", text))]


def test_shared_runs_are_counted_alike_in_groups_of_documents(monkeypatch):
    monkeypatch.setattr(repeats, "_RUNS_AT_ONCE", 30)
    rng = np.random.default_rng(0)
    documents = [np.unique(rng.integers(40, size=rng.integers(30))) for _ in range(18)]
    shared = Counter({(a, b): len({*documents[a]} & {*documents[b]}) for a, b in combinations(range(18), 2)})
    expected = [[*pair, n] for pair, n in shared.items() if n >= max(4, min(len(documents[d]) for d in pair) / 2)]
    assert expected
    sizes = np.array(list(map(len, documents)))
    numbers, owners = np.concatenate(documents), np.repeat(np.arange(18, dtype=np.int32), sizes)
    by_run = repeats._owners_by_run(np.tile(numbers, 2), np.tile(owners, 2))  # a run counts once in a document
    assert list(repeats._shared_runs(*by_run, sizes)) == expected
