"""A text that is dated by a range of years is spread over them in plots and shares, and widens a change's range."""

import numpy as np
import pytest

import annals
from wordtide import Project
from wordtide.change.from_uses.detection.distance import distance
from wordtide.change.from_uses.detection.interval_search import Intervals
from wordtide.change.from_uses.history.similarity import RunningTotals, date_sums, similarity, sparkline_places
from wordtide.concepts.sense_lines import SenseLines
from wordtide.corpus.dates.years import YearRange
from wordtide.senses.quantification.shares import Shares
from wordtide.uses.cell_means import Cells
from wordtide.uses.year_axis import YearAxis

CENTURIES = "every:100@400 BC"


@pytest.fixture
def greeks(load):
    rows = [
        ("400-301 BC", "ship sail " * 2 + "law " * 6),
        ("300-101 BC", "ship oar " * 6 + "law " * 8),
        ("150 BC", "ship sail " + "law " * 8),
    ]
    return load({"t.csv": "date,text\n" + "".join(f"{date},{text}\n" for date, text in rows)})


def test_text_and_uses_are_shared_out_by_years(greeks):
    found = greeks.frequency("ship", periods=CENTURIES)
    assert found.column("count") == [2, 3, 4] and found.column("tokens") == [10, 10, 20]
    assert found.column("per_million") == pytest.approx([2e5, 3e5, 2e5])
    quarter = greeks.frequency("oar", periods="Early=300 BC..251 BC")
    assert quarter.column("count") == [1.5] and quarter.column("tokens") == [5]
    greeks.name_periods(CENTURIES)
    assert [row[3:] for row in greeks.periods().rows] == [(1, 10), (1, 10), (2, 20)]


def test_a_period_leads_to_every_text_that_may_lie_in_it_and_a_model_takes_each_once(greeks, project):
    cells = greeks.definitions.partition(CENTURIES)
    assert [cells.documents(cell).tolist() for cell in range(3)] == [[0], [1], [1, 2]]
    model = project.train("ppmi", periods=CENTURIES, settings={"min_count": 1})
    assert [period.documents for period in model.data.periods] == [[0], [1], [2]]


def test_a_share_of_a_text_is_less_sure_than_the_whole(greeks):
    [whole], [part] = (greeks.frequency("oar", periods=f"A=300 BC..{last} BC") for last in (151, 291))
    assert whole["per_million"] == pytest.approx(part["per_million"])
    assert part["low"] < whole["low"] < whole["high"] < part["high"]


def test_collocates_are_shared_out(greeks):
    found = greeks.collocates("ship", periods="A=300 BC..251 BC,B=250 BC..101 BC", window=1, side="right")
    assert [(row["word"], row["period"], row["count"]) for row in found] == [
        ("oar", "A", 1.5),
        ("oar", "B", 4.5),
        ("sail", "B", 1),
    ]
    assert found.column("log_dice")[1] == pytest.approx(14 + np.log2(2 * 4.5 / (5.5 + 4.5)))


def test_the_shares_of_senses_count_a_spread_text_in_each_period(greeks):
    senses = greeks.senses("ship")
    uses = greeks.find("ship").starts.tolist()
    senses.define("sailed")
    senses.define("rowed")
    senses.label(dict.fromkeys(uses, "sailed") | dict.fromkeys(uses[2:-1], "rowed"))
    rowed = [row for row in senses.shares(periods=CENTURIES) if row["sense"] == "rowed"]
    assert [(row["uses"], row["total"], row["share"]) for row in rowed] == [(0, 2, 0), (3, 3, 1), (3, 4, 0.75)]


def test_the_lines_of_senses_spread_a_text_over_its_years(greeks):
    senses = greeks.senses("ship")
    uses = greeks.find("ship").starts.tolist()
    senses.label(dict.fromkeys(uses, "sailed") | dict.fromkeys(uses[2:-1], "rowed"), made_by="person")
    lines = SenseLines(Shares(senses.predictions(), greeks.definitions.partition(CENTURIES)))
    rowed = [row for row in lines.table() if row["sense"] == "rowed"]
    assert sum(row["total"] for row in rowed) == pytest.approx(len(uses))
    assert rowed[0]["share"] == 0 and max(row["share"] for row in rowed) == pytest.approx(1)


def test_periods_of_equal_size_are_cut_between_centuries(load):
    dates = ["7th c. BC", "6th c. BC", "600-401 BC", "5th c. BC", "4th c. BC"]
    corpus = load({"t.csv": "date,text\n" + "".join(f"{date},one two\n" for date in dates)})
    assert corpus.periods().column("period") == ["700–601 BCE", "600–501 BCE", "500–401 BCE", "400–301 BCE"]


