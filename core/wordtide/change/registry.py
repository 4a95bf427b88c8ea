"""The list of change methods. A method that is listed here is offered everywhere, and the tests cover it."""

from wordtide.change.from_uses.grammar.method import GRAMMAR
from wordtide.change.from_uses.meaning import MEANING
from wordtide.change.from_vectors.overlap import OVERLAP
from wordtide.change.from_vectors.procrustes import PROCRUSTES, PROCRUSTES_K, PROCRUSTES_KT
from wordtide.change.from_vectors.random_order import RANDOM
from wordtide.change.from_vectors.split import SPLIT
from wordtide.change.from_vectors.trends import PROCRUSTES_MEAN, TREND_CORRELATION, TREND_SLOPE
from wordtide.change.method import Method
from wordtide.change.networks import seq2seq
from wordtide.change.networks.forest import FOREST
from wordtide.settings import unknown_name_error

METHODS: dict[str, Method] = {
    method.key: method
    for method in (
        MEANING,
        GRAMMAR,
        seq2seq.RECOMMENDED,
        SPLIT,
        OVERLAP,
        PROCRUSTES,
        PROCRUSTES_K,
        PROCRUSTES_KT,
        PROCRUSTES_MEAN,
        TREND_SLOPE,
        TREND_CORRELATION,
        seq2seq.JOINT,
        seq2seq.RECONSTRUCTION,
        seq2seq.FUTURE,
        seq2seq.ENDS_RECONSTRUCTION,
        seq2seq.ENDS_FUTURE,
        FOREST,
        seq2seq.VARIATIONAL,
        RANDOM,
    )
}


def recommended_method(has_text: bool) -> tuple[str, str]:
    """Return the key of the method that `auto` stands for, and a sentence on why."""
    if has_text:
        return MEANING.key, "This method reads the passages, and agreed best with people's judgments in trials."
    return SPLIT.key, "This method uses every period that a word has, and dates the change."


def find_method(name: str, has_text: bool = False) -> tuple[Method, str]:
    """Return the method that was typed, and why `auto` chose it if it did."""
    key = name.strip().lower()
    reason = ""
    if key == "auto":
        key, reason = recommended_method(has_text)
    if key not in METHODS:
        raise unknown_name_error("method", name, ["auto", *METHODS])
    return METHODS[key], reason
