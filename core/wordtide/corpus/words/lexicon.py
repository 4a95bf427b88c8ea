"""A corpus's words: which form counts as which, and how often each occurs."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np
import regex

from wordtide.corpus.words.normalise import LOST_LETTER
from wordtide.corpus.words.rules import WordRules
from wordtide.wording import join_few

LEFT_OUT = -1
"""The word id of a form that is not studied."""

Entries = Sequence[tuple[str, str, str]]
"""Forms, each with any lemma and part of speech that its file gave it."""

_MAX_FORM_TO_LEMMA_RATIO = 30
_MIN_DOTLESS_SHARE = 0.05
"""The least share of tokens with ı or İ in a Turkish text."""
_LINE_BREAK = regex.compile(r"[-‐‑⸗\u00ad¬=]\s+|[\r\n]+")  # Chinese and Japanese have no hyphen there
_BRACKETS_INSIDE = regex.compile(r"(?<=\w)[\[\]⟦⟧⟨⟩]+(?=\w)")


@dataclass(frozen=True)
class Lexicon:
    """The words that are studied, their counts, and the word of each form."""

    words: list[str]
    """Most frequent first."""
    counts: np.ndarray
    word_of_form: np.ndarray
    """For each form id, a word id or LEFT_OUT."""
    phrases: np.ndarray = field(default_factory=lambda: np.empty((2, 0), np.int64))
    """Two rows: the tokens that override `word_of_form`, in order, and their word ids.

    A phrase's first token has the phrase's id. Its other tokens, and those of lines that are left out, have LEFT_OUT.
    """

    def is_same_as(self, other: "Lexicon") -> bool:
        """Whether both have the same words, counts, forms and phrases."""
        return (
            self.words == other.words
            and np.array_equal(self.counts, other.counts)
            and np.array_equal(self.word_of_form, other.word_of_form)
            and np.array_equal(self.phrases, other.phrases)
        )


def counts_in_lower_case(entries: Entries, counts: Sequence[int]) -> Counter[str]:
    """Return how often each form occurs, whatever its letter case."""
    return _sum_by_key(zip((form.lower() for form, _, _ in entries), counts, strict=True))


def _sum_by_key(counts: Iterable[tuple[str, int]]) -> Counter[str]:
    """Return the total for each string. This is faster than `+=` on a Counter."""
    totals: dict[str, int] = {}
    for key, count in counts:
        totals[key] = totals.get(key, 0) + count
    return Counter(totals)


def with_letter_case(rules: WordRules, entries: Entries, counts: Sequence[int]) -> WordRules:
    """Return the rules with Turkish letter case if no language is chosen and the texts have a dotless i."""
    if rules.language or not rules.fold_marks:
        return rules
    dotless = sum(count for (form, _, _), count in zip(entries, counts, strict=True) if "ı" in form or "İ" in form)
    return replace(rules, dotless_i=dotless > _MIN_DOTLESS_SHARE * sum(counts))


def analyse_entries(entries: Entries, counts: Sequence[int], rules: WordRules) -> list[tuple[str, bool]]:
    """Return for each entry the word that it counts as, and whether that is studied."""
    written = whole_forms(entries, counts)
    forms = [rules.standard(form) for form in written]
    form_counts = _sum_by_key(zip(map(str.lower, forms), counts, strict=True))
    names = _likely_names(forms, counts, rules) if rules.looks_up_lemmas and rules.mend_lemmas else set()
    return [
        _analyse(form, lemma, part, rules, form_counts, standard in names)
        for form, standard, (_, lemma, part) in zip(written, forms, entries, strict=True)
    ]


def _likely_names(forms: Sequence[str], counts: Sequence[int], rules: WordRules) -> set[str]:
    """Return the forms that may be names: they are capitalised at least as often as not.

    With `lemmas_are_common`, the form's ordinary lemma must also never occur in lower case: “Wales” is a name, and
    “States” is not.
    """
    pairs = list(zip(forms, counts, strict=True))
    in_lower_case = _sum_by_key((rules.spell(form), count) for form, count in pairs if not form[:1].isupper())
    spellings = {form: rules.spell(form) for form in forms if form[:1].isupper()}
    capitalised = _sum_by_key((spellings[form], count) for form, count in pairs if form in spellings)
    names = {form for form, spelled in spellings.items() if capitalised[spelled] >= in_lower_case[spelled]}
    if rules.lemmas_are_common:
        return {form for form in names if not in_lower_case[rules.analyse(form)[0]]}
    return names


def whole_forms(entries: Entries, counts: Sequence[int]) -> list[str]:
    """Return each entry's form without an editor's brackets, and joined if it was broken at the end of a line."""
    form_counts = counts_in_lower_case(entries, counts)
    return [
        form
        if form.isalpha() or (LOST_LETTER in form and not lemma)
        else _mend_line_break(_BRACKETS_INSIDE.sub("", form), form_counts)
        for form, lemma, _ in entries
    ]


def lexicon_from_analyses(
    analyses: Sequence[tuple[str, bool]], counts: Sequence[int], phrases: Counter[str]
) -> Lexicon:
    """Return the lexicon of these analysed entries and joined phrases."""
    totals = _sum_by_key(
        (word, count) for (word, studied), count in zip(analyses, counts, strict=True) if studied and count
    )
    totals.update(phrases)
    words = sorted(sorted(totals), key=totals.__getitem__, reverse=True)
    ids = {word: index for index, word in enumerate(words)}
    return Lexicon(
        words,
        np.array([totals[word] for word in words], np.int64),
        np.array([ids.get(word, LEFT_OUT) if studied else LEFT_OUT for word, studied in analyses], np.int32),
    )


def build_lexicon(entries: Entries, counts: Sequence[int], rules: WordRules) -> Lexicon:
    """Return the lexicon of some entries, without phrases, which need the tokens in their order."""
    analyses = analyse_entries(entries, counts, with_letter_case(rules, entries, counts))
    return lexicon_from_analyses(analyses, counts, Counter())


def unknown_forms(entries: Entries, counts: Sequence[int], rules: WordRules) -> Counter[str]:
    """Return the counts of the untagged forms that were looked up in vain, and that the user has not corrected."""
    unknown: Counter[str] = Counter()
    if not rules.looks_up_lemmas:
        return unknown
    in_dictionary = cache(lambda form: rules.lemmatise and rules.is_in_dictionary(form))
    for (form, lemma, _), count in zip(entries, counts, strict=True):
        if lemma or not count:
            continue
        whole = form if form.isalpha() else rules.without_clitics(_LINE_BREAK.sub("", _BRACKETS_INSIDE.sub("", form)))
        standard = rules.standard(whole)
        spelled = rules.spell(standard)
        is_known = rules.has_listed_lemma(whole) or in_dictionary(spelled) or in_dictionary(standard)
        if spelled and not (is_known or rules.is_stop_word(spelled) or LOST_LETTER in whole):
            unknown[spelled] += count
    return Counter({form: count for form, count in unknown.items() if form not in rules.corrections})


def unknown_word_notes(entries: Entries, counts: Sequence[int], rules: WordRules) -> list[str]:
    """Return a sentence on how much of the text the lemmatiser did not know, or none if it knew all."""
    if not (unknown := unknown_forms(entries, counts, rules)):
        return []
    share = unknown.total() / sum(count for (_, lemma, _), count in zip(entries, counts, strict=True) if not lemma)
    examples = join_few(word for word, _ in unknown.most_common(5))
    sentence = f"The lemmatiser did not know {share:.1%} of the words that it was given, such as {examples}."
    return [f"{sentence} {'Their lemmas are guessed' if rules.learnt_lemmas else 'They stay as written'}."]


def _analyse(
    form: str, lemma: str, part: str, rules: WordRules, form_counts: Counter[str], as_name: bool
) -> tuple[str, bool]:
    """Return a form's word, and whether that is studied. `form_counts` counts the forms in lower case."""
    if LOST_LETTER in form and not lemma:
        return rules.spell(form), False
    word, studied = rules.analyse(form, lemma, part, as_name)
    # The dictionary makes “mixe” of “mixed” and “unite” of “United”. So a form far commoner than its lemma stays.
    if studied and not lemma and rules.lemmatise and rules.lemmas_are_common:
        standard = rules.standard(form)
        is_doubtful = form_counts[standard.lower()] > _MAX_FORM_TO_LEMMA_RATIO * (form_counts[word] + 1)
        if is_doubtful and word not in rules.corrections.values() and not rules.has_listed_lemma(form):
            word = rules.corrections.get(rules.spell(standard), rules.spell(standard))
    return word, studied


def _mend_line_break(form: str, form_counts: Counter[str]) -> str:
    """Join a word broken at a line's end. The rest of the corpus says whether its hyphen is a real one."""
    parts = _LINE_BREAK.split(form)
    if len(parts) == 1:
        return form
    joined, hyphenated = "".join(parts), "-".join(parts)
    joined_uses, hyphenated_uses = form_counts[joined.lower()], form_counts[hyphenated.lower()]
    if joined_uses or hyphenated_uses:
        return hyphenated if hyphenated_uses > joined_uses else joined
    is_compound_name = all(part[:1].isupper() and not part.isupper() for part in parts)  # Anglo-Saxon
    is_two_words = len(form.splitlines()) == 1 and all(form_counts[part.lower()] for part in parts)
    return hyphenated if is_compound_name or is_two_words else joined
