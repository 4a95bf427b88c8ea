"""The method `meaning`: its parts against formulas written out, and the whole on texts with known change."""

import random
from itertools import combinations, product

import numpy as np
import pytest

from planted import TOPICS, topic_of
from wordtide import Project, WordtideError
from wordtide.change.meaning import estimates
from wordtide.change.meaning.drift import general_drift
from wordtide.change.meaning.size import measure
from wordtide.change.meaning.timing import find_timing
from wordtide.uses.sums import Cells


def cells_of(period, uses=None):
    uses = np.ones(len(period)) if uses is None else uses
    return Cells(np.arange(len(period)), np.asarray(period), uses.astype(np.float32), np.arange(len(period)))


def distance(before, after, across):
    return (before + after - 2 * across) / (before + after + 0.1) * (1 - across) ** 2


def test_the_size_is_made_of_pairs_of_different_sources():
    rng, period = np.random.default_rng(0), np.repeat([0, 1], [4, 7])
    means, uses = (0.1 + 0.1 * rng.normal(size=(11, 32))).astype(np.float32), rng.integers(1, 50, 11)

    def likeness(pairs):
        pairs = list(pairs)
        return np.average(
            [means[a] @ means[b] for a, b in pairs], weights=[(uses[a] * uses[b]) ** 0.5 for a, b in pairs]
        )

    early, late = range(4), range(4, 11)
    expected = distance(
        likeness(combinations(early, 2)), likeness(combinations(late, 2)), likeness(product(early, late))
    )
    assert measure(cells_of(period, uses), means, period == 1, 1)[0] == pytest.approx(expected, abs=1e-5)
    assert np.isnan(measure(cells_of(period, uses), means, np.arange(11) == 0, 1)).all()


@pytest.mark.parametrize("sources", [15, 300])
def test_the_size_is_fair_to_small_samples_and_its_range_holds_the_truth(sources):
    rng, period = np.random.default_rng(0), np.repeat([0, 1], sources)
    centres = np.zeros((2, 32))
    centres[:, 0], centres[1, 1] = 0.5, 0.3
    truth = distance(0.25, 0.34, 0.25)
    draws = (centres[period] + 0.12 * rng.normal(size=(200, 2 * sources, 32))).astype(np.float32)
    sizes = np.array([measure(cells_of(period), means, period == 1, 1) for means in draws])
    low, high = np.percentile(sizes[:, 1:], [2.5, 97.5], axis=1)
    assert sizes[:, 0].mean() == pytest.approx(truth, rel=0.1)
    assert np.mean((low <= truth) & (truth <= high)) > 0.9


@pytest.mark.parametrize(
    ("levels", "span"),
    [
        ([0, 0, 0, 1, 1, 1, 1, 1], (3, 3)),
        ([0, 0, 1, 3, 5, 7, 7, 7], (2, 5)),
        ([0, 0, 0, 0, 1, 3, 5, 7], (4, 7)),
        ([0, None, 0, None, 1, 1, None, 1], (4, 4)),
    ],
)
def test_sudden_and_gradual_changes_are_dated(levels, span):
    rng = np.random.default_rng(0)
    period = np.repeat([n for n, level in enumerate(levels) if level is not None], 60)
    means = (0.1 * rng.normal(size=(len(period), 48))).astype(np.float32)
    means[:, 0] += np.array([levels[n] for n in period]) / levels[-1]
    cut, *found = find_timing(cells_of(period), means, 8, True, 10)
    assert tuple(found) == span and span[0] <= cut <= span[1]


def test_a_few_odd_uses_do_not_draw_the_cut_and_one_source_gives_none():
    rng, period = np.random.default_rng(0), np.repeat([0, 1, 2, 3], [3, 40, 40, 40])
    means = (0.1 * rng.normal(size=(123, 48))).astype(np.float32)
    means[period == 0, 0], means[period == 3, 1] = 3, 0.3
    assert find_timing(cells_of(period), means, 4, True, 10).cut == 3
    assert find_timing(cells_of(period), means, 4, False, 10) == (3, 3, 3)
    assert find_timing(cells_of(period[2:40]), means[2:40], 4, True, 10) is None


def test_the_drift_by_hand():
    """The third word is only in the later period, and must not pull it."""
    by_word = [np.array([[1.0], [3.0]]), np.array([[4.0], [6.0]]), np.array([[np.nan], [20.0]])]
    assert general_drift(by_word)[:, 0] == pytest.approx([9 - 1, 9 + 2 / 3])


