"""All that the window may use of this package. It is no part of the public API."""

from wordtide.results.campaign.operations import DEFAULT_NAMES
from wordtide.results.campaign.plans import Sources, plan_campaign
from wordtide.results.comparison.operations import default_comparison_name, word_benchmark
from wordtide.results.comparison.stored import contenders
from wordtide.results.conflicts import BOTH, HOW_TO_SETTLE, campaign_conflicts, describe_conflicts, open_conflicts
from wordtide.results.corpus.definitions import Definitions
from wordtide.results.corpus.query_notes import query_notes
from wordtide.results.corpus.revisions import revised_rules
from wordtide.results.evaluation.operations import default_evaluation_name, entrants, gold_for
from wordtide.results.experiment.operations import EXPERIMENT_NAME
from wordtide.results.kept_work import KeptWork
from wordtide.results.kinds import OPERATIONS
from wordtide.results.lineage import Lineage, for_a_word, lineage
from wordtide.results.model.grids import GridRequest, plan_grid
from wordtide.results.model.operations import model_of, recommended_model
from wordtide.results.model.training_runs import finished_periods
from wordtide.results.ranking.answer import answer, dated, measurements
from wordtide.results.ranking.operations import job_for_corpus, job_for_model
from wordtide.results.ranking.vector_views import (
    Neighbourhood,
    ResampledNeighbours,
    VectorHistory,
    neighbourhood,
    resampled_drift,
    resampled_neighbours,
    vector_history,
)
from wordtide.results.report.own_work import corpus_of
from wordtide.results.rescoring import scores as rescored
from wordtide.results.rescoring.operations import check_plan
from wordtide.results.rescoring.plan import RESCORING_SETTINGS, TOP, plan_rescoring
from wordtide.results.stability.operations import plan_check
