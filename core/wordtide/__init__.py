"""Wordtide's engine: from dated texts to the words that changed.

The names below, with the members that the manual's python.md lists, are the public API. The rest may change.
"""

import os

# On macOS, NumPy's BLAS is Accelerate, which threadpoolctl cannot limit to one thread. This must precede its loading.
os.environ.setdefault("VECLIB_MAXIMUM_THREADS", "1")

from wordtide.api import Project
from wordtide.errors import WordtideError
from wordtide.example import build_example
from wordtide.progress import Progress
from wordtide.results.campaign.stored import StoredCampaign
from wordtide.results.comparison.stored import StoredComparison
from wordtide.results.corpus.stored import StoredCorpus
from wordtide.results.dictionary.stored import StoredDictionary
from wordtide.results.evaluation.stored import StoredEvaluation
from wordtide.results.experiment.stored import StoredExperiment
from wordtide.results.model.stored import StoredModel
from wordtide.results.ranking.stored import StoredRanking, StoredStability
from wordtide.results.rescoring.stored import StoredRescoring
from wordtide.senses.word_senses import Senses
from wordtide.table import Table
from wordtide.uses.contextual.hub import download_encoder
from wordtide.version import __version__

__all__ = [
    "Progress",
    "Project",
    "Senses",
    "StoredCampaign",
    "StoredComparison",
    "StoredCorpus",
    "StoredDictionary",
    "StoredEvaluation",
    "StoredExperiment",
    "StoredModel",
    "StoredRanking",
    "StoredRescoring",
    "StoredStability",
    "Table",
    "WordtideError",
    "__version__",
    "build_example",
    "download_encoder",
]
