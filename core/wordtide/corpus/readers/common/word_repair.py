"""Mending GLAUx's ill-formed words, such as form=\"\"\" and form_original="<πω>", for a strict parser."""

import re
from html.entities import html5

_ENTITY = r"&(?:amp|lt|gt|quot|apos|#\d+|#x[\dA-Fa-f]+);"
_VALID_VALUE = rf"""(?:"[^"<&]*+(?>(?:{_ENTITY}[^"<&]*+)*)"|'[^'<&]*+(?>(?:{_ENTITY}[^'<&]*+)*)')"""
# A tag with content may end in > alone, but not where that is still inside a value: form="">" … "/>
_VALID_END = r'(?:/>|>(?!(?:(?!<[\w/]\w\w).)*"\s*/>))'
_FAULTY_WORD = re.compile(
    rf'<word(?!(?>(?:\s++[\w:]++\s*+=\s*+{_VALID_VALUE})*)\s*+{_VALID_END})( [^\n]{{0,3000}}?")(?=\s*/>)'
)
# A value ends at the quotation mark that the next attribute follows, or at the last one.
_ATTRIBUTE = re.compile(r'(\s+[\w:]+=")(.*?)"(?=\s+[\w:]+="|$)')
_NAMED_CHARACTER = re.compile(rf"(?!{_ENTITY})&(\w+;)")
_BARE_AMPERSAND = re.compile(rf"(?!{_ENTITY})&")


def _escape_attribute(attribute: re.Match[str]) -> str:
    # In an attribute, the parser would drop an entity that it does not know, silently.
    value = _NAMED_CHARACTER.sub(lambda name: html5.get(name[1], name[0]), attribute[2])
    value = _BARE_AMPERSAND.sub("&amp;", value).replace("<", "&lt;").replace('"', "&quot;")
    return f'{attribute[1]}{value}"'


def repair_words(text: str) -> tuple[str, int]:
    """Return the text with its words well-formed and on the same lines, and the number that were mended."""
    return _FAULTY_WORD.subn(lambda word: "<word" + _ATTRIBUTE.sub(_escape_attribute, word[1]), text)
