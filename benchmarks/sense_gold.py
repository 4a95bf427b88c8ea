"""Corpora in which people have labelled the senses of some uses, for `sense_classifier.py`.

Each labelled passage is a document of running text, among a larger corpus of its language.
"""

import csv
import re
import unicodedata
import zlib
from bisect import bisect_right
from collections import Counter, defaultdict
from functools import partial
from typing import NamedTuple

import numpy as np

from wordtide import Project
from wordtide.corpus.search.query import word_hits
from wordtide.project.folder import find_marker

LANGUAGES = ("en", "la", "grc")
_GREEK = {"kosmos": "κόσμος", "harmonia": "ἁρμονία", "mus": "μῦς"}
_LEAST_USES, _MOST_GREEK = 8, 300


def is_held_out(word):
    """Half of the words, by their spelling alone."""
    return zlib.crc32(word.encode()) % 2 == 1


class GoldWord(NamedTuple):
    word: str
    ids: np.ndarray
    senses: np.ndarray
    periods: np.ndarray

    @property
    def held_out(self):
        return is_held_out(self.word)

    def with_common_senses(self):
        """Only the senses of eight uses or more; None unless there are two."""
        common = [sense for sense, uses in Counter(self.senses.tolist()).items() if uses >= _LEAST_USES]
        kept = np.isin(self.senses, common)
        senses = np.unique(self.senses[kept], return_inverse=True)[1]
        return GoldWord(self.word, self.ids[kept], senses, self.periods[kept]) if len(common) > 1 else None


def _rows(path):
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.reader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))


def _records(path):
    header, *rows = _rows(path)
    return [dict(zip(header, row, strict=False)) for row in rows]


def _english(data):
    for folder in sorted((data / "benchmarks/dwug_en/data").iterdir()):
        cluster = dict(_rows(data / f"benchmarks/dwug_en/clusters/opt/{folder.name}.csv"))
        for row in _records(folder / "uses.csv"):
            if cluster.get(row["identifier"], "-1") != "-1":
                start = int(row["indexes_target_token"].partition(":")[0])
                parts = row["context"][:start], row["context"][start:]
                yield folder.name.partition("_")[0], cluster[row["identifier"]], row["grouping"], *parts


def _latin(data):
    for word, sense, *parts in _rows(data / "sense-gold/latin.tsv"):
        before, form, after = (" ".join(re.sub(r"<[^>]*>", " ", part).split()) for part in parts)
        yield word, sense, "", f"{before} ", f"{form} {after}"


def _greek_rows(data, name):
    rows = _records(data / f"sense-gold/greek-{name}.tsv")
    return [row for row in rows if row.get("disambiguation") == "1" and ":" in row["sense id"]]


def _split_at_word(row, name):
    """The tokens before the word's first use in a row's sentence, and the rest; None if it is not there."""
    tokens = row["sentence original"].split()
    stem = {"kosmos": "κ[οόὸ]σμ", "harmonia": "[ἁἀ]ρμον", "mus": "μ[υῦύὺ]"}[name]
    places = [place for place, token in enumerate(tokens) if re.match(stem, token.lower())]
    return (tokens[: places[0]], tokens[places[0] :]) if places else None


def _greek(data):
    for name, word in _GREEK.items():
        rows = _greek_rows(data, name)
        for row in rows[:: -(-len(rows) // _MOST_GREEK)]:
            if parts := _split_at_word(row, name):
                yield word, row["sense id"], int(row["date"]) > 0, " ".join([*parts[0], ""]), " ".join(parts[1])


def _neighbours(before, rest):
    """The bare letters of a use's form and of the four tokens on either side of it, with their offsets."""
    tokens = [*enumerate(before[::-1][:4], 1), *((-place, token) for place, token in enumerate(rest[:5]))]
    return {(offset, re.sub("[^α-ω]", "", unicodedata.normalize("NFD", token.lower()))) for offset, token in tokens}


def greek_in_treebank(data, corpus):
    """The Greek gold's uses that are found in GLAUx, by their work and by the tokens around them."""
    for name, word in _GREEK.items():
        in_work = defaultdict(dict)
        starts = word_hits(corpus, word).starts
        for use, document in zip(starts.tolist(), corpus.document_of(starts).tolist(), strict=True):
            forms = [corpus.store.entries[form][0] for form in corpus.store.forms[use - 4 : use + 5]]
            in_work[corpus.documents[document].metadata.get("tlg")][use] = _neighbours(forms[:4], forms[4:])
        found = defaultdict(set)
        for row in _greek_rows(data, name):
            wanted = _neighbours(*(_split_at_word(row, name) or ([], [])))
            uses = in_work[f"{row['tlg author']}-{row['tlg work']}"]
            matches = [use for use, around in uses.items() if len(around & wanted) >= max(4, len(wanted) - 2)]
            if len(matches) == 1:
                found[matches[0]].add(row["sense id"])
        ids = sorted(use for use, senses in found.items() if len(senses) == 1)
        yield GoldWord(word, np.array(ids, int), np.array([min(found[use]) for use in ids]), np.zeros(len(ids)))


def _surroundings(data, language, folder):
    if language != "en":
        return data / {"la": "latinise/preprocessed_lemmas_2024", "grc": "glaux/xml"}[language]
    for number, file in enumerate(sorted((data / "change-gold/english/texts").rglob("*.txt"))):
        (folder / f"around{number}.txt").write_text(re.sub(r"_(nn|vb)\b", "", file.read_text("utf-8")), "utf-8")
    return None


def _letters_before(corpus, token):
    return sum(map(str.isalpha, corpus.store.around(token, 9000)[0]))


def load(data, work, language):
    """The corpus and its labelled words. The project is kept in `work`, and built only once."""
    uses = list({"en": _english, "la": _latin, "grc": _greek}[language](data))
    if not find_marker(work / language):
        (texts := work / f"{language}-texts").mkdir(parents=True, exist_ok=True)
        for number, (*_, before, rest) in enumerate(uses):
            (texts / f"use{number}x.txt").write_text(f"Passage: {before}{rest}", "utf-8")
        paths = filter(None, [texts, _surroundings(data, language, texts)])
        Project.create(work / language).import_texts(list(paths), language=language)
    corpus = Project(work / language).corpus()
    ranges = {
        each.name.rpartition("/")[2]: span
        for each, span in zip(corpus.data.documents, corpus.data.token_ranges, strict=True)
    }
    found = defaultdict(list)
    for number, (word, sense, period, before, _) in enumerate(uses):
        first, end = ranges[f"use{number}x.txt"]
        letters = sum(map(str.isalpha, f"Passage{before}"))
        # Counted in letters, since an import may tidy spaces and marks.
        passed = bisect_right(range(first, end), letters, key=partial(_letters_before, corpus.data))
        found[word].append((first + passed - 1, sense, period))
    columns = {word: map(np.array, zip(*sorted(rows), strict=True)) for word, rows in found.items()}
    return corpus, [GoldWord(word, *each) for word, each in columns.items()]
