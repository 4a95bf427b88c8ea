"""From a dictionary's file to a word's senses, by mouse."""

TABLE = "word,sense,gloss,quotation\nzebra,I,a beast,\nanchor,I,of <b>ships</b>,seaa anchor seab\n"


def test_a_dictionary_is_imported_and_an_entry_leads_to_its_word(reader, write):
    reader.window.menus.commands["import_dictionary"].trigger()
    with reader.answering(str(write({"glossary.csv": TABLE}) / "glossary.csv")):
        reader.press("Choose files…")
    reader.press("Next")
    assert "of <b>ships</b>" in reader.front.preview.entry.toPlainText()
    reader.make("Import")
    assert "2 entries, with 2 senses and 1 quotation" in reader.reads() and "not among the words" in reader.reads()
    reader.type(reader.page.table.filter, "ships")
    reader.wait()
    assert "seaa anchor seab" in reader.page.entry.toPlainText()
    reader.press("Open the word")
    assert "anchor" in reader.reads() and reader.page.tabs.tabText(reader.page.tabs.currentIndex()) == "Senses"
