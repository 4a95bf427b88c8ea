"""The scholar's word sets and saved views. Both belong to the project, and outlast any corpus."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from wordtide.corpus.search.syntax import parse, split_list
from wordtide.errors import WordtideError
from wordtide.project.conflicts import REMOVED, Conflict, conflict_between, conflicting_versions, describe_differences
from wordtide.project.journal import Entry, Journal
from wordtide.settings import unknown_name_error

_WORD_SETS_TOPIC = "word sets"
_VIEWS_TOPIC = "views"
_MAX_NAME_CHARACTERS = 80
_MAX_WORDS = 2000
_QUOTES = '"“”„«»'


class WordSet(NamedTuple):
    """A named list of words, which any query can use as `set:name`."""

    name: str
    words: Sequence[str] = ()
    """Its members, each of which is a query."""
    refused: Sequence[str] = ()
    """The words that the scholar declined, which are not to be suggested again."""


def checked_name(name: str) -> str:
    """Return a name with single spaces, or raise if a query could not hold it."""
    name = " ".join(name.split())
    if not 0 < len(name) <= _MAX_NAME_CHARACTERS or set(name) & set(_QUOTES):
        raise WordtideError(f"Type a name of up to {_MAX_NAME_CHARACTERS} letters, without quotation marks.")
    return name


def word_sets(journal: Journal) -> list[WordSet]:
    """Return all word sets."""
    return [WordSet(name, **body) for name, body in journal.latest(_WORD_SETS_TOPIC).items()]


def word_set(journal: Journal, name: str) -> WordSet:
    """Return the word set of that name, whatever its letter case."""
    sets = word_sets(journal)
    if not sets:
        raise WordtideError("There is no word set yet.")
    for each in sets:
        if each.name.casefold() == " ".join(name.split()).casefold():
            return each
    raise unknown_name_error("word set", name, (each.name for each in sets))


def save_word_set(journal: Journal, name: str, words: str | Sequence[str] | None, refused: Sequence[str] = ()) -> None:
    """Save a word set, or remove it if `words` is None. Its earlier forms stay in the journal."""
    body = None
    if words is not None:
        members = list(dict.fromkeys(split_list(words)))
        if len(members) > _MAX_WORDS:
            raise WordtideError(f"A word set may have up to {_MAX_WORDS:,} words.")
        for member in members:
            parse(member)
        body = {"words": members, "refused": [word for word in dict.fromkeys(refused) if word not in members]}
    journal.add(Entry(_WORD_SETS_TOPIC, "", checked_name(name), "changing a word set", body))


def judge_rivals(journal: Journal, start: WordSet, queries: Sequence[str], accepted: bool | None) -> None:
    """Accept or reject some queries for a word set, or with None take that back. A new set begins as `start`."""
    current = word_set_or(journal, start)
    judged = {each.strip('"') for each in queries}  # a refused phrase may be stored without its quotation marks
    words = [each for each in current.words if each.strip('"') not in judged]
    refused = [each for each in current.refused if each.strip('"') not in judged]
    if accepted is not None:
        (words if accepted else refused).extend(queries)
    save_word_set(journal, current.name, words, refused)


def word_set_or(journal: Journal, start: WordSet) -> WordSet:
    """Return the saved word set that has the name of `start`, whatever its letter case, or else `start` itself."""
    name = " ".join(start.name.translate(dict.fromkeys(map(ord, _QUOTES))).split())[:_MAX_NAME_CHARACTERS].strip()
    saved = (each for each in word_sets(journal) if each.name.casefold() == name.casefold())
    return next(saved, start._replace(name=name))


def saved_views(journal: Journal) -> dict[str, dict[str, Any]]:
    """Return the state of each saved view, by its name."""
    return journal.latest(_VIEWS_TOPIC)


def save_view(journal: Journal, name: str, view: dict[str, Any] | None) -> str:
    """Save a view's state, or remove it if that is None. Return the name as it is stored."""
    name = checked_name(name)
    journal.add(Entry(_VIEWS_TOPIC, "", name, "saving a view", view))
    return name


def set_and_view_conflicts(journal: Journal) -> Iterator[Conflict]:
    """Yield the word sets and the saved views that merged copies disagree about."""
    for versions in conflicting_versions(journal, _WORD_SETS_TOPIC):
        name = versions[-1].subject
        sets = [WordSet(name, **each.body) for each in versions if each.body]
        with_refusals = len({tuple(each.words) for each in sets}) < len(sets)  # or two sides would look the same
        sides = [REMOVED] * (len(versions) - len(sets)) + [_describe_set(each, with_refusals) for each in sets]
        words = [word for each in sets for word in each.words]
        refused = [word for each in sets for word in each.refused]
        conflict = conflict_between(journal, f"The word set “{name}”", versions, sides)
        can_join = len(sets) > 1 and len(set(words)) <= _MAX_WORDS
        yield conflict._replace(keep_all=partial(save_word_set, journal, name, words, refused) if can_join else None)
    for versions in conflicting_versions(journal, _VIEWS_TOPIC):
        # A view follows its corpus, so it makes no difference on which revision it was saved.
        views = [each.body and each.body | {"corpus": None} for each in versions]
        if any(each != views[0] for each in views):
            about = f"The saved view “{versions[-1].subject}”"
            yield conflict_between(journal, about, versions, describe_differences(views))


def _describe_set(version: WordSet, with_refusals: bool) -> str:
    words = ", ".join(version.words) or "(no words)"
    return f"{words}; not to be suggested: {', '.join(version.refused)}" if with_refusals and version.refused else words
