"""`grammar`: how far a word's inflection and constructions moved, beyond what its class shares."""

from wordtide.change.from_uses.use_method import UseMethod, estimated_sizes
from wordtide.settings import Setting

NO_GRAMMAR = "These texts lack the morphology or the trees that it compares, which a treebank has."
FEATURES = Setting(
    "features",
    str,
    "all",
    "Look at",
    "What is compared in each word's grammar. A narrower question needs less evidence to be answered.",
    choices={
        "all": "all inflection and constructions",
        "voice": "only the voice of verbs",
        "tense": "only the tense and aspect of verbs",
        "mood": "only the moods and forms of verbs",
        "case": "only case",
        "number": "only number",
        "constructions": "only constructions",
    },
    advanced=False,
)

GRAMMAR = UseMethod(
    key="grammar",
    label="Change of grammar",
    description="Reads the annotation of a treebank, and finds the words whose cases, voices, tenses or constructions "
    "changed by more than those of other words of their class.",
    settings=(FEATURES,),
    score=estimated_sizes,
    supports_unordered_groups=True,
)
