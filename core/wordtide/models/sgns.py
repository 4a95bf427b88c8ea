"""Skip-gram with negative sampling (word2vec), on our own kernel."""

import numpy as np

from wordtide.errors import WordtideError
from wordtide.models.base import ALPHA, COMMON, DIMENSIONS, ModelKind, PeriodTrainer, TextSize, suitable_dimensions
from wordtide.models.space import Space
from wordtide.models.text import TrainingText
from wordtide.progress import Progress
from wordtide.settings import Setting, Values

NEGATIVE = Setting(
    "negative",
    int,
    5,
    "Negative samples",
    "How many random words each real neighbour is set against.",
    bounds=(1, 100),
)
EPOCHS = Setting(
    "epochs",
    int,
    None,
    "Passes over the text (epochs)",
    "Automatic is 5, rising to 100 as periods shrink below 200,000 words.",
    bounds=(1, 1000),
)
SAMPLE = Setting(
    "sample",
    float,
    None,
    "Thinning of very common words (sample)",
    "Words that make up more than this share of the text are often skipped. 0 skips none. "
    "Automatic is 0.001, or more with under 2,000 different words, where all would count as very common.",
    bounds=(0, 1),
)
LEARNING_RATE = Setting(
    "learning_rate",
    float,
    0.025,
    "Learning rate",
    "The size of the first steps. It falls evenly to 0.0001 over the training.",
    bounds=(0.0001, 0.5),
)
_FINAL_RATE = 0.0001
_TOKENS_PER_STEP = 200_000  # between two reports of progress


def keep_probabilities(counts: np.ndarray, sample: float) -> np.ndarray:
    """word2vec's rule for thinning common words."""
    if sample == 0:
        return np.ones(len(counts), np.float32)
    ratio = sample * counts.sum() / counts
    return np.minimum(np.sqrt(ratio) + ratio, 1).astype(np.float32)


def train_vectors(text: TrainingText, period: int, settings: Values, seed: int, progress: Progress) -> np.ndarray:
    from wordtide.models.kernels import skipgram

    sentences, ids = text.sentences(period), text.frequent(period)
    ids = ids[np.argsort(-text.counts[period][ids], kind="stable")]  # common words side by side stay in cache
    counts = text.counts[period][ids]
    row_of_word = np.full(len(text.words), -1, np.int32)
    row_of_word[ids] = np.arange(len(ids))
    keep = keep_probabilities(counts, settings["sample"])
    noise = skipgram.alias_table(counts.astype(np.float64) ** settings["alpha"])

    random = np.random.default_rng(seed)
    dimensions, epochs = settings["dimensions"], settings["epochs"]
    inputs, outputs = (skipgram.weights(len(ids), dimensions) for _ in range(2))
    inputs[: len(ids), :dimensions] = (random.random((len(ids), dimensions), np.float32) * 2 - 1) / dimensions

    steps = int(np.clip(len(sentences.tokens) // _TOKENS_PER_STEP, 1, len(sentences.offsets) - 1))
    rates = np.linspace(settings["learning_rate"], _FINAL_RATE, epochs * steps + 1)
    batches = np.array_split(np.arange(len(sentences.offsets) - 1), steps)  # in the text's order, as in word2vec
    for step, batch in enumerate(batches * epochs):
        thinning_seed, training_seed = random.integers(2**62, size=2).tolist()
        offsets = sentences.offsets[batch[0] : batch[-1] + 2]
        kept, ends = skipgram.thin(sentences.tokens, offsets, row_of_word, keep, thinning_seed)
        skipgram.train(
            inputs, outputs, kept, ends, noise, settings["window"], settings["negative"],
            rates[step], rates[step + 1], training_seed,
        )  # fmt: skip
        progress.update((step + 1) / (epochs * steps))
    if not np.isfinite(np.einsum("ij,ij->i", inputs, inputs)).all():
        raise WordtideError("Training ran out of bounds. Lower the learning rate.")
    return inputs[np.argsort(ids), :dimensions]


def _prepare(text: TrainingText, settings: Values, progress: Progress) -> PeriodTrainer:
    def train(period: int, seed: int, progress: Progress) -> Space:
        return text.space(period, train_vectors(text, period, settings, seed, progress))

    return train


def _automatic(size: TextSize) -> Values:
    return {
        "dimensions": suitable_dimensions(size),
        "epochs": min(max(1_000_000 // size.tokens, 5), 100),
        "sample": round(min(max(2 / size.vocabulary, 0.001), 1), 4),
    }


def _seconds(tokens: int, settings: Values) -> float:
    per_token = (settings["window"] + 1) * (settings["negative"] + 1) * (settings["dimensions"] + 30)
    return float(tokens * settings["epochs"] * per_token / 1.5e10)


SGNS = ModelKind(
    key="sgns",
    label="Prediction (skip-gram, word2vec)",
    description="Learns each word's vector by predicting the words around it. It finds the finest likenesses, "
    "but needs about a million words in each period.",
    settings=(DIMENSIONS, *COMMON, NEGATIVE, EPOCHS, ALPHA, SAMPLE, LEARNING_RATE),
    prepare=_prepare,
    same_axes=lambda settings: False,
    seconds=_seconds,
    automatic=_automatic,
)
