"""What every reader gives back."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wordtide.settings import Values


@dataclass(frozen=True)
class ReadText:
    """One document: its text as written, and its tokens in layers of equal length."""

    text: str
    layers: dict[str, list[str]]
    """`form` always; a treebank adds others."""
    starts: np.ndarray
    """Where each token starts and ends in `text`, in characters."""
    ends: np.ndarray
    sentence_starts: np.ndarray
    citations: list[str]
    """How to cite each sentence within its document."""
    encoding: str


@dataclass(frozen=True)
class Reader:
    label: str
    recognises: Callable[[Path], bool]
    read: Callable[[Path, Values], ReadText]
