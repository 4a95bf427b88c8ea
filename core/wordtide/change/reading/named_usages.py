"""Usages that were named in project formats 3 and 4, as centres in one ranking's vectors. They become senses."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from wordtide.models.space import unit_rows
from wordtide.uses.contrast import telling_contexts
from wordtide.uses.sample import Sample

_MOST_SEEDS = 400


def read_named_usages(sample: Sample, sorting: Mapping[str, Any]) -> tuple[list[str], list[np.ndarray]]:
    """Each usage's name as it was shown, and the ids of its uses."""
    heard = np.asarray(sample.vectors.any(axis=1))
    fits = unit_rows(sample.vectors - sample.vectors[heard].mean(axis=0)) @ np.array(sorting["centres"], np.float32).T
    owner, names, seeds = np.array(sorting["usage_of_centre"])[fits.argmax(axis=1)], [], []
    for number, name in enumerate(sorting["names"]):
        inside = heard & (owner == number)
        contexts = ", ".join(each.word for each in telling_contexts(sample, inside, 3))
        names.append(name or contexts or f"Usage {number + 1}")
        seeds.append(sample.ids[inside][:: 1 + inside.sum() // _MOST_SEEDS])
    return names, seeds
