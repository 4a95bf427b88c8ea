"""Noticing a column that has several names for one group, where another column has one."""

from collections import Counter, defaultdict

from wordtide.corpus.caching import cached_per_corpus
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.store.documents import metadata_columns

_MIN_TIDIER_VALUES = 20
_MIN_TIDIER_AGREEMENT = 0.75
_MAX_TIDIER_SIMULTANEOUS = 0.02


def naming_notes(corpus: Corpus, by: str) -> list[str]:
    """Return a warning if the column `by` seems to divide groups by their names, and otherwise no note."""
    if not (tidier := tidier_column(corpus, by)):
        return []
    column, usual, other = tidier
    return [
        f"{by} may name one group in several ways, such as “{usual}” and “{other}”, which are then counted apart. "
        f"{column} keeps them together."
    ]


def tidier_column(corpus: Corpus, by: str) -> tuple[str, str, str] | None:
    """Return a column that seems to hold the same groups as `by` with one name each, and two names for one of them.

    That is a column of many values, though fewer than `by` has. Nearly all of a value's documents agree in `by`, and
    those that do not are of other dates, as when a country is renamed.
    """
    cache = _tidier_columns(corpus)
    if by not in cache:
        others = [each for each in metadata_columns(corpus.documents) if each != by]
        others.sort(key=lambda name: sum(not each.metadata.get(name) for each in corpus.documents))
        found = (_as_tidier(corpus, by, each) for each in others)
        cache[by] = next(filter(None, found), None)
    return cache[by]


@cached_per_corpus
def _tidier_columns(corpus: Corpus) -> dict[str, tuple[str, str, str] | None]:
    return {}


def _as_tidier(corpus: Corpus, by: str, column: str) -> tuple[str, str, str] | None:
    names = defaultdict[str, Counter[str]](Counter)
    names_by_date = defaultdict(set)
    for document in corpus.documents:
        if (name := document.metadata.get(by)) and (value := document.metadata.get(column)):
            names[value][name] += 1
            names_by_date[value, document.years].add(name)
    distinct = {name.lower() for counts in names.values() for name in counts}
    total = sum(each.total() for each in names.values())
    agreeing = sum(max(each.values()) - 1 for each in names.values())
    simultaneous = sum(len(each) - 1 for each in names_by_date.values())
    if (
        not _MIN_TIDIER_VALUES <= len(names) < 0.9 * len(distinct)
        or agreeing < _MIN_TIDIER_AGREEMENT * total
        or simultaneous > _MAX_TIDIER_SIMULTANEOUS * total
    ):
        return None
    (usual, _), (other, _) = next(each for each in names.values() if len(each) > 1).most_common(2)
    return column, usual, other
