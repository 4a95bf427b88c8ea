"""Making outdated results again from their recipes."""

from collections.abc import Iterator

from wordtide.errors import WordtideError
from wordtide.progress import Progress
from wordtide.project.kinds import Redo
from wordtide.project.result import Result
from wordtide.project.store import Store


def can_be_updated(result: Result) -> bool:
    """Once it has an update, a result stays as it is."""
    return (result.outdated or result.is_retired) and result.newest is result


def plan_update(store: Store, result: str | Result | None) -> list[Result]:
    """What must be made again, oldest first: one result and the outdated ones behind it, or else all."""
    everything = store.results()
    if result is None:
        return [each for each in everything if can_be_updated(each)]

    def behind(each: Result) -> Iterator[Result]:
        if can_be_updated(newest := each.newest):
            yield newest
            for identifier in newest.input_ids:
                yield from behind(store.by_id(identifier))

    return sorted(set(behind(store.by_id(store.given(Result, result).id))), key=lambda each: each.number)


def update(store: Store, result: str | Result | None = None, *, progress: Progress | None = None) -> list[Result]:
    """Make an outdated result again, and whatever it needs; without one, all that are outdated. Gives the new ones.

    Each takes the name of the one that it replaces. That one stays, with “(earlier)” after its name.
    """
    waiting, made = plan_update(store, result), list[Result]()
    parts = (progress or Progress()).split(*(store.operations[each.recipe["action"]].weight for each in waiting))
    left = dict(zip(waiting, parts, strict=True))
    while left:
        # An input may be newer than what needs it, if it was itself updated once.
        old = next(each for each in left if not any(store.by_id(n).newest in left for n in each.input_ids))
        inputs, part = [store.by_id(identifier).newest for identifier in old.input_ids], left.pop(old)
        try:
            with store.replacing(old):
                redo = Redo(old.recipe, old.name, inputs, part.within(old.name), earlier=old)
                made.append(store.operations[old.recipe["action"]].again(store, redo))
        except WordtideError as error:
            raise WordtideError(f"“{old.name}” could not be updated. {error}") from error
        store.results()  # which shows the old one as the earlier
        store.folder.amend(old.location, {"name": old.name})
        part.update(1)
    return made
