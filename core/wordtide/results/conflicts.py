"""Listing and settling the conflicts that merging has left in what a scholar typed."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial

from wordtide.errors import WordtideError
from wordtide.progress import Progress
from wordtide.project.conflicts import Conflict, conflict_between, conflicting_versions
from wordtide.project.journal import derived_id
from wordtide.project.store import Store
from wordtide.project.word_sets import set_and_view_conflicts
from wordtide.results.campaign.stored import StoredCampaign
from wordtide.results.corpus.column_rules import RuleLog
from wordtide.results.corpus.corrections import Corrections
from wordtide.results.corpus.editing import apply_corrections
from wordtide.results.corpus.lemmas.log import LemmaLog
from wordtide.results.corpus.stored import StoredCorpus
from wordtide.results.corpus.user_definitions import CITING, PERIODS
from wordtide.table import Table
from wordtide.wording import plural

BOTH = "both"
HOW_TO_SETTLE = "Choose File › Settle conflicts, or run “wordtide conflicts”."
_CORPUS_TOPICS = {
    PERIODS: ("The periods", "(periods of equal size)"),
    CITING: ("The way to cite passages", "(the usual way)"),
}
"""By the journal's topic: what it is called, and what an empty value means."""


def open_conflicts(store: Store) -> dict[str, Conflict]:
    """Return the unsettled conflicts, each by an id that stays the same until a side changes."""
    all_conflicts = [*store.notebook.conflicts(), *set_and_view_conflicts(store.journal)]
    for corpus in store.current(StoredCorpus):
        with suppress(WordtideError):  # a damaged corpus must not hide the other conflicts
            all_conflicts += _conflicts_of(store, corpus)
    # Several corpora may share a conflict. Its id does not depend on which side holds in each.
    return {derived_id(each.about, sorted(each.sides))[:8]: each for each in all_conflicts}


def _conflicts_of(store: Store, corpus: StoredCorpus) -> Iterator[Conflict]:
    for topic, (title, if_empty) in _CORPUS_TOPICS.items():
        for versions in conflicting_versions(store.journal, topic):
            if corpus.definitions.texts.continues(versions[-1].subject):
                sides = [each.body or if_empty for each in versions]
                yield conflict_between(store.journal, f"{title} of “{corpus.name}”", versions, sides)
    yield from Corrections(store, corpus).conflicts()
    yield from LemmaLog(store, corpus).conflicts()
    yield from RuleLog(store.journal, corpus).conflicts()
    yield from corpus.definitions.sense_conflicts()
    yield from corpus.definitions.passage_sets.conflicts()


def describe_conflicts(count: int) -> str:
    """Return the sentences that announce this number of conflicts."""
    return f"Merging has left {plural(count, 'conflict')} in your own work. Every side is kept until you choose."


def campaign_conflicts(store: Store) -> list[str]:
    """Return a sentence on each campaign in which an annotator has two answers. Its own page settles those."""
    sentences = []
    for campaign in store.all(StoredCampaign):
        with suppress(WordtideError):
            if count := sum(len(each.answers) > 1 for each in campaign.judgment_log.judgments()):
                counted = plural(count, "conflict")
                sentences.append(f"The campaign “{campaign.name}” has {counted}, to settle on its page.")
    return sentences


def conflicts(store: Store) -> Table:
    """Return what merged copies disagree about, with a row for each side. `holds` marks the side in effect."""
    rows = [
        (identifier, conflict.about, side, text, side == len(conflict.sides))
        for identifier, conflict in open_conflicts(store).items()
        for side, text in enumerate(conflict.sides, 1)
    ]
    return Table(("conflict", "about", "side", "says", "holds"), rows)


def settle(store: Store, choices: Mapping[str, int | str], *, progress: Progress | None = None) -> None:
    """Keep one side of each conflict, by its number in `conflicts()`. "both" joins notes, word sets or groups.

    A corpus whose dates, columns or lemmas change is revised once, at the end.
    """
    unsettled = open_conflicts(store)
    actions = [_action_for_choice(unsettled, identifier, str(side)) for identifier, side in choices.items()]
    saving, revising = (progress or Progress()).split(1, 1)
    for number, action in enumerate(actions):
        saving.update(number / len(actions), "Saving your choices")
        action()
    apply_corrections(store, revising)


def _action_for_choice(unsettled: Mapping[str, Conflict], identifier: str, side: str) -> Callable[[], None]:
    if not (conflict := unsettled.get(identifier)):
        raise WordtideError(f"There is no conflict “{identifier}”. It may have been settled or changed meanwhile.")
    options = {str(number + 1): partial(conflict.keep_side, number) for number in range(len(conflict.sides))}
    if conflict.keep_all:
        options[BOTH] = partial(conflict.keep_all)
    if side not in options:
        raise WordtideError(f"{conflict.about} has no side “{side}”. Choose {' or '.join(options)}.")
    return options[side]
