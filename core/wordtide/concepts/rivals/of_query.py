"""The rivals of a word, a phrase or a sense: what could stand in its place, what it replaced, and what replaced it."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from wordtide.concepts.rivals.candidates import (
    Candidate,
    find_candidates,
    hits_within,
    named_candidates,
)
from wordtide.concepts.rivals.competition import MIN_EXCHANGE_LIKENESS, Competition, Replacement
from wordtide.concepts.rivals.space import SAMPLED_USES
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.partition import FINE, Partition
from wordtide.corpus.search.form_index import build_form_index
from wordtide.corpus.search.hits import Hits
from wordtide.corpus.search.syntax import literal_query
from wordtide.corpus.store.arrays import concatenated_ranges
from wordtide.corpus.words.lexicon import LEFT_OUT
from wordtide.errors import WordtideError
from wordtide.table import Row, Table
from wordtide.uses.sample import evenly_sampled
from wordtide.uses.sources import choose_sources
from wordtide.uses.timeline import Timeline
from wordtide.wording import plural

PREDECESSOR = "predecessor"
SUCCESSOR = "successor"
COLUMNS = (
    *("rival", "likeness", "year", "per_million_before", "per_million_after"),
    *("role", "overtook", "count", "kind", "caution", "likeness_of"),
)
TOO_FEW_DATES = "There are too few dated texts here to say which word replaced which."
_MIN_QUERY_USES = 5
_MOST_MEMBERS_READ = 4
_MIN_SHARE_OF_BEST_LIKENESS = 0.75
"""The share of the nearest rival's likeness that another needs to count as a predecessor or a successor."""
_EXCHANGE_BONUS = 1.5
"""A complete exchange raises a rival's score by so many times its squared likeness."""
_PROXY_DISCOUNT = 0.9
_VARIATION_WEIGHT = 1.5
"""The factor on the score of a phrase that keeps a part of the query."""
_competitions: WeakKeyDictionary[Partition, dict[int | None, Competition | None]] = WeakKeyDictionary()


class Rival(NamedTuple):
    """A word or a phrase that could stand in a query's place."""

    name: str
    hits: Hits
    likeness: float
    kind: str
    """A key of `KIND_LABELS` if it is set apart."""
    basis: str
    """What the likeness is of, if not of all its uses."""
    score: float
    replacement: Replacement | None = None
    """How it replaced the query or was replaced by it, if that passed the test."""

    @property
    def role(self) -> str:
        if self.replacement is None:
            return ""
        return SUCCESSOR if self.replacement.new == self.name else PREDECESSOR

    @property
    def row(self) -> Row:
        """Its values for COLUMNS."""
        if (found := self.replacement) is None:
            return self.name, self.likeness, None, None, None, "", None, len(self.hits), self.kind, "", self.basis
        rates = found.new_rates if self.role == SUCCESSOR else found.old_rates
        course = found.year, *rates, self.role, "yes" if found.overtook else "no"
        return self.name, self.likeness, *course, len(self.hits), self.kind, found.caution, self.basis


def find_rivals(name: str, hits: Hits, partition: Partition, named: Mapping[str, Hits] | None = None) -> list[Rival]:
    """Return the rivals of a query in all of a partition's documents, the best first and those set apart last.

    `named` are further expressions, which are listed however unlike it they are.
    """
    hits, candidates = _candidates(name, hits, partition)
    listed = {name, *(each.name for each in candidates)}
    others = {other: uses for other, uses in (named or {}).items() if other not in listed}
    candidates += named_candidates(partition.corpus, hits, partition.cell_of >= 0, others)
    return _ranked(name, hits, candidates, competition_in(partition), named or ())


def set_rivals(members: Mapping[str, Hits], partition: Partition, refused: Collection[str] = ()) -> Table:
    """Return the rivals of a word set's commonest members, apart from its members and the `refused` queries.

    A rival's scores are added up over the members, and `rival_of` is the member to which it is nearest.
    """
    is_chosen = partition.cell_of >= 0
    uses = {name: len(hits_within(partition.corpus, hits, is_chosen)) for name, hits in members.items()}
    commonest = sorted(uses, key=lambda name: -uses[name])[:_MOST_MEMBERS_READ]
    decided = {unquoted(query).casefold() for query in (*members, *refused)}
    by_name = defaultdict(list)
    for member in (name for name in commonest if uses[name] >= _MIN_QUERY_USES):
        if _is_left_out(partition.corpus, members[member]):
            continue
        for rival in find_rivals(member, members[member], partition):
            if not rival.kind and rival.name.casefold() not in decided:
                by_name[rival.name].append((rival, unquoted(member)))
    rows = []
    for found in sorted(by_name.values(), key=lambda found: -sum(rival.score for rival, _ in found)):
        rival, member = max(found, key=lambda pair: pair[0].likeness)
        rows.append((rival.name, rival.likeness, len(rival.hits), member))
    return Table(("rival", "likeness", "count", "rival_of"), rows)


def as_query(name: str) -> str:
    """Return the query for a word or a phrase, with quotation marks only if it needs them."""
    return name if all(literal_query(word) == word for word in name.split()) else literal_query(name)


def unquoted(query: str) -> str:
    """Return the word or the phrase for which `literal_query` gives this query. Any other query stays as it is."""
    bare = query.strip('"')
    return bare if literal_query(bare) == query else query


