"""Random numbers inside a kernel, from a state that the caller keeps."""

from typing import Any

import numpy as np

from wordtide.models.kernels import inlined


@inlined
def advance(state: Any) -> Any:
    """One step of Knuth's 64-bit generator. Only its upper bits are good."""
    return state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)


@inlined
def below(state: Any, limit: int) -> Any:
    return np.int64(((state >> np.uint64(32)) * np.uint64(limit)) >> np.uint64(32))


@inlined
def fraction(state: Any) -> Any:
    """From 0, and less than 1."""
    return np.float64(state >> np.uint64(24)) / 2.0**40
