"""Giving a stored corpus the morphology of its files, which were read again. Its tokens keep their ids."""

from pathlib import Path

import numpy as np

from wordtide.corpus.store.tokens import TokenStore
from wordtide.serialisation import save_array, save_json


def _sentence_keys(store: TokenStore, number_of_form: dict[str, int]) -> list[tuple[bytes, int]]:
    """Return each sentence's written forms, with the number of equal sentences before it."""
    numbers = np.array([number_of_form.setdefault(form, len(number_of_form)) for form, _, _ in store.entries], np.int32)
    seen: dict[bytes, int] = {}
    keys = []
    for forms in np.split(numbers[store.forms], store.sentence_token[1:-1]):
        wording = forms.tobytes()
        seen[wording] = seen.get(wording, -1) + 1
        keys.append((wording, seen[wording]))
    return keys


def copy_grammar(reread: TokenStore, stored: TokenStore, folder: Path) -> int:
    """Write the `stored` tokens' REREAD_LAYERS into a new folder, and return how many sentences were found again.

    Sentences are matched by their wording, so files may have been renamed, split or joined. The rest stay as they are.
    """
    number_of_form: dict[str, int] = {}
    sentence_of_key = {key: number for number, key in enumerate(_sentence_keys(reread, number_of_form))}
    sentences = np.array([sentence_of_key.get(key, -1) for key in _sentence_keys(stored, number_of_form)])
    lengths = np.diff(stored.sentence_token)
    tokens = np.flatnonzero(np.repeat(sentences >= 0, lengths))
    originals = tokens + np.repeat(reread.sentence_token[sentences] - stored.sentence_token[:-1], lengths)[tokens]

    labels = list(dict.fromkeys(["", *stored.labels("features"), *reread.labels("features")]))
    id_of_label = {label: number for number, label in enumerate(labels)}
    features = stored.layer("features").astype(np.int32)
    new_ids = np.array([id_of_label[each] for each in reread.labels("features")])
    features[tokens] = new_ids[reread.layer("features")[originals]]
    # What lay between a word and its head is copied only where the head is still the same.
    indirect = stored.layer("indirect").astype(np.uint8)
    has_same_head = stored.layer("head")[tokens] == reread.layer("head")[originals]
    indirect[tokens[has_same_head]] = reread.layer("indirect")[originals[has_same_head]]

    folder.mkdir()
    save_json(folder / "features.json", labels)
    save_array(folder / "features.npy", features)
    save_array(folder / "indirect.npy", indirect)
    return int(np.count_nonzero(sentences >= 0))
