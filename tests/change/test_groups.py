"""Groups are not time: no result depends on their names or their order."""

import pytest

from wordtide import WordtideError
from wordtide.change.registry import METHODS

SETTINGS = {"dimensions": 8, "axes": "separate"}


@pytest.fixture
def grouped(project, planted_texts, tmp_path):
    """The planted corpus, with the same three groups under two sets of names, and the same two under two more."""
    files = sorted(planted_texts.iterdir(), key=lambda file: file.stem[-4:])
    rows = ["file,three,renamed,two,swapped"]
    for number, file in enumerate(files):
        group = 3 * number // len(files)
        rows.append(f"{file.name},{'abc'[group]},{'yzx'[group]},{'aab'[group]},{'yyx'[group]}")
    (tmp_path / "groups.csv").write_text("\n".join(rows))
    project.import_texts(planted_texts, metadata=tmp_path / "groups.csv")
    return project


def ranked(project, column, methods):
    model = project.train("svd", periods=f"by:{column}", settings=SETTINGS)
    return [project.rank(method, model=model, settings={"test": False}).data for method in methods]


def test_split_sets_each_group_against_the_rest_whatever_they_are_called(grouped):
    [one], [other] = (ranked(grouped, column, ["split"]) for column in ("three", "renamed"))
    rows = [other.row_of[word] for word in one.words]
    assert one.change == pytest.approx(other.change[rows], abs=1e-4)
    assert ["yzx"[group] for group in one.onset] == [other.when(row) for row in rows]
    assert one.trend == pytest.approx(other.trend[rows][:, [1, 2, 0]], abs=1e-4, nan_ok=True)


def test_two_groups_give_the_same_scores_either_way_round(grouped):
    methods = ["procr", "procr-k", "procr-kt", "procr-mean", "overlap"]
    for one, other in zip(ranked(grouped, "two", methods), ranked(grouped, "swapped", methods), strict=True):
        assert one.change == pytest.approx(other.change[[other.row_of[word] for word in one.words]], abs=1e-4)


def test_a_method_that_needs_a_first_and_a_last_refuses_three_groups(grouped):
    for method in METHODS.keys() - {"meaning", "grammar", "split", "random"}:
        with pytest.raises(WordtideError, match=r"have no order|not periods of time|4 periods or more"):
            grouped.rank(method, periods="by:three")
    grouped.train("ppmi", periods="by:three")
    with pytest.raises(WordtideError, match="have no order"):
        grouped.test_methods()
