"""Passages like some examples, the marks that improve the list, and the query that counts the right ones."""

import csv

import numpy as np
import pytest

import paraphrases
from two_computers import copy_of, sides, sync
from wordtide import WordtideError
from wordtide.concepts.similar_passages.shortlist import passage_starts
from wordtide.corpus.search.concordance import quote
from wordtide.corpus.search.hits import Hits
from wordtide.results.corpus.query_notes import query_notes


@pytest.fixture
def corpus(project, write):
    return project.import_texts(write(paraphrases.texts()), language="en", settings=paraphrases.SETTINGS)


def original(corpus):
    return int(corpus.find('"flood took"').starts[0])


def sentences(corpus, table):
    """The words of each row's own sentence."""
    first, end = Hits.at(np.array(table.column("use"))).sentences(corpus.data)
    return [corpus.data.store.around(int(a), 0, int(b - a))[1].split() for a, b in zip(first, end, strict=True)]


def topics(corpus, table):
    topic_of = {word: topic for topic, words in paraphrases.TOPICS.items() for word in words}
    return [topic_of[words[-1]] for words in sentences(corpus, table)]


def test_the_list_has_the_examples_topic_without_its_copies_or_any_reprint(corpus):
    table = corpus.similar_passages([original(corpus)])
    assert set(topics(corpus, table)[:40]) == {"water"}
    assert table.column("likeness") == sorted(table.column("likeness"), reverse=True)
    assert set(table.column("word")[:40]) == {"flood", "deluge"}
    assert not any("took" in words for words in sentences(corpus, table))
    assert corpus.data.reprints and 1911 not in table.column("year")


def test_a_search_keeps_to_its_years_and_to_other_words(corpus):
    examples = [original(corpus)]
    assert set(corpus.similar_passages(examples, where={"years": "1902..1903"}).column("year")) == {1902, 1903}
    other = corpus.similar_passages(examples, other_words=True, without="storm")
    assert other.column("word")[0] == "deluge"
    assert not any({"flood", "storm"} & set(words) for words in sentences(corpus, other))
    by_period = corpus.similar_passages(examples, periods="A=1900..1904,B=1905..1909")
    assert [(row["period"] == "A") == (row["year"] < 1905) for row in by_period] == [True] * len(by_period)
    assert by_period.column("period") == sorted(by_period.column("period"))


def test_marks_move_the_list_and_the_right_ones_are_a_query(corpus):
    examples = [original(corpus), int(corpus.find("tax").starts[0])]
    before = corpus.similar_passages(examples)
    money = [use for use, topic in zip(before.column("use"), topics(corpus, before), strict=True) if topic == "money"]
    corpus.mark_passages("high water", right=examples)
    corpus.mark_passages("High  Water", wrong=money[:5])
    after = corpus.similar_passages(marked="high water")
    assert topics(corpus, after)[:30].count("money") < topics(corpus, before)[:30].count("money")
    assert not set(money[:5]) & set(after.column("use"))

    query = 'passages:"high water"'
    assert corpus.find(query).starts.tolist() == sorted(examples)
    assert sum(corpus.frequency(query).column("count")) == 2
    assert corpus.find(f"{query} NEAR/1 took").starts.tolist() == examples[:1]
    assert "only the 2 passages accepted" in query_notes(corpus.definitions, [query])[0]
    corpus.mark_passages("high water", wrong=[examples[0] + 1])  # another word of the same sentence
    assert corpus.find(query).starts.tolist() == examples[1:]


def test_renaming_and_deleting_can_be_undone(corpus):
    sets = corpus.definitions.passage_sets
    corpus.mark_passages("a", right=[original(corpus)])
    sets.rename("a", "b")
    sets.delete("b")
    assert not sets.all()
    for which, name in ((0, "b"), (0, "a"), (1, "b")):
        sets.reverse(sets.next_undo_and_redo()[which])
        assert corpus.marked_passages().column("set") == [name]


def test_two_copies_marks_add_up_and_a_disagreement_is_a_conflict(project, corpus):
    first, second, third = corpus.find("deluge").starts[:3].tolist()
    corpus.mark_passages("floods", right=[original(corpus)])
    there = copy_of(project, "there")
    corpus.mark_passages("floods", right=[first, third])
    there.corpus().mark_passages("floods", right=[second], wrong=[third + 1])
    merged = sync(project, there)
    merged.merge_copies()
    assert list(sides(merged).values()) == [["right", "wrong"]]
    merged.settle({merged.conflicts().column("conflict")[0]: 1})
    assert merged.corpus().find("passages:floods").starts.tolist() == [original(corpus), first, second, third]
    assert not merged.conflicts().rows


def test_marks_are_found_again_in_another_import_and_kept_where_their_text_is_gone(project, corpus, write):
    late = int(corpus.find("deluge").starts[-1])
    corpus.mark_passages("floods", right=[original(corpus), late])
    wording = quote(corpus.data, late).text
    files = {name: text for name, text in paraphrases.texts().items() if name != "1900.txt"}
    other = project.import_texts(write(files, "again"), language="en", settings=paraphrases.SETTINGS)
    (use,) = other.find("passages:floods").starts.tolist()
    assert use != late and quote(other.data, use).text == wording
    assert "1 mark on text that is not in this corpus" in other.definitions.passage_sets.named("floods").notes[0]
    other.definitions.passage_sets.rename("floods", "rivers")
    assert len(corpus.find("passages:rivers")) == 2


def test_a_text_without_punctuation_is_searched_in_pieces(project, write):
    text = " ".join(list(paraphrases.texts().values())[:4]).replace(".", "").lower()
    corpus = project.import_texts(write({"1902.txt": text}), settings=paraphrases.SETTINGS)
    uses = np.array(corpus.similar_passages([3]).column("use"))
    assert len(uses) and uses.min() > 3 + 45
    assert len(set(passage_starts(corpus.data, Hits.at(uses)).tolist())) == len(uses)


def test_the_commands_and_their_errors(project, corpus, cli):
    use = next(csv.DictReader(cli("search", project.path, "took", "--full").stdout.splitlines()))["use"]
    done = cli("similar-passages", project.path, use, "--other-words")
    assert done.stdout.startswith("use,year,before,word,after,document,citation") and "without took" in done.stderr
    assert ",floods,example" in cli("mark-passages", project.path, "floods", "--right", use).stdout
    assert "no use" in cli("similar-passages", project.path, 10**30, status=1).stderr
    assert "at least one" in cli("similar-passages", project.path, status=1).stderr
    with pytest.raises(WordtideError, match="floods"):
        corpus.find("passages:flods")
    with pytest.raises(WordtideError, match="both right and wrong"):
        corpus.mark_passages("floods", right=[1], wrong=[1])
