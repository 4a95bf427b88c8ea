"""The sidebar section, the page and the menu commands of a test of methods."""

from wordtide import StoredExperiment
from wordtide_app.features.base import Command, Feature, needs_result
from wordtide_app.features.experiment.page import ExperimentPage
from wordtide_app.features.experiment.wizard import ExperimentWizard

EXPERIMENT = Feature(
    StoredExperiment,
    "Benchmarks",
    lambda experiment, project, commands: ExperimentPage(experiment),
    Command(
        "test_methods",
        "Analyse",
        "&Which method works on my corpus?…",
        lambda context: ExperimentWizard(context.window, context.project, context.lineage.model),
        needs_result("model"),
    ),
)
