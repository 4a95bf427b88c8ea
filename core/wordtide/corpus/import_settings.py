"""What the user can decide about an import."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from wordtide.corpus.decoding import ENCODINGS, read_text
from wordtide.corpus.languages import find_language
from wordtide.corpus.lexicon import WordRules
from wordtide.errors import WordtideError
from wordtide.settings import Setting, Values, resolve

DATE_SETTINGS = (
    Setting(
        "dates_from",
        str,
        "auto",
        "Take dates from",
        "Where each document's date stands. When there is a table, its dates win over those in names.",
        choices={
            "auto": "The table, else the file's name, else its folder's",
            "name": "The table, else the file's name",
            "folder": "The table, else the folder's name",
            "table": "The table only",
        },
        advanced=False,
    ),
    Setting(
        "early_years",
        bool,
        False,
        "Numbers below 1000 in names are years CE",
        "Off, such numbers count as serial numbers unless they have a sign or an era, like -0431 or 79 AD.",
        advanced=False,
    ),
)
TABLE_SETTINGS = (
    Setting(
        "key_column",
        str,
        None,
        "Column that names the file",
        "The table's column of file names. Join columns with + when each is a part of the name: Country+Year.",
    ),
    Setting(
        "date_column",
        str,
        None,
        "Column with the date",
        "The table's column of dates. Join two with + when they are the first and the last year: From+To.",
    ),
)
WORD_SETTINGS = (
    Setting(
        "drop_function_words",
        bool,
        True,
        "Leave out the language's function words",
        "Articles, pronouns, prepositions and the like say little about meaning. Needs a language.",
        advanced=False,
    ),
    Setting(
        "lemmatise",
        bool,
        True,
        "Count inflected forms as one word (lemmatise)",
        "Looks each form up in simplemma's dictionary, which ignores context and so makes some mistakes. "
        "Needs a language, and does not apply to texts that are already split into words.",
        advanced=False,
    ),
    Setting(
        "tokenised",
        bool,
        False,
        "The texts are already split into words or lemmas",
        "Reads a sentence a line, split at spaces. Only punctuation is dropped, and letter case is kept.",
    ),
    Setting(
        "numbers",
        bool,
        False,
        "Count numbers as words",
        "Off, figures such as years and paragraph numbers are passed over in running text.",
    ),
    Setting(
        "encoding",
        str,
        "auto",
        "Encoding",
        "How the files store their letters. Choose one if the preview shows the wrong letters.",
        choices=ENCODINGS,
    ),
)
IMPORT_SETTINGS = DATE_SETTINGS + TABLE_SETTINGS + WORD_SETTINGS


@dataclass(frozen=True)
class ImportRequest:
    paths: Sequence[Path]
    metadata: Path | None = None
    language: str | None = None
    stopwords: Path | None = None
    given: Values = field(default_factory=dict)

    def settings(self) -> Values:
        return resolve(IMPORT_SETTINGS, self.given)

    def word_rules(self) -> WordRules:
        settings = self.settings()
        language = find_language(self.language) if self.language else None
        if language is None and settings["lemmatise"] and self.given.get("lemmatise") is not None:
            raise WordtideError("Lemmatising needs a language. Choose one.")
        stopwords = _read_stop_list(self.stopwords) if self.stopwords else []
        if language and settings["drop_function_words"]:
            stopwords += language.function_words
        return WordRules(
            language=language.code if language else None,
            lowercase=not settings["tokenised"],
            lemmatise=language is not None and settings["lemmatise"] and not settings["tokenised"],
            same_letters=language.same_letters if language else {},
            capital_nouns=language is not None and language.capital_nouns,
            lemmas_are_common=language is not None and language.lemmas_are_common,
            stopwords=sorted(set(stopwords)),
        )


def _read_stop_list(path: Path) -> list[str]:
    """Words parted by line ends, spaces, commas or semicolons. A # that starts a word starts a comment."""
    text = re.sub(r"(?<!\S)#[^\r\n]*", "", read_text(path)[0])
    return [word for word in re.split(r'[\s,;"]+', text) if word]
