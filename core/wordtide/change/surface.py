"""All that the window may use of this package. It is no part of the public API."""

from wordtide.change.from_uses import evidence, verdicts
from wordtide.change.from_uses.arrivals import TIMES_RARER
from wordtide.change.from_uses.change_points import PASSING, SUDDEN, ChangePoint
from wordtide.change.from_uses.estimator import sparkline_places
from wordtide.change.from_uses.kinds import KINDS
from wordtide.change.from_uses.series import EARLIEST, LATEST, Curve, Reference, WordSeries
from wordtide.change.from_uses.shift import Shift
from wordtide.change.history import Drift, Neighbour
from wordtide.change.learned.search import finished_trials
from wordtide.change.path import WordPath
from wordtide.change.plan import (
    ALL_RANKING_SETTINGS,
    METHODS,
    RANKING_SETTINGS,
    TEXT_SETTINGS,
    RankingPlan,
    find_method,
    recommend,
)
from wordtide.change.prediction import Prediction
from wordtide.change.presets import PRESET
from wordtide.change.ranking import Ranking
from wordtide.change.stability.runs import STABILITY_SETTINGS, StabilityPlan
from wordtide.change.synthetic import DURATIONS
from wordtide.change.training_log import TrainingLog
from wordtide.stats.false_discovery import SOME_Q
from wordtide.uses.contrast import Context
from wordtide.uses.groupings import DOCUMENT, source_choices
from wordtide.uses.sources import SHUFFLE, source_noun, what_a_source_is
from wordtide.uses.timeline import Timeline
