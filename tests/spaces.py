"""Small invented models, as arrays and as files of vectors."""

import numpy as np
from scipy.stats import ortho_group

from wordtide import Progress
from wordtide.change.plan import plan_ranking
from wordtide.change.scoring import rank_words
from wordtide.corpus.dates.years import YearRange
from wordtide.corpus.periods import Period
from wordtide.models.model import Model
from wordtide.models.space import Space

WORDS = [f"w{number}" for number in range(300)]
MOVERS = WORDS[:6]


def space(matrix, words=WORDS):
    return Space(list(words), matrix.astype(np.float32), np.full(len(words), 50))


def model_of(spaces):
    periods = [Period(str(year), YearRange(year, year), [], 1000) for year in range(2000, 2000 + len(spaces))]
    return Model(periods, spaces, same_axes=False)


def ranking_of(spaces, method, **settings):
    plan = plan_ranking(model_of(spaces), method, settings)
    return rank_words(plan, None, Progress())[0]


def rank(spaces, method, **settings):
    return {row["word"]: row for row in ranking_of(spaces, method, **settings).table()}


def unit(matrix):
    return matrix / np.linalg.norm(matrix, axis=1, keepdims=True)


def drifting():
    """Five periods in which every word wanders, each with axes of its own."""
    rng = np.random.default_rng(0)
    walk = 1 + rng.normal(size=(300, 10)) + np.cumsum(rng.normal(0, 0.3, (5, 300, 10)), axis=0)
    return [matrix @ ortho_group.rvs(10, random_state=seed) for seed, matrix in enumerate(walk)]


def with_movers(periods=6):
    """The words stand still but for noise, except that MOVERS turn to face the other way, mostly in the middle."""
    rng = np.random.default_rng(1)
    start = rng.normal(size=(300, 8))
    matrices = start + rng.normal(0, 0.1, (periods, 300, 8))
    aside = np.roll(start[:6], 1, axis=1) * np.tile([1, -1], 4)
    for period, angle in enumerate(np.pi / (1 + np.exp(np.linspace(3, -3, periods)))):
        matrices[period, :6] = np.cos(angle) * start[:6] + np.sin(angle) * aside
    return [matrix @ ortho_group.rvs(8, random_state=seed) for seed, matrix in enumerate(matrices)]


def write_web_archive(folder, periods=6):
    """The UK Web Archive's layout."""
    folder.mkdir(parents=True)
    for year, matrix in enumerate(with_movers(periods), 2000):
        lines = (",".join([word, *(f"{x:.5f}" for x in row)]) for word, row in zip(WORDS, matrix, strict=True))
        (folder / f"vectors_{year}.csv").write_text("\n".join(lines))
    (folder / "word_labels.csv").write_text("".join(f"{w},{'change' if w in MOVERS else 'static'}\n" for w in WORDS))
    return folder
