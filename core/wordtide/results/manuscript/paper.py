"""Paper sizes, and which of them the user's region uses."""

import os
import plistlib
import re
import sys
from contextlib import suppress
from pathlib import Path

PAPER_SIZES_MM = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
FIGURE_ROOM_MM = (160.0, 194.0)
"""The largest figure that fits either paper with its margins and a caption."""
_LETTER_REGIONS = frozenset(("BZ", "CA", "CL", "CO", "CR", "GT", "MX", "NI", "PA", "PH", "PR", "SV", "US", "VE"))
"""The regions that use US Letter, according to Unicode's locale data."""
_MAX_LOCALE_LETTERS = 85


def regional_paper() -> str:
    """Return the key of the paper size that goes with this computer's region."""
    return paper_for_locale(_user_locale())


def paper_for_locale(name: str) -> str:
    """Return the paper size for a locale such as “en_US.UTF-8”, “zh-Hans-CN” or “en_US@rg=gbzzzz”."""
    region = re.search(r"rg=([a-z]{2})", name) or re.search(r"[-_]([A-Z]{2})(?![A-Za-z])", name)
    return "letter" if region and region[1].upper() in _LETTER_REGIONS else "a4"


def _user_locale() -> str:
    if sys.platform == "win32":
        import ctypes

        name = ctypes.create_unicode_buffer(_MAX_LOCALE_LETTERS)
        ctypes.windll.kernel32.GetUserDefaultLocaleName(name, len(name))
        return name.value
    if sys.platform == "darwin":  # a program that the Finder starts has no LANG
        with suppress(OSError, ValueError, KeyError):
            preferences = Path.home() / "Library/Preferences/.GlobalPreferences.plist"
            return str(plistlib.loads(preferences.read_bytes())["AppleLocale"])
    return next(filter(None, map(os.environ.get, ("LC_ALL", "LC_PAPER", "LANG"))), "")
