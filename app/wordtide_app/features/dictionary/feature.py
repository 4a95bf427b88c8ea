"""The sidebar section, the page and the menu command of a dictionary."""

from wordtide import StoredDictionary
from wordtide_app.features.base import Command, Feature
from wordtide_app.features.dictionary.page import DictionaryPage
from wordtide_app.features.dictionary.wizard import DictionaryWizard

DICTIONARY = Feature(
    StoredDictionary,
    "Dictionaries",
    lambda dictionary, project, commands: DictionaryPage(dictionary, project),
    Command(
        "import_dictionary",
        "Corpus",
        "Import a dictionar&y…",
        lambda context: DictionaryWizard(context.window, context.project),
        lambda context: context.open_project,
    ),
)
