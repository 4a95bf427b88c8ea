"""Skip-gram with negative sampling (word2vec), on our own kernel or on gensim's."""

from wordtide.models.base import COMMON, DIMENSIONS, PREDICTIVE, ModelKind, PeriodTrainer
from wordtide.models.cost import Cost, Load
from wordtide.models.gensim_engine import gensim_cost, gensim_space, train_gensim
from wordtide.models.prediction import SAMPLING, automatic_sampling, skipgram_cost, train_skipgram
from wordtide.models.space import Space
from wordtide.models.text import TrainingText
from wordtide.progress import Progress
from wordtide.settings import Setting, Values

ENGINE = Setting(
    "engine",
    str,
    "wordtide",
    "Skip-gram is trained by",
    "Both learn equally well. gensim is several times slower, and is there to repeat published work.",
    choices={"wordtide": "Wordtide's own kernel", "gensim": "gensim"},
)


def _prepare(text: TrainingText, settings: Values, progress: Progress) -> PeriodTrainer:
    def train(period: int, seed: int, progress: Progress) -> Space:
        if settings["engine"] == "gensim":
            return gensim_space(text, period, train_gensim("Word2Vec", text, period, settings, progress, sg=1))
        sentences, counts, ids = text.sentences(period), text.counts[period], text.frequent(period)
        vectors = train_skipgram(sentences, counts, ids, settings, seed, progress)[0]
        return text.space(period, vectors * sentences.accompanied(counts >= text.min_count)[ids, None])

    return train


def _cost(load: Load, settings: Values) -> Cost:
    if settings["engine"] == "gensim":
        return gensim_cost(load, settings, settings["window"] * (settings["negative"] + 1))
    return skipgram_cost(load.tokens, load.words, settings)


SGNS = ModelKind(
    key="sgns",
    label="Skip-gram (word2vec)",
    description="Learns a word by predicting the words around it. It needs about a million words in a period.",
    family=PREDICTIVE,
    settings=(DIMENSIONS, *COMMON, *SAMPLING, ENGINE),
    prepare=_prepare,
    same_axes=lambda settings: False,
    cost=_cost,
    automatic=automatic_sampling,
    libraries=lambda settings: ("gensim",) * (settings["engine"] == "gensim"),
)
