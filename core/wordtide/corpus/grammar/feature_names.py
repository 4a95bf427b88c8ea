"""The everyday names of the features of Universal Dependencies, and of their values."""

_VALUE_NAMES = {
    "Case": {
        "Nom": "nominative",
        "Gen": "genitive",
        "Dat": "dative",
        "Acc": "accusative",
        "Abl": "ablative",
        "Voc": "vocative",
        "Loc": "locative",
        "Ins": "instrumental",
        "Obl": "oblique",
        "Abe": "abessive",
        "Abs": "absolutive",
        "Ade": "adessive",
        "All": "allative",
        "Com": "comitative",
        "Ela": "elative",
        "Erg": "ergative",
        "Ess": "essive",
        "Ill": "illative",
        "Ine": "inessive",
        "Par": "partitive",
        "Tra": "translative",
    },
    "Number": {"Sing": "singular", "Dual": "dual", "Plur": "plural"},
    "Voice": {"Act": "active", "Mid": "middle", "Pass": "passive", "Cau": "causative"},
    "Tense": {"Pres": "present", "Imp": "imperfect", "Past": "past", "Pqp": "pluperfect", "Fut": "future"},
    "Aspect": {
        "Imp": "imperfect(ive)",
        "Aor": "aorist",
        "Perf": "perfect(ive)",
        "Res": "resultative",
        "Prog": "progressive",
        "Prosp": "prospective",
    },
    "Mood": {
        "Ind": "indicative",
        "Sub": "subjunctive",
        "Opt": "optative",
        "Imp": "imperative",
        "Cnd": "conditional",
        "Jus": "jussive",
        "Pot": "potential",
    },
    "VerbForm": {
        "Fin": "finite",
        "Inf": "infinitive",
        "Part": "participle",
        "Ger": "gerund",
        "Gdv": "gerundive",
        "Sup": "supine",
        "Conv": "converb",
        "Vnoun": "verbal noun",
    },
    "Person": {"1": "first person", "2": "second person", "3": "third person"},
    "Gender": {"Masc": "masculine", "Fem": "feminine", "Neut": "neuter", "Com": "common gender"},
    "Degree": {"Pos": "positive", "Cmp": "comparative", "Sup": "superlative", "Abs": "absolute superlative"},
    "Definite": {"Def": "definite", "Ind": "indefinite", "Cons": "construct state"},
    "Animacy": {"Anim": "animate", "Inan": "inanimate", "Hum": "human", "Nhum": "not human"},
    "Polarity": {"Pos": "affirmative", "Neg": "negative"},
    "PronType": {
        "Prs": "personal",
        "Dem": "demonstrative",
        "Rel": "relative",
        "Int": "interrogative",
        "Ind": "indefinite",
        "Rcp": "reciprocal",
        "Art": "article",
        "Neg": "negative",
        "Tot": "total",
    },
    "NumType": {"Card": "cardinal", "Ord": "ordinal"},
    "Poss": {"Yes": "possessive"},
    "Reflex": {"Yes": "reflexive"},
}
_FEATURE_NAMES = {
    "VerbForm": "Verb form",
    "Definite": "Definiteness",
    "PronType": "Kind of pronoun",
    "NumType": "Kind of numeral",
    "Poss": "Possessive",
    "Reflex": "Reflexive",
}


def feature_name(feature: str) -> str:
    """Return a feature's name for a heading, such as “Verb form”. An unknown feature keeps its name."""
    return _FEATURE_NAMES.get(feature, feature)


def value_name(feature: str, value: str) -> str:
    """Return a value's name, such as “dative”, or “middle or passive” for Mid,Pass. An unknown value keeps its name."""
    names = _VALUE_NAMES.get(feature, {})
    return " or ".join(names.get(each, each) for each in value.split(","))


def feature_order(feature: str) -> tuple[int, str]:
    """Return a sort key that puts the features of school grammar first."""
    known = list(_VALUE_NAMES)
    return known.index(feature) if feature in known else len(known), feature


def value_order(feature: str, value: str) -> tuple[list[int], str]:
    """Return a sort key that puts a feature's values in the order of a paradigm."""
    known = list(_VALUE_NAMES.get(feature, {}))
    return [known.index(each) if each in known else len(known) for each in value.split(",")], value
