"""What counts as a word, from the bytes of a file to the frequency list."""

import pytest
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from wordtide import WordtideError
from wordtide.corpus.words.languages import guess_language, languages
from wordtide.corpus.words.tokenise import tokenise

MODERN_GREEK = "Στην αρχή ήταν ο λόγος, και ο λόγος ήταν προς τον θεό. Άνθρωπος είναι. " * 10


@pytest.fixture
def count(project, write):
    def counts(content, **options):
        return dict(project.import_texts(write({"a.txt": content}), **options).words().rows)

    return counts


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("λ\u03ccγος λ\u1f79γος λο\u0301γος", {"λόγος": 3}),
        ("ΛΌΓΟΣ ᾠδή", {"λόγος": 1, "ᾠδή": 1}),
        ("καλὸς καλός", {"καλός": 2}),
        ("ἄνθρωπός ἄνθρωπος δῶρόν δῶρον", {"ἄνθρωπος": 2, "δῶρον": 2}),
        ("δ᾽ δʼ δ’ δ' δ\u0313 δ᾿ἐγώ", {"δ’": 6, "ἐγώ": 1}),
        ("ʽλόγος δʼ λόγοςʼ", {"λόγος": 2, "δ’": 1}),
        ("‘λόγος’ ϲοφόϲ", {"λόγος": 1, "σοφός": 1}),
        ("ſun ﬁne co\u00adop Sun", {"sun": 2, "fine": 1, "coop": 1}),
        ("don't don’t 'quoted'", {"don't": 2, "quoted": 1}),
        ("twenty-\nfifth twenty- fifth twenty-fifth", {"twenty-fifth": 3}),
        ("inter-\r\nnational inter¬\n\nnational international", {"international": 3}),
        ("extra-\nordinarily", {"extraordinarily": 1}),
        ("hon-\nor thous-\nand Ver⸗\nfassung", {"honor": 1, "thousand": 1, "verfassung": 1}),
        ("left-\n\nChapter", {"left": 1, "chapter": 1}),
        ("imp[er]ator [imp]erator Auf\u200clage λ\u0323όγος", {"imperator": 2, "auflage": 1, "λόγος": 1}),
        ("short- and long-term", {"short": 1, "and": 1, "long-term": 1}),
        ("Muͤller Müller deꝛ der", {"müller": 2, "der": 2}),
        ("Ger=\nste x=y", {"gerste": 1, "x": 1, "y": 1}),
        ("an-\ngenommen an genommen", {"angenommen": 1, "an": 1, "genommen": 1}),
        ("Anglo-\nSaxon", {"anglo-saxon": 1}),
        ("fell- He ran- it rained- hard", dict.fromkeys(["fell", "he", "ran", "it", "rained", "hard"], 1)),
        ("Wind- noch Wasser", {"wind": 1, "noch": 1, "wasser": 1}),
        ("develop- ment", {"development": 1}),
        ("ἄρχ[οντ]ος ΑΡΧ[ΟΝΤ]ΟΣ", {"ἄρχοντος": 2}),
        ("a)/?rxwn lo/goj ti^mh/ xw/ra_ a_)/ra", {"ἄρχων": 1, "λόγος": 1, "τιμή": 1, "χώρα": 1, "ἄρα": 1}),
        ("war--peace war—peace war - peace", {"war": 3, "peace": 3}),
        ("34.\tIn 1970 the 25th", {"in": 1, "the": 1, "25th": 1}),
    ],
)
def test_spellings(count, text, expected):
    assert count(text) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "windows-1253"])
def test_greek_in_any_encoding(count, encoding):
    counts = count(MODERN_GREEK.encode(encoding))
    assert (counts["λόγος"], counts["άνθρωπος"], counts["στην"]) == (20, 10, 10)


def test_a_guessed_encoding_is_reported_and_can_be_overruled(project, write):
    texts = write({"1850.txt": MODERN_GREEK.encode("iso-8859-7")})
    assert project.import_texts(texts).report().column("kind") == ["Encoding guessed"]
    chosen = project.import_texts(texts, settings={"encoding": "iso-8859-7"})
    assert "άνθρωπος" in chosen.words().column("word")
    with pytest.raises(WordtideError, match="line 1, is not valid utf-8"):
        project.import_texts(texts, settings={"encoding": "utf-8"})


def split(text, **options):
    tokens = tokenise(text, **options)
    bounds = [*tokens.sentence_starts, len(tokens.forms)]
    return [" ".join(tokens.forms[bounds[n] : bounds[n + 1]]) for n in range(len(bounds) - 1)]


def test_sentences():
    assert split("Mr. M. Tullius came.” He\nleft! Why?") == ["Mr M Tullius came", "He left", "Why"]
    assert split("τί\u037e οὐδέν\u0387 ναί; εὖ· γε") == ["τί", "οὐδέν", "ναί", "εὖ", "γε"]
    assert split("It cost 3.5 million in 1970. Then more") == ["It cost million in", "Then more"]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_line_ends_are_all_alike(end):
    assert split(f"Title{end}{end}one{end}two") == ["Title", "one two"]
    assert split(f"a b{end}c{end}", tokenised=True) == ["a b", "c"]


