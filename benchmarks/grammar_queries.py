"""Do grammatical queries find what is in the files, and how long do they take beside a phrase?

    python benchmarks/grammar_queries.py counts FILE…       treebanks in AGDT's or PROIEL's XML, or in CoNLL-U
    python benchmarks/grammar_queries.py speed PROJECT      PROJECT holds GLAUx

The counts are taken from the files by this script, node by node, with the rules that the manual states. It shares no
code with Wordtide's readers or with its search.
"""

import re
import sys
import tempfile
import time
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from wordtide import Project

_PHRASE = "ἡσυχίαν ἔχω"
_QUERIES = ("ἔχω[Voice=Mid]", "ναῦς[Case=Dat,Number=Plur]", "ἔχω >obj ἡσυχία", "* <obj ἔχω", "verb:* > ψυχή")
_RELATIONS = ("obj", "sbj", "sub", "nsubj", "adv", "obl", "atr", "nmod", "pnom", "xobj", "advcl", "comp")
# A feature's place in AGDT's tag, and its letters. PROIEL's tag is the same without the first place.
_FEATURES = {"Case=Dat": (7, "dc"), "Number=Plur": (2, "p"), "Voice=Pass": (5, "ped"), "Mood=Sub": (4, "s")}


@dataclass(eq=False)
class Node:
    id: str
    head_id: str
    label: str
    form: str
    part: str
    features: set
    head: "Node | None" = None
    children: list = field(default_factory=list)

    @property
    def relation(self):
        return re.split("[_:]", self.label)[0].lower()

    @property
    def is_word(self):
        return any(letter.isalnum() and unicodedata.category(letter) != "Lm" for letter in self.form)


def tag_features(tag):
    return {name for name, (place, letters) in _FEATURES.items() if len(tag) > place and tag[place] in letters}


def read(path):
    """Yield the scheme and the nodes of each sentence."""
    text = path.read_text(encoding="utf-8-sig")
    if path.suffix == ".conllu":
        for block in text.split("\n\n"):
            rows = [line.split("\t") for line in block.splitlines() if re.match(r"\d+\t", line)]
            yield "ud", [conllu_node(row) for row in rows]
        return
    for sentence in re.split(r"<sentence\b", text)[1:]:
        elements = re.findall(r'<(word|token)\s((?:[^">]|"[^"]*")*)>', sentence)
        nodes = [(name, dict(re.findall(r'([\w-]+)="([^"]*)"', inside))) for name, inside in elements]
        if nodes and nodes[0][0] == "token":
            yield "proiel", [proiel_node(each) for _, each in nodes]
        else:
            yield "prague", [prague_node(each) for _, each in nodes]


def conllu_node(row):
    pairs = (pair.split("=") for pair in row[5].split("|") if "=" in pair)
    features = {f"{name}={value}" for name, values in pairs for value in values.split(",")}
    return Node(row[0], row[6], row[7], row[1], "v" if row[3] in ("VERB", "AUX") else "", features)


def proiel_node(token):
    get = defaultdict(str, token)
    part = (get["part-of-speech"] or get["empty-token-sort"])[:1].lower()
    return Node(get["id"], get["head-id"], get["relation"], get["form"], part, tag_features("-" + get["morphology"]))


def prague_node(word):
    get = defaultdict(str, {key.removesuffix("_reg"): value for key, value in word.items()})
    is_supplied = "artificial" in word or "insertion_id" in word or re.fullmatch(r"\[\d+\]", get["form"])
    form = "" if is_supplied else re.sub(r"\|\w+:[^|]*\||&\w+;", "", get["form"])
    part = get["postag"][:1].replace("t", "v")
    return Node(get["id"], get["head"], get["relation"], form, part, tag_features(get["postag"]))


def link_up(nodes):
    """Set each node's head and children, except in a loop and where an id is repeated."""
    ids = Counter(node.id for node in nodes)
    by_id = {node.id: node for node in nodes if ids[node.id] == 1}

    def is_in_loop(node):
        above = by_id.get(node.head_id)
        for _ in nodes:
            if above is None or above is node:
                break
            above = by_id.get(above.head_id)
        return above is node

    for node in nodes:
        if node.head_id in by_id and not is_in_loop(node):
            node.head = by_id[node.head_id]
            node.head.children.append(node)


