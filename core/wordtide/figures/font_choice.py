"""The fonts that a printed figure needs for all of its letters."""

import unicodedata
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from wordtide.figures.figure import Figure
from wordtide.figures.style import DEFAULT_FONT, Style
from wordtide.wording import join_few

_SYMBOL_FONT_PREFIXES = (".", "cm", "STIXSize", "Last Resort", "LastResort")
_UNDRAWN_CATEGORIES = ("Cc", "Cf", "Zs", "Zl", "Zp")


class FontChoice(NamedTuple):
    """The fonts for a figure, and the letters that they lack."""

    families: list[str]
    """The font families. A letter is drawn in the first that has it."""
    missing: str
    """The letters that no font on this computer has."""

    @property
    def warning(self) -> str:
        """A warning that names the scripts of any missing letters."""
        if not self.missing:
            return ""
        names = (unicodedata.name(letter, "unnamed").split()[0] for letter in self.missing)
        scripts = join_few(dict.fromkeys("Chinese or Japanese" if name == "CJK" else name.title() for name in names))
        return (
            f"No font on this computer has some of the figure's letters ({scripts}), so it shows boxes in their place. "
            "Install a font for that script, such as one of the free Noto fonts, and start Wordtide again."
        )


def font_families() -> list[str]:
    """Return the names of the font families that can set text."""
    from matplotlib.font_manager import fontManager

    return sorted({each.name for each in fontManager.ttflist if not each.name.startswith(_SYMBOL_FONT_PREFIXES)})


def choose_fonts(figure: Figure, style: Style) -> FontChoice:
    """Return the style's font, and after it those that supply the letters that it lacks."""
    texts = [figure.title, figure.x_label, figure.y_label, figure.note]
    texts += [style.title or "", style.x_label or "", style.y_label or "", style.note or ""]
    texts += [*style.series_names.values(), *style.tick_names.values()]
    texts += [text for ticks in (figure.x_ticks, figure.y_ticks) for _, text in ticks or ()]
    texts += [text for mark in figure.marks for text in (mark.name, *mark.texts)]
    letters = {letter for letter in "".join(texts) if unicodedata.category(letter) not in _UNDRAWN_CATEGORIES}
    return _fonts_covering(style.font, frozenset(letters))


@lru_cache(maxsize=64)
def _fonts_covering(font: str, letters: frozenset[str]) -> FontChoice:
    """Return the font, and greedily as few others as supply the letters that it lacks."""
    families = list(dict.fromkeys([font, DEFAULT_FONT])) if font in font_families() else [DEFAULT_FONT]
    missing = letters.difference(*(_letters_in(family, letters) for family in families))
    if missing:
        _add_new_fonts()
        supplied = {family: _letters_in(family, missing) for family in font_families()}
        while missing:
            best = max(supplied, key=lambda family: (len(supplied[family] & missing), "Sans" in family))
            if not supplied[best] & missing:
                break
            families.append(best)
            missing -= supplied[best]
    return FontChoice(families, "".join(sorted(missing)))


def _letters_in(family: str, letters: frozenset[str]) -> frozenset[str]:
    from matplotlib.font_manager import FontProperties, fontManager, get_font

    entries = [each for each in fontManager.ttflist if each.name == family]
    regular = min(entries, key=lambda each: (each.style != "normal", each.weight not in (400, "normal")))
    try:
        # Looking a family up by name is slow, so only one that may serve is looked up.
        if not any(get_font(regular.fname).get_char_index(ord(letter)) for letter in letters):
            return frozenset()
        face = get_font(fontManager.findfont(FontProperties(family=[family], weight=regular.weight)))
    except (OSError, RuntimeError, ValueError):  # removed or damaged since it was listed
        return frozenset()
    return frozenset(letter for letter in letters if face.scalable and face.get_char_index(ord(letter)))


@lru_cache(maxsize=1)
def _add_new_fonts() -> None:
    """Tell Matplotlib of newly installed fonts. It lists the computer's at its first start, and never again."""
    from matplotlib.font_manager import findSystemFonts, fontManager

    for file in sorted(set(findSystemFonts()) - {each.fname for each in fontManager.ttflist}):
        with suppress(OSError, RuntimeError, ValueError):
            fontManager.addfont(file)
