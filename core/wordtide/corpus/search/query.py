"""Running a query on a corpus."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import reduce
from typing import Protocol

import numpy as np
import regex

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.search.form_index import tokens_with
from wordtide.corpus.search.grammar_matching import EdgeTest, matching_tags
from wordtide.corpus.search.hits import Hits, union
from wordtide.corpus.search.syntax import (
    PASSAGES,
    SAVED_FIELDS,
    SENSE,
    Either,
    Inflected,
    Near,
    Node,
    Phrase,
    QueryError,
    Related,
    Term,
    parse,
)
from wordtide.corpus.search.terms import Words, as_greek, forms_of
from wordtide.errors import WordtideError

Matches = Words | Hits


class SavedDefinitions(Protocol):
    """The word sets, senses and passage sets that the scholar has defined. Each method raises for an unknown name."""

    def word_set(self, name: str) -> Sequence[str]:
        """Return the queries in a word set."""

    def sense(self, name: str) -> Hits:
        """Return the uses of a sense."""

    def accepted_passages(self, name: str) -> Hits:
        """Return the marked word of each passage that is right in a passage set."""


def find(corpus: Corpus, query: str, saved: SavedDefinitions | None = None, any_accents: bool = False) -> Hits:
    """Return all hits in the corpus's documents, reprints included. None lies inside another."""
    tree = parse(query)
    if not query.strip('*?" '):
        raise WordtideError("That would find every word. Type some letters too.")
    search = _QueryEvaluator(corpus, query, saved, any_accents)
    matches = search.run(tree)
    return _in_documents(corpus, matches.outermost() if isinstance(matches, Hits) else search.as_hits(matches))


def _in_documents(corpus: Corpus, hits: Hits) -> Hits:
    has_all = np.diff(corpus.token_ranges).sum() == len(corpus.store.forms)  # then the filter can be skipped
    return hits if has_all else hits[corpus.document_of(hits.starts) >= 0]


def word_hits(corpus: Corpus, word: str) -> Hits:
    """Return the uses of one of the corpus's words outside joined phrases, reprints included."""
    word_id = corpus.word_ids[word]
    (joined, joined_words) = corpus.lexicon.phrases
    if len(phrase := joined[joined_words == word_id]):
        return Hits.at(phrase, word.count(" ") + 1)
    tokens = tokens_with(corpus.store, corpus.lexicon.word_of_form == word_id)
    tokens = np.setdiff1d(tokens, joined, assume_unique=True) if len(joined) else tokens
    return _in_documents(corpus, Hits.at(tokens))


def resolve_subject(corpus: Corpus, typed: str, saved: SavedDefinitions | None = None) -> tuple[str, Hits]:
    """Return a name and the hits for typed text: as a word of the corpus, or else as a query. Raise if it has none."""
    text = " ".join(typed.split())
    bare = text.strip('"“”„«»') if len(regex.findall('["“”„«»]', text)) == 2 else text
    if word := corpus.finder.match(bare):
        return word, word_hits(corpus, word)
    tree = parse(text)
    is_plain = isinstance(tree, Term) and not (tree.field or tree.part_of_speech or regex.search("[*?]", text))
    hits = find(corpus, text, saved)
    if is_plain and not len(hits):
        word = corpus.finder.find(as_greek(bare) or bare)  # it offers near misses
        return word, word_hits(corpus, word)
    if not len(hits):
        raise WordtideError(f"“{text}” does not occur in this corpus.")
    if is_plain and (word := _only_word(corpus, hits, bare)):
        return word, word_hits(corpus, word)
    is_plain_phrase = isinstance(tree, Phrase) and regex.fullmatch(r"[\w\s'’-]+", bare) and "OR" not in bare.split()
    return (bare.lower() if is_plain_phrase and "NEAR" not in bare.split() else text), hits


def _only_word(corpus: Corpus, hits: Hits, typed: str) -> str | None:
    """Return the word that all the hits are uses of. Between ναῦς and the name Ναῦς, the typed capital decides."""
    word_ids = np.unique(corpus.words_at(hits.starts))
    if word_ids[0] < 0:
        return None
    words = [corpus.lexicon.words[each] for each in word_ids]
    if len(words) > 1 and len({word.lower() for word in words}) == 1:
        words = [word for word in words if word[0].isupper() == typed[0].isupper()]
    return words[0] if len(words) == 1 else None