def test_trust_and_verdicts_by_hand():
    assert estimates.trust(np.array([0, 0.1, 0]), np.array([np.nan, 0, 0.5])) == pytest.approx([1, 0.5, 0.2575])
    size, low, high = np.full((3, 30), 0.02)
    size[:3], low[:3], high[:5] = 0.5, [0.3, 0, 0.3], [0.7, 0.7, 0.7, 0.7, 0.03]
    passes, sure = np.arange(30) != 2, np.arange(30) != 4
    found = estimates.verdicts(size, low, high, np.ones(30), passes, sure)
    assert [estimates.VERDICTS[each] for each in found[:6]] == [
        *("stands out", "may stand out"),
        *("unknown",) * 3,  # it fails the test; its range is wide; it has few sources
        "ordinary",
    ]


def _text(author, rng):
    """Of sixty authors, ten to a decade. From the thirtieth on, all of them fill their sentences with other words."""
    decade, late, lines = author // 10, author >= 30, []

    def add(guest, topic, times=4):
        for _ in range(times):
            words = rng.sample(TOPICS[topic], 6)
            words.insert(rng.randrange(1, 6), guest)
            words.insert(rng.choice([0, 7]), rng.choice(["okay", "cool", "wow"] if late else ["lo", "hark", "alas"]))
            lines.append(" ".join(words) + ".")

    for topic in TOPICS:
        add(rng.choice(TOPICS[topic]), topic, 14)
    add("anchor", "law" if late else "sea")
    for _ in range(10):
        add("plough", "coin" if rng.random() < (decade - 0.5) / 4.5 else "farm", 1)
    add("ban", "law", 2 if late else 4)
    add("Ban Kimoon", "song", 6 * late)
    add("council", "farm", 2 if late else 4)
    add("security council", "war", 6 * late)
    add("security", "war", 1)
    add("speaker", "song", 2 if late else 4)
    add("Mr Speaker", "law", 6 * late)
    add("light", "sea", 2 if late else 4)
    add("in the light of all", "law", 6 * late)
    add("cooperate" if author >= 40 or author % 10 == 0 else "co-operate", "war" if late else "farm")
    add("harp", "law" if author == 59 else "song", 400 if author == 59 else int(author < 30 or author % 10 == 0))
    add("radio", "song", 4 * (decade >= 2))
    add("galley", "sea", 4 * (decade < 4))
    rng.shuffle(lines)
    return "\n".join(lines)


