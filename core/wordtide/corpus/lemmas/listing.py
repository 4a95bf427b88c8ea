"""Lists for checking a corpus's lemmas: a lemma's forms, a form's lemmas, and the forms that are unknown."""

from collections import Counter
from collections.abc import Collection, Iterable

import numpy as np

from wordtide.corpus.caching import cached_per_corpus
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.search.concordance import quote
from wordtide.corpus.search.form_index import tokens_with
from wordtide.corpus.search.hits import Hits
from wordtide.corpus.search.query import word_hits
from wordtide.corpus.store.chunks import read_at
from wordtide.corpus.words.lexicon import LEFT_OUT, unknown_forms, whole_forms
from wordtide.table import Table


@cached_per_corpus
def written_forms(corpus: Corpus) -> list[str]:
    """Return, for each form id, the form as a correction names it: whole, in lower case and without clitics."""
    forms = whole_forms(corpus.store.entries, corpus.form_counts.tolist())
    keys = {form: corpus.rules.spelling_key(form) for form in set(forms)}
    return [keys[form] for form in forms]


def lemma_of_form(corpus: Corpus, form_id: int) -> str:
    """Return the word that a form id counts as, even if that is a stop word."""
    word_id = int(corpus.lexicon.word_of_form[form_id])
    if word_id == LEFT_OUT:
        return corpus.rules.analyse(*corpus.store.entries[form_id])[0]
    return corpus.lexicon.words[word_id]


def lemma_at(corpus: Corpus, token: int) -> str:
    """Return a token's lemma, with any correction."""
    return lemma_of_form(corpus, int(corpus.store.forms[token]))


def uses_of_forms(corpus: Corpus, forms: Collection[str]) -> Hits:
    """Return the uses of some forms, as `written_forms` has them, whatever their lemmas."""
    wanted = set(forms)
    tokens = tokens_with(corpus.store, np.array([each in wanted for each in written_forms(corpus)]))
    return Hits.at(tokens[corpus.document_of(tokens) >= 0])


def uses_in_form(corpus: Corpus, word: str, form: str) -> Hits:
    """Return the uses of a word that have one of its forms, as `forms_table` lists them."""
    uses = word_hits(corpus, word)
    for place, part in enumerate(form.split() if " " in word else [form]):
        has_form = np.array([each == part for each in written_forms(corpus)])
        uses = uses[has_form[read_at(corpus.store.forms, uses.starts + place)]]
    return uses


def unknown_uses(corpus: Corpus, form: str) -> Hits:
    """Return the uses of a form that `unknown_forms_table` counts: those of its spellings that have no lemma."""
    variants = corpus.rules.variants
    pairs = zip(written_forms(corpus), corpus.store.entries, strict=True)
    is_unknown = np.array([variants.get(each, each) == form and not lemma for each, (_, lemma, _) in pairs])
    tokens = tokens_with(corpus.store, is_unknown)
    return Hits.at(tokens[corpus.document_of(tokens) >= 0])


def _count_form_ids(corpus: Corpus, uses: Hits) -> Iterable[tuple[int, int]]:
    """Return each form id of these uses with its count, without the reprints that are not counted."""
    ids, counts = np.unique(read_at(corpus.store.forms, uses.counted(corpus).starts), return_counts=True)
    return zip(ids.tolist(), counts.tolist(), strict=True)


def _commonest_first(counts: Counter[str]) -> list[tuple[str, int]]:
    return sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))


def lemmas_of_forms(corpus: Corpus, forms: Collection[str]) -> list[tuple[str, int]]:
    """Return the lemmas that some forms have now, with their counts, the commonest first."""
    counts: Counter[str] = Counter()
    for form_id, count in _count_form_ids(corpus, uses_of_forms(corpus, forms)):
        counts[lemma_of_form(corpus, form_id)] += count
    return _commonest_first(counts)


def forms_table(corpus: Corpus, word: str) -> Table:
    """Return a word's forms, the commonest first. Their counts add up to the word's."""
    forms = written_forms(corpus)
    uses = word_hits(corpus, word)
    counts: Counter[str] = Counter()
    if len(uses) and uses.lengths[0] > 1:  # a joined phrase
        tokens = uses.counted(corpus).starts[:, None] + np.arange(uses.lengths[0])
        counts.update(" ".join(forms[each] for each in ids) for ids in corpus.store.forms[tokens].tolist())
    else:
        for form_id, count in _count_form_ids(corpus, uses):
            counts[forms[form_id]] += count
    return Table(("form", "count"), _commonest_first(counts))


def unknown_forms_table(corpus: Corpus) -> Table:
    """Return the forms that no file, treebank, dictionary or correction gave a lemma, the commonest first.

    Each is listed with the word that it counts as: the form itself, or a guess from a treebank.
    """
    counts = corpus.form_counts
    if corpus.uncounted:
        counts = counts - corpus.store.form_counts(corpus.uncounted.ranges)
    unknown = unknown_forms(corpus.store.entries, counts.tolist(), corpus.rules)
    pairs = zip(written_forms(corpus), corpus.store.entries, strict=True)
    form_ids = {form: form_id for form_id, (form, (_, lemma, _)) in enumerate(pairs) if form in unknown and not lemma}
    word_of = {form: lemma_of_form(corpus, form_id) for form, form_id in form_ids.items()}
    rows = [(form, count, word_of.get(form, form)) for form, count in _commonest_first(unknown)]
    return Table(("form", "count", "counted_as"), rows)


def corrections_table(corpus: Corpus, citation_pattern: str = "") -> Table:
    """Return the corrections that the corpus shows: of whole lemmas, of forms, and of uses with their places."""
    rules = corpus.rules
    rows: list[tuple[str, str, str, int | None, str]] = []
    rows += [("lemma", word, lemma, None, "") for word, lemma in sorted(rules.corrections.items())]
    rows += [("form", form, lemma, None, "") for form, lemma in sorted(rules.form_lemmas.items())]
    for use, lemma in corpus.corrected_uses.items():
        if corpus.document_of(np.array(use)) >= 0:
            quotation = quote(corpus, use, 1, citation_pattern)
            rows.append(("use", quotation.word, lemma, use, quotation.source))
    return Table(("kind", "corrected", "lemma", "use", "citation"), rows)
