import csv
import io
import re

import numpy as np
import pytest

import rival_texts
from wordtide import Project, WordtideError
from wordtide.concepts.rivals.kinds import are_spellings
from wordtide.concepts.rivals.of_query import set_rivals
from wordtide.concepts.rivals.paired_passages import paired_passages
from wordtide.concepts.rivals.shares import rival_shares
from wordtide.project.word_sets import WordSet, judge_rivals, word_set

PLAIN = {"language": "en", "settings": {"lemmatise": False, "merge_spellings": False, "reprints_once": False}}


@pytest.fixture(scope="module")
def rivalry(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rivals")
    (folder / "texts").mkdir()
    for name, text in rival_texts.yearly_texts().items():
        (folder / "texts" / name).write_text(text)
    project = Project.create(folder / "project")
    project.import_texts(folder / "texts", **PLAIN)
    return project


def by_rival(table):
    return {row["rival"]: row for row in table}


def test_a_successor_comes_first_with_its_year_and_its_rates(rivalry, cli):
    first, second, *_ = csv.DictReader(io.StringIO(cli("rivals", rivalry.path, "wireless").stdout))
    assert (first["rival"], first["role"], first["overtook"]) == ("radio", "successor", "yes")
    leads = [text.count("wireless") - text.count("radio") for text in rival_texts.yearly_texts().values()]
    lead_before = dict(zip(rival_texts.YEARS[1:], np.cumsum(leads), strict=False))
    assert lead_before[int(first["year"])] == max(lead_before.values())
    later = " ".join(text for name, text in rival_texts.yearly_texts().items() if name >= first["year"])
    assert float(first["per_million_after"]) == pytest.approx(1e6 * later.count("radio") / len(later.split()))
    assert (second["rival"], second["role"], second["year"]) == ("receiver", "", "")

    back = next(iter(rivalry.corpus().rivals("radio")))
    assert (back["rival"], back["role"], back["year"]) == ("wireless", "predecessor", int(first["year"]))


def test_a_phrase_has_phrases_as_rivals(rivalry):
    rivals = rivalry.corpus().rivals("steam ships")
    assert rivals.column("rival")[:2] == ["motor ships", "wooden ships"]
    assert not {"steam", "ships", "steam ships"} & set(rivals.column("rival"))


def test_names_numbers_and_spellings_are_set_apart(rivalry):
    corpus = rivalry.corpus()
    assert corpus.rivals("programme").column("rival")[0] == "listing"
    assert by_rival(corpus.rivals("programme"))["program"]["kind"] == "spelling"
    assert by_rival(corpus.rivals("several"))["forty"]["kind"] == "number"
    assert by_rival(corpus.rivals("marconi"))["hertz"]["kind"] == ""  # a name's rivals are names
    spellings = [("under-developed lands", "underdeveloped lands"), ("fteam", "steam"), ("aeternus", "eternus")]
    assert all(are_spellings(corpus.data, *pair) for pair in spellings)
    assert not any(are_spellings(corpus.data, *pair) for pair in [("import", "export"), ("mankind", "humankind")])


def test_replacements_are_listed_with_their_kinds_and_agree_with_the_rivals(rivalry, cli):
    rivalry.rank()
    rows = list(csv.DictReader(io.StringIO(cli("replacements", rivalry.path).stdout)))
    assert {(row["old"], row["new"], row["kind"]) for row in rows} == {
        ("wireless", "radio", ""),
        ("steam", "motor", ""),
        ("programme", "program", "spelling"),
        ("marconi", "hertz", "name"),
        ("twelve", "forty", "number"),
    }
    (year,) = (int(row["year"]) for row in rows if row["old"] == "wireless")
    assert year == by_rival(rivalry.corpus().rivals("wireless"))["radio"]["year"]


def test_nothing_is_replaced_under_shuffled_dates(project, write):
    corpus = project.import_texts(write(rival_texts.yearly_texts(shuffled=True)), **PLAIN)
    assert not len(project.rank().replacements())
    rivals = corpus.rivals("wireless")
    assert "radio" in rivals.column("rival") and not any(rivals.column("year"))


def test_a_change_in_the_mix_of_texts_is_no_replacement(project, write):
    is_news = {year: year % 10 < (2 if year < 1930 else 8) for year in rival_texts.YEARS}
    texts = {
        f"{year}{part}.txt": rival_texts.text(int(news), f"{year}{part}")
        for year, news in is_news.items()
        for part in ("", " b")
    }
    rows = "".join(f"{name},{'news' if is_news[int(name[:4])] else 'verse'}\n" for name in texts)
    table = write({"table.csv": f"file,genre\n{rows}"}, "table") / "table.csv"
    corpus = project.import_texts(write(texts), metadata=table, **PLAIN)
    assert "mix of texts" in by_rival(corpus.rivals("wireless"))["radio"]["caution"]
    by_genre = corpus.rivals("wireless", by="genre")
    assert set(by_genre.column("group")) == {"news", "verse"} and not any(by_genre.column("year"))


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """A corpus in which “cheese” also succeeds “wireless”, and two rare kinds of ship are early or of all times."""
    folder = tmp_path_factory.mktemp("mixed")
    (folder / "texts").mkdir()
    for year, text in enumerate(rival_texts.yearly_texts().values(), 1900):
        if year < 1916:
            text += " Cargo crossed in large steam ships bound for port." * 8
            text += " Mail went in large paddle ships. Nobody liked old paddle ships."
        if year % 4 == 0:
            text += " Mail went in large sailing ships. Nobody liked old sailing ships."
        (folder / "texts" / f"{year}.txt").write_text(text.replace("radio", "cheese"))
    return Project.create(folder / "project").import_texts(folder / "texts", **PLAIN)


def test_a_successor_with_uses_of_its_own_is_judged_by_those_that_it_gained(mixed):
    first, second, *_ = mixed.rivals("wireless")
    assert (first["rival"], first["role"]) == ("cheese", "successor")
    assert first["likeness_of"] == "the uses that it gained over time" and not second["likeness_of"]


def test_a_rare_phrase_follows_its_nearest_only_if_it_fell_with_it(mixed):
    rivals = by_rival(mixed.rivals("motor ships"))
    assert "“steam ships”" in rivals["paddle ships"]["likeness_of"] and rivals["paddle ships"]["role"] == "predecessor"
    assert rivals["paddle ships"]["likeness"] > rivals["sailing ships"]["likeness"]
    assert not rivals["sailing ships"]["likeness_of"]


def test_a_tagged_rival_has_the_same_part_of_speech(project, write):
    def sentence(word, tag):
        words = [("old", "ADJ"), ("men", "NOUN"), ("like", "VERB"), (word, tag), ("very", "ADV"), ("much", "ADV")]
        return "".join(f"{n}\t{w}\t{w}\t{t}\t_\t_\t_\t_\t_\t_\n" for n, (w, t) in enumerate(words, 1)) + "\n"

    text = 10 * (sentence("wine", "NOUN") + sentence("beer", "NOUN") + sentence("singing", "VERB"))
    corpus = project.import_texts(write({"undated.conllu": text}), settings={"reprints_once": False})
    assert [(row["rival"], row["year"]) for row in corpus.rivals("wine")] == [("beer", None)]


def test_each_sense_has_its_own_rivals_and_a_joined_phrase_is_a_word(project, write):
    texts = {name: text.replace("horse", "wireless") for name, text in rival_texts.yearly_texts().items()}
    phrases = write({"phrases.txt": "steam ships\nmotor ships"}, "lists") / "phrases.txt"
    corpus = project.import_texts(write(texts), phrases=phrases, **PLAIN)
    corpus.senses("wireless").define("set", preceded_by="the")
    corpus.senses("wireless").define("mount", preceded_by="his")
    assert corpus.rivals("sense:set").column("rival")[:2] == ["radio", "receiver"]
    assert set(corpus.rivals("sense:mount").column("rival")[:2]) == {"mule", "bicycle"}
    assert corpus.rivals("steam ships").column("rival")[:2] == ["motor ships", "wooden ships"]


def test_a_rare_word_and_a_stop_word_are_refused(rivalry):
    with pytest.raises(WordtideError, match="stop word"):
        rivalry.corpus().rivals("the")
    with pytest.raises(WordtideError, match="has 0 uses here"):
        rivalry.corpus().rivals("radio", where={"years": "1900..1905"})


def test_shares_are_of_the_common_total_and_count_a_use_once(rivalry):
    definitions = rivalry.corpus().definitions
    curves = rival_shares(definitions.find_each("ships, steam ships, wooden ships"), definitions.partition("cuts:1930"))
    earlier = " ".join(text for name, text in rival_texts.yearly_texts().items() if name < "1930")
    counts = np.array([len(re.findall(f"{word} ships", earlier)) for word in ("motor", "steam", "wooden")])
    assert curves.value[:, 0] == pytest.approx(100 * counts / counts.sum())
    assert (curves.low < curves.value).all() and (curves.value < curves.high).all() and curves.notes


def test_the_band_counts_documents_where_each_keeps_to_one_word(project, write):
    texts = {f"{1900 + number}.txt": ("radio " if number % 2 else "wireless ") * 50 for number in range(20)}
    definitions = project.import_texts(write(texts), **PLAIN).definitions
    curves = rival_shares(definitions.find_each("radio, wireless"), definitions.partition())
    assert (curves.low[0, 0], curves.high[0, 0]) == pytest.approx((29.9, 70.1), abs=0.1)  # Wilson's, for 10 of 20


def test_passages_are_paired_by_their_words(project, write):
    old = ["The future of mankind is at stake.", "Peace would benefit mankind very greatly."]
    new = ["Trade would benefit humankind very greatly.", "The future of humankind is at stake today."]
    corpus = project.import_texts(write({f"{1950 + n}.txt": text for n, text in enumerate(old + new)}), **PLAIN)
    sides = paired_passages(corpus.data, corpus.find("mankind"), corpus.find("humankind"), 5)
    assert set(zip(*(corpus.data.document_of(each.starts).tolist() for each in sides), strict=True)) == {(0, 3), (1, 2)}


def test_decisions_make_a_word_set_and_can_be_taken_back(rivalry):
    start = WordSet('"wireless"', ["wireless"])
    judge_rivals(rivalry.journal, start, ["radio", '"motor ships"'], True)
    judge_rivals(rivalry.journal, start, ["receiver"], False)
    judge_rivals(rivalry.journal, start, ['"motor ships"'], None)
    saved = word_set(rivalry.journal, "wireless")
    assert saved == ("wireless", ["wireless", "radio"], ["receiver"])
    definitions = rivalry.corpus().definitions
    members = definitions.members("set:wireless")
    assert set_rivals(members, definitions.partition()).column("rival")[0] == "receiver"
    assert not {"receiver", "radio"} & set(set_rivals(members, definitions.partition(), saved.refused).column("rival"))
