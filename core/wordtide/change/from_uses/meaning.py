"""`meaning`, the default method: how far a word's topics moved, beyond the drift that all words share.

The algorithm is in `estimator.py`, which also runs for other methods. This one ranks by the sizes that it finds.
"""

from wordtide.change.from_uses.use_method import UseMethod, estimated_sizes

MEANING = UseMethod(
    key="meaning",
    label="Change of meaning",
    description="Reads the passages in which each word is used, measures how far their topics moved beyond what all "
    "words share, and dates that to the year. One author's habits and thin evidence count for little.",
    score=estimated_sizes,
    supports_unordered_groups=True,
)
