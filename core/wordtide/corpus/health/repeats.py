"""Documents that repeat one another, wholly or in part, as when two treebanks hold the same speech."""

from collections.abc import Iterator

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.report_lines import REPEATED, Finding
from wordtide.corpus.words.normalise import alphabetical, normalise

_RUN = 5
_ONE_IN = 16
_THINNED_FROM = 2_000_000  # tokens
_ENOUGH_SHARE, _ENOUGH_RUNS = 0.5, 4
_MOST_COPIES = 20  # each is compared with this many others that have the same run
_RUNS_AT_ONCE = 500_000  # each may meet all those others
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def _fingerprints(words: np.ndarray, thinned: bool) -> np.ndarray:
    """A number for each run of five words. The same runs are kept in whichever document they stand."""
    numbers = np.zeros(max(len(words) - _RUN + 1, 0), np.uint64)
    for offset in range(_RUN):
        numbers = (numbers + words[offset : offset + len(numbers)]) * _MULTIPLIER
    numbers = np.sort(numbers[(numbers >> np.uint64(40)) % np.uint64(_ONE_IN) == 0] if thinned else numbers)
    return np.append(numbers[:1], numbers[1:][numbers[1:] != numbers[:-1]])


def _shared_runs(every: np.ndarray, sizes: np.ndarray) -> Iterator[list[int]]:
    """Two documents that share enough runs, and how many. `every` holds each document's `sizes` in turn."""
    order = np.argsort(every, kind="stable")
    owners, every = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)[order], every[order]
    del order
    goes_on = np.append(every[1:] == every[:-1], False)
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
        yield from np.column_stack([earlier, later, times])[enough].tolist()


def repeated_documents(corpus: Corpus) -> list[Finding]:
    store, names, ids = corpus.store, [document.name for document in corpus.documents], dict[str, int]()
    # By written form without accents, because editions and treebanks differ in everything else.
    plain = (
        alphabetical(normalise(form)).strip("-’'").replace("v", "u").replace("j", "i") for form, _, _ in store.entries
    )
    spelling = np.array([ids.setdefault(form, len(ids) + 1) for form in plain], np.uint64)
    thinned = len(store.forms) > _THINNED_FROM
    prints = [_fingerprints(spelling[store.forms[first:end]], thinned) for first, end in corpus.token_ranges.tolist()]
    sizes = np.array([len(each) for each in prints])
    every = np.concatenate(prints)
    del prints
    best: dict[int, tuple[float, int]] = {}
    for earlier, later, shared in _shared_runs(every, sizes):
        copy, original = (earlier, later) if sizes[earlier] < sizes[later] else (later, earlier)
        share = shared / sizes[copy]
        if (share, -original) > best.get(copy, (0, 0)):
            best[copy] = share, -original

    findings = []
    for copy, (share, other) in sorted(best.items()):
        twin = corpus.documents[-other]
        known_as = f"{twin.label} (“{twin.name}”)" if twin.title else f"“{twin.name}”"
        how_much = "All" if share == 1 else f"About {min(share, 0.99):.0%}"
        findings.append(Finding(REPEATED, names[copy], f"{how_much} of it is also in {known_as}."))
    return findings