@dataclass
class _QueryEvaluator:
    """Evaluates the nodes of one query."""

    corpus: Corpus
    query: str
    saved: SavedDefinitions | None
    any_accents: bool
    enclosing_sets: Sequence[str] = ()
    """The word sets within which the query stands, to detect a cycle."""

    def as_hits(self, matches: Matches) -> Hits:
        return matches if isinstance(matches, Hits) else Hits.at(matches.tokens(self.corpus))

    def run(self, node: Node) -> Matches:
        if isinstance(node, Either):
            return self._either([self.run(option) for option in node.options])
        if isinstance(node, Phrase):
            return self._phrase([self.run(item) for item in node.items])
        if isinstance(node, Near):
            subject, other = self.as_hits(self.run(node.subject)), self.as_hits(self.run(node.other))
            return subject[subject.near(other, node.distance, self.corpus)]
        with self._errors_at(node.place):
            if isinstance(node, Inflected):
                return self._inflected(node)
            if isinstance(node, Related):
                return self._related(node)
            return self._saved_term(node) if node.field in SAVED_FIELDS else self._term(node)

    @contextmanager
    def _errors_at(self, place: int) -> Iterator[None]:
        """Give a place in the query to any error that has none yet."""
        try:
            yield
        except QueryError:
            raise
        except WordtideError as error:
            raise QueryError(self.query, place, str(error)) from error

    def _term(self, term: Term) -> Matches:
        if term.part_of_speech and not self.corpus.store.has("part_of_speech.json"):
            raise WordtideError("These texts have no tags for parts of speech.")
        forms = forms_of(self.corpus, term, self.any_accents)
        if not forms.any() and self.corpus.morphology and regex.search(r".\[[A-Za-z]+\]$", term.text):
            raise WordtideError("Name the feature as well as its value, as in [Case=Dat].")
        pieces = regex.findall(r"[\w*?]+['’]?", term.text)
        if forms.any() or not 1 < len(pieces) <= 4 or as_greek(term.text):
            return Words(forms)
        # “East/West” and “l'homme” are two words in the text.
        terms = [term._replace(text=piece) for piece in pieces]
        return self._phrase([Words(forms_of(self.corpus, each, self.any_accents)) for each in terms])

    def _inflected(self, node: Inflected) -> Matches:
        tags = matching_tags(self.corpus, node.tests)
        subject = self.run(node.subject)
        if isinstance(subject, Hits):
            return subject[tags[self.corpus.morphology.tag_ids(subject.starts)]]
        return Words(subject.forms, tags if subject.tags is None else tags & subject.tags)

    def _related(self, node: Related) -> Hits:
        hits = EdgeTest(self.corpus, node.operator).related(self.run(node.subject), self.run(node.other))
        if not len(hits) and not node.operator.relations and isinstance(node.other, Phrase):
            first = node.other.items[0]
            if isinstance(first, Term) and first.text.lower() in self.corpus.dependencies.relations:
                raise WordtideError(f"Write {node.operator.direction}{first.text} without a space.")
        return hits

    def _either(self, options: Sequence[Matches]) -> Matches:
        masks = [each.forms for each in options if isinstance(each, Words) and each.tags is None]
        parts = [each for each in options if isinstance(each, Hits) or each.tags is not None]
        if masks or not parts:
            parts.append(Words(reduce(np.logical_or, masks, np.zeros(len(self.corpus.store.entries), bool))))
        return parts[0] if len(parts) == 1 else union([self.as_hits(each) for each in parts])

    def _phrase(self, items: Sequence[Matches]) -> Hits:
        """Return the hits of a phrase. It starts from the rarest item, so that the text is read only once."""
        sizes = [-1 if isinstance(each, Hits) else each.estimated_count(self.corpus) for each in items]
        pivot = int(np.argmin(sizes))
        if isinstance(first := items[pivot], Hits):
            return self._extended(first, items, pivot)
        parts = [self._extended(Hits.at(each), items, pivot) for each in first.iter_tokens(self.corpus)]
        return Hits(np.concatenate([each.starts for each in parts]), np.concatenate([each.lengths for each in parts]))

    def _extended(self, hits: Hits, items: Sequence[Matches], pivot: int) -> Hits:
        """Return the hits of the item at `pivot`, extended to the whole phrase where the other items fit."""
        for item in items[pivot + 1 :]:
            if isinstance(item, Hits):
                hits = hits.followed_by(item)
            else:
                hits = hits[hits.ends < len(self.corpus.store.forms)]
                hits = Hits(hits.starts, hits.lengths + 1)[item.holds(self.corpus, hits.ends)]
        for item in reversed(items[:pivot]):
            assert not isinstance(item, Hits), "the first item that is hits is the pivot"
            hits = hits[hits.starts > 0]
            hits = Hits(hits.starts - 1, hits.lengths + 1)[item.holds(self.corpus, hits.starts - 1)]
        return hits[hits.ends <= hits.sentences(self.corpus)[1]]

    def _saved_term(self, term: Term) -> Matches:
        if self.saved is None:
            raise WordtideError("Word sets, senses and passage sets cannot be used here.")
        if term.field == SENSE:
            return self.saved.sense(term.text)
        if term.field == PASSAGES:
            return self.saved.accepted_passages(term.text)
        if term.text.casefold() in self.enclosing_sets:
            raise WordtideError(f"The word set “{term.text}” contains itself.")
        enclosing = [*self.enclosing_sets, term.text.casefold()]
        members = self.saved.word_set(term.text)
        evaluators = (replace(self, query=member, enclosing_sets=enclosing) for member in members)
        return self._either([each.run(parse(each.query)) for each in evaluators])