def test_tokenised_text_loses_only_punctuation(count):
    counts = count("Roma dico#2 , -que 12 . roma\n", settings={"tokenised": True})
    assert counts == {"Roma": 1, "dico#2": 1, "-que": 1, "12": 1, "roma": 1}


def test_without_a_language_nothing_is_dropped_or_lemmatised(count):
    assert count("The cats and the cat") == {"the": 2, "cats": 1, "and": 1, "cat": 1}


def test_a_language_lemmatises_and_drops_function_words(count):
    assert count("The cats and the cat", language="en") == {"cat": 2}
    assert count("The cats", language="English", settings={"lemmatise": False}) == {"cats": 1}
    assert count("τοῦ λόγου καὶ ὁ λόγος", language="grc") == {"λόγος": 2}


def test_latin_editions_meet(count):
    assert count("virtus et uirtus Juno Iuno", language="la", settings={"lemmatise": False}) == {"uirtus": 2, "iuno": 2}


def test_latin_editions_meet_when_lemmatised(count):
    assert count("civem ciuem vocavit uocauit virtutem VIRTVTEM", language="la") == {"ciuis": 2, "uoco": 2, "uirtus": 2}
    assert len(count("Jovem Iouem", language="la")) == 1


def test_nouns_are_not_taken_for_other_words(count):
    assert count("Die Macht und der Krieg. Er macht es.", language="de") == {"macht": 1, "krieg": 1, "machen": 1}
    assert count("coal mines and human beings", language="en") == {"coal": 1, "mine": 1, "human": 1, "being": 1}


def test_an_english_lemma_that_the_corpus_never_uses_is_not_believed(count):
    assert count("mixed cats " * 40 + "cat cat", language="en") == {"mixed": 40, "cat": 42}


def test_a_function_word_that_is_written_onto_another_is_taken_off(count):
    assert count("The People's people", language="en") == {"people": 2}
    assert count("L’eau, dit-il. Vient-elle? C'est l'eau.", language="fr") == {"eau": 2, "dire": 1, "venir": 1}


def test_a_function_words_homographs_are_left_out_with_it(count):
    assert count("quis#2 dico#2 quis", language="la", settings={"tokenised": True}) == {"dico#2": 1}


def test_every_language_of_the_lemmatiser_is_offered(count):
    assert set(languages()) == set(SUPPORTED_LANGUAGES)
    assert count("hundar hund", language="Swedish") == {"hund": 2}


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("It was the miller who carried the barley to the river, and he was not seen again.", "en"),
        ("Der Müller trug die Gerste zum Fluss, und er wurde nicht mehr gesehen.", "de"),
        ("De molenaar droeg de gerst naar de rivier, en hij werd niet meer gezien.", "nl"),
        ("Mjölnaren bar säden till floden, och han blev aldrig mer sedd där.", "sv"),
        ("zork blip frob gnarf quux", None),
    ],
)
def test_a_language_is_told_from_a_few_sentences(text, code):
    assert guess_language(list(tokenise(f"{text} " * 4).forms)) == code


def test_built_in_lists_hold_no_content_words():
    assert not {"state", "world", "right", "man", "free"} & set(languages()["en"].function_words)


@pytest.mark.parametrize(
    "listed",
    ["καὶ\nthe\n", "\ufeff# my list\r\nΚΑΊ\r\n\r\n The ", "κα\u1f77, the", '"καί";"the"', " | a list\nκαί | list\nthe"],
)
def test_a_stop_list_passes_through_the_same_normalisation(count, write, listed):
    stop_list = write({"stop.txt": listed}, "lists") / "stop.txt"
    assert count("καί καὶ The list", stopwords=stop_list) == {"list": 1}


def test_looking_up_a_word(project, write):
    corpus = project.import_texts(write({"a.txt": "ὁ λόγος hat ἄγγελος βίος βιός cats"})).data
    for typed in ("λ\u1f79γος", "ΛΌΓΟΣ", "λογος", "logos", " λόγος "):
        assert corpus.finder.find(typed) == "λόγος"
    assert corpus.finder.find("angelos") == "ἄγγελος"
    assert corpus.finder.suggest("log") == ["λόγος"]
    with pytest.raises(WordtideError, match=r"Did you mean βίος, βιός|Did you mean βιός, βίος"):
        corpus.finder.find("bios")
    with pytest.raises(WordtideError, match="does not occur"):
        corpus.finder.find("at")


def test_passages_are_dated_and_stay_as_written(project, write):
    texts = write({"b_1850.txt": "Ἦν ὁ ΛΌΓΟΣ <b>ſo</b>.", "a_1900.txt": "First.\n\nThen λό-\nγος, 𐐀 λόγος"})
    assert list(project.import_texts(texts).passages("λόγος").rows) == [
        (1850, "Ἦν ὁ", "ΛΌΓΟΣ", "<b>ſo</b>.", "b_1850.txt", "line 1"),
        (1900, "First. Then", "λό- γος", ", 𐐀 λόγος", "a_1900.txt", "line 3"),
        (1900, "First. Then λό- γος, 𐐀", "λόγος", "", "a_1900.txt", "line 3"),
    ]
