"""Finding the tokens that have some forms: by a pass through the text, or from an inverted index.

The index takes four bytes a token and about a second for 30 million. It is built only on request, and not for a very
large corpus.
"""

import threading
from collections.abc import Iterator
from weakref import WeakKeyDictionary

import numpy as np

from wordtide.corpus.store.chunks import read_at, read_slice
from wordtide.corpus.store.tokens import TokenStore

_MAX_INDEXED_TOKENS = 100_000_000
_MAX_FORMS = 500
_BLOCK_TOKENS = 2**22
_indexes: WeakKeyDictionary[TokenStore, list[tuple[np.ndarray, np.ndarray]]] = WeakKeyDictionary()
_index_lock = threading.Lock()


def build_form_index(store: TokenStore) -> None:
    """Index a store's tokens by form, unless it is indexed already or too large."""
    with _index_lock:
        if store not in _indexes and len(store.forms) <= _MAX_INDEXED_TOKENS:
            _indexes[store] = [_index_of_block(store, start) for start in range(0, len(store.forms), _BLOCK_TOKENS)]


def _index_of_block(store: TokenStore, start: int) -> tuple[np.ndarray, np.ndarray]:
    """Return where each form's tokens start, and the tokens by form."""
    from scipy.sparse import csr_array

    # Transposing a matrix with one entry for each token is a counting sort.
    forms = np.asarray(read_slice(store.forms, start, start + _BLOCK_TOKENS), np.int32)
    parts = np.ones(len(forms), bool), forms, np.arange(len(forms) + 1, dtype=np.int32)
    by_form = csr_array(parts, shape=(len(forms), len(store.entries))).tocsc()
    return by_form.indptr, by_form.indices + start


def forms_at(store: TokenStore, tokens: np.ndarray) -> np.ndarray:
    """Return the form ids of some tokens. A store that is small enough to be indexed is read through its mapping."""
    return np.asarray(store.forms[tokens]) if store in _indexes else read_at(store.forms, tokens)


def iter_tokens_with(store: TokenStore, wanted: np.ndarray) -> Iterator[np.ndarray]:
    """Yield the tokens whose form id is in the mask, in order and some at a time."""
    forms = np.flatnonzero(wanted).tolist()
    empty = np.empty(0, np.int64)
    yield empty  # so that there is always something to concatenate
    if store in _indexes and len(forms) <= _MAX_FORMS:
        for starts, tokens in _indexes[store]:
            yield np.sort(np.concatenate([empty, *(tokens[starts[form] : starts[form + 1]] for form in forms)]))
    else:
        yield from (tokens for tokens, _ in store.iter_tokens_where(wanted))


def tokens_with(store: TokenStore, wanted: np.ndarray) -> np.ndarray:
    """Return the tokens whose form id is in the mask, in order."""
    return np.concatenate(list(iter_tokens_with(store, wanted)))
