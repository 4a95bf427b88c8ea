"""Opening a corpus of any format, with what earlier formats did not store filled in."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.health import other_findings, recurring_findings
from wordtide.corpus.report_lines import Finding
from wordtide.corpus.revision_files import DELTAS_FILE, HEALTH_FILE, VARIANTS_FILE, RevisionFiles
from wordtide.corpus.store.corrected_uses import open_store
from wordtide.corpus.store.segments import TOKEN_FOLDER, ImportedSegment
from wordtide.corpus.store.tokens import TokenStore
from wordtide.corpus.variants.classification import find_variants
from wordtide.corpus.words.languages import find_language
from wordtide.corpus.words.rules import WordRules
from wordtide.corpus.words.variants import Variants

_RULES_BEFORE_FORMAT_7 = dict.fromkeys(("merge_spellings", "reprints_once", "fold_marks", "mend_lemmas"), False)


class UpgradedCorpus(Corpus):
    """A corpus whose revisions may be of any format."""

    def __init__(self, folders: Sequence[Path]) -> None:
        # In formats 5 and 6, a revision that added texts stored all tokens again, so it serves as the import.
        start = max((n for n, each in enumerate(folders) if (each / TOKEN_FOLDER / "form.npy").exists()), default=0)
        super().__init__(folders[start:])
        self.files = _UpgradedFiles(self.folders)

    @cached_property
    def store(self) -> TokenStore:
        return open_store(_UpgradedSegment(self.folders[0]), self.folders, self.corrected_uses)

    @cached_property
    def rules(self) -> WordRules:
        rules: dict[str, Any] = _RULES_BEFORE_FORMAT_7 | self.files.rules()
        if rules.get("own_stopwords") is None:  # format 1 did not tell the user's stop words from the language's
            stopwords = set(rules["stopwords"])
            built_in = set(find_language(rules["language"]).function_words if rules["language"] else ())
            rules["own_stopwords"] = sorted(stopwords - built_in if built_in <= stopwords else stopwords)
        return WordRules(**rules)

    @cached_property
    def variants(self) -> Variants:
        return super().variants if self._has(VARIANTS_FILE) else Variants()

    def variants_to_list(self) -> Variants:
        """Return the stored spelling variants. Before format 7 none were stored, so they are found now."""
        return self.variants if self._has(VARIANTS_FILE) else find_variants(self)

    def health(self) -> list[Finding]:
        """Return the stored findings of the health check. Format 1 stored none, so it is checked now."""
        if self._has(HEALTH_FILE):
            return [Finding(*row) for row in self.files.json(HEALTH_FILE)]
        return recurring_findings(self) + other_findings(self)

    def _has(self, file: str) -> bool:
        return any((self.folders[-1] / name).exists() for name in (file, DELTAS_FILE))


class _UpgradedFiles(RevisionFiles):
    def load_phrases(self, path: Path) -> np.ndarray:
        """Format 1 joined no phrases."""
        return super().load_phrases(path) if path.exists() else np.empty((2, 0), np.int64)


class _UpgradedSegment(ImportedSegment):
    """Format 1 has a citation for each sentence, and so no array of the tokens at which citations start."""

    def has(self, file: str) -> bool:
        return file == "citation_token.npy" or super().has(file)

    def array(self, name: str) -> np.ndarray:
        if name == "citation_token" and not super().has("citation_token.npy"):
            return super().array("sentence_token")[:-1]
        return super().array(name)