def rivals_table(name: str, hits: Hits, partition: Partition) -> Table:
    """Return the table of the command `rivals`. If the partition has groups, each has its own rows."""
    if not partition.by:
        return Table(COLUMNS, [each.row for each in find_rivals(name, hits, partition)])
    corpus = partition.corpus
    hits, candidates = _candidates(name, hits, partition)
    rows = []
    for group, group_name in enumerate(partition.groups):
        is_chosen = partition.cell_of // len(partition.periods) == group
        own = (each._replace(hits=hits_within(corpus, each.hits, is_chosen)) for each in candidates)
        used = [each for each in own if len(each.hits)]
        rivals = _ranked(name, hits_within(corpus, hits, is_chosen), used, competition_in(partition, group))
        rows += [(*each.row, group_name) for each in rivals]
    return Table((*COLUMNS, "group"), rows)


def _candidates(name: str, hits: Hits, partition: Partition) -> tuple[Hits, list[Candidate]]:
    """Return a query's counted hits in a partition's documents, and its candidates. Raise if the hits are too few."""
    corpus = partition.corpus
    is_chosen = partition.cell_of >= 0
    hits = hits_within(corpus, hits, is_chosen)
    if len(hits) < _MIN_QUERY_USES:
        uses = plural(len(hits), "use")
        raise WordtideError(f"“{name}” has {uses} here, and it takes {_MIN_QUERY_USES} to look for rivals.")
    if _is_left_out(corpus, hits):
        raise WordtideError(f"“{name}” is left out as a stop word, and so are the words that could stand in its place.")
    build_form_index(corpus.store)
    candidates = find_candidates(corpus, hits, is_chosen, competition_in(partition))
    return hits, [each for each in candidates if each.name != name]


def _is_left_out(corpus: Corpus, hits: Hits) -> bool:
    """Return whether some hits consist of stop words alone."""
    sample = evenly_sampled(hits, SAMPLED_USES)
    return bool((corpus.words_at(concatenated_ranges(sample.starts, sample.lengths)) == LEFT_OUT).all())


def competition_in(partition: Partition, group: int | None = None) -> Competition | None:
    """Return the competition in a partition or in one of its groups, or None if it has too few dated sources."""
    by_group = _competitions.setdefault(partition, {})
    if group not in by_group:
        by_group[group] = _competition(partition, group)
    return by_group[group]


def _competition(partition: Partition, group: int | None) -> Competition | None:
    corpus = partition.corpus
    documents = partition.selected_documents
    if group is not None:
        documents = documents[partition.cell_of[documents] // len(partition.periods) == group]
    periods = []
    for period in partition.periods:
        if period.years:  # a document stands at its middle year, as in a ranking
            years = corpus.sorting_years[documents]
            inside = documents[(years >= period.years.first) & (years <= period.years.last)]
            periods += [replace(period, documents=inside.tolist())] if len(inside) else []
    if len(periods) < 2:
        return None
    timeline = Timeline(corpus, periods, has_fixed_periods=partition.spec != FINE)
    competition = Competition(timeline, choose_sources(timeline))
    return competition if len(competition.cuts) else None


def _ranked(
    name: str, hits: Hits, candidates: Sequence[Candidate], competition: Competition | None, named: Collection[str] = ()
) -> list[Rival]:
    """Return the candidates in order of their scores. The nearest, and those `named`, are tested for an exchange.

    A rare one that rose or fell against the query just as its proxy did takes its likeness from that.
    """
    best_likeness = max((each.likeness for each in candidates if not each.kind), default=0)
    min_likeness = max(_MIN_SHARE_OF_BEST_LIKENESS * best_likeness, MIN_EXCHANGE_LIKENESS)
    near = {each.name: each for each in candidates if each.likeness >= min_likeness or each.name in named}
    tested = [each for each in candidates if each.name in near or each.proxy in near]
    exchanges = _exchanges(name, hits, tested, competition) if competition and tested and len(hits) else {}
    is_successor = {rival: found.old == name for rival, (found, _) in exchanges.items()}
    rivals = []
    for each in candidates:
        found, strength = exchanges.get(each.name, (None, 0.0))
        likeness = each.likeness
        basis = each.gained_uses
        follows_proxy = found and each.proxy in near and is_successor.get(each.proxy) == is_successor[each.name]
        if follows_proxy and _PROXY_DISCOUNT * near[each.proxy].likeness > likeness:
            likeness = _PROXY_DISCOUNT * near[each.proxy].likeness
            basis = f"“{each.proxy}”, which is nearest to its few uses"
        elif each.name not in near:
            found, strength = None, 0
        if each.gained_uses and not (found and found.caution):
            strength = 1  # they came from nothing
        weight = _VARIATION_WEIGHT if each.is_variation else 1
        score = weight * max(likeness, 0) ** 2 * (1 + _EXCHANGE_BONUS * strength)
        rivals.append(Rival(each.name, each.hits, likeness, each.kind, basis, score, found))
    return sorted(rivals, key=lambda each: (bool(each.kind), -each.score))


def _exchanges(
    name: str, hits: Hits, candidates: Sequence[Candidate], competition: Competition
) -> dict[str, tuple[Replacement, float]]:
    """Return the exchanges with a query that pass the test, with their strengths. That of an artefact is 0."""
    own = competition.by_document(hits)
    others = [competition.by_document(each.hits) for each in candidates]
    by_step = competition.by_step(np.column_stack([own, *others]))
    exchanges = competition.exchanges(by_step[[0] * len(candidates)], by_step[1:])
    passed = {}
    for row in np.flatnonzero(competition.shares_change(own, others) & (exchanges.direction != 0)).tolist():
        rival = candidates[row]
        old, new = [(name, hits), (rival.name, rival.hits)][:: exchanges.direction[row]]
        found = competition.replacement(old, new, int(exchanges.cut[row]))
        passed[rival.name] = found, 0 if found.artefact.key else float(exchanges.strength[row])
    return passed
