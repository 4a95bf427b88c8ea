"""What the report says of the scholar's senses and saved views."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from wordtide.concepts.collocates import SIDES
from wordtide.concepts.contrasts import contrast
from wordtide.concepts.differences import differences
from wordtide.concepts.keywords import keywords
from wordtide.concepts.spread import spread
from wordtide.corpus.dates.years import year_label
from wordtide.corpus.partition import NAMED, describe_selection
from wordtide.corpus.search.syntax import split_list
from wordtide.corpus.search.wording import plain_wording
from wordtide.errors import WordtideError
from wordtide.project.store import Store
from wordtide.results.corpus.stored import StoredCorpus
from wordtide.results.entry.blocks import entry_blocks
from wordtide.results.entry.content import compose_entry
from wordtide.results.manuscript.model import Block, Heading, Paragraph, TableBlock
from wordtide.results.report.bibliography import Bibliography
from wordtide.results.report.content import Content, cautions
from wordtide.results.report.formatting import column_titles, extract, format_cell
from wordtide.senses.attestations import Attestations
from wordtide.senses.quantification.shares import CHECKED, UNCHECKED, Shares
from wordtide.table import Table
from wordtide.wording import join_and, plural

_MIN_KEYWORD_COUNT = 5
_ROWS_SHOWN = 20


def words_with_senses(corpus: StoredCorpus) -> dict[str, str]:
    """Return the words that have senses in a corpus, each with the spelling under which they were typed."""
    words: dict[str, str] = {}
    for typed in corpus.definitions.inventories():
        try:
            words.setdefault(corpus.senses(typed).word, typed)
        except WordtideError:  # what was typed is still reported
            words.setdefault(typed, typed)
    return words


def senses_content(corpus: StoredCorpus, word: str) -> Content:
    """Return the table of a word's senses, and that of their shares in each period."""
    try:
        senses = corpus.senses(word)
    except WordtideError as error:
        typed = [(each.name, each.gloss) for each in corpus.definitions.inventories()[word].senses.values()]
        return Content([TableBlock(("Sense", "Gloss"), typed, f"The senses of “{word}”."), *cautions([str(error)])])
    predictions = senses.predictions()
    shares = Shares(predictions, corpus.definitions.partition(NAMED))
    attestations = Attestations(predictions)
    counted = predictions.sense[~predictions.is_reprinted]
    rows: list[tuple[Any, ...]] = [
        (each.name, each.gloss, int(np.sum(counted == index)), *attestations.dates(each.id))
        for index, each in enumerate(predictions.senses)
    ]
    inventory = Table(("sense", "gloss", "uses_sorted_so", "first", "last"), rows)
    by_period = _shares_table(shares)
    is_checked = CHECKED in shares.status
    caption = f"The share of each sense of “{senses.word}”{', with 95% intervals' if is_checked else ''}."
    has_guesses = any(date.endswith("?") for row in rows for date in row[3:])
    blocks: list[Block] = [
        extract(inventory, column_titles(inventory), f"The senses of “{senses.word}” in “{corpus.name}”", len(rows)),
        *cautions(["A date with a question mark is not confirmed."] if has_guesses else []),
        TableBlock(by_period.columns, [list(map(format_cell, row)) for row in by_period.rows], caption),
    ]
    methods = shares.methods(senses.word)
    if not is_checked:
        return Content(blocks, [corpus], method_paragraphs=[methods])
    methods += f" The interval of the accuracy is Wilson's{Bibliography().cite('shares')}."
    return Content(blocks, [corpus], method_paragraphs=[methods], steps=["shares"])


def entry_content(corpus: StoredCorpus, word: str) -> Content:
    """Return a word's entry."""
    entry = compose_entry(corpus, word)
    return Content([Heading("Entry", 2), *entry_blocks(entry)], [corpus], method_paragraphs=[entry.method])


