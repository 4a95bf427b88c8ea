"""A query in plain words, for a title or a legend."""

from wordtide.corpus.grammar.feature_names import feature_name, value_name
from wordtide.corpus.grammar.relation_names import CONJUNCTS, relation_name
from wordtide.corpus.search.grammar_syntax import (
    ANY_LINK,
    EITHER_WAY,
    HAS_NOT,
    IS_EXACTLY,
    NO_LINK,
    TO_DEPENDENT,
    FeatureTest,
)
from wordtide.corpus.search.syntax import (
    FORM,
    PASSAGES,
    SENSE,
    SET,
    Either,
    Inflected,
    Near,
    Node,
    Phrase,
    Related,
    Term,
    parse,
)
from wordtide.errors import WordtideError
from wordtide.wording import with_article

_NAMED_AFTER_VALUE = ("Voice", "Tense", "Aspect")
"""These values need their feature to be understood: “middle voice”, but “dative”."""


def plain_wording(text: str) -> str:
    """Return a query as a short noun phrase, such as “ἔχω with ἡσυχία as its object”. Other text is returned as is."""
    try:
        return _words(parse(text))
    except WordtideError:
        return text


def _words(node: Node) -> str:
    if isinstance(node, Phrase):
        return " ".join(_words(item) if isinstance(item, Term) else f"({_words(item)})" for item in node.items)
    if isinstance(node, Either):
        return " or ".join(map(_words, node.options))
    if isinstance(node, Near):
        return f"{_words(node.subject)} near {_operand(node.other)}"
    if isinstance(node, Inflected):
        return f"{_words(node.subject)} ({', '.join(map(_feature, node.tests))})"
    if isinstance(node, Related):
        joint = " and" if isinstance(node.subject, Related) else ""
        return f"{_words(node.subject)}{joint} {_relation(node)}"
    return _term(node)


def _operand(node: Node) -> str:
    return f"({_words(node)})" if isinstance(node, Near | Related) else _words(node)


def _term(term: Term) -> str:
    if term.field in (SET, PASSAGES):
        return term.text
    if term.field == SENSE:
        word, _, sense = term.text.partition("/")
        return f"{word} (sense: {sense})" if sense else f"the sense {word}"
    if not term.text.strip("*"):
        return f"any {term.part_of_speech or 'word'}"
    text = term.text.replace("*", "-")
    if term.field == FORM:
        text = f"the form {text}"
    return f"{text} as {with_article(term.part_of_speech)}" if term.part_of_speech else text


def _feature(test: FeatureTest) -> str:
    feature = test.feature[:1].upper() + test.feature[1:]
    values = [",".join(value.capitalize() for value in option) for option in test.options]
    text = " or ".join(value_name(feature, value) for value in values)
    if text == " or ".join(values).replace(",", " or "):  # it has no everyday name
        text = f"{feature_name(feature).lower()}: {text}"
    elif feature in _NAMED_AFTER_VALUE:
        text = f"{text} {feature.lower()}"
    if test.comparison == HAS_NOT:
        return f"not {text}"
    is_ambiguous = any("," in value for value in values)
    if is_ambiguous:
        return f"ambiguously {text}"
    return f"unambiguously {text}" if test.comparison == IS_EXACTLY and feature == "Voice" else text


def _relation(node: Related) -> str:
    operator = node.operator
    other = _operand(node.other)
    relations = [each.lower().partition("_")[0] for each in operator.relations]
    role = " or ".join(dict.fromkeys(map(relation_name, relations)))
    if relations and set(relations) <= set(CONJUNCTS):
        text = f"coordinated with {other}"
    elif operator.direction == EITHER_WAY:
        text = f"linked to {other}{f' as {role}' if role else ''}"
    elif operator.direction == TO_DEPENDENT and role and other == "any word":
        text = f"with any {role}"
    elif operator.direction == TO_DEPENDENT:
        text = f"with {other} as its {role}" if role else f"governing {other}"
    else:
        text = f"as {role} of {other}" if role else f"governed by {other}"
    if not operator.link:
        return text
    links = {ANY_LINK: "through a preposition or conjunction", NO_LINK: "directly"}
    return f"{text}, {links.get(operator.link, f'through {operator.link}')}"