@pytest.fixture(scope="module")
def texts(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("meaning"), random.Random(0)
    rows = ["file,author,date,side"]
    for author in range(60):
        (folder / f"{author:02}.txt").write_text(_text(author, rng))
        rows.append(
            f"{author:02}.txt,Author {author},{1900 + author // 10 * 10},{'ABC'[author // 30 * (1 + author % 2)]}"
        )
    (table := folder.with_name("meaning.csv")).write_text("\n".join(rows))
    project = Project.create(folder.with_name("meaning project"))
    project.import_texts(folder, metadata=table, language="en", settings={"lemmatise": False})
    project.train("ppmi", name="decades", periods="every:10")
    project.rank(name="changes")
    return project


def by_word(table):
    return {row["word"]: row for row in table}


def test_changes_stand_out_from_a_drift_that_every_word_shares(texts):
    rows = by_word(texts.ranking("changes").table())
    plain = [row for word, row in rows.items() if topic_of(word) in TOPICS]
    assert np.mean([row["q"] < 0.05 for row in plain]) > 0.9
    assert np.median([abs(row["raw_change"]) for row in plain]) < 0.01 < rows["anchor"]["low"]
    assert np.mean([row["verdict"] == "ordinary" for row in plain]) > 0.75
    assert [word for word, row in rows.items() if not row["kind"]][:2] == ["anchor", "plough"]
    assert rows["anchor"]["verdict"] == rows["plough"]["verdict"] == "stands out"
    assert all(row["low"] <= row["change"] <= row["high"] for row in rows.values() if row["low"] is not None)


def test_a_gradual_change_has_a_span(texts):
    ranking = texts.ranking("changes")
    anchor, plough = (by_word(ranking.table())[word] for word in ("anchor", "plough"))
    assert (anchor["year"], anchor["end_year"], plough["year"], plough["end_year"]) == (1930, 1939, 1910, 1950)
    assert "gradual shift: 1910–50" in ranking.findings("plough")


def test_each_kind_of_change_is_named(texts):
    ranking = texts.ranking("changes")
    rows = by_word(ranking.table())
    assert {
        word: (rows[word]["kind"], rows[word]["kind_detail"])
        for word in ("ban", "council", "speaker", "light", "co-operate")
    } == {
        "ban": ("name", "Ban Kimoon"),
        "council": ("phrase", "security council"),
        "speaker": ("formula", "Mr Speaker"),
        "light": ("formula", "in the light of all"),
        "co-operate": ("spelling", "also spelled cooperate"),
    }
    assert ranking.warnings("council")[0] == "Most of this shift lies in a set phrase (security council)."


def test_one_wordy_author_makes_no_change(texts):
    harp = by_word(texts.ranking("changes").table())["harp"]
    assert harp["verdict"] == "unknown" and harp["kind"] in ("", "author") and harp["change"] < 0.1


def test_a_word_that_only_one_author_has_on_a_side_is_unknown_and_said_to_be_his(project, write):
    rng = random.Random(0)
    files = {f"{1900 + n}.txt": _text(n, rng) for n in range(20, 40)}
    for name in [*list(files)[:10], "1935.txt"]:
        files[name] += "".join(f"\n{' '.join(rng.sample(TOPICS['sea'], 5))} oar." for _ in range(6))
    project.import_texts(write(files))
    project.train("ppmi", periods="cuts:1930")
    oar = by_word(project.rank().table())["oar"]
    assert [oar[key] for key in ("verdict", "low", "kind", "kind_detail")] == ["unknown", None, "author", "1935.txt"]


def test_the_line_is_taken_from_the_contexts_on_the_words_page(texts):
    ranking = texts.ranking("changes")
    for row, word in enumerate(ranking.data.words):
        shift = ranking.shift(word)
        for named, listed in zip(ranking.data.changes.lines[row], (shift.lost, shift.gained), strict=True):
            assert set(named) <= {each.word for each in listed} and len(named) == min(len(listed), 3)
    lost, gained = (side.split(", ") for side in by_word(ranking.table())["anchor"]["what_changed"].split(" → "))
    assert ({*map(topic_of, lost)}, {*map(topic_of, gained)}) == ({"sea"}, {"law"})


def test_words_that_arrive_and_vanish(texts):
    rows = by_word(texts.ranking("changes").arrivals())
    radio, galley = (
        [rows[word][key] for key in ("event", "year", "count_before", "count_after", "witnesses")]
        for word in ("radio", "galley")
    )
    assert (radio, galley) == (["arrives", 1920, 0, 160, 40], ["vanishes", 1940, 160, 0, 40])
    tokens = sum(texts.model("decades").periods().column("tokens")[2:])
    assert rows["radio"]["per_million_after"] == pytest.approx(160e6 / tokens)
    assert (rows["kimoon"]["kind"], rows["co-operate"]["kind"]) == ("name", "spelling") and "anchor" not in rows


def test_groups_without_dates(texts):
    ranking = texts.rank(model=texts.train("ppmi", periods="by:side"))
    anchor = by_word(ranking.table())["anchor"]
    assert (anchor["period"], anchor["end_period"], anchor["year"], anchor["verdict"]) == ("A", "A", None, "stands out")
    assert "→" not in anchor["what_changed"]
    assert [by_word(ranking.arrivals())[word]["event"] for word in ("hark", "okay")] == ["only in", "missing in"]


def test_a_file_for_each_period_is_ranked_and_nothing_is_claimed(project, write):
    rng = random.Random(0)
    project.import_texts(
        write({f"{1900 + first}.txt": "\n".join(_text(first + n, rng) for n in range(10)) for first in (0, 50)})
    )
    project.train("ppmi", periods="cuts:1920")
    rows = list(project.rank().table())
    assert "anchor" in [row["word"] for row in rows[:4]]
    assert {row["verdict"] for row in rows} == {"unknown"} and "author" not in {row["kind"] for row in rows}


def test_nouns_with_capitals_are_not_taken_for_names(project, write):
    rng = random.Random(0)
    files = {
        f"{1900 + n}.txt": _text(n, rng).replace("anchor", "Anchor").replace(" sea", " Sea").replace(" law", " Law")
        for n in range(20, 40)
    }
    project.import_texts(write(files))
    project.train("ppmi", periods="cuts:1930")
    rows = by_word(project.rank().table())
    assert rows["anchor"]["kind"] == rows["seaa"]["kind"] == ""


def test_other_methods_share_the_reading_but_not_the_range(texts):
    own, other = texts.ranking("changes").table(), texts.rank("split", model="decades").table()
    assert set(own.columns) - set(other.columns) == {"low", "high", "end_period", "end_year"}
    assert {word: row["what_changed"] for word, row in by_word(own).items()} == {
        word: row["what_changed"] for word, row in by_word(other).items()
    }


def test_without_the_test_there_are_ranges_and_pages_but_no_verdicts(texts):
    ranking = texts.rank(model="decades", settings={"test": False})
    assert {"low", "kind"} <= set(ranking.table().columns) and not {"p", "verdict"} & set(ranking.table().columns)
    assert len(ranking.contexts("anchor")) > 10


def test_a_method_keeps_to_its_encoder(texts):
    with pytest.raises(WordtideError, match="defined by the encoder company"):
        texts.rank("meaning", model="decades", settings={"encoder": "wide"})
    with pytest.raises(WordtideError, match="no list of words that arrive"):
        texts.rank("combined", model="decades").arrivals()
