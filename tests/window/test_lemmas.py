"""Learning lemmas from a treebank, and correcting one from its passage, by mouse and keyboard."""

from samples import conllu, words
from window.user import cells, passages
from wordtide_app.features.corpus.lemmas.dialog import LemmaDialog
from wordtide_app.features.corpus.lemmas.lists import PassagesDialog


def test_learning_lemmas_and_correcting_one_in_its_passage(user, project, write):
    trees = conllu((1, "saw", "see", "VERB", 0), (2, "logs", "log", "NOUN", 1))
    project.import_texts(write({"wood_1900.conllu": trees}, "trees"))
    project.import_texts(write({"mill_1900.txt": "Men saw logs. Owls saw mice."}), treebank="trees")
    user.window.open_project(project.path)
    view = user.open_passages("see")
    user.choose_from(view.document.passage_button, "Correct the lemma")
    dialog = user.window.findChild(LemmaDialog)
    user.wait()
    assert "2 uses, now counted as “see”" in user.reads() and not dialog.save_button.isEnabled()
    user.type(dialog.lemma, "cut")
    user.wait()
    user.press("Correct", dialog)
    assert [each.after.strip() for each in passages(user.page.passages.list)] == ["mice."]
    assert words(project.corpus())["cut"] == 1

    user.open_in_sidebar("texts")
    user.open_tab("Words")
    user.click_cell(user.page.words, cells(user.page.words, 0).index("see"), 1)
    user.click_cell(user.page.forms, 0, 0, twice=True)
    listing = user.window.findChild(PassagesDialog)
    assert cells(user.page.forms, 1) == ["1"] and len(passages(listing.list)) == 1
    listing.close()
    user.open_tab("Lemmas")
    assert cells(user.page.lemmas.corrections, 2) == ["cut"] and "mice" in cells(user.page.lemmas.unknown, 0)
    user.click_cell(user.page.lemmas.corrections, 0, 0)
    user.press("Undo")
    assert words(project.corpus())["see"] == 2
