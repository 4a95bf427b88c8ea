"""Documents that look like poor text recognition: full of misshapen words, or of words found nowhere else."""

from collections import Counter

import numpy as np
import regex

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.report_lines import POOR_OCR, Finding
from wordtide.errors import some_of

# A digit between letters, a capital after a small letter, a letter three times, or a long run without a vowel.
_MISSHAPEN = regex.compile(
    r"\p{L}\d+\p{L}|^[01]\p{Ll}{3}|\p{Ll}[01]$|\p{Ll}{2}\p{Lu}|(\p{Ll})\1\1|^[b-df-hj-np-tv-xz]{4,}$"
)
_LEAST_TOKENS = 50
_MISSHAPEN_SHARE = 0.04
_RARE_SHARE, _TIMES_THE_USUAL = 0.15, 5


def poor_ocr(corpus: Corpus, form_counts: np.ndarray) -> list[Finding]:
    store, totals = corpus.store, Counter[str]()
    for (form, _, _), count in zip(store.entries, form_counts.tolist(), strict=True):
        totals[form.lower()] += count
    raw = np.array([not lemma for _, lemma, _ in store.entries])
    misshapen = raw & np.array([_MISSHAPEN.search(form) is not None for form, _, _ in store.entries])
    rare = raw & np.array([totals[form.lower()] <= 2 and form.islower() for form, _, _ in store.entries])
    kinds = (misshapen + 2 * rare).astype(np.uint8)
    shares = {}
    for number, (first, end) in enumerate(corpus.token_ranges.tolist()):
        if end - first >= _LEAST_TOKENS:
            _, only_misshapen, only_rare, both = np.bincount(kinds[store.forms[first:end]], minlength=4) / (end - first)
            shares[number] = only_misshapen + both, only_rare + both
    usual = float(np.median([share for _, share in shares.values()])) if shares else 0
    findings = []
    for number, (misshapen_share, rare_share) in shares.items():
        if misshapen_share > _MISSHAPEN_SHARE:
            marked, what = misshapen, f"{misshapen_share:.0%} of its words are misshapen"
        elif rare_share > max(_RARE_SHARE, _TIMES_THE_USUAL * usual):
            marked, what = rare, f"{rare_share:.0%} of its words hardly occur elsewhere (or it is in another language)"
        else:
            continue
        forms = store.forms[slice(*corpus.token_ranges[number])]
        examples = list(dict.fromkeys(store.entries[form][0] for form in forms[marked[forms]][:20].tolist()))[:5]
        findings.append(Finding(POOR_OCR, corpus.documents[number].name, f"{what}: {some_of(examples)}."))
    return findings
