"""Five authors a year from 1900 to 1959, in whose texts some words change at known dates."""

import random

from planted import TOPICS

GAP = range(1942, 1946)
YEARS = [year for year in range(1900, 1960) if year not in GAP]
AUTHORS_A_YEAR = 5
USES_A_TEXT = 3
CHANGING = ("anchor", "plough", "shell", "mint", "siege", "harp")
_EVERY_WORD = [word for own in TOPICS.values() for word in own]


def _guests(year, genre, rng):
    """Each planted word's topic in one sentence.

    `anchor` changes at once, `plough` over thirty years, `shell` for twelve, `mint` three times, `siege` in the years
    without text, `harp` in prose alone, and `oar` never.
    """
    return {
        "anchor": "law" if year >= 1923 else "sea",
        "plough": "coin" if rng.random() < (year - 1910) / 30 else "farm",
        "shell": "war" if 1917 <= year <= 1928 else "sea",
        "mint": ("farm", "coin", "song", "war")[(year >= 1913) + (year >= 1927) + (year >= 1948)],
        "siege": "song" if year >= 1944 else "war",
        "harp": "law" if genre == "prose" and year >= 1931 else "song",
        "oar": "sea",
    }


def _text(year, genre, rng):
    guests = [pair for _ in range(USES_A_TEXT) for pair in _guests(year, genre, rng).items()]
    plain = [(None, topic) for topic in TOPICS for _ in range(4)]
    lines = []
    for guest, topic in guests + plain:
        words = [*rng.sample(TOPICS[topic], 5), *rng.sample(_EVERY_WORD, 2)]
        rng.shuffle(words)
        if guest:
            words.insert(rng.randrange(1, 7), guest)
        lines.append(" ".join(words) + ".")
    rng.shuffle(lines)
    return "\n".join(lines)


def write_corpus(folder):
    """Returns the table of authors, genres and dates."""
    rng = random.Random(2)
    rows = ["file,author,genre,date"]
    folder.mkdir(parents=True)
    for number, year in enumerate(sorted(YEARS * AUTHORS_A_YEAR)):
        genre = "verse" if number % 2 else "prose"
        (folder / f"text{number:03}.txt").write_text(_text(year, genre, rng))
        rows.append(f"text{number:03}.txt,Author {number},{genre},{year}")
    table = folder.with_name("annals.csv")
    table.write_text("\n".join(rows))
    return table
