"""The sidebar section, the page and the menu commands of a comparison of models."""

from wordtide import StoredComparison
from wordtide_app.features.base import Command, Feature, needs_result
from wordtide_app.features.comparison.page import ComparisonPage
from wordtide_app.features.comparison.wizard import ComparisonWizard

COMPARISON = Feature(
    StoredComparison,
    "Benchmarks",
    ComparisonPage,
    Command(
        "compare",
        "Models",
        "&Compare models on a benchmark…",
        lambda context: ComparisonWizard(context.window, context.project, context.shown_result),
        needs_result("model"),
    ),
)
