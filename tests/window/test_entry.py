"""From a word's senses to its entry, by mouse."""

from window.user import passages


def test_a_first_use_is_confirmed_and_the_entry_joins_the_report(reader, study, tmp_path):
    senses = study.corpus().senses("anchor")
    senses.label({row["use"]: "of ships" if row["year"] < 1930 else "of courts" for row in list(senses.uses())[::20]})
    reader.look_up("anchor")
    reader.open_tab("Senses")
    view = reader.page.senses
    reader.press("Entry")
    dialog = view.dialog
    dialog.senses.setCurrentItem(dialog.senses.topLevelItem(1))
    reader.wait()
    reader.choose(dialog.first.extent, "Uses sorted")
    assert passages(dialog.first.passages)[0].year == 1930
    reader.press("It is the first use", dialog)
    assert dialog.senses.topLevelItem(1).text(1) == "1930" and "not yet read" in dialog.first.advice.text()

    dialog.tabs.setCurrentIndex(3)
    reader.wait()
    dialog.timeline.mark_clicked.emit(0)
    reader.wait()
    assert dialog.quotations.isVisible() and {each.year for each in passages(dialog.quotations.passages)} == {1900}

    dialog.tabs.setCurrentIndex(4)
    reader.wait()
    shown = dialog.entry.page.toPlainText()
    assert "First use: 1930" in shown and "First use not confirmed (perhaps 1900)" in shown
    reader.press("Add it to the report", dialog)
    reader.press("Close", dialog)
    assert [view.senses.topLevelItem(row).text(2) for row in (1, 2)] == ["1900 ?", "1930"]
    study.export_report(tmp_path / "report.html")
    assert "First use: " in (tmp_path / "report.html").read_text(encoding="utf-8")
