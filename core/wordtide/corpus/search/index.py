"""Finding the tokens that have some forms: by a pass through the text, or at once from an index.

The index takes four bytes a token and about a second for 30 million, so it is made only for whoever will ask often.
"""

import threading
from weakref import WeakKeyDictionary

import numpy as np

from wordtide.corpus.store.tokens import TokenStore

_MOST_INDEXED, _MOST_FORMS, _STEP, _FEW = 100_000_000, 500, 2**16, 24
_indexes: WeakKeyDictionary[TokenStore, tuple[np.ndarray, np.ndarray]] = WeakKeyDictionary()
_indexing = threading.Lock()


def build_index(store: TokenStore) -> None:
    from scipy.sparse import csr_array

    with _indexing:
        if store not in _indexes and len(store.forms) <= _MOST_INDEXED:
            # Transposing a matrix with one entry for each token is a counting sort.
            size = len(store.forms)
            parts = np.ones(size, bool), np.asarray(store.forms[:], np.int32), np.arange(size + 1, dtype=np.int32)
            by_form = csr_array(parts, shape=(size, len(store.entries))).tocsc()
            _indexes[store] = by_form.indptr, by_form.indices


def tokens_with(store: TokenStore, wanted: np.ndarray) -> np.ndarray:
    """In order. `wanted` marks form ids."""
    forms, found = np.flatnonzero(wanted).tolist(), [np.empty(0, np.int64)]
    if store in _indexes and len(forms) <= _MOST_FORMS:
        starts, tokens = _indexes[store]
        return np.sort(np.concatenate([*found, *(tokens[starts[form] : starts[form + 1]] for form in forms)]))
    for start in range(0, len(store.forms) if forms else 0, _STEP):
        part = store.forms[start : start + _STEP]  # small enough to stay in the processor's cache
        if len(forms) > _FEW:
            marks = wanted.take(part)
        else:  # comparing is many times as fast as looking up
            marks = part == forms[0]
            for form in forms[1:]:
                marks |= part == form
        found.append(marks.nonzero()[0] + start)
    return np.concatenate(found)
