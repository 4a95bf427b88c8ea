"""All that the window may use of this package. It is no part of the public API."""

from wordtide.project.conflicts import Conflict
from wordtide.project.deletion import Deletion
from wordtide.project.folder import (
    ENDING,
    ProjectFolder,
    awaits_first_import,
    check_room_for_project,
    find_marker,
    lacks_its_marker,
    missing_folders,
)
from wordtide.project.naming import default_source_name, first_free_name
from wordtide.project.notebook import GENERAL, Notebook, Pin
from wordtide.project.recipe_files import RecipeFile, fits_a_file, write_recipe
from wordtide.project.repeating import Repetition, plan_repetition
from wordtide.project.result import HOW_TO_MERGE, Result, UnreadableResult
from wordtide.project.syncing.cautions import describe_copies
from wordtide.project.updating import can_be_updated, plan_update
from wordtide.project.word_sets import WordSet, save_view, save_word_set, saved_views, word_set, word_sets