def test_the_similarity_of_spread_cells_is_that_of_their_pairs_written_out():
    ranges = [None, None, YearRange(1900, 1909), YearRange(1900, 1903), YearRange(1902, 1909), YearRange(1900, 1909)]
    step = np.array([0, 3, 1, 0, 2, 1])
    axis = YearAxis(step, np.array([1901, 1904, 1905, 1908]), ranges)
    means = 0.1 + 0.1 * np.random.default_rng(0).normal(size=(6, 16)).astype(np.float32)
    cells = Cells(1, np.zeros(6, int), np.arange(6), step, np.ones(6, np.float32), means, axis.date_of)
    in_1900_to_1904 = np.array([1, 0, 0.5, 1, 3 / 8, 0.5])
    in_1903_to_1909 = np.array([0, 1, 0.7, 0.25, 7 / 8, 0.7])

    def likeness(one, other):
        return np.average(means @ means.T, weights=np.outer(one, other) * (1 - np.eye(6)))

    sides = (in_1900_to_1904,) * 2, (in_1903_to_1909,) * 2, (in_1900_to_1904, in_1903_to_1909)
    window = Intervals(np.array([[3]]), np.array([[10]]))
    found = similarity(RunningTotals(date_sums(cells, axis), axis), window, Intervals(np.array([0]), np.array([5])))
    assert found[0, 0] == pytest.approx(1 - distance(*(likeness(*each) for each in sides)), abs=1e-5)


@pytest.fixture(scope="module")
def by_decade(tmp_path_factory):
    """The annals, with each text dated only by its decade."""
    folder = tmp_path_factory.mktemp("decades")
    table = annals.write_corpus(folder / "texts")
    head, *rows = table.read_text().splitlines()
    table.write_text("\n".join([head, *(f"{row[:-1]}0..{row[-4:-1]}9" for row in rows)]))
    project = Project.create(folder / "project")
    project.import_texts(folder / "texts", metadata=table)
    return project.rank()


def test_the_range_of_a_change_takes_in_the_years_that_its_texts_may_have(by_decade, yearly):
    [exact], [vague] = (each.data.points(each.data.row_of["anchor"])[:1] for each in (yearly.ranking(), by_decade))
    assert exact.high - exact.low <= 1
    assert (vague.low, vague.year, vague.high) == (1910, 1920, 1929)


def test_uncertain_dates_do_not_make_a_sudden_change_gradual(project, tmp_path):
    table = annals.write_corpus(tmp_path / "texts")
    head, *rows = table.read_text().splitlines()
    firsts = [int(row[-4:]) - number * 3 % 8 for number, row in enumerate(rows)]
    table.write_text("\n".join([head, *(f"{row[:-4]}{n}..{n + 7}" for row, n in zip(rows, firsts, strict=True))]))
    project.import_texts(tmp_path / "texts", metadata=table)
    ranking = project.rank().data
    sudden, gradual = (ranking.points(ranking.row_of[word])[0] for word in ("anchor", "plough"))
    assert (sudden.course, gradual.course) == ("sudden", "gradual") and sudden.low < 1923 < sudden.high


def test_the_plot_has_every_year_that_a_text_may_have_and_the_sparkline_agrees(by_decade):
    history = by_decade.history("anchor")
    assert history.column("year") == list(range(1900, 1960))
    uses_a_year = annals.AUTHORS_A_YEAR * annals.USES_A_TEXT
    assert history.column("uses") == pytest.approx([uses_a_year] * 40 + [0.6 * uses_a_year] * 10 + [uses_a_year] * 10)
    curve = np.array(history.column("similarity"))
    assert curve[:15].min() > curve[35:].max()
    sparkline = by_decade.data.sparklines[by_decade.data.row_of["anchor"]]
    assert sparkline == pytest.approx(curve[sparkline_places(by_decade.timeline)], abs=1e-4)
    assert len(by_decade.timeline.axis.documents_at(3)) == 10 * annals.AUTHORS_A_YEAR


def test_an_axis_and_a_likeness_are_level_inside_a_decade_and_less_sure_for_a_part_of_it(by_decade):
    corpus = by_decade.corpus
    periods = "A=1920..1921,B=1922..1929"
    on_the_axis = corpus.axis("anchor", "oar", "mint", periods=periods)
    for table, measure in (
        (on_the_axis, "position"),
        (corpus.similarity("anchor", "oar", periods=periods), "similarity"),
    ):
        short, long = table
        assert (short["uses"], long["uses"]) == (30, 120)
        assert short[measure] == pytest.approx(long[measure], abs=1e-4)
        assert short["high"] - short["low"] > 1.3 * (long["high"] - long["low"])
