"""What a model family must provide, and the settings that several families share."""

from collections.abc import Callable
from dataclasses import dataclass, field

from wordtide.models.space import Space
from wordtide.models.text import TrainingText
from wordtide.progress import Progress
from wordtide.settings import Setting, Values

PeriodTrainer = Callable[[int, int, Progress], Space]
"""Takes a period's index and its seed. It runs on one thread, beside the other periods."""


@dataclass(frozen=True)
class TextSize:
    """What the automatic settings go by."""

    tokens: int
    """In the median period."""
    vocabulary: int
    """The corpus's words that are frequent enough to be learnt."""


@dataclass(frozen=True)
class ModelKind:
    key: str
    label: str
    description: str
    settings: tuple[Setting, ...]
    prepare: Callable[[TrainingText, Values, Progress], PeriodTrainer]
    """Does whatever all periods share."""
    same_axes: Callable[[Values], bool]
    """Whether a dimension means the same in every period, so that no rotation is needed."""
    seconds: Callable[[int, Values], float]
    """Roughly how long that many tokens take on one core."""
    preparation_share: float = 0.0
    automatic: Callable[[TextSize], Values] = field(default=lambda size: {})
    """Values for the settings that were left at `auto`."""


WINDOW = Setting(
    "window",
    int,
    5,
    "Words of context on each side",
    "How far a word's company reaches within its sentence, counted after stop words are removed.",
    bounds=(1, 100),
)
MIN_COUNT = Setting(
    "min_count",
    int,
    5,
    "Least count in a period",
    "A word that occurs less often than this in a period is missing from that period.",
    bounds=(1, 1_000_000),
)
DIMENSIONS = Setting(
    "dimensions",
    int,
    None,
    "Dimensions",
    "How many numbers describe a word. More can hold finer distinctions, but need more text. "
    "Automatic is 100, or a tenth of the vocabulary if that is less, and at least 10.",
    bounds=(1, 2000),
)
ALPHA = Setting(
    "alpha",
    float,
    0.75,
    "Context smoothing (alpha)",
    "Context counts are raised to this power. Below 1, rare contexts count for less.",
    bounds=(0, 1),
)
SEED = Setting(
    "seed",
    int,
    1,
    "Random seed",
    "The same seed gives the same result. A finding that holds under another seed is more likely to be real.",
    bounds=(0, 2**31 - 1),
)
THREADS = Setting(
    "threads",
    int,
    None,
    "Processor cores to use",
    "How many periods or networks are trained at once. It changes the time, never the result.",
    bounds=(1, 1024),
)
COMMON = (WINDOW, MIN_COUNT, SEED, THREADS)


def suitable_dimensions(size: TextSize) -> int:
    """With nearly as many dimensions as words, most would hold noise, and rotation could fit any change."""
    return min(max(size.vocabulary // 10, 10), 100)
