"""Reading a corpus's files again for their morphology, which releases before 0.7 did not keep."""

from collections.abc import Sequence
from pathlib import Path

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.importing.rereading import copy_grammar
from wordtide.corpus.importing.settings import ALLOW_SKIPPING, ImportRequest, inherited_settings
from wordtide.corpus.revisions.editing import DocumentEdit
from wordtide.corpus.store.segments import REREAD_FOLDER
from wordtide.errors import WordtideError
from wordtide.progress import Progress
from wordtide.project.kinds import Replay
from wordtide.project.recipes import new_recipe, result_input
from wordtide.project.store import Store
from wordtide.results.corpus.revisions import read_tokens, revise_into
from wordtide.results.corpus.stored import StoredCorpus
from wordtide.serialisation import PathLike, as_paths
from wordtide.wording import plural

READ_MORPHOLOGY = "read-morphology"
_RELEASES_WITHOUT_MORPHOLOGY = tuple(f"0.{minor}." for minor in range(7))


def may_lack_morphology(corpus: StoredCorpus) -> bool:
    """Return whether a corpus has tagged texts that an older release read, and that were not read again."""
    revisions = corpus.revisions()
    is_old = str(revisions[0].recipe["versions"].get("wordtide")).startswith(_RELEASES_WITHOUT_MORPHOLOGY)
    was_reread = any(each.recipe["action"] == READ_MORPHOLOGY for each in revisions)
    return is_old and not was_reread and corpus.data.store.has("part_of_speech.json")


def read_morphology(
    store: Store,
    paths: PathLike | Sequence[PathLike],
    *,
    corpus: str | StoredCorpus | None = None,
    progress: Progress | None = None,
) -> StoredCorpus:
    """Return a new revision whose words have the morphology of these files, from which the corpus was imported.

    Nothing else changes, so dates, word rules, labels and results all stay.
    """
    old = store.get(StoredCorpus, corpus).newest
    settings = inherited_settings(old.revisions()[0].recipe["settings"]) | {ALLOW_SKIPPING.key: True}
    reading, listing = (progress or Progress()).split(3, 1)
    with store.folder.drafting() as draft:
        with store.folder.drafting() as scratch:
            read_tokens(store, scratch, ImportRequest(as_paths(paths), given=settings), reading)
            found = _copy_into(draft, scratch, old)
        notes = revise_into(draft, old, DocumentEdit(old.data, old.findings()), old.data.rules, listing)
        if missing := len(old.data.store.sentence_token) - 1 - found:
            notes.insert(0, f"These files lack {plural(missing, 'sentence')} of the corpus, which stay as they were.")
        recipe = new_recipe(READ_MORPHOLOGY, inputs=result_input(old), settings={})
        return store.publish(StoredCorpus, draft, old.name, [old], recipe, notes)


def _copy_into(draft: Path, scratch: Path, old: StoredCorpus) -> int:
    """Copy what was read, and return the number of sentences. The scratch files are no longer mapped afterwards."""
    reread = Corpus([scratch]).store
    if not reread.has("features.npy"):
        raise WordtideError("These files have no morphology that Wordtide can read.")
    if not (found := copy_grammar(reread, old.data.store, draft / REREAD_FOLDER)):
        raise WordtideError(f"These files have no sentence of “{old.name}”. Choose those from which it was imported.")
    return found


def replay_reading(store: Store, replay: Replay) -> StoredCorpus:
    """Return the corpus as it is, since the recipe's import has just read the morphology."""
    corpus: StoredCorpus = replay.inputs[0].newest
    return corpus
