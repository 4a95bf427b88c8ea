"""A model's settings, as the type checker sees them. A test holds this to their declarations."""

from typing import TypedDict


class ModelValues(TypedDict, total=False):
    dimensions: int
    window: int
    min_count: int
    seed: int
    threads: int
    negative: int
    epochs: int
    sample: float
    syntax: bool
    spelling: bool
    alpha: float
    shift: float
    gamma: float
    axes: str
    x_max: float
    learning_rate: float
    start: str | None
    engine: str
    repeatable: bool
    min_n: int
    max_n: int
    labelled: bool
    bridge: bool
    p: float
    q: float
    weights: bool
    walks: int
    walk_length: int
    straddling: str
