"""Word counts of the real corpora, by plain patterns that share nothing with the readers."""

import html
import re
import unicodedata

_APPARATUS = "note|bibl|head|speaker|label|del|stage|front|back"


def _has_substance(form):
    return any(unicodedata.category(c)[0] in "LN" and unicodedata.category(c) != "Lm" for c in form)


def _texts(folder, pattern):
    return (file.read_text("utf-8-sig") for file in sorted(folder.rglob(pattern)))


def xml_words(folder, pattern="*.xml"):
    """Every <word> or <token> with a letter or digit in its form, unless it was added for the tree's sake."""
    total = 0
    for text in _texts(folder, pattern):
        for tag in re.findall(r"<(?:word|token) (?:.|\n(?!\s*<))*", text):
            form = re.search(r' form(?:_reg)?="(.*?)"[\s/>]', tag)
            if form and not re.search(r'artificial=|insertion_id=|="\[\d+\]"', tag):
                total += _has_substance(re.sub(r"\|\w+:.*?\|", "", html.unescape(form[1])))
    return total


def conll_words(folder, pattern="*.conllu"):
    rows = (line.split("\t") for text in _texts(folder, pattern) for line in text.split("\n"))
    return sum(row[0].isdigit() and _has_substance(row[1]) for row in rows)


def split_words(folder):
    return sum(any(map(str.isalnum, piece)) for text in _texts(folder, "*.txt") for piece in text.split())


def spaced_words(folder):
    """For running text: only near the tokeniser's count, which also parts words at dashes and joins broken ones."""
    has_letter = re.compile("[A-Za-z]").search
    return sum(bool(has_letter(piece)) for text in _texts(folder, "*.txt") for piece in text.split())


def edition_words(folder):
    total = 0
    for text in _texts(folder, "*.xml"):
        body = re.sub(rf"<!--.*?-->|<({_APPARATUS})\b[^>]*(?<!/)>.*?</\1>", "", text[text.index("<body") :], flags=re.S)
        body = re.sub("<[^>]*>", "", re.sub(r"</(l|p|div\d?)>|&mdash;|—", " ", body))
        total += sum(any(map(str.isalpha, piece)) and _has_substance(piece) for piece in html.unescape(body).split())
    return total
