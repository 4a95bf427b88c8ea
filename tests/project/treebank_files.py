"""The files from which format-6-treebank.zip was imported."""


def sentence(*words):
    rows = (
        f'<word id="{number}" form="{form}" lemma="{lemma}" postag="{tag}" head="{head}" relation="{relation}"/>'
        for number, (form, lemma, tag, head, relation) in enumerate(words, 1)
    )
    return f"<sentence>{''.join(rows)}</sentence>"


ACTIVE = sentence(
    ("ἔχει", "ἔχω", "v3spia---", 0, "PRED"),
    ("ναῦς", "ναῦς", "n-p---fa-", 3, "OBJ_CO"),
    (",", "punc1", "u--------", 1, "COORD"),
    ("ἵππους", "ἵππος", "n-p---ma-", 3, "OBJ_CO"),
)
MIDDLE = sentence(("ἔχεται", "ἔχω", "v3spim---", 0, "PRED"), ("νεώς", "ναῦς", "n-s---fg-", 1, "OBJ"))


def write_treebank(folder):
    folder.mkdir()
    (folder / "a.xml").write_text(f"<treebank>{ACTIVE}</treebank>", encoding="utf-8")
    (folder / "b.xml").write_text(f"<treebank>{MIDDLE}{ACTIVE}</treebank>", encoding="utf-8")
    return folder
