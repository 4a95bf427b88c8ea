"""Yearly texts in which some words and a phrase give way to others, each in a frame of its own."""

import random

YEARS = range(1900, 1960)
CROSSING = 1930
# A frame, then its old, its new and its steady filler.
FRAMES = [
    ("they tuned the {} to hear music", "wireless", "radio", "receiver"),
    ("cargo crossed in large {} ships bound for port", "steam", "motor", "wooden"),
    ("she printed a full {} of concerts there", "programme", "program", "listing"),
    ("we wrote to {} about patents again", "Marconi", "Hertz", "Edison"),
    ("farmers sold about {} sacks at market", "twelve", "forty", "several"),
]
STEADY = [
    ("rain fell on the {} all night", "roof", "barn", "field"),
    ("children ate some {} after school", "bread", "cheese", "soup"),
    ("he painted one {} bright green", "door", "fence", "gate"),
    ("old men played {} until dawn", "chess", "cards", "dice"),
    ("her brother rode his {} through town", "horse", "mule", "bicycle"),
]


def text(lateness, seed):
    """A text in which the new fillers have the share `lateness` against the old."""
    chance = random.Random(seed)
    sentences = [frame.format(filler) for frame, *fillers in STEADY for filler in fillers]
    for frame, old, new, steady in FRAMES:
        sentences += [frame.format(new if chance.random() < lateness else old) for _ in range(4)]
        sentences += [frame.format(steady)] * chance.randrange(3)
    chance.shuffle(sentences)
    return " ".join(f"{sentence[0].upper()}{sentence[1:]}." for sentence in sentences)


def lateness_in(year):
    return min(max(0.5 + (year - CROSSING + 0.5) / 30, 0), 1)


def yearly_texts(shuffled=False):
    dates = random.Random(1).sample(YEARS, len(YEARS)) if shuffled else YEARS
    return {f"{date}.txt": text(lateness_in(year), year) for year, date in zip(YEARS, dates, strict=True)}
