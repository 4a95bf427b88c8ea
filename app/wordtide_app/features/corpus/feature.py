"""The sidebar section, the page and the menu commands of a corpus."""

from wordtide import StoredCorpus
from wordtide_app.features.base import Command, Feature
from wordtide_app.features.corpus.page import CorpusPage
from wordtide_app.features.corpus.wizards.add_texts import AddTextsWizard
from wordtide_app.features.corpus.wizards.import_texts import ImportWizard
from wordtide_app.features.corpus.wizards.join_table import JoinTableWizard
from wordtide_app.features.corpus.wizards.prepare_words import PrepareWordsWizard
from wordtide_app.features.corpus.wizards.read_morphology import ReadMorphologyWizard

CORPUS = Feature(
    StoredCorpus,
    "Corpora",
    lambda corpus, project, commands: CorpusPage(corpus, project, commands),
    Command(
        "import_texts",
        "Corpus",
        "&Import texts…",
        lambda context: ImportWizard(context.window, context.open_project, []),
        keys="Ctrl+I",
        tool="Import texts",
    ),
    Command(
        "add_texts",
        "Corpus",
        "&Add texts…",
        lambda context: AddTextsWizard(context.window, context.project, context.newest_corpus),
        lambda context: context.lineage.corpus,
    ),
    Command(
        "read_morphology",
        "Corpus",
        "Read its &morphology…",
        lambda context: ReadMorphologyWizard(context.window, context.project, context.newest_corpus),
        lambda context: context.lineage.corpus,
    ),
    Command(
        "prepare_words",
        "Corpus",
        "&Prepare words…",
        lambda context: PrepareWordsWizard(context.window, context.project, context.newest_corpus),
        lambda context: context.lineage.corpus,
    ),
    Command(
        "join_table",
        "Corpus",
        "&Dates from a table…",
        lambda context: JoinTableWizard(context.window, context.project, context.newest_corpus),
        lambda context: context.lineage.corpus,
    ),
)
