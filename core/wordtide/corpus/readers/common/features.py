"""The morphology of each tag set, as features of Universal Dependencies in CoNLL-U's form: “Case=Dat|Number=Plur”.

Tenses follow UD's Perseus treebank, in which the imperfect and the perfect are Tense=Past with an Aspect. That treebank
gives the aorist no Aspect. Here it has Aspect=Aor, so that it can be asked for.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache

_CACHED_TAGS = 20_000

_PERSON = {digit: f"Person={digit}" for digit in "123"}
_NUMBER = {"s": "Number=Sing", "d": "Number=Dual", "p": "Number=Plur"}
_TENSE = {
    "p": "Tense=Pres",
    "i": "Tense=Past|Aspect=Imp",
    "a": "Tense=Past|Aspect=Aor",
    "r": "Tense=Past|Aspect=Perf",
    "s": "Tense=Past|Aspect=Res",
    "u": "Tense=Past",
    "l": "Tense=Pqp",
    "f": "Tense=Fut",
    "t": "Tense=Fut|Aspect=Perf",
}
_MOOD = {
    "i": "VerbForm=Fin|Mood=Ind",
    "s": "VerbForm=Fin|Mood=Sub",
    "o": "VerbForm=Fin|Mood=Opt",
    "m": "VerbForm=Fin|Mood=Imp",
    "n": "VerbForm=Inf",
    "p": "VerbForm=Part",
    "d": "VerbForm=Ger",
    "g": "VerbForm=Gdv",
    "u": "VerbForm=Sup",
    "t": "VerbForm=Fin",
    "e": "VerbForm=Fin|Mood=Ind,Sub",
    "f": "VerbForm=Fin|Mood=Imp,Ind",
    "h": "VerbForm=Fin|Mood=Imp,Sub",
}
_VOICE = {"a": "Voice=Act", "m": "Voice=Mid", "p": "Voice=Pass", "e": "Voice=Mid,Pass", "d": "Voice=Pass"}
_GENDER = {
    **{"m": "Gender=Masc", "f": "Gender=Fem", "n": "Gender=Neut", "c": "Gender=Com"},
    **{"p": "Gender=Fem,Masc", "o": "Gender=Masc,Neut", "r": "Gender=Fem,Neut", "q": "Gender=Fem,Masc,Neut"},
}
_CASE = {
    **{"n": "Case=Nom", "g": "Case=Gen", "d": "Case=Dat", "a": "Case=Acc", "v": "Case=Voc"},
    **{"b": "Case=Abl", "l": "Case=Loc", "i": "Case=Ins", "o": "Case=Obl"},
    **{"c": "Case=Dat,Gen", "e": "Case=Acc,Dat"},
}
_DEGREE = {"p": "Degree=Pos", "c": "Degree=Cmp", "s": "Degree=Sup"}
_STRENGTH = {"w": "Strength=Weak", "s": "Strength=Strong", "t": "Strength=Strong,Weak"}
# The places of PROIEL's tags, under their names in its CoNLL-X. AGDT's tags have the first eight.
_PLACES = {
    **{"PERS": _PERSON, "NUMB": _NUMBER, "TENS": _TENSE, "MOOD": _MOOD, "VOIC": _VOICE},
    **{"GEND": _GENDER, "CASE": _CASE, "DEGR": _DEGREE, "STRE": _STRENGTH},
}

# The abbreviations of Morpheus, which Diorisis keeps, and those of TreeTagger and RFTagger.
_NOMINAL_ABBREVIATIONS = {
    **{"sg": _NUMBER["s"], "dual": _NUMBER["d"], "pl": _NUMBER["p"]},
    **{"masc": _GENDER["m"], "fem": _GENDER["f"], "neut": _GENDER["n"]},
    **{"nom": _CASE["n"], "gen": _CASE["g"], "dat": _CASE["d"], "acc": _CASE["a"], "voc": _CASE["v"]},
    **{"abl": _CASE["b"], "loc": _CASE["l"]},
    **{name: _PERSON[name[0]] for name in ("1", "2", "3", "1st", "2nd", "3rd")},
}
_DEGREE_ABBREVIATIONS = {
    **{"pos": _DEGREE["p"], "com": _DEGREE["c"], "comp": _DEGREE["c"], "irreg_comp": _DEGREE["c"]},
    **{"sup": _DEGREE["s"], "superl": _DEGREE["s"], "irreg_superl": _DEGREE["s"]},
}
_VERBAL_ABBREVIATIONS = {
    **{"pres": _TENSE["p"], "imperf": _TENSE["i"], "impf": _TENSE["i"], "aor": _TENSE["a"], "perf": _TENSE["r"]},
    **{"past": _TENSE["u"], "plup": _TENSE["l"], "fut": _TENSE["f"], "futu": _TENSE["f"], "futperf": _TENSE["t"]},
    **{"ind": _MOOD["i"], "sub": _MOOD["s"], "subj": _MOOD["s"], "opt": _MOOD["o"], "imperat": _MOOD["m"]},
    **{"inf": _MOOD["n"], "part": _MOOD["p"], "ptc": _MOOD["p"], "ger": _MOOD["d"], "ged": _MOOD["g"]},
    **{"act": _VOICE["a"], "mid": _VOICE["m"], "pass": _VOICE["p"], "mp": _VOICE["e"]},
}
# “Ind” is the indicative only in a verb's tag, and “Comp” the comparative only in an adjective's or an adverb's.
_ABBREVIATIONS = {
    "verb": _NOMINAL_ABBREVIATIONS | _VERBAL_ABBREVIATIONS,
    "adjective": _NOMINAL_ABBREVIATIONS | _DEGREE_ABBREVIATIONS,
    "adverb": _DEGREE_ABBREVIATIONS,
}

_PENN_TAGS = {
    "NN|NNP|NP": "Number=Sing",
    "NNS|NNPS|NPS": "Number=Plur",
    "JJ": "Degree=Pos",
    "JJR|RBR": "Degree=Cmp",
    "JJS|RBS": "Degree=Sup",
    "V[BHV]D": "Tense=Past|VerbForm=Fin",
    "V[BHV]G": "VerbForm=Ger",
    "V[BHV]N": "Tense=Past|VerbForm=Part",
    "V[BHV]P": "Tense=Pres|VerbForm=Fin",
    "V[BHV]Z": "Number=Sing|Person=3|Tense=Pres|VerbForm=Fin",
}

_AGDT_TAG = re.compile(r"[-_a-z][-_123][-_a-z]{7}")
_PAIR = re.compile(r"(?<![^|;\s])([A-Za-z]+(?:\[[a-z0-9]+\])?)=([A-Za-z0-9]+(?:,[A-Za-z0-9]+)*)")
_NOT_FEATURES = frozenset({"UPosTag", "SpaceAfter"})


def _values(tags: Iterable[str]) -> dict[str, set[str]]:
    """Return all the values that some tags in CoNLL-U's form give to each feature."""
    values = defaultdict[str, set[str]](set)
    for tag in tags:
        for feature, options in _PAIR.findall(tag):
            values[_capitalised(feature)].update(map(_capitalised, options.split(",")))
    return values


