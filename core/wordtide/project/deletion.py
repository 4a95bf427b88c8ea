"""What goes with a result when it is deleted."""

from collections.abc import Sequence
from dataclasses import dataclass

from wordtide.project.result import Result


@dataclass(frozen=True)
class Deletion:
    result: Result
    doomed: Sequence[Result]
    """Each before its inputs, so that a deletion that is cut short leaves nothing without them."""
    dependents: Sequence[Result]
    """Oldest first. To the user, the revisions of a corpus are the corpus itself, so they are not among these."""


def revisions_of(result: Result, everything: Sequence[Result]) -> list[Result]:
    """Oldest first, without those that another corpus is revised from too. Most results have only themselves."""
    while later := [each for each in everything if each.revises(result)]:
        result = later[0]
    own = _with_earlier([result], everything)
    branches = [each for each in everything if each not in own and any(map(each.revises, own))]
    return sorted(own - _with_earlier(branches, everything), key=lambda each: (each is result, each.number))


def _with_earlier(revisions: Sequence[Result], everything: Sequence[Result]) -> set[Result]:
    found = set(revisions)
    while revisions := [each for each in everything if each not in found and any(r.revises(each) for r in revisions)]:
        found.update(revisions)
    return found


def plan_deletion(result: Result, everything: Sequence[Result]) -> Deletion:
    """It follows inputs alone. A campaign has none, so it is never drawn in."""
    own = revisions_of(result, everything)
    doomed = {each.id: each for each in own}
    for each in sorted(everything, key=lambda each: each.number):
        if doomed.keys() & set(each.input_ids):
            doomed[each.id] = each
    in_order = sorted(doomed.values(), key=lambda each: each.number)
    return Deletion(result, in_order[::-1], [each for each in in_order if each not in own])
