"""The names of dependency relations: as queries spell them, and in everyday words."""

from typing import NamedTuple

COORDINATED = "and"
"""The relation from a first conjunct to each later one, in schemes where both hang from their conjunction."""
CONJUNCTS = (COORDINATED, "conj", "co")
LINKS = ("auxp", "auxc", "coord", "apos")
"""The relations that the Prague scheme gives to the links themselves."""
WITHOUT_PARTNER = ("root", "punct", "auxk", "auxx", "auxg", "dep", "nil", "undefined", "unlinked", "gap")
"""The relations of roots, of punctuation, and of words that were left unanalysed."""


class Role(NamedTuple):
    """What some relations of AGDT, PROIEL and Universal Dependencies have in common."""

    name: str
    """What the dependent is to its head, such as “object”."""
    relations: tuple[str, ...]


_RELATIONS_OF_ROLE = {
    "subject": "sbj sub sb nsubj csubj",
    "object": "obj dobj",
    "indirect object": "iobj",
    "oblique": "obl",
    "agent": "ag",
    "predicate nominal": "pnom",
    "object complement": "ocomp",
    "open complement": "xobj xcomp",
    "complement clause": "comp ccomp",
    "attribute": "atr",
    "adjective modifier": "amod",
    "noun modifier": "nmod",
    "argument of a noun": "narg",
    "partitive": "part",
    "numeral modifier": "nummod",
    "adjective clause": "acl",
    "determiner": "det",
    "adverbial": "adv advmod",
    "adverbial clause": "advcl",
    "predicative adjunct": "atv atvv xadv",
    "conjunct": " ".join(CONJUNCTS),
    "apposition": "apos appos",
    "vocative": "voc vocative",
    "predicate": "pred",
    "parenthesis": "parpred parataxis",
    "external word": "exd",
    "preposition": "auxp case",
    "subordinator": "auxc mark",
    "coordinator": "coord cc",
    "sentence particle": "auxy discourse",
    "emphasising particle": "auxz",
    "auxiliary word": "aux auxv auxr",
    "copula": "cop",
    "expletive": "expl",
    "part of a compound": "compound",
    "part of a name": "flat",
    "part of a fixed phrase": "fixed mwe mwe2",
    "remnant of an ellipsis": "orphan",
    "dislocated word": "dislocated",
    "classifier": "clf",
}
ROLES = [Role(name, tuple(relations.split())) for name, relations in _RELATIONS_OF_ROLE.items()]
"""In the order of a grammar."""
_ROLE_OF_RELATION = {relation: role for role in ROLES for relation in role.relations}


def plain_relation(label: str) -> str:
    """Return a file's label in lower case, without AGDT's marks of coordination and ellipsis: “obj” for OBJ_CO."""
    return label.partition("_")[0].lower() or "dep"


def base_relation(relation: str) -> str:
    """Return a plain relation without its subtype: “nsubj” for nsubj:pass."""
    return relation.partition(":")[0]


def relation_name(relation: str) -> str:
    """Return what a dependent is to its head in a plain relation, such as “object”. An unknown one keeps its name."""
    role = _ROLE_OF_RELATION.get(base_relation(relation))
    return role.name if role else base_relation(relation)
