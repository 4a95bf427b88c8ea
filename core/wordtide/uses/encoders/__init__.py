"""Encoders turn uses into vectors, one to a file. None knows dates, so a shuffle needs no new training."""

from pathlib import Path
from typing import Protocol

import numpy as np

from wordtide.settings import Setting
from wordtide.uses.encoders.company import CompanyEncoder
from wordtide.uses.encoders.wide import WideEncoder
from wordtide.uses.sample import Sample

COMPANY, WIDE = "company", "wide"
ENCODER = Setting(
    "encoder",
    str,
    "auto",
    "Passages are read by",
    "Company gives most weight to near and telling words, and is what the verdicts, the kinds of change and the method "
    "meaning rest on. Wide weighs all words within ten alike, and gives only p and q. It is that of version 0.3.",
    choices={"auto": "wide for context and combined, else company", COMPANY: "company", WIDE: "wide"},
)


class Encoder(Protocol):
    @property
    def table(self) -> np.ndarray:
        """A vector for each of the corpus's first word ids."""

    def encode(self, sample: Sample) -> np.ndarray:
        """A row for each use: of unit length, or zero where nothing is known of its context."""

    def save(self, ranking_folder: Path) -> None: ...


def load_encoder(ranking_folder: Path) -> Encoder | None:
    return CompanyEncoder.load(ranking_folder) or WideEncoder.load(ranking_folder)