class Sentence:
    """The rules of the manual, for one scheme."""

    def __init__(self, scheme, nodes):
        self.scheme = scheme
        self.has_apposition_nodes = any("_AP" in node.label for node in nodes)

    def coordinates(self, node):
        if self.scheme == "proiel":
            repeats = any(child.label == node.label != "aux" for child in node.children)
            return node.part in ("c", "g") and (repeats or not node.form)
        joins_appositions = node.relation == "apos" and (self.has_apposition_nodes or not node.is_word)
        return node.relation == "coord" or joins_appositions

    def introduced(self, node):
        """Return the children of a preposition or subordinator that are seen through it."""
        if self.coordinates(node) or not node.is_word:
            return []
        if self.scheme == "proiel":
            wanted = {"r": "obl", "c": "pred", "g": "pred"}.get(node.part)
            return [child for child in node.children if child.label == wanted]
        return [c for c in node.children if not is_particle(c)] if node.relation in ("auxp", "auxc") else []

    def stands_for(self, node):
        """Return the words, each with its relation, for which a node stands before its head."""
        if self.coordinates(node):
            found = self.sorted_children(node)[0]
        elif introduced := self.introduced(node):
            found = [each for child in introduced for each in self.stands_for(child)]
        else:
            is_conjunction = self.scheme == "proiel" and node.part in ("c", "g") and node.label != "aux"
            return [(node, node.relation)] if node.is_word and not is_conjunction else []
        return [(word, node.relation) for word, _ in found] if self.scheme == "proiel" else found

    def sorted_children(self, coordinator):
        """Return a coordinator's conjuncts, and the dependents that they share."""
        found = [(c, each) for c in coordinator.children if not is_particle(c) for each in self.stands_for(c)]
        if self.scheme == "proiel":
            flags = [child.label == coordinator.label for child, _ in found]
        else:
            flags = [bool(re.search("_(CO|AP)", word.label)) for _, (word, _) in found]
            marked = [each for each, flag in zip(found, flags, strict=True) if flag]
            direct = {relation for _, (word, relation) in marked if self.first_coordinator(word) is coordinator}
            flags = [flag and (not direct or each[1] in direct) for (_, each), flag in zip(found, flags, strict=True)]
        return [[each for (_, each), flag in zip(found, flags, strict=True) if flag == kind] for kind in (True, False)]

    def first_coordinator(self, word):
        return word.head if self.coordinates(word.head) else self.first_coordinator(word.head)

    def edges(self, nodes):
        """Return the triples of head, relation and dependent."""
        edges = set()
        for node in nodes:
            if self.coordinates(node):
                conjuncts, shared = self.sorted_children(node)
                edges |= {(head, relation, word) for head, _ in conjuncts for word, relation in shared}
            elif node.is_word and not self.introduced(node):
                edges |= {(node, relation, word) for c in node.children for word, relation in self.stands_for(c)}
        # A link keeps its own edges too, for a query that names it. Some verbs are labelled as links by mistake.
        links = [node for node in nodes if node.is_word and (self.coordinates(node) or self.introduced(node))]
        own = {(node, c.relation, c) for node in links for c in node.children if c.is_word and c not in links}
        while True:
            heirs = [(h, w) for h, r, w in edges if r in ("conj", "co") or (r in ("apos", "appos") and w.part != "v")]
            inherited = {(head, relation, heir) for h, heir in heirs for head, relation, word in edges if word is h}
            if inherited <= edges:
                return edges | own
            edges |= inherited


def is_particle(node):
    return node.relation.startswith("aux") and node.relation not in ("auxp", "auxc") and "_" not in node.label


def count_in_files(paths):
    counts = Counter()
    for path in paths:
        for scheme, nodes in read(path):
            link_up(nodes)
            for node in (each for each in nodes if each.is_word):
                counts.update(f"*[{name}]" for name in node.features & _FEATURES.keys())
            edges = [edge for edge in Sentence(scheme, nodes).edges(nodes) if edge[0].part == "v"]
            for relation in _RELATIONS:
                pairs = [(head, word) for head, name, word in edges if name == relation]
                counts[f"verb:* >{relation} *"] += len({head for head, _ in pairs})
                counts[f"* <{relation} verb:*"] += len({word for _, word in pairs})
    return +counts


def compare_counts(paths):
    expected = count_in_files(paths)
    with tempfile.TemporaryDirectory() as folder:
        corpus = Project.create(Path(folder, "counts")).import_texts(paths)
        found = {query: len(corpus.find(query)) for query in expected}
    for query in sorted(query for query in expected if found[query] != expected[query]):
        print(f"{query}: {found[query]:,}, but {expected[query]:,} in the files")
    equal = sum(found[query] == expected[query] for query in expected)
    print(f"{equal} of {len(expected)} counts are equal. They add up to {expected.total():,} in the files.")


def compare_speed(project):
    corpus = Project(project).corpus()

    def seconds(query):
        start = time.perf_counter()
        corpus.find(query)
        return time.perf_counter() - start

    print(f"{_PHRASE}: {seconds(_PHRASE):.2f} s the first time, which loads the corpus")
    for query in _QUERIES:
        first = seconds(query)
        own, phrase = map(median, zip(*((seconds(query), seconds(_PHRASE)) for _ in range(9)), strict=True))
        print(f"{query}: {1000 * own:.0f} ms, {own / phrase:.1f} times the phrase; {1000 * first:.0f} ms at first")


if __name__ == "__main__":
    if sys.argv[1] == "counts":
        compare_counts([Path(each) for each in sys.argv[2:]])
    else:
        compare_speed(sys.argv[2])
