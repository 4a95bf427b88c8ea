"""The same two sentences in each scheme of annotation, and functions that write sentences as files."""

# Every scheme has “men and boys hold ships , horses in ports”, and “say swift carts”, where “are” is left out.
# A word is form/tag/head/relation.
AGDT = (
    "men/n-p---mn-/2/SBJ_CO and/c/4/COORD boys/n-p---mn-/2/SBJ_CO hold/v3ppie---/0/PRED ships/n-p---fa-/6/OBJ_CO "
    ",/u/4/COORD horses/n-p---ma-/6/OBJ_CO in/r/4/AuxP ports/n-p---md-/8/ADV",
    "say/v3saim---/0/PRED swift/a/4/PNOM carts/n/4/SBJ [0]/v/1/OBJ",
)
PROIEL = (
    "men/Nb/2/sub and/C-/4/sub boys/Nb/2/sub hold/V-/0/pred ships/Nb/6/obj /C/4/obj horses/Nb/6/obj in/R-/4/adv "
    "ports/Nb/8/obl",
    "say/V-/0/pred swift/A-/4/xobj carts/Nb/4/sub /V/1/comp",
)
UD = (
    "men/NOUN/4/nsubj and/CCONJ/3/cc boys/NOUN/1/conj hold/VERB/0/root ships/NOUN/4/obj ,/PUNCT/7/punct "
    "horses/NOUN/5/conj in/ADP/9/case ports/NOUN/4/obl:arg",
    "say/VERB/0/root swift/ADJ/1/ccomp carts/NOUN/2/nsubj",
)


def marked_up(sentences, word, opening="<sentence>", closing="</sentence>"):
    rows = ([word(n, *each.split("/")) for n, each in enumerate(sentence.split(), 1)] for sentence in sentences)
    return "".join(opening + "\n".join(each) + closing for each in rows)


def agdt(*sentences):
    def word(n, form, tag, head, relation):
        return f'<word id="{n}" form="{form}" lemma="{form}" postag="{tag:-<9}" head="{head}" relation="{relation}"/>'

    return {"a.xml": f"<treebank>{marked_up(sentences, word)}</treebank>"}


def proiel(*sentences):
    def word(n, form, tag, head, relation):
        kind = f'form="{form}" lemma="{form}" part-of-speech="{tag}"' if form else f'empty-token-sort="{tag}"'
        return f'<token id="{n}" {kind} head-id="{head}" relation="{relation}" presentation-after=" "/>'

    return {"a.xml": f'<proiel><source id="s"><div>{marked_up(sentences, word)}</div></source></proiel>'}


def conllu(*sentences):
    def word(n, form, tag, head, relation):
        features = "Number=Plur|Number[psor]=Sing" if form == "ships" else "_"
        return f"{n}\t{form}\t{form}\t{tag}\t_\t{features}\t{head}\t{relation}\t_\t_"

    return {"a.conllu": marked_up(sentences, word, "", "\n\n")}
