"""Texts on three topics, in which “flood” and “deluge” keep the same company but never meet."""

import random

TOPICS = {
    "water": ["river", "rain", "bank", "bridge", "meadow", "mud", "boat", "mill", "storm", "dyke"],
    "money": ["coin", "tax", "debt", "market", "price", "merchant", "loan", "silver", "rent", "wage"],
    "law": ["judge", "court", "oath", "witness", "verdict", "prison", "statute", "jury", "trial", "appeal"],
}
SETTINGS = {"lemmatise": False, "merge_spellings": False}
ORIGINAL = "The flood took river bank bridge meadow mill dyke boat."
COPY = "And the flood, we hear, took river bank bridge meadow mill dyke boat."


def texts():
    chance = random.Random(0)
    files = {}
    for year in range(1900, 1910):
        sentences = []
        for topic in list(TOPICS) * 8:
            words = chance.sample(TOPICS[topic], 4)
            if topic == "water":
                words.insert(2, "flood" if year < 1905 else "deluge")
            sentences.append(f"The {' '.join(words)}.")
        files[f"{year}.txt"] = " ".join([*sentences, {1900: ORIGINAL, 1903: COPY}.get(year, "")])
    return files | {"1911.txt": files["1901.txt"]}
