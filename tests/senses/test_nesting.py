"""Senses that nest: folding, shares along the tree, and labels that name only a branch."""

from collections import Counter

import pytest

from wordtide import WordtideError
from wordtide.senses.inventories import steps
from wordtide.senses.inventories.inventory import Inventory


def leaf(row):
    return "sea" if row["year"] < 1930 else "court" if row["use"] % 2 else "statute"


@pytest.fixture
def nested(study):
    senses = study.corpus().senses("anchor")
    senses.define("sea")
    senses.define("law")
    senses.define("court", parent="law")
    senses.define("statute", parent="law")
    rows = list(senses.uses())
    senses.label({row["use"]: leaf(row) for row in rows[:4] + rows[-12:]}, made_by="person")
    return senses


def test_unfolding_divides_a_branch_and_its_shares_add_up(nested, study):
    fine = nested.uses().column("sense")
    assert nested.names() == ["sea", "court", "statute"] and set(fine) == set(nested.names())
    tree = {row["sense"]: row for row in nested.tree(periods="auto:1")}
    assert tree["law"]["share"] == pytest.approx(tree["court"]["share"] + tree["statute"]["share"])
    assert (tree["law"]["own_share"], tree["court"]["parent"], tree["court"]["level"]) == (0, "law", 2)
    nested.set_depth(1)
    assert nested.uses().column("sense") == ["sea" if each == "sea" else "law" for each in fine]
    assert nested.shares(periods="auto:1").column("share") == pytest.approx([tree[n]["share"] for n in ("sea", "law")])
    counts = Counter(fine)
    assert len(study.corpus().find("sense:court")) == counts["court"]
    nested.undo()
    assert len(study.corpus().find("sense:law")) == counts["court"] + counts["statute"]


def test_a_label_of_a_folded_branch_keeps_its_use_there_and_a_check_is_asked_again(nested):
    nested.fold("law")
    early = next(iter(nested.uses()))["use"]
    year_of = {row["use"]: row["year"] for row in nested.uses()}
    checks = nested.to_check(12)
    nested.check({use: "sea" if year_of[use] < 1930 else "law" for use in checks}, made_by="person")
    nested.label({early: "law"}, made_by="person")
    _, folded = nested.shares(periods="auto:1")
    nested.fold("law", False)
    first = next(iter(nested.uses()))
    assert first["sense"] in ("court", "statute") and first["set_by"] == "wordtide" and "law" not in nested.names()
    coarse = sorted(use for use in checks if year_of[use] >= 1930)
    assert set(nested.shares().column("status")) == {"unchecked"} and nested.to_check(len(coarse)) == coarse
    nested.check({row["use"]: leaf(row) for row in nested.uses() if row["use"] in coarse}, made_by="person")
    tree = {row["sense"]: row for row in nested.tree(periods="auto:1")}
    assert tree["law"]["status"] == folded["status"] == "checked"
    assert [tree["law"]["low"], tree["law"]["high"]] == pytest.approx([folded["low"], folded["high"]], abs=0.01)


def test_an_export_of_folded_senses_changes_no_finer_label(nested, tmp_path):
    before = list(nested.uses())
    nested.set_depth(1)
    nested.uses().save(tmp_path / "uses.csv")
    nested.import_labels(tmp_path / "uses.csv", made_by="person", replace=True)
    nested.set_depth(2)
    assert list(nested.uses()) == before


def test_branches_are_moved_merged_and_removed(nested):
    with pytest.raises(WordtideError, match="below itself"):
        nested.nest("law", "court")
    nested.merge(["sea", "law"])
    assert {row["sense"]: row["parent"] for row in nested.tree()} == {"sea": None, "court": "sea", "statute": "sea"}
    nested.nest("court", None)
    nested.remove("sea")
    assert nested.names() == ["court"]


def test_a_circle_or_a_lost_parent_from_another_copy_leaves_a_tree():
    made = [steps.define(name, name) for name in "abc"]
    circle = Inventory([*made, steps.change("a", parent="b"), steps.change("b", parent="a")])
    assert [(each.id, each.parent) for each in circle.senses.values()] == [("a", ""), ("b", "a"), ("c", "")]
    lost = Inventory([*made, steps.change("b", parent="a"), steps.change("c", parent="b"), steps.remove("b")])
    assert lost.senses["c"].parent == "a"
