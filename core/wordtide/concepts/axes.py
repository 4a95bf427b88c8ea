"""Where words, sets and senses lie between two poles, and how near they are to each other."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from wordtide.concepts.curves import Curves
from wordtide.concepts.resampling import FEWEST_USES, by_document, draws, margin, pooled_cells
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.partition import Partition
from wordtide.corpus.search.hits import Hits
from wordtide.errors import WordtideError, in_prose
from wordtide.models.space import unit_rows
from wordtide.table import Row, Table
from wordtide.uses.encoders.a_la_carte import use_vectors
from wordtide.uses.space import shared_space

_LOOSE, _DRIVES = 0.15, 0.5
_LEAST_LEFT = 0.25


def vectors_of(corpus: Corpus, members: Mapping[str, Hits]) -> np.ndarray:
    """A word's own vector; and for a phrase, a sense or a wildcard, the mean of its uses."""
    space, found = shared_space(corpus), []
    for name, hits in members.items():
        word = corpus.word_ids.get(corpus.finder.match(name) or "", len(space.vectors))
        if word < len(space.vectors) and space.vectors[word].any():
            found.append(space.vectors[word])
        elif len(uses := use_vectors(corpus, hits[:: 1 + len(hits) // 5000], space)[1]):
            found.append(uses.mean(axis=0))
        else:
            raise WordtideError(f"“{name}” does not occur in this corpus, or only without any company.")
    return np.asarray(unit_rows(np.array(found)))


@dataclass(frozen=True, eq=False)
class Axis:
    curves: Curves
    """Their `hits` are the uses that have a position."""
    of_uses: Mapping[str, np.ndarray]
    poles: Table
    verdict: str
    is_sound: bool


def _scale(start: np.ndarray, end: np.ndarray) -> tuple[np.ndarray, float]:
    """The direction and the offset that put one pole's mean at −1, and the other's at 1."""
    first, last = start.mean(axis=0), end.mean(axis=0)
    direction = 2 * (last - first) / max(float((last - first) @ (last - first)), 1e-9)
    return direction, -float((first + last) @ direction) / 2


def axis(
    hits: Mapping[str, Hits],
    start: Mapping[str, Hits],
    end: Mapping[str, Hits],
    partition: Partition,
    smoothing: int = 0,
) -> Axis:
    if not start or not end:
        raise WordtideError("Name some words for each pole, such as army, weapon and trade, market.")
    if shared := set(start) & set(end):
        raise WordtideError(f"“{min(shared)}” stands at both poles. Take it out of one.")
    corpus, poles = partition.corpus, (vectors_of(partition.corpus, start), vectors_of(partition.corpus, end))
    (direction, offset), space = _scale(*poles), shared_space(corpus)
    value, reach = np.full((2, len(hits), partition.size), np.nan)
    placed, of_uses, uses, means = {}, {}, [], []
    for row, (query, own) in enumerate(hits.items()):
        placed[query], vectors = use_vectors(corpus, own, space)
        sums, counts = by_document(partition, placed[query], vectors)
        of_uses[query], along = vectors @ direction + offset, sums @ direction
        uses.append(partition.total(counts))
        for cell, documents, weights in pooled_cells(partition, smoothing, counts > 0):
            if (number := weights @ counts[documents]) >= FEWEST_USES:
                drawn = draws(weights, cell)
                resampled = drawn @ along[documents] / (drawn @ counts[documents])
                value[row, cell] = (weights * along[documents]).sum() / number + offset
                reach[row, cell] = margin(resampled, counts[documents], weights)
                means.append(((weights[:, None] * sums[documents]).sum(axis=0) / number, number))
    notes = [
        f"“{query}” has too few uses here to be placed."
        for query, own in zip(hits, value, strict=True)
        if np.isnan(own).all()
    ]
    curves = Curves(
        partition, placed, "position", value, value - reach, value + reach, {"uses": np.array(uses)}, notes, smoothing
    )
    return Axis(curves, of_uses, *_judge_poles([list(start), list(end)], poles, means))


def _judge_poles(
    names: list[list[str]], poles: tuple[np.ndarray, np.ndarray], means: list[tuple[np.ndarray, float]]
) -> tuple[Table, str, bool]:
    """Each word is left out in turn: does it still lie on its own side, and do the results keep their shape?"""
    points = np.array([mean for mean, _ in means]).reshape(-1, poles[0].shape[1])
    weights = np.array([number for _, number in means], float)

    def shape(scale: tuple[np.ndarray, float]) -> np.ndarray:
        """With one point, its place; with more, how they differ."""
        places = points @ scale[0] + scale[1]
        return np.asarray((places - np.average(places, weights=weights)) * weights**0.5 if len(places) > 1 else places)

    whole, rows, faults = shape(_scale(*poles)), list[Row](), []
    for side, pole in enumerate(poles):
        for place, name in enumerate(names[side]):
            if len(pole) == 1:
                rows.append((("from", "to")[side], name, None, None, None))
                continue
            rest = np.delete(pole, place, axis=0)
            scale = _scale(rest, poles[1]) if side == 0 else _scale(poles[0], rest)
            position = float(pole[place] @ scale[0] + scale[1])
            effect = float(np.linalg.norm(shape(scale) - whole) / max(float(np.linalg.norm(whole)), 1e-9))
            rows.append((("from", "to")[side], name, float((rest @ pole[place]).mean()), position, effect))
            faults += [f"“{name}” lies nearer the other pole than its own."] if (position > 0) != side else []
        likeness = np.mean([a @ b for a, b in combinations(pole, 2)]) if len(pole) > 1 else None
        if likeness is None:
            faults.append(f"One pole is the single word “{names[side][0]}”, so the result is as much about that word.")
        elif likeness < _LOOSE:
            faults.append(f"The words {in_prose(f'“{each}”' for each in names[side][:4])} hardly hang together.")
    effect, driver = max((row[4] or 0, row[1]) for row in rows)
    if effect > _DRIVES:
        faults.append(f"“{driver}” drives the result: without it, that changes by {effect:.0%}.")
    sound = (
        f"Each pole's words hang together, and none drives the result: leaving one out changes it by {effect:.0%} "
        "at most."
    )
    return Table(("pole", "word", "likeness", "position", "effect"), rows), " ".join(faults) or sound, not faults


def similarity(subject: Hits, others: Mapping[str, Hits], partition: Partition, smoothing: int = 0) -> Curves:
    """The cosine between the mean uses of the subject and of each other query."""
    corpus, space = partition.corpus, shared_space(partition.corpus)
    sums, counts = by_document(partition, *use_vectors(corpus, subject, space))
    value, reach = np.full((2, len(others), partition.size), np.nan)
    uses = []
    for row, hits in enumerate(others.values()):
        other_sums, other_counts = by_document(partition, *use_vectors(corpus, hits, space))
        uses.append(partition.total(other_counts))
        for cell, documents, weights in pooled_cells(partition, smoothing, counts + other_counts > 0):
            pair = (sums[documents], counts[documents]), (other_sums[documents], other_counts[documents])
            if min(weights @ number for _, number in pair) >= FEWEST_USES:
                value[row, cell], reach[row, cell] = _cosine(*pair, weights, draws(weights, cell))
    columns = {"uses": np.array(uses), "uses_of_subject": np.broadcast_to(partition.total(counts), value.shape)}
    notes = [
        f"“{query}” and the first word are nowhere both frequent enough."
        for query, own in zip(others, value, strict=True)
        if np.isnan(own).all()
    ]
    return Curves(
        partition,
        others,
        "similarity",
        value,
        (value - reach).clip(-1),
        (value + reach).clip(None, 1),
        columns,
        notes,
        smoothing,
    )


def _cosine(
    first: tuple[np.ndarray, np.ndarray], second: tuple[np.ndarray, np.ndarray], weights: np.ndarray, drawn: np.ndarray
) -> tuple[float, float]:
    """With half of its interval. A mean of few uses is too long, which would make thin years look like estrangement."""

    def product(one: tuple[np.ndarray, np.ndarray], other: tuple[np.ndarray, np.ndarray]) -> tuple[float, float]:
        """Of the two means: from all pairs of uses, and from those in different documents alone."""
        every, pairs = float(one[0].sum(axis=0) @ other[0].sum(axis=0)), float(one[1].sum() * other[1].sum())
        apart = pairs - one[1] @ other[1]
        return every / pairs, (
            every - float((one[0] * other[0]).sum())
        ) / apart if apart > 1e-9 * pairs else every / pairs

    weighted = [(sums * weights[:, None], counts * weights) for sums, counts in (first, second)]
    lengths = [product(each, each) for each in weighted]
    plain = np.sqrt(lengths[0][0] * lengths[1][0]) + 1e-12
    corrected = np.sqrt(np.prod([max(own, _LEAST_LEFT * whole) for whole, own in lengths])) + 1e-12
    resampled = (unit_rows(drawn @ first[0]) * unit_rows(drawn @ second[0])).sum(axis=1)
    fewer = min(first[1], second[1], key=np.count_nonzero)
    cosine = float(np.clip(product(*weighted)[1] / corrected, -1, 1))
    return cosine, margin(resampled, fewer, weights) * plain / corrected