def _shares_table(shares: Shares) -> Table:
    """Return the senses' shares as text, with a row for each period and a column for each sense."""

    def share_text(period: int, sense: int) -> str:
        share = f"{shares.share[period, sense]:.0%}"
        if shares.status[period] != CHECKED:
            return share
        return f"{share} ({shares.low[period, sense]:.0%} to {shares.high[period, sense]:.0%})"

    def checked_text(period: int) -> int | str:
        if shares.status[period] == CHECKED:
            return int(shares.checked[period])
        return UNCHECKED if shares.status[period] == UNCHECKED else "all"

    rows = []
    for period, total in enumerate(shares.totals):
        if total:
            texts = (share_text(period, sense) for sense in shares.senses)
            rows.append((shares.partition.name(period), round(total), checked_text(period), *texts))
    return Table(("Period", "Uses", "Checked", *(shares.predictions.names[sense] for sense in shares.senses)), rows)


def corpus_of_view(store: Store, view: Mapping[str, Any]) -> StoredCorpus | None:
    """Return a saved view's corpus: its newest revision, or else a new import of the same texts."""
    if isinstance(corpus := store.find(view["corpus"]), StoredCorpus):
        return corpus.newest
    return next((each for each in store.current(StoredCorpus) if each.definitions.texts.continues(view["text"])), None)


def view_content(store: Store, name: str, state: Mapping[str, Any]) -> Content:
    """Return a saved view's table or, if it has none, a sentence on what it shows."""
    if (corpus := corpus_of_view(store, state)) is None:
        raise WordtideError("Its corpus is no longer in the project.")
    about, table = _describe_view(corpus, state)
    block = extract(table, column_titles(table), about, _ROWS_SHOWN) if table else Paragraph(about)
    return Content([Heading(name), block], [corpus], [state["view"]])


def _in_plain_words(queries: str | None) -> str:
    return join_and(map(plain_wording, split_list(queries or "")))


def _describe_view(corpus: StoredCorpus, state: Mapping[str, Any]) -> tuple[str, Table | None]:
    """Return a sentence on a view, and its table if it has one."""
    kind = state["view"]
    if kind in ("keywords", "differences"):
        groups = contrast(corpus.data, state["first"], state["second"], state["fixed"])
        if kind == "keywords":
            columns = ("word", "count", "count_against", "log_ratio", "log_likelihood", "q")
            rows = [tuple(row[key] for key in columns) for row in keywords(groups, _MIN_KEYWORD_COUNT)]
            return f"Keywords of {groups.describe()}", Table(columns, rows)
        rows = []
        for row in differences(groups).table:
            course = f"{row['course']} in {year_label(row['year'])}" if row["year"] else row["course"]
            rows.append((row["word"], row["difference"], row["q"], course, row["moved"]))
        table = Table(("word", "difference", "q", "course", "moved"), rows)
        return f"The words used most differently: {groups.describe()}", table
    if kind == "spread":
        query = state.get("sense") or state["queries"]
        result = spread(corpus.data, corpus.find(query), state["by"], state["where"])
        shown = ("group", "date", "quotation", "count")
        rows = [tuple(row[key] for key in shown) for row in result.table()]
        return f"First uses of “{plain_wording(query)}”, by {result.by}. {result.summary()}", Table(shown, rows)
    partition = corpus.definitions.partition(state.get("periods"), state.get("by"), state.get("where"))
    subject = _in_plain_words(state.get("queries")) or state.get("set")
    start, end = (_in_plain_words(state.get(key)) for key in ("start", "end"))
    about = {
        "frequency": f"The frequency of {subject}",
        "collocates": (
            f"The collocates of {subject}, within {state.get('window')} words {SIDES.get(state.get('side', ''))}"
        ),
        "grammar": f"The grammar of {subject}" + (", beside that in all other texts" if state.get("rest") else ""),
        "rivals": f"The rivals of {subject}",
        "axis": f"The position of {subject} on an axis from {start} to {end}",
        "likeness": f"The likeness of the first of {subject} to the others",
        "word sets": f"The words of the set “{subject}”",
    }[kind]
    periods = partition.periods
    span = f"{plural(len(periods), 'period')} from {periods[0].name} to {periods[-1].name}"
    details = [
        f"in “{corpus.name}”" + (f" ({describe_selection(partition.where)})" if partition.where else ""),
        f"in {span}" if len(periods) > 1 else "",
        f"split by {partition.by}" if partition.by else "",
        f"with each point pooling {2 * state['smoothing'] + 1} periods" if state.get("smoothing") else "",
    ]
    return f"{', '.join(filter(None, [about, *details]))}.", None
