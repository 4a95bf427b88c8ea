"""Language presets: function words, forms of address, and letters that editions spell in two ways."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import resources

from wordtide.settings import unknown


@dataclass(frozen=True)
class Language:
    code: str
    name: str
    function_words: tuple[str, ...]
    same_letters: dict[str, str] = field(default_factory=dict)
    capital_nouns: bool = False
    lemmas_are_common: bool = False
    forms_of_address: Sequence[str] = ()


@cache
def languages() -> dict[str, Language]:
    presets = []
    for file in (resources.files("wordtide_resources") / "languages").iterdir():
        preset = tomllib.loads(file.read_text(encoding="utf-8"))
        words = tuple(preset.pop("function_words").split())
        presets.append(Language(file.name.removesuffix(".toml"), function_words=words, **preset))
    return {language.code: language for language in sorted(presets, key=lambda language: language.name)}


def find_language(code_or_name: str) -> Language:
    for language in languages().values():
        if code_or_name.strip().lower() in (language.code, language.name.lower()):
            return language
    raise unknown("language preset", code_or_name, languages())
