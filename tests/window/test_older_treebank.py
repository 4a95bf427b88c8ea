"""An older treebank offers to read its files again."""

import shutil
from pathlib import Path

from project.treebank_files import write_treebank


def test_the_offer_leads_to_the_morphology_and_then_goes(user, tmp_path):
    shutil.unpack_archive(Path(__file__).parents[1] / "project" / "format-6-treebank.zip", tmp_path / "project")
    user.window.open_project(tmp_path / "project")
    user.wait()
    user.press("Read them again")
    user.front.files.add([write_treebank(tmp_path / "trees")])
    user.wait()
    user.press("Read them")
    assert not user.page.offer.isVisible()
    user.look_up("*[Voice=Mid]")
    assert "occurs 1 time" in user.reads()
