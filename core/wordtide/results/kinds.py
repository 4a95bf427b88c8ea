"""Every kind of result. A new one is a folder beside this file, a line here, and a feature of the app."""

from wordtide.results.campaign.operations import CAMPAIGN
from wordtide.results.comparison.operations import COMPARISON
from wordtide.results.corpus.operations import CORPUS
from wordtide.results.dictionary.operations import DICTIONARY
from wordtide.results.evaluation.operations import EVALUATION
from wordtide.results.experiment.operations import EXPERIMENT
from wordtide.results.model.operations import MODEL
from wordtide.results.ranking.operations import RANKING
from wordtide.results.ranking.stability import STABILITY
from wordtide.results.rescoring.operations import RESCORING

RESULT_KINDS = (CORPUS, MODEL, RANKING, STABILITY, RESCORING, EVALUATION, EXPERIMENT, COMPARISON, CAMPAIGN, DICTIONARY)
OPERATIONS = {operation.action: operation for kind in RESULT_KINDS for operation in kind.operations}
