"""Eight sentences with “have” in the Prague scheme, by four authors, whose grammar can be counted by hand."""

# Each word is form/lemma/tag/head/relation.
_HAS = "has/have/v3spia---/0/PRED"
_SHIPS = f"{_HAS} ships/ship/n-p---fa-/1/OBJ"
_PEACE = f"{_HAS} peace/peace/n-s---fa-/1/OBJ"
_BOTH = f"{_HAS} ships/ship/n-p---fa-/3/OBJ_CO and/and/c--------/1/COORD peace/peace/n-s---fa-/3/OBJ_CO"
_TWICE = f"{_HAS} ships/ship/n-p---fa-/3/OBJ_CO and/and/c--------/1/COORD ships/ship/n-p---fa-/3/OBJ_CO"
_MIDDLE = "Held/have/v3saim---/0/PRED in/in/r--------/1/AuxP peace/peace/n-s---fd-/2/ADV"
_TEXTS = {
    "a.xml,1800,Ann,verse": [_SHIPS, _BOTH],
    "b.xml,1810,Bede,prose": [_SHIPS, _TWICE],
    "c.xml,1840..1900,Cato,verse": [_PEACE, _MIDDLE],
    "d.xml,1900,Dio,prose": [_BOTH, _MIDDLE],
}
_WORD = '<word id="{}" form="{}" lemma="{}" postag="{}" head="{}" relation="{}"/>\n'


def write_treebank(folder):
    """Write the texts into a folder, and return the path of their table."""
    folder.mkdir()
    for row, sentences in _TEXTS.items():
        trees = ("".join(_WORD.format(n, *w.split("/")) for n, w in enumerate(s.split(), 1)) for s in sentences)
        body = "".join(f'<sentence id="{n}">\n{tree}</sentence>\n' for n, tree in enumerate(trees, 1))
        (folder / row.partition(",")[0]).write_text(f"<treebank>\n{body}</treebank>")
    table = folder.with_suffix(".csv")
    table.write_text("\n".join(["file,date,author,genre", *_TEXTS]))
    return table
