"""All that the window may use of this package. It is no part of the public API."""

from wordtide.benchmarks.agreement import Agreement, agreement
from wordtide.benchmarks.campaigns.designs import CAMPAIGN_SETTINGS
from wordtide.benchmarks.campaigns.exchange import merge
from wordtide.benchmarks.campaigns.exports import labelled
from wordtide.benchmarks.campaigns.ledger import Judgment, Ledger
from wordtide.benchmarks.campaigns.outcome import CampaignOutcome
from wordtide.benchmarks.campaigns.reliability import LEVELS
from wordtide.benchmarks.campaigns.store import TASK_ENDING, CampaignFile
from wordtide.benchmarks.campaigns.tasks import (
    DUREL,
    DUREL_SCALE,
    PROPOSE,
    RATE,
    SENSE,
    TASKS,
    Design,
    Item,
    Passage,
    checked_answer,
    shown,
)
from wordtide.benchmarks.campaigns.to_senses import is_about
from wordtide.benchmarks.evaluation import EvaluationPlan, Measurement, plan_evaluation
from wordtide.benchmarks.experiment import (
    COMMON_SETTINGS,
    EXPERIMENT_SETTINGS,
    ExperimentPlan,
    Outcome,
    plan_experiment,
    usual_methods,
)
from wordtide.benchmarks.gold import read_gold
from wordtide.benchmarks.resampling import frequency_bias
from wordtide.benchmarks.sweeps import SWEEPS, applies
from wordtide.benchmarks.words.answers import NEIGHBOURS_KEPT
from wordtide.benchmarks.words.benchmark import Pair, WordBenchmark
from wordtide.benchmarks.words.breakdown import DIVISIONS, parts
from wordtide.benchmarks.words.columns import COLUMN_SETTINGS, HEADINGS, NONE
from wordtide.benchmarks.words.plan import NEAR_MATCHES, USUAL_KS, ComparisonPlan, plan_comparison
from wordtide.benchmarks.words.reading import READING_SETTINGS, RELATED_FROM, as_sheet
from wordtide.benchmarks.words.standings import LEVEL, SCOPES, Standing
