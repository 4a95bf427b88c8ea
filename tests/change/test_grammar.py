"""A verb that moves into the middle stands out, and one that follows or resists its class does not."""

import random

import pytest

from small_treebanks import agdt
from wordtide import Project, WordtideError
from wordtide.results.ranking.grammar_history import GrammarHistory
from wordtide.results.ranking.word_summary import summarise_word
from wordtide.uses.encoders.grammar import GrammarEncoder, words_with_grammar

VERBS = [f"verb{letter}" for letter in "abcdefghijklmnopqrstuvwx"]
NOUNS = [f"noun{letter}" for letter in "abcdefghijkl"]
YEARS = range(1901, 1941)
CHANGE = 1921
USES_IN_A_YEAR = 10


def sentence(verb, nth, year, noun):
    """Every verb but `verbc` gains the past. `verba` turns middle, and `verbb` takes the dative.

    The shares are exact, since among random ones the test may pass a word by chance, as often as its q-value says.
    """
    is_late = year >= CHANGE
    voice = "Mid" if nth < (8 if verb == "verba" and is_late else 1) else "Act"
    tense = "Past" if nth < (7 if is_late and verb != "verbc" else 2) else "Pres"
    case = "Dat" if verb == "verbb" and is_late else "Acc"
    return (
        f"1\t{verb}\t{verb}\tVERB\t_\tTense={tense}|Voice={voice}\t0\troot\t_\t_\n"
        f"2\t{noun}\t{noun}\tNOUN\t_\tCase={case}\t1\tobj\t_\t_\n\n"
    )


def write_treebank(folder):
    chance = random.Random(0)
    folder.mkdir()
    for year in YEARS:
        sentences = [sentence(verb, nth, year, chance.choice(NOUNS)) for verb in VERBS for nth in range(USES_IN_A_YEAR)]
        chance.shuffle(sentences)
        (folder / f"{year}.conllu").write_text("".join(sentences))
    return folder


@pytest.fixture(scope="module")
def treebank(tmp_path_factory):
    folder = tmp_path_factory.mktemp("grammar")
    project = Project.create(folder / "project")
    project.import_texts(write_treebank(folder / "texts"))
    project.rank("grammar", name="grammar")
    return project


def test_only_the_words_that_left_their_class_stand_out(treebank):
    findings = {row["word"]: row for row in treebank.ranking("grammar").table() if row["verdict"] == "stands out"}
    assert findings.keys() == {"verba", "verbb"}
    assert [findings[word]["year"] for word in sorted(findings)] == [CHANGE, CHANGE]
    assert findings["verba"]["what_changed"] == "active → middle"
    assert findings["verbb"]["what_changed"] == "with an accusative object → with a dative object"
    assert findings["verba"]["raw_change"] == pytest.approx(0.8 - 0.1, abs=0.15)


def test_the_summary_counts_what_the_files_hold(treebank):
    ranking = treebank.ranking("grammar")
    late = sum(year >= CHANGE for year in YEARS) * USES_IN_A_YEAR
    expected = f"“with a dative object” went from 0% (0 of {late}) to 100% ({late} of {late})"
    assert expected in summarise_word(ranking, "verbb")
    shares = GrammarHistory(ranking, "verbb").shares().table()
    assert sum(row["count"] for row in shares if row["value"] == "with a dative object") == late


def test_the_report_does_not_describe_it_as_a_change_of_company(treebank, tmp_path):
    treebank.notebook.star("verba", treebank.ranking("grammar").id)
    treebank.export_report(tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "errors of a tagger" in report and "different company" not in report


def test_the_default_ranking_tells_the_same_history_of_grammar(treebank):
    by_meaning = GrammarHistory(treebank.rank(), "verba")
    assert by_meaning.is_finding
    assert by_meaning.summary() == summarise_word(treebank.ranking("grammar"), "verba")


def test_one_feature_can_be_compared_among_groups(treebank, tmp_path):
    table = tmp_path / "genres.csv"
    table.write_text(
        "file,genre\n" + "".join(f"{year}.conllu,{'prose' if year >= CHANGE else 'verse'}\n" for year in YEARS)
    )
    project = Project.create(tmp_path / "project")
    project.import_texts(write_treebank(tmp_path / "texts"), metadata=table)
    ranking = project.rank("grammar", periods="by:genre", settings={"features": "voice"})
    assert sorted(ranking.data.words) == VERBS
    assert [row["word"] for row in ranking.table() if row["verdict"] == "stands out"] == ["verba"]
    assert "differs most in" in summarise_word(ranking, "verba")
    with pytest.raises(WordtideError, match="lack the morphology"):
        project.rank("grammar", settings={"features": "mood"})


def test_a_shift_without_enough_sources_is_not_reported_as_no_change(project, write):
    texts = {
        f"{year}.conllu": "".join(sentence(verb, nth, year, "ship") for verb in VERBS for nth in range(10))
        for year in (1901, 1940)
    }
    texts["1940.conllu"] += sentence("verbb", 0, 1940, "ship").replace("verbb\tverbb", "verbb\thomograph")
    corpus = project.import_texts(write(texts))
    history = GrammarHistory(project.rank("grammar"), "verbb")
    line = history.short_summary()
    assert "does not show whether" in line and "to 100% (10 of 10)" in line
    assert len(corpus.find(history.query(0))) == 10


def test_a_preposition_is_one_construction_however_the_files_number_it(project, write):
    sentences = [f"sail/v/0/PRED {lemma}/r/1/AuxP ports/n/2/ADV" for lemma in ("in", "in1")]
    encoder = GrammarEncoder(project.import_texts(write(agdt(*sentences))).data)
    assert [each.name for each in encoder.indicators if each.name.startswith("after")] == ["after in"]


def test_phrases_and_unknown_relations_have_no_grammar_to_compare(project, write):
    unknown = project.import_texts(write(agdt("sail/v/0/main ships/n/1/k1"), "unknown"))
    assert not words_with_grammar(unknown.data).any()
    project.import_texts(write(agdt("sail/v/0/PRED swift/a/3/ATR ships/n/1/SBJ"), "known"))
    corpus = project.prepare_words(phrases=["swift ships"]).data
    assert dict(zip(corpus.lexicon.words, words_with_grammar(corpus), strict=True)) == {
        "sail": True,
        "swift ships": False,
    }
