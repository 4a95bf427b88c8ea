"""The model families. A new one is one file and one line in KINDS."""

from collections.abc import Sequence

from wordtide.corpus.periods import Period, typical_tokens
from wordtide.models.ppmi import PPMI
from wordtide.models.sgns import SGNS
from wordtide.models.svd import SVD

KINDS = {
    kind.key: kind
    for kind in (
        PPMI,
        SVD,
        SGNS,
    )
}

_ENOUGH_FOR_PREDICTION = 1_000_000


def recommend(periods: Sequence[Period]) -> tuple[str, str]:
    """The kind that suits this much text, and why."""
    typical = typical_tokens(periods)
    size = f"{'A typical period' if len(periods) > 1 else 'The text'} has {typical:,} words"
    if typical >= _ENOUGH_FOR_PREDICTION:
        return SGNS.key, f"{size}, which is enough for skip-gram to learn from."
    return SVD.key, f"{size}. Below a million, condensed counts are steadier than skip-gram."
