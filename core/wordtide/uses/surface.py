"""All that the window may use of this package. It is no part of the public API."""

from wordtide.corpus.keeping import kept_with_corpus
from wordtide.corpus.partition import (
    FINE,
    NAMED,
    YEARS,
    Partition,
    Where,
    groups_to_read,
    in_words,
    round_periods,
    select,
)
from wordtide.corpus.search import passage
from wordtide.corpus.search.concordance import Concordance, quote, with_quotations
from wordtide.corpus.search.hits import Hits, union
from wordtide.corpus.search.narrowing import ORDERS, narrow, ordered
from wordtide.corpus.search.query import subject_of
from wordtide.corpus.search.quotation import checked_pattern, citation_fields
from wordtide.corpus.search.syntax import QueryError, parse, quoted, split_list
from wordtide.uses.contexts import REACH
from wordtide.uses.contextual import hub, shelf
from wordtide.uses.contextual.cache import CACHE_FOLDER, VectorCache
from wordtide.uses.contextual.checkpoint import Checkpoint
from wordtide.uses.contextual.reading import LEMMAS_ONLY, cautions, reading_seconds, unread
from wordtide.uses.contextual.suggestions import suggestions_for
from wordtide.uses.senses import encoded, encoding
from wordtide.uses.senses.contest import Contest
from wordtide.uses.senses.label_history import PERSON, UNCLEAR
from wordtide.uses.senses.label_import import REPLACEABLE, LabelImport
from wordtide.uses.senses.rules import FOLLOWED_BY, PRECEDED_BY, RELATIONS, Rule
from wordtide.uses.senses.sense_history import Sense
from wordtide.uses.senses.shares import CHECKED, COMPLETE, UNCHECKED, Shares
from wordtide.uses.senses.sorting import Sorting
