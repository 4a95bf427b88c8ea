"""Documents that repeat one another, wholly or in part, as when two treebanks hold the same speech."""

from collections.abc import Iterator

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.report_lines import REPEATED, Finding
from wordtide.corpus.store import passing
from wordtide.corpus.words.normalise import alphabetical, normalise

_RUN = 5
_ONE_IN = 16
_THINNED_FROM = 2_000_000  # tokens
_MOST_RUNS = 4_000_000  # a larger corpus is thinned further, so only longer documents are compared
_ENOUGH_SHARE, _ENOUGH_RUNS = 0.5, 4
_MOST_COPIES = 20  # each is compared with this many others that have the same run
_RUNS_AT_ONCE = 100_000  # each may meet all those others
_OWNER_BITS = 32
_MULTIPLIER, _OWNER = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)


def _fingerprints(corpus: Corpus, spelling: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A number for each run of five words, and its document. A document may have a number more than once.

    The same runs are kept in whichever document they stand.
    """
    forms, one_in = corpus.store.forms, 1 if len(corpus.store.forms) <= _THINNED_FROM else _ONE_IN
    while len(forms) > one_in * _MOST_RUNS:
        one_in *= 2
    prints, owners = [], []
    for start in range(0, len(forms), passing.STEP):
        words = spelling.take(passing.stretch(forms, start, start + passing.STEP + _RUN - 1))
        numbers = np.zeros(max(len(words) - _RUN + 1, 0), np.uint64)
        for offset in range(_RUN):
            numbers += words[offset : offset + len(numbers)]
            numbers *= _MULTIPLIER
        kept = np.flatnonzero((numbers & np.uint64(one_in - 1 << 40)) == 0)
        own = corpus.document_of(kept + start)
        is_inside = (own >= 0) & (kept + start + _RUN <= corpus.token_ranges[own, 1])
        numbers, own = _distinct(numbers[kept[is_inside]], own[is_inside].astype(np.int32))
        prints.append(numbers)
        owners.append(own)
    return np.concatenate(prints), np.concatenate(owners)


def _distinct(numbers: np.ndarray, owners: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each document's numbers once, in the order in which they come."""
    keys = numbers + owners.astype(np.uint64) * _OWNER
    order = np.argsort(keys)
    is_new = np.empty(len(keys), bool)
    is_new[order] = _differs_from_last(keys[order])
    return numbers[is_new], owners[is_new]


def _owners_by_run(numbers: np.ndarray, owners: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Run after run, the documents that have it, each once and in order; and whether the next is of the same run.

    Two plain sorts take a fraction of the time of a stable one.
    """
    order = np.argsort(numbers)
    keys = _differs_from_last(numbers.take(order)).astype(np.int64)
    keys.cumsum(out=keys)
    keys <<= _OWNER_BITS
    keys |= owners.take(order)
    del order
    keys.sort()
    keys = keys[_differs_from_last(keys)]
    return keys.astype(np.int32), ~np.roll(_differs_from_last(keys >> _OWNER_BITS), -1)


def _differs_from_last(values: np.ndarray) -> np.ndarray:
    """For each value, whether it differs from the one before. The first does."""
    differs = np.ones(len(values), bool)
    differs[1:] = values[1:] != values[:-1]
    return differs


def _shared_runs(owners: np.ndarray, goes_on: np.ndarray, sizes: np.ndarray) -> Iterator[list[int]]:
    """Two documents that share enough runs, and how many. `sizes` says how many runs each document has."""
    repeated = np.flatnonzero(goes_on)
    group_of = (np.cumsum(sizes) // _RUNS_AT_ONCE).astype(np.int32)
    groups = group_of[owners[repeated]]
    for group in np.unique(group_of):
        places, meetings = repeated[groups == group], []
        for gap in range(1, _MOST_COPIES):
            meetings.append(owners[places].astype(np.int64) * len(sizes) + owners[places + gap])
            places = places[goes_on[places + gap]]
        pairs, times = np.unique(np.concatenate(meetings), return_counts=True)
        earlier, later = np.divmod(pairs, len(sizes))
        enough = times >= np.maximum(_ENOUGH_SHARE * np.minimum(sizes[earlier], sizes[later]), _ENOUGH_RUNS)
        yield from np.column_stack([earlier[enough], later[enough], times[enough]]).tolist()


def repeated_documents(corpus: Corpus) -> list[Finding]:
    if len(corpus.documents) < 2:
        return []
    store, ids = corpus.store, dict[str, int]()
    # By written form without accents, because editions and treebanks differ in everything else.
    plain = (
        alphabetical(normalise(form)).strip("-’'").replace("v", "u").replace("j", "i") for form, _, _ in store.entries
    )
    spelling = np.array([ids.setdefault(form, len(ids) + 1) for form in plain], np.uint64)
    ids.clear()
    owners, goes_on = _owners_by_run(*_fingerprints(corpus, spelling))
    sizes = np.bincount(owners, minlength=len(corpus.documents))
    best: dict[int, tuple[float, int]] = {}
    for earlier, later, shared in _shared_runs(owners, goes_on, sizes):
        copy, original = (earlier, later) if sizes[earlier] < sizes[later] else (later, earlier)
        share = shared / sizes[copy]
        if (share, -original) > best.get(copy, (0, 0)):
            best[copy] = share, -original

    findings = []
    for copy, (share, other) in sorted(best.items()):
        twin = corpus.documents[-other]
        known_as = f"{twin.label} (“{twin.name}”)" if twin.title else f"“{twin.name}”"
        how_much = "All" if share == 1 else f"About {min(share, 0.99):.0%}"
        findings.append(Finding(REPEATED, corpus.documents[copy].name, f"{how_much} of it is also in {known_as}."))
    return findings
