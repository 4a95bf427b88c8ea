"""A ranking's recipe, as a paragraph for a paper, with the works that it cites."""

import tomllib
from collections.abc import Iterator
from importlib import resources

from wordtide.change.meaning.estimates import BAR
from wordtide.change.meaning.size import RESAMPLES
from wordtide.change.plan import METHODS
from wordtide.change.significance.evidence import SOME_Q, STRONG_Q
from wordtide.change.significance.units import unit_noun, what_is_shuffled
from wordtide.corpus.words.languages import languages
from wordtide.errors import counted, some_of
from wordtide.models.kinds import KINDS
from wordtide.models.space import is_sparse
from wordtide.results.model.stored import StoredModel
from wordtide.results.ranking.stored import StoredRanking
from wordtide.settings import Values
from wordtide.uses.encoders.company import DIMENSIONS
from wordtide.uses.sample import REACH


class Bibliography:
    def __init__(self) -> None:
        text = (resources.files("wordtide_resources") / "works.toml").read_text(encoding="utf-8")
        self._works, self._cited = tomllib.loads(text)["work"], set[str]()

    def cite(self, step: str) -> str:
        """Like “ (Breiman 2001)”, or nothing."""
        works = [work for work in self._works if step in work["for"]]
        self._cited.update(work["full"] for work in works)
        return f" ({'; '.join(work['short'] for work in works)})" if works else ""

    @property
    def cited(self) -> list[str]:
        return sorted(self._cited)


def methods_paragraph(ranking: StoredRanking, works: Bibliography) -> str:
    # Meaning takes its periods and its words from the model, but none of its vectors.
    training = () if ranking.data.own_changes else _training(ranking.model, works)
    sentences = (*_text(ranking.model), *training, *_ranking(ranking, works))
    return " ".join((*sentences, f"The analysis was made with Wordtide {ranking.recipe['versions']['wordtide']}."))


def _listed(settings: Values) -> str:
    return ", ".join(f"{key} = {str(value).lower()}" for key, value in settings.items() if value is not None)


def _text(model: StoredModel) -> Iterator[str]:
    periods = model.data.periods
    names = [period.name for period in periods]
    span = "; ".join(names) if len(names) <= 6 else f"from {names[0]} to {names[-1]}"
    division = f"{counted(len(periods), 'period' if periods[0].years else 'group')} ({span})"
    if model.corpus is None:
        yield f"Ready-made word vectors, “{model.name}”, were imported for {division}."
        return
    documents, rules = sum(len(period.documents) for period in periods), model.corpus.data.rules
    where = (
        f"{key}: {each if isinstance(each, str) else some_of(each, 20)}" for key, each in model.recipe["where"].items()
    )
    subset = f" ({'; '.join(where)})" if model.recipe["where"] else ""
    language = f" of {languages()[rules.language].name}" if rules.language else ""
    yield (
        f"From the corpus “{model.corpus.name}”, {counted(documents, 'document')}{subset} with "
        f"{sum(period.tokens for period in periods):,} words{language} were divided into {division}."
    )
    if rules.lemmatise:
        yield "Words that the files gave no lemma were lemmatised with simplemma."
    elif rules.given_lemmas and model.corpus.data.store.has("lemma.json"):
        yield "Words were counted by the lemmas that the files give."
    if rules.stopwords:
        yield f"A list of {counted(len(rules.stopwords), 'stop word')} was left out."


def _training(model: StoredModel, works: Bibliography) -> Iterator[str]:
    if (kind := model.recipe["kind"]) in KINDS:
        yield (
            f"Each part of the corpus got a word space of its own, of the kind “{KINDS[kind].label}”"
            f"{works.cite(kind)}, with {_listed(model.recipe['settings'])}."
        )
    if not model.data.same_axes and not is_sparse(model.data.spaces[0].matrix):
        yield f"The spaces were rotated onto each other{works.cite('rotation')}."


def _ranking(ranking: StoredRanking, works: Bibliography) -> Iterator[str]:
    recipe, data = ranking.recipe, ranking.data
    method, chosen = METHODS[recipe["method"]], recipe.get("chosen")
    own = {
        key: value
        for key, value in recipe["settings"].items()
        if key not in ("test", "shuffle", "within", "scale", "encoder")
    }
    # The descriptions are written to stand under a method's name, so most have no subject.
    does = method.description
    if not does.startswith("A "):
        does = f"It {does[0].lower()}{does[1:]}".replace("It like ", "It is like ")
    yield (
        f"Then {counted(len(data.words), 'word')} were ranked by the method “{method.label}”{works.cite(method.key)}, "
        f"with {_listed(own | (chosen or {}))}. {does}"
    )
    if recipe["settings"]["scale"] == "relative" and ranking.model.corpus:
        yield f"Rare words move more by chance{works.cite('relative')}, so each was set against equally frequent ones."
    if data.changes:
        yield (
            f"Each use was represented by the words around it, in one space of {DIMENSIONS} dimensions for all periods"
            f"{works.cite('ppmi')}. The size of a change has a 95% range, from {RESAMPLES} resamples of its "
            f"{unit_noun(recipe['test'])}s{works.cite('resampling')}."
        )
    if evidence := data.evidence:
        yield (
            f"A permutation test compared each word's contexts ({REACH} words on either side, within the sentence) "
            f"across its best cut, and shuffled {what_is_shuffled(recipe['test'])}{works.cite('shuffling')}. "
            f"The p-values were corrected for false discovery{works.cite('false discovery')}: {evidence.passed:,} of "
            f"{counted(evidence.tested, 'tested word')} had q < {SOME_Q}, and strong evidence means q < {STRONG_Q}. "
            f"Contexts gained and lost are ordered by log-likelihood{works.cite('contexts')}."
        )
    if data.changes and data.evidence:
        yield (
            f"A word was said to stand out if it passed the test, and its whole range lay above {BAR:.0%} of equally "
            f"frequent words. That held for {counted(data.changes.standing_out, 'word')}."
        )
    if (check := ranking.stability) and check.data.runs:
        yield (
            f"Training and ranking were repeated {counted(check.data.runs, 'time')} with other seeds, on documents "
            "drawn with replacement within each period. Ranges run from the 10th to the 90th percentile of those runs."
        )
