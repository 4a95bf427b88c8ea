"""What a plot must say of its queries: whether their senses rest on guesses, and which uses have other accents."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

import numpy as np

from wordtide.corpus.search.syntax import PASSAGES, SENSE, SET, QueryError, Term, parse, terms_in
from wordtide.errors import WordtideError
from wordtide.results.corpus.user_definitions import Definitions
from wordtide.senses.classification.predictions import Predictions
from wordtide.senses.inventories.sense_history import Sense
from wordtide.senses.quantification.tallies import DocumentTallies
from wordtide.wording import plural


def query_notes(definitions: Definitions, queries: Iterable[str]) -> list[str]:
    """Return a sentence on each sense and passage set that the queries name, also by a word set, and on accents."""
    queries = list(dict.fromkeys(queries))
    terms = dict.fromkeys((each.field, each.text) for query in queries for each in _terms(definitions, query, set()))
    senses = (definitions.find_sense(name) for field, name in terms if field == SENSE)
    notes = [_sense_note(predictions, sense) for predictions, sense in senses if sense]
    for passage_set in (definitions.passage_sets.named(name) for field, name in terms if field == PASSAGES):
        accepted = plural(len(passage_set.accepted), "passage")
        notes.append(f"“{passage_set.name}” counts only the {accepted} accepted so far. Others may say the same.")
    return [*notes, *_accent_notes(definitions, queries)]


def _accent_notes(definitions: Definitions, queries: Iterable[str]) -> Iterator[str]:
    for query in queries:
        with suppress(WordtideError):  # a curve's name need be no query
            if sentence := definitions.other_accents(query).sentence():
                yield f"Besides “{query}”, {sentence}"


def _terms(definitions: Definitions, query: str, sets_seen: set[str]) -> Iterator[Term]:
    """Yield the terms of a query, with those of a word set's members in its place."""
    try:
        tree = parse(query)
    except QueryError:  # a page's subject may be a word of the corpus that is no query
        return
    for term in terms_in(tree):
        if term.field != SET:
            yield term
        elif term.text not in sets_seen:
            sets_seen.add(term.text)
            for member in definitions.word_set(term.text):
                yield from _terms(definitions, member, sets_seen)


def _sense_note(predictions: Predictions, sense: Sense) -> str:
    tallies = DocumentTallies(predictions)
    is_guess = (predictions.confirmed < 0) & ~predictions.is_by_rule
    has_sense = predictions.is_in_branch(sense.id)
    title = sense.quoted_name
    # Any other guessed use may have this sense too, unless it is a set phrase.
    if not np.any(is_guess & has_sense if predictions.inventory.tree.branch(sense.id).is_closed else is_guess):
        return f"{title} rests on no guesses: its uses are labelled or settled by a query."
    guesses = f"{np.sum(is_guess & has_sense):,} of its {plural(int(has_sense.sum()), 'use')} are the program's guesses"
    if not tallies.is_estimated:
        return f"{title} is unchecked: {guesses}."
    checks = f"{tallies.right_checks:,} of the {len(tallies.checks):,} right"
    return f"{title} rests on guesses: {guesses}, not corrected here. In your checks, the program had {checks}."
