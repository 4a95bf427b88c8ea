"""Joining listed phrases, such as res publica, into single words, and leaving out listed lines."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wordtide.corpus.store.passing import picked
from wordtide.corpus.store.reprints import Reprints
from wordtide.corpus.store.tokens import TokenStore
from wordtide.corpus.words.lexicon import LEFT_OUT, Lexicon, analyse_entries, listed
from wordtide.corpus.words.lines import Lines
from wordtide.corpus.words.rules import WordRules


def phrase_word(phrase: str, rules: WordRules) -> str:
    return " ".join(map(rules.spell, phrase.split()))


def lexicon_with_phrases(store: TokenStore, token_ranges: np.ndarray, rules: WordRules, reprints: Reprints) -> Lexicon:
    """Phrases are joined in reprints too, so that they can be found there. The rules say whether those are counted."""
    uncounted = reprints if rules.reprints_once else Reprints()
    counts = store.form_counts(token_ranges)
    if uncounted:
        counts -= store.form_counts(uncounted.ranges)
    analyses = analyse_entries(store.entries, counts.tolist(), rules)
    unread = Lines(store).tokens_in(rules.left_out_lines) if rules.left_out_lines else np.empty(0, np.int64)
    unread = unread[np.searchsorted(token_ranges.ravel(), unread, "right") % 2 == 1]
    found = _find(store, token_ranges, [word for word, _ in analyses], rules, unread) if rules.phrases else {}
    for tokens in (unread, *found.values()):
        np.subtract.at(counts, picked(store.forms, tokens[~uncounted.holds(tokens)]), 1)
    uses = {phrase: int(np.sum(~uncounted.holds(tokens[:, 0]))) for phrase, tokens in found.items()}
    totals = Counter({phrase: number for phrase, number in uses.items() if number and not rules.is_stop_word(phrase)})
    lexicon = listed(analyses, counts.tolist(), totals)
    ids = {word: index for index, word in enumerate(lexicon.words)}
    columns = [np.stack([unread, np.full(len(unread), LEFT_OUT)])]
    for phrase, tokens in found.items():
        words = np.full(tokens.shape, LEFT_OUT)
        words[:, 0] = ids.get(phrase, LEFT_OUT)
        columns.append(np.stack([tokens.ravel(), words.ravel()]))
    joined = np.concatenate(columns, axis=1)
    return replace(lexicon, phrases=joined[:, np.argsort(joined[0])])


def _find(
    store: TokenStore, token_ranges: np.ndarray, words: Sequence[str], rules: WordRules, unread: np.ndarray
) -> dict[str, np.ndarray]:
    """For each phrase that occurs, occurrences × its words. Longer phrases go first, and none crosses a sentence.

    A part stands for its word in any form, so with lemmas “res publica” also finds “rei publicae”.
    """
    numbers: dict[str, int] = {}
    word_of_form = np.array([numbers.setdefault(word.lower(), len(numbers)) for word in words])
    phrases = sorted(
        {phrase_word(phrase, rules) for phrase in rules.phrases}, key=lambda each: (-each.count(" "), each)
    )
    parts = {part.lower() for phrase in phrases for part in phrase.split()}
    meanings: defaultdict[str, set[int]] = defaultdict(set, {part: {numbers[part]} for part in parts & numbers.keys()})
    for (form, _, _), number in zip(store.entries, word_of_form.tolist(), strict=True):
        if (spelled := rules.spell(form).lower()) in parts:
            meanings[spelled].add(number)

    opening = [number for phrase in phrases for number in meanings[phrase.split()[0].lower()]]
    starts = store.tokens_where(np.isin(word_of_form, opening))
    starts = starts[np.searchsorted(token_ranges.ravel(), starts, "right") % 2 == 1]  # inside a document
    first_words = word_of_form[picked(store.forms, starts)]
    room = store.sentence_token[np.searchsorted(store.sentence_token, starts, "right")] - starts
    taken, found = np.zeros(len(store.forms) // 8 + 1, np.uint8), {}  # a bit for each token

    def take(tokens: np.ndarray) -> None:
        np.bitwise_or.at(taken, tokens >> 3, (1 << (tokens & 7)).astype(np.uint8))

    take(unread)
    for phrase in phrases:
        first, *others = (list(meanings[part.lower()]) for part in phrase.split())
        at = starts[np.isin(first_words, first) & (room > len(others))]
        for offset, wanted in enumerate(others, 1):
            at = at[np.isin(word_of_form[picked(store.forms, at + offset)], wanted)]
        tokens = at[:, None] + np.arange(len(others) + 1)
        tokens = tokens[~(taken[tokens >> 3] >> (tokens & 7) & 1).any(axis=1)]
        tokens = tokens[np.diff(tokens[:, 0], prepend=-len(others) - 1) > len(others)]  # nor overlaps itself
        if len(tokens):
            take(tokens)
            found[phrase] = tokens
    return found
