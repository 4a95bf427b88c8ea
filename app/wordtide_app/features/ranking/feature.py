"""The window's side of a ranking."""

from wordtide import StoredRanking
from wordtide_app.features.base import Command, Feature, given
from wordtide_app.features.ranking.page import RankingPage
from wordtide_app.features.ranking.wizard import RankingWizard

RANKING = Feature(
    StoredRanking,
    "Rankings",
    RankingPage,
    Command(
        "rank",
        "Analyse",
        "Find &changes…",
        lambda here: RankingWizard(here.window, here.project, here.behind.model),
        given("model"),
        keys="Ctrl+R",
        tool="Find changes",
    ),
)
