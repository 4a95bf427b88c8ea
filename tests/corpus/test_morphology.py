"""The morphology of each annotated format, under the names of Universal Dependencies."""

import numpy as np
import pytest

from samples import tei

NOUN = "Case=Acc|Gender=Fem|Number=Sing"
VERB = "Mood=Imp|Number=Sing|Person=2|Tense=Pres|VerbForm=Fin|Voice=Act"
AGDT = """<treebank><sentence>
<word id="1" form="μῆνιν" lemma="μῆνις" postag="n-s---fa-" head="3"/>
<word id="2" form="," lemma="punc1" postag="u--------" head="3"/>
<word id="3" form="ἄειδε" lemma="ἀείδω" postag="v2spma---" head="0"/></sentence></treebank>"""
PROIEL = """<proiel><source id="il" language="grc"><div><sentence>
<token id="1" form="μῆνιν" lemma="μῆνις" part-of-speech="Nb" morphology="-s---fa--i" head-id="2" relation="obj"/>
<token id="2" form="ἄειδε" lemma="ἀείδω" part-of-speech="V-" morphology="2spma----i" relation="pred"/>
</sentence></div></source></proiel>"""


def conll(noun, verb):
    return f"1\tμῆνιν\tμῆνις\t{noun}\t2\tobj\t_\t_\n2\tἄειδε\tἀείδω\t{verb}\t0\troot\t_\t_\n"


def vertical(noun, verb):
    return f"<s>\nμῆνιν\t{noun}\tμῆνις\nἄειδε\t{verb}\tἀείδω\n</s>\n"


def diorisis(*analyses):
    listed = "".join(f'<analysis morph="{each}"/>' for each in analyses)
    noun = '<word form="mh=nin"><lemma entry="μῆνις" POS="noun"><analysis morph="fem acc sg"/></lemma></word>'
    verb = f'<word form="a)/eide"><lemma entry="ἀείδω" POS="verb">{listed}</lemma></word>'
    return tei(f'<sentence location="1.1">{noun}{verb}</sentence>', root="TEI.2")


def tags(corpus):
    morphology = corpus.data.morphology
    ids = morphology.tag_ids(np.arange(corpus.data.store.length("form")))
    return ["|".join(map("=".join, morphology.tags[each].items())) for each in ids]


def test_every_format_gives_the_same_features(load):
    files = {
        "agdt.xml": AGDT,
        "papyrus.xml": AGDT.replace("form=", "form_reg=").replace("postag=", "postag_reg="),
        "proiel.xml": PROIEL,
        "proiel.conll": conll("N\tNb\tNUMBs|GENDf|CASEa", "V\tV-\tPERS2|NUMBs|TENSp|MOODm|VOICa"),
        "ud.conllu": conll(f"NOUN\t_\t{NOUN}", f"VERB\t_\t{VERB}"),
        "typed.conllu": conll("NOUN\t_\tnumber=sing|case=acc|gender=fem", f"VERB\t_\t{VERB.upper()}"),
        "tags.conllu": conll("NOUN\tn-s---fa-\t_", "VERB\tv2spma---\t_"),
        "diorisis.xml": diorisis("pres imperat act 2nd sg (epic ionic)"),
        "tei.xml": tei(f'<p><w lemma="μῆνις" msd="UPosTag=NOUN|{NOUN}">μῆνιν</w> <w pos="v2spma---">ἄειδε</w></p>'),
        "agdt.vrt": vertical("n-s---fa-", "v2spma---"),
        "listed.vrt": vertical(f"NOUN\t2\t{NOUN.replace('|', ' ')}", f"VERB\t0\t{VERB}"),
        "with heads.vrt": vertical(f"NOUN\t{NOUN}\tVERB\t{VERB}", f"VERB\t{VERB}\tVERB\t{VERB}"),
        "abbreviated.vrt": vertical("N.Acc.Sg.Fem", "V:imperat:2:sg:pres:act"),
    }
    assert tags(load(files)) == [NOUN, VERB] * len(files)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (AGDT.replace("v2spma---", "v--ane---"), [NOUN, "Aspect=Aor|Tense=Past|VerbForm=Inf|Voice=Mid,Pass"]),
        (
            diorisis("pres ind act 3rd pl", "pres part act masc/neut dat pl"),
            [NOUN, "Number=Plur|Tense=Pres|VerbForm=Fin,Part|Voice=Act"],
        ),
        (
            PROIEL.replace("-s---fa--i", "------e--i").replace("2spma", "---e-"),
            ["Case=Acc,Dat", "Mood=Ind,Sub|VerbForm=Fin"],
        ),
        (conll(f"NOUN\tn-s---fa-\t{NOUN}", "VERB\tv2spma---\t_"), [NOUN, ""]),
        (vertical("NNS", "VBD"), ["Number=Plur", "Tense=Past|VerbForm=Fin"]),
        (vertical("NN\t2", "VVFIN\t0"), ["", ""]),
        (vertical("NOM", "PRO:IND"), ["", ""]),
    ],
    ids=[
        "aorist",
        "several analyses",
        "PROIEL's ambiguities",
        "features left empty",
        "Penn",
        "German with heads",
        "French",
    ],
)
def test_a_tag_gives_what_it_says_and_no_more(load, content, expected):
    assert tags(load({"text": content})) == expected


def test_added_texts_bring_their_features(project, load, write):
    plain = load({"plain.txt": "Sing, goddess."})
    assert not plain.data.morphology
    added = project.add_texts(write({"agdt.xml": AGDT}, "first"), corpus=plain)
    added = project.add_texts(write({"penn.vrt": vertical("NNS", "NNS").replace("μ", "m")}, "second"), corpus=added)
    assert tags(added) == ["", "", NOUN, VERB, "Number=Plur", "Number=Plur"]


def test_a_file_that_is_only_tagged_has_no_trees_and_no_faulty_heads(load):
    corpus = load({"tagged.conllu": f"1\tμῆνιν\tμῆνις\tNOUN\t_\t{NOUN}\t_\t_\t_\t_\n"})
    assert tags(corpus) == [NOUN] and not corpus.data.dependencies
    assert not any("Faulty heads" in note for note in corpus.notes)
