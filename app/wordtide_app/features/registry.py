"""Every feature, in the order of the sidebar and the menus. A new one is a folder beside this file, and a line here."""

from wordtide_app.features.campaign.feature import CAMPAIGN
from wordtide_app.features.comparison.feature import COMPARISON
from wordtide_app.features.corpus.feature import CORPUS
from wordtide_app.features.corpus.lemmas.dialog import CORRECT_LEMMA
from wordtide_app.features.corpus.tree import SHOW_TREE
from wordtide_app.features.dictionary.feature import DICTIONARY
from wordtide_app.features.evaluation.feature import EVALUATION
from wordtide_app.features.experiment.feature import EXPERIMENT
from wordtide_app.features.model.feature import MODEL
from wordtide_app.features.ranking.feature import RANKING
from wordtide_app.features.rescoring.feature import RESCORING
from wordtide_app.features.stability.feature import STABILITY
from wordtide_app.pages.concepts.similar_passages import FIND_SIMILAR
from wordtide_app.pages.reading.actions import PassageAction

FEATURES = {
    feature.kind: feature
    for feature in (
        CORPUS,
        DICTIONARY,
        MODEL,
        RANKING,
        STABILITY,
        RESCORING,
        COMPARISON,
        EVALUATION,
        EXPERIMENT,
        CAMPAIGN,
    )
}
COMMANDS = [command for feature in FEATURES.values() for command in feature.commands]
PASSAGE_ACTIONS: list[PassageAction] = [FIND_SIMILAR, SHOW_TREE, CORRECT_LEMMA]
