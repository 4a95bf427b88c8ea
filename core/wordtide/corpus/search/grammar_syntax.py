"""The spelling of features and relations in a query: `[Case=Dat,Number=Plur]` and `>obj`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from wordtide.errors import WordtideError

HAS = "="
IS_EXACTLY = "=="
HAS_NOT = "!="
TO_DEPENDENT = ">"
TO_HEAD = "<"
EITHER_WAY = "<>"
ANY_LINK = "*"
NO_LINK = "-"

# A feature's name may have brackets of its own, as Number[psor] does. Brackets with no “=” are an editor's.
FEATURES_OPENING = re.compile(r"\[(?>(?:[^\[\]=\n]|\[\w+\])*)=")
FEATURES = re.compile(rf"{FEATURES_OPENING.pattern}(?>(?:[^\[\]\n]|\[\w+\])*)\]")
_FEATURE_TEST = re.compile(r"([^=!]+?)\s*(==|!=|=)([^=!]+)")
_OPERATOR = re.compile(r"(<>|>|<)(=?)([A-Za-z][\w:.@-]*(?:\|\w[\w:.@-]*)*)?(/?)")


class FeatureTest(NamedTuple):
    """One condition on a word's morphology."""

    feature: str
    comparison: str
    options: list[list[str]]
    """Any of these will do. An option with several values is an ambiguous one, such as middle or passive."""


class Operator(NamedTuple):
    """A relation between two words of a query."""

    direction: str
    relations: list[str]
    """Any of these will do. With none, any but coordination does."""
    is_exact: bool
    """Whether subtypes, such as nsubj:pass for nsubj, are left out."""
    link: str = ""
    """The preposition or subordinator between the words, ANY_LINK or NO_LINK; or empty if that does not matter."""


def feature_tests(bracketed: str) -> list[FeatureTest]:
    """Return the conditions of a match of FEATURES, or raise."""
    tests = []
    # A comma that no feature follows joins the values of an ambiguous form, as it does in CoNLL-U.
    for piece in re.split(r"[,;&|](?=[^,;&|]*=)", bracketed[1:-1]):
        match = _FEATURE_TEST.fullmatch(piece.strip())
        listed = match[3].split("|") if match else [""]
        options = [[value.strip() for value in re.split("[+,]", option)] for option in listed]
        if not match or not all(map(all, options)):
            raise WordtideError("Give each feature a value, as in [Case=Dat,Number=Plur].")
        tests.append(FeatureTest(match[1], match[2], options))
    return tests


def read_operator(query: str, position: int) -> tuple[Operator, int, bool]:
    """Return the operator that starts at a position, its end, and whether a link is to follow."""
    match = _OPERATOR.match(query, position)
    assert match, "the caller has seen its sign"
    return Operator(match[1], match[3].split("|") if match[3] else [], bool(match[2])), match.end(), bool(match[4])


def feature_condition(feature: str, value: str, exact: bool = False) -> str:
    """Return the brackets that ask for one of a corpus's values. With `exact`, Mid does not find Mid,Pass too."""
    return f"[{feature}{IS_EXACTLY if exact else HAS}{value.replace(',', '+')}]"


def relation_operator(direction: str, relations: Sequence[str], link: str = "") -> str:
    """Return the operator for any of these relations. `link` is as in `Operator`."""
    if link and not re.fullmatch(r"[\w*'’#-]+", link):
        link = f'"{link}"'
    return f"{direction}{'|'.join(relations)}{'/' if link else ''}{link}"
