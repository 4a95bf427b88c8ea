"""Continuous bag of words (word2vec), by gensim."""

from wordtide.models.base import COMMON, DIMENSIONS, PREDICTIVE, ModelKind, PeriodTrainer
from wordtide.models.gensim_engine import gensim_cost, gensim_space, train_gensim
from wordtide.models.prediction import SAMPLING, automatic_sampling
from wordtide.models.space import Space
from wordtide.models.text import TrainingText
from wordtide.progress import Progress
from wordtide.settings import Values


def _prepare(text: TrainingText, settings: Values, progress: Progress) -> PeriodTrainer:
    def train(period: int, seed: int, progress: Progress) -> Space:
        return gensim_space(text, period, train_gensim("Word2Vec", text, period, settings, progress, sg=0))

    return train


CBOW = ModelKind(
    key="cbow",
    label="CBOW (word2vec)",
    description="Learns a word by predicting it from the words around it. It serves common words best.",
    family=PREDICTIVE,
    settings=(DIMENSIONS, *COMMON, *SAMPLING),
    prepare=_prepare,
    same_axes=lambda settings: False,
    cost=lambda load, settings: gensim_cost(load, settings, settings["window"] / 2 + settings["negative"] + 1),
    automatic=lambda size: automatic_sampling(size, least_epochs=15),
    libraries=lambda settings: ("gensim",),
)
