"""Language presets: function words, forms of address, and letters that editions spell in two ways."""

import tomllib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import resources

from wordtide.corpus.words.normalise import lower
from wordtide.settings import unknown_name_error

_CERTAIN_FUNCTION_WORD_SHARE = 0.3
_LIKELY_FUNCTION_WORD_SHARE = 0.12


@dataclass(frozen=True)
class Language:
    """A language's preset. Its fields mean the same as in `WordRules`."""

    code: str
    name: str
    function_words: tuple[str, ...] = ()
    same_letters: dict[str, str] = field(default_factory=dict)
    capital_nouns: bool = False
    lemmas_are_common: bool = False
    forms_of_address: Sequence[str] = ()
    clitics: Sequence[str] = ()
    number_words: tuple[str, ...] = ()
    """Common cardinals and ordinals, by which numbers are told in texts without tags."""


@cache
def languages() -> dict[str, Language]:
    """Return all of the lemmatiser's languages by code, in the order of their names."""
    presets: list[Language] = []
    for file in (resources.files("wordtide_resources") / "languages").iterdir():
        if file.name.startswith(".") or not file.name.endswith(".toml"):  # a Mac leaves .DS_Store and ._la.toml
            continue
        preset = tomllib.loads(file.read_text(encoding="utf-8"))
        if file.name == "others.toml":
            presets += [Language(code, name) for code, name in preset.items()]
        else:
            preset |= {key: tuple(preset.get(key, "").split()) for key in ("function_words", "number_words")}
            presets.append(Language(file.name.removesuffix(".toml"), **preset))
    return {language.code: language for language in sorted(presets, key=lambda language: language.name)}


def find_language(code_or_name: str) -> Language:
    """Return the language with this code or name, or raise."""
    for language in languages().values():
        if code_or_name.strip().lower() in (language.code, language.name.lower()):
            return language
    raise unknown_name_error("language", code_or_name, languages())


def _function_word_uses(language: Language, counts: Counter[str]) -> int:
    """Return the uses of its function words, apart from single Latin letters."""
    return sum(counts[word] for word in set(map(lower, language.function_words)) if len(word) > 1 or not word.isascii())


def guess_language(forms: Sequence[str]) -> str | None:
    """Return the code of the forms' language, or None.

    A high share of one language's function words decides. Otherwise the best guesses by function words and by letter
    frequencies are checked against the lemmatiser's dictionaries.
    """
    import chardet
    import simplemma

    if len(forms) < 20:
        return None
    counts = Counter(map(lower, forms))
    shares = {code: _function_word_uses(each, counts) / len(forms) for code, each in languages().items()}
    best = max(shares, key=shares.__getitem__)
    if shares[best] >= _CERTAIN_FUNCTION_WORD_SHARE:
        return best
    by_letters = chardet.detect(" ".join(forms).encode())["language"] or ""
    candidates = {
        best if shares[best] >= _LIKELY_FUNCTION_WORD_SHARE else None,
        {"no": "nb", "hr": "hbs"}.get(by_letters, by_letters),
    }
    known_shares = {
        code: sum(times for word, times in counts.items() if word and simplemma.is_known(word, lang=code)) / len(forms)
        for code in languages()
        if code in candidates
    }
    confirmed = (code for code, share in known_shares.items() if share >= 0.7)
    return max(confirmed, key=known_shares.__getitem__, default=None)
