"""The sidebar section, the page and the menu commands of an evaluation."""

from wordtide import StoredEvaluation
from wordtide_app.features.base import Command, Feature, needs_result
from wordtide_app.features.evaluation.page import EvaluationPage
from wordtide_app.features.evaluation.wizard import EvaluationWizard

EVALUATION = Feature(
    StoredEvaluation,
    "Benchmarks",
    lambda evaluation, project, commands: EvaluationPage(evaluation),
    Command(
        "evaluate",
        "Analyse",
        "&Score rankings…",
        lambda context: EvaluationWizard(context.window, context.project, context.shown_result),
        needs_result("ranking"),
    ),
)
