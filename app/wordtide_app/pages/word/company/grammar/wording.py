"""How the table and the charts of a word's grammar put a share into words."""

import textwrap

from wordtide.concepts.grammar.profile import BlockShares
from wordtide.uses.sources import source_noun
from wordtide.wording import format_count, plural

_HEADING_LETTERS = 28


def percent(share: float) -> str:
    """Return a share as a percentage. Only none is 0%, and only all is 100%."""
    if 0 < share < 0.0005:
        return "<0.1%"
    if 0.9995 <= share < 1 - 1e-9:
        return ">99.9%"
    return f"{share:.1%}" if 0 < share < 0.0995 or 0.995 <= share < 0.9995 else f"{share:.0%}"


def share_and_count(shares: BlockShares, sample: int, value: int) -> str:
    """Return a text such as “12% (34)”, or a dash for none."""
    count = shares.estimates.counts[sample, value]
    return f"{percent(shares.estimates.share[sample, value])} ({format_count(count)})" if count else "–"


def sample_heading(shares: BlockShares, sample: int) -> str:
    """Return a sample's name and its number of uses, on several lines."""
    parts = shares.profile.name_parts(shares.samples[sample])
    lines = [textwrap.fill(part, _HEADING_LETTERS, max_lines=2, placeholder=" …") for part in parts]
    return "\n".join([*lines, plural(shares.estimates.total[sample], "use")])


def describe_share(shares: BlockShares, sample: int, value: int) -> str:
    """Return a sentence with a share's count, its base and its interval."""
    count, share, low, high, total, sources = shares.estimates
    at = sample, value
    noun = source_noun({"shuffle": shares.profile.sources[1]})
    interval = f"95%: {percent(low[at])} to {percent(high[at])}, from {plural(sources[sample], noun)}"
    if sources[sample] == 1:
        interval = f"one {noun}, so no interval"
    base = f"{format_count(total[sample])} {shares.block.base}"
    return f"{format_count(count[at])} of {base}, or {percent(share[at])} ({interval})."


def share_title(shares: BlockShares, sample: int, value: int) -> str:
    """Return what a share is of, such as “Objects: δύναμις, Prose”."""
    name = ", ".join([shares.block.names[value], *shares.profile.name_parts(shares.samples[sample])])
    return f"{shares.block.title}: {name}"
