"""All that the window may use of this package. It is no part of the public API."""

from wordtide.models.base import REPEATABLE, SYNTACTIC, WINDOW, cores_per_period
from wordtide.models.kinds import KINDS, recommend
from wordtide.models.model import Model
from wordtide.models.presets import PRESETS, USUAL_WINDOWS
from wordtide.models.query.exploring import NEIGHBOUR_COLUMNS, Among, Explorer
from wordtide.models.query.shared_contexts import COLUMNS
from wordtide.models.query.side_by_side import SideBySide, side_by_side
from wordtide.models.query.word_map import MOST_WORDS, WordMap, word_map
from wordtide.models.space import is_sparse
from wordtide.models.training import MODEL_SETTINGS, TrainingPlan, missing_trees, plan_training
from wordtide.models.vector_files.importing import VectorPlan, plan_vectors
from wordtide.models.vector_files.reading import VECTOR_ENCODING, first_words
