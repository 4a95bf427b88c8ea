"""`Block`, which is one way to classify a word's uses, and the blocks that need no trees."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.grammar.feature_names import feature_name, value_name
from wordtide.corpus.search.hits import Hits

FORM = "form"
PART_OF_SPEECH = "part_of_speech"


@dataclass(frozen=True, eq=False)
class Block:
    """Some uses, each with one or more values, such as their forms, their cases or their objects.

    `use` and `value` have an entry for each pair of a use and a value, in the order of the uses. None comes twice.
    """

    key: str
    """Its name in tables: FORM, a feature such as “Voice”, or a relation as a query has it, such as “>obj”."""
    title: str
    base: str
    """What its shares are shares of, such as “uses that have an object”."""
    values: Sequence[str]
    """The values as a query names them."""
    names: Sequence[str]
    """The values' everyday names."""
    use: np.ndarray
    """The use, as a row of the hits."""
    value: np.ndarray
    is_paradigm: bool = False
    """Whether the values are few, and in the order of a grammar."""
    partners: np.ndarray | None = None
    """The partner's token for each pair, if the values are words."""

    @cached_property
    def counts(self) -> np.ndarray:
        """The number of uses that have each value."""
        return np.bincount(self.value, minlength=len(self.values))

    @cached_property
    def base_uses(self) -> np.ndarray:
        """The uses that have any value."""
        return np.flatnonzero(np.bincount(self.use))


def merge_equal(labels: Sequence[str], index: np.ndarray) -> tuple[list[str], np.ndarray]:
    """Return the distinct labels, and indices into them in the place of those into `labels`."""
    numbers = {label: number for number, label in enumerate(dict.fromkeys(labels))}
    return list(numbers), np.array([numbers[label] for label in labels], np.int64)[index]


def form_block(corpus: Corpus, hits: Hits) -> Block:
    """Return the uses by their written forms, without differences of letter case or typography."""
    rules = corpus.rules
    entries = corpus.store.entries
    sequence = np.zeros(len(hits), np.int64)  # a number for each distinct sequence of form ids
    for offset in range(hits.lengths.max(initial=0)):
        forms = corpus.store.forms[np.minimum(hits.starts + offset, hits.ends - 1)].astype(np.int64)
        forms[hits.lengths <= offset] = len(entries)
        sequence = np.unique(sequence * (len(entries) + 1) + forms, return_inverse=True)[1]
    examples = hits[np.unique(sequence, return_index=True)[1]]
    spellings = [
        " ".join(
            "".join(rules.lower(rules.spell(entries[form][0])).splitlines())
            for form in corpus.store.forms[start:end].tolist()
        )
        for start, end in zip(examples.starts.tolist(), examples.ends.tolist(), strict=True)
    ]
    values, value = merge_equal(spellings, sequence)
    return Block(FORM, "Forms", "uses", values, values, np.arange(len(hits)), value)


def part_of_speech_blocks(corpus: Corpus, hits: Hits) -> Iterator[Block]:
    """Yield the uses by their part of speech, unless all have the same."""
    forms, index = np.unique(corpus.store.forms[hits.starts], return_inverse=True)
    values, value = merge_equal([corpus.store.entries[form][2] for form in forms.tolist()], index)
    use = np.flatnonzero(np.array(values, str)[value] != "")
    values, value = merge_equal([values[each] for each in value[use].tolist()], np.arange(len(use)))
    if len(values) > 1:
        yield Block(PART_OF_SPEECH, "Part of speech", "tagged uses", values, values, use, value)


def feature_blocks(corpus: Corpus, tokens: np.ndarray) -> Iterator[Block]:
    """Yield a block for each morphological feature that any of the tokens has."""
    morphology = corpus.morphology
    tags = morphology.tag_ids(tokens)
    for feature, all_values in morphology.features.items():
        of_token = morphology.value_of_tag(feature)[tags]
        use = np.flatnonzero(of_token >= 0)
        if len(use):
            present, value = np.unique(of_token[use], return_inverse=True)
            values = [all_values[each] for each in present.tolist()]
            names = [value_name(feature, each) for each in values]
            title = feature_name(feature)
            yield Block(feature, title, f"uses marked for {title.lower()}", values, names, use, value, is_paradigm=True)
