"""The scholar's word sets and saved views. Both belong to the project, and outlast any corpus."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from wordtide.corpus.search.syntax import parse, split_list
from wordtide.errors import WordtideError
from wordtide.project.conflicts import REMOVED, Conflict, conflict_between, conflicting_versions, differences
from wordtide.project.journal import Entry, Journal
from wordtide.settings import unknown

WORD_SETS, VIEWS = "word sets", "views"
_LONGEST_NAME, _MOST_WORDS = 80, 2000


class WordSet(NamedTuple):
    name: str
    words: Sequence[str] = ()
    """Each is a query."""
    refused: Sequence[str] = ()
    """Suggestions that are not to be made again."""


def _checked(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= _LONGEST_NAME or set(name) & set('"“”„«»'):
        raise WordtideError(f"Type a name of up to {_LONGEST_NAME} letters, without quotation marks.")
    return name


def word_sets(journal: Journal) -> list[WordSet]:
    return [WordSet(name, **body) for name, body in journal.latest(WORD_SETS).items()]


def word_set(journal: Journal, name: str) -> WordSet:
    sets = word_sets(journal)
    for each in sets:
        if each.name.casefold() == " ".join(name.split()).casefold():
            return each
    raise (
        unknown("word set", name, (each.name for each in sets)) if sets else WordtideError("There is no word set yet.")
    )


def save_word_set(journal: Journal, name: str, words: str | Sequence[str] | None, refused: Sequence[str] = ()) -> None:
    """None takes the set away. Its earlier forms stay in the journal."""
    body = None
    if words is not None:
        members = list(dict.fromkeys(split_list(words)))
        if len(members) > _MOST_WORDS:
            raise WordtideError(f"A word set may have up to {_MOST_WORDS:,} words.")
        for member in members:
            parse(member)
        body = {"words": members, "refused": [word for word in dict.fromkeys(refused) if word not in members]}
    journal.add(Entry(WORD_SETS, "", _checked(name), "changing a word set", body))


def saved_views(journal: Journal) -> dict[str, dict[str, Any]]:
    return journal.latest(VIEWS)


def save_view(journal: Journal, name: str, view: dict[str, Any] | None) -> str:
    """None takes the view away. Gives the name as it is kept."""
    journal.add(Entry(VIEWS, "", name := _checked(name), "saving a view", view))
    return name


def set_and_view_conflicts(journal: Journal) -> Iterator[Conflict]:
    for versions in conflicting_versions(journal, WORD_SETS):
        name = versions[-1].subject
        sets = [WordSet(name, **each.body) for each in versions if each.body]
        with_refusals = len({tuple(each.words) for each in sets}) < len(sets)
        sides = [REMOVED] * (len(versions) - len(sets)) + [_listed(each, with_refusals) for each in sets]
        words = [word for each in sets for word in each.words]
        refused = [word for each in sets for word in each.refused]
        conflict = conflict_between(journal, f"The word set “{name}”", versions, sides)
        can_join = len(sets) > 1 and len(set(words)) <= _MOST_WORDS
        yield conflict._replace(keep_all=partial(save_word_set, journal, name, words, refused) if can_join else None)
    for versions in conflicting_versions(journal, VIEWS):
        # A view follows its corpus, so it makes no difference on which revision it was saved.
        views = [each.body and each.body | {"corpus": None} for each in versions]
        if any(each != views[0] for each in views):
            yield conflict_between(journal, f"The saved view “{versions[-1].subject}”", versions, differences(views))


def _listed(version: WordSet, with_refusals: bool) -> str:
    words = ", ".join(version.words) or "(no words)"
    return f"{words}; not to be suggested: {', '.join(version.refused)}" if with_refusals and version.refused else words
