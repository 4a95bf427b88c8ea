"""Groups and filled columns serve as columns, and outlast added texts, undoing, recipes and merging."""

import pytest

from two_computers import copy_of, sides, sync
from wordtide import Project, WordtideError
from wordtide.concepts.contrasts import contrast
from wordtide.corpus.derived_columns.groups import parse_years

TEXTS = {
    "ESP_1980.txt": "The anchor holds the ship.",
    "ESP_1990.txt": "The law holds the city.",
    "FRA_1980.txt": "The ship leaves the port.",
    "NOR_1990.txt": "The fish leave the sea.",
}
UNION = {"EU": {"Spain": "from 1986", "France": ""}}


def column(corpus, name):
    return [each.metadata.get(name) for each in corpus.data.documents]


@pytest.fixture
def states(project, write):
    project.import_texts(write(TEXTS))
    names = {"ESP_1980.txt": "Spain", "FRA_1980.txt": "France", "NOR_1990.txt": "Norway"}
    project.edit_documents({document: {"country": name} for document, name in names.items()})
    project.fill_column("Country", 1, written_as="country")
    return project


def test_groups_follow_dates_and_added_texts_and_can_be_undone(states, tmp_path, cli):
    members = "--member", "EU=spain@from 1986", "--member", "EU=France"
    assert (
        "EU = spain (from 1986), France"
        in cli("groups", states.path, "bloc", "--of", "country", *members, "--rest", "other").stdout
    )
    assert column(states.corpus(), "bloc") == ["other", "EU", "EU", "other"]
    assert len(states.corpus().search("the", where={"bloc": "eu"})) == 4
    (added := tmp_path / "more").mkdir()
    (added / "FRA_2000.txt").write_text("A port holds a ship.")
    (added / "ITA_2000.txt").write_text("A city holds a court.")
    assert column(states.add_texts(added), "country") == ["Spain", "Spain", "France", "Norway", "France", "ITA"]
    corpus = states.edit_documents({"ESP_1980.txt": {"date": 1987}, "NOR_1990.txt": {"bloc": ""}})
    assert column(corpus, "bloc") == ["EU", "EU", "EU", "", "EU", "other"]
    assert column(states.undo_column_rule(), "bloc") == [None] * 6
    assert column(states.undo_column_rule(), "country")[:5] == ["Spain", "", "France", "Norway", ""]
    states.undo_column_rule(redo=True)
    assert column(states.undo_column_rule(redo=True), "bloc") == column(corpus, "bloc")


def test_a_recipe_and_a_new_import_have_the_groups(states, tmp_path, write):
    corpus = states.make_groups("bloc", "country", UNION, keep_rest=True)
    states.export_recipe(path := tmp_path / "recipe.json", result=corpus)
    repeated = Project.create(tmp_path / "repeated")
    repeated.run_recipe(path)
    for each in (corpus, repeated.edit_documents(), states.import_texts(write(TEXTS), name="again")):
        assert column(each, "bloc") == ["Spain", "EU", "EU", "Norway"]


def test_copies_merge_their_groups_and_may_keep_both(states):
    there = copy_of(states, "there")
    states.make_groups("bloc", "country", UNION)
    there.make_groups("bloc", "country", {"EFTA": "Norway"})
    there.fill_column("code", 1)
    merged = sync(states, there)
    merged.merge_copies()
    assert column(merged.corpus(), "code") == ["ESP", "ESP", "FRA", "NOR"]
    assert [len(each) for each in sides(merged).values()] == [2]
    merged.settle({merged.conflicts().rows[0][0]: "both"})
    assert column(merged.corpus(), "bloc") == ["", "EU", "EU", "EFTA"] and not sides(merged)


def test_rules_that_cannot_hold_are_refused(states):
    for name, groups, message in [
        ("bloc", {"A": "Spain", "B": {"spain": "until 1950"}}, "in both"),
        ("bloc", {"A": "Spian"}, "Did you mean “Spain”"),
        ("bloc", {"A": {"Spain": "soon"}}, "soon"),
        ("bloc", {}, "at least one"),
        ("Country", UNION, "already a column"),
        ("date", UNION, "Type a name"),
    ]:
        with pytest.raises(WordtideError, match=message):
            states.make_groups(name, "country", groups)
    with pytest.raises(WordtideError, match="No document has part 7"):
        states.fill_column("code", 7)


def test_years_of_membership_as_people_write_them():
    assert parse_years("1973-2020") == parse_years("1973..2020") == (1973, 2020)
    assert parse_years("1995–") == parse_years("1995..") == parse_years("Since 1995")
    assert parse_years("until 400 BCE").last == parse_years("from -400").first == -400


def test_the_report_says_how_columns_were_made_and_keeps_a_bare_star(states, tmp_path):
    states.make_groups("Bloc", "country", UNION, rest="Others")
    states.notebook.star("anchor", states.corpus().id)
    states.export_report(tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text("utf-8")
    assert "EU = Spain (from 1986), France; Others = all others." in report
    assert "Missing values of “country” were taken from part 1" in report and "<h2>anchor</h2>" in report


def test_a_view_is_split_by_more_groups_than_a_model(project, write):
    rows = "".join(f"the ship sails,1900,town {number}\n" for number in range(540))
    corpus = project.import_texts(write({"texts.csv": f"text,year,town\n{rows}"}))
    assert len(corpus.definitions.partition(None, "town").groups) == 540
    with pytest.raises(WordtideError, match="540 groups, and the limit is 500"):
        project.train("ppmi", periods="by:town")


def test_keywords_count_authors_and_not_genres_and_no_long_text_hides_a_word(project, write):
    rows = []
    for number in range(48):
        words = ["house" if number < 24 else "home", *(f"w{chr(97 + each)}" for each in range(number % 5, 9))]
        rows.append(f"{' '.join(words * (300 if number == 0 else 1))},Author {number},genre {number // 4}\n")
    project.import_texts(write({"texts.csv": "text,author,genre\n" + "".join(rows)}))
    corpus = project.make_groups("Form", "genre", {"Verse": [f"genre {each}" for each in range(6)]}, rest="Prose")
    assert len(contrast(corpus.data, {"Form": "Verse"}).group_of_source) == 48
    first = next(iter(corpus.keywords({"Form": "Verse"})))
    assert first["word"] == "house" and first["q"] < 0.001