def _capitalised(name: str) -> str:
    """Return a name as UD writes it, if a file has it all in one letter case."""
    if name.lower() == "verbform":
        return "VerbForm"
    return name.capitalize() if name.islower() or name.isupper() else name


def _written(values: Mapping[str, set[str]]) -> str:
    features = sorted(values.keys() - _NOT_FEATURES, key=str.lower)
    return "|".join(f"{feature}={','.join(sorted(values[feature]))}" for feature in features)


@lru_cache(maxsize=_CACHED_TAGS)
def positional_features(letters: str) -> str:
    """Return the features of PROIEL's morphology, or of an AGDT tag without its part of speech."""
    places = zip(_PLACES.values(), letters.lower(), strict=False)
    return _written(_values(place.get(letter, "") for place, letter in places))


@lru_cache(maxsize=_CACHED_TAGS)
def listed_features(cell: str) -> str:
    """Return the features that are listed as “Case=Dat|Number=Plur”, or as PROIEL's “CASEd|NUMBp”."""
    from_proiel = [_PLACES.get(each[:4], {}).get(each[4:], "") for each in cell.split("|")]
    return _written(_values([cell, *from_proiel]))


@lru_cache(maxsize=_CACHED_TAGS)
def abbreviated_features(analyses: tuple[str, ...], part_of_speech: str) -> str:
    """Return the features of a word's possible analyses, each in abbreviations such as “neut nom/acc sg (attic)”.

    A feature has all the values that the analyses allow. It is left out if one of them lacks it, since a form that
    may be a participle or a finite verb is not known to have a case.
    """
    known = _ABBREVIATIONS.get(part_of_speech, _NOMINAL_ABBREVIATIONS)
    options = []
    for analysis in analyses:
        abbreviations = re.split(r"[\s/.:]+", analysis.partition("(")[0].lower())
        options.append(_values(known.get(each, "") for each in abbreviations))
    shared = set.intersection(*map(set, options)) if options else set()
    return _written({feature: {value for each in options for value in each[feature]} for feature in shared})


@lru_cache(maxsize=_CACHED_TAGS)
def tag_features(tag: str, part_of_speech: str) -> str:
    """Return the features of a tag of any set that says what they are: UD's, AGDT's, or one such as “N.Nom.Sg”."""
    if _AGDT_TAG.fullmatch(tag) and "-" in tag:
        return positional_features(tag[1:])
    if not any(map(str.isalpha, tag)):  # an id or a head, whose digits are no persons
        return ""
    after_part_of_speech = re.sub(r"^[A-Z]+\b", "", tag)  # the French NOM is a noun, and no nominative
    return listed_features(tag) or abbreviated_features((after_part_of_speech,), part_of_speech)


@lru_cache(maxsize=_CACHED_TAGS)
def penn_features(tag: str) -> str:
    """Return the features of a tag of the Penn Treebank, or of TreeTagger's variant of it."""
    return next((features for pattern, features in _PENN_TAGS.items() if re.fullmatch(pattern, tag)), "")
