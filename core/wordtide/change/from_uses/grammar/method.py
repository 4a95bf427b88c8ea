"""`grammar`: how far a word's inflection and constructions moved, beyond what its class shares."""

from wordtide.change.from_uses.use_method import UseMethod, estimated_sizes

NO_GRAMMAR = "They have neither morphology nor trees, as a treebank has."

GRAMMAR = UseMethod(
    key="grammar",
    label="Change of grammar",
    description="Reads the annotation of a treebank, and finds the words whose cases, voices, tenses or constructions "
    "changed by more than those of other words of their class.",
    score=estimated_sizes,
    supports_unordered_groups=True,
)
