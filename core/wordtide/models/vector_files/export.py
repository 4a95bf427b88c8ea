"""Writing spaces as word2vec text."""

import re
from pathlib import Path

from wordtide.errors import WordtideError
from wordtide.models.model import Model
from wordtide.models.space import Space, is_sparse
from wordtide.table import replacing

_MAX_NUMBERS = 100_000_000


def export_vectors(model: Model, path: Path, period: str | int | None) -> list[Path]:
    """Write one period to `path`, or each period to a file with its year added to the name."""
    if period is not None or len(model.spaces) == 1:
        files = {path: model.spaces[0 if period is None else model.find_period(period)]}
    else:
        labels = (
            each.year or f"{number}_{re.sub(r'[^0-9A-Za-z]+', '_', each.name[:40])}"
            for number, each in enumerate(model.periods, 1)
        )
        files = dict(zip((path.with_stem(f"{path.stem}_{label}") for label in labels), model.spaces, strict=True))
    for file, space in files.items():
        _write_word2vec_text(space, file)
    return list(files)


def _write_word2vec_text(space: Space, path: Path) -> None:
    matrix = space.matrix
    if is_sparse(matrix):
        matrix = matrix[:, matrix.sum(axis=0).nonzero()[0]]
        if matrix.shape[0] * matrix.shape[1] > _MAX_NUMBERS:
            raise WordtideError(
                f"Written in full, these weighted counts would be more than {_MAX_NUMBERS:,} numbers. "
                "Train an svd or sgns model, and export that."
            )
        matrix = matrix.toarray()
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as stream:
        stream.write(f"{len(space.words)} {matrix.shape[1]}\n")
        numbers = " %.9g" * matrix.shape[1]  # nine digits give every float32 back exactly
        for word, vector in zip(_without_spaces(space.words), matrix, strict=True):
            stream.write(word + numbers % tuple(vector.tolist()) + "\n")


def _without_spaces(words: list[str]) -> list[str]:
    """gensim ends a word at its first space, so “res publica” is written res_publica."""
    taken, keys = set(words), []
    for word in words:
        key = re.sub(r"\s", "_", word)
        while key != word and key in taken:
            key += "_"
        taken.add(key)
        keys.append(key)
    return keys
