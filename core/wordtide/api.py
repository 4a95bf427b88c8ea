"""`Project`: the public face of the engine, for the window, the command line and other programs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from wordtide.filesystem import missing_folders
from wordtide.project import word_sets
from wordtide.project.folder import ProjectFolder, find_marker
from wordtide.project.replay import running, updating
from wordtide.project.replay.recipe_files import write_recipe
from wordtide.project.result import Result
from wordtide.project.store import Store
from wordtide.project.sync.diagnosis import sync_warnings
from wordtide.results import conflicts, merging
from wordtide.results.campaign import operations as campaign_operations
from wordtide.results.campaign.stored import StoredCampaign
from wordtide.results.comparison import operations as comparison_operations
from wordtide.results.comparison.stored import StoredComparison
from wordtide.results.corpus import column_operations, rereading
from wordtide.results.corpus import operations as corpus_operations
from wordtide.results.corpus.all_labels import all_labels
from wordtide.results.corpus.corrections import move_corrections_to_journal
from wordtide.results.corpus.lemmas.correcting import correct_lemmas
from wordtide.results.corpus.stored import StoredCorpus
from wordtide.results.dictionary import operations as dictionary_operations
from wordtide.results.dictionary.stored import StoredDictionary
from wordtide.results.entry.export import export_entry
from wordtide.results.evaluation import operations as evaluation_operations
from wordtide.results.evaluation.stored import StoredEvaluation
from wordtide.results.experiment import operations as experiment_operations
from wordtide.results.experiment.stored import StoredExperiment
from wordtide.results.kinds import RESULT_KINDS
from wordtide.results.model import operations as model_operations
from wordtide.results.model.stored import StoredModel
from wordtide.results.ranking import operations as ranking_operations
from wordtide.results.ranking import stability as stability_operations
from wordtide.results.ranking.stored import StoredRanking
from wordtide.results.report import assembly
from wordtide.results.rescoring import operations as rescoring_operations
from wordtide.results.rescoring.stored import StoredRescoring
from wordtide.serialisation import PathLike


class Project(Store):
    """A movable folder of corpora, models, rankings and their scores. `Project(path)` opens one.

    Most methods are functions from `results/`, which take the project as `store` and are documented there.
    """

    def __init__(self, path: PathLike) -> None:
        super().__init__(path, RESULT_KINDS)

    @classmethod
    def create(cls, path: PathLike) -> Project:
        """Start a project in a new or empty folder."""
        return cls(ProjectFolder.create(Path(path)).path)

    import_texts = corpus_operations.import_texts
    add_texts = corpus_operations.add_texts
    read_morphology = rereading.read_morphology
    edit_documents = corpus_operations.edit_documents
    make_groups = column_operations.make_groups
    fill_column = column_operations.fill_column
    remove_column_rule = column_operations.remove_column_rule
    undo_column_rule = column_operations.undo_column_rule
    prepare_words = corpus_operations.prepare_words
    correct_lemmas = correct_lemmas
    import_vectors = model_operations.import_vectors
    import_dictionary = dictionary_operations.import_dictionary
    train = model_operations.train
    train_grid = model_operations.train_grid
    rank = ranking_operations.rank
    history = ranking_operations.history
    check_stability = stability_operations.check_stability
    rescore = rescoring_operations.rescore
    evaluate = evaluation_operations.evaluate
    test_methods = experiment_operations.score_methods
    compare_models = comparison_operations.compare_models
    start_campaign = campaign_operations.start_campaign
    import_judgments = campaign_operations.import_judgments
    update = updating.update
    cautions = sync_warnings
    merge_copies = merging.merge_copies
    settle = conflicts.settle
    conflicts = conflicts.conflicts
    labels = all_labels
    run_recipe = running.run_recipe
    export_report = assembly.export_report
    export_entry = export_entry

    def delete(self, result: str | Result, *, dependents: bool = False) -> list[str]:
        """Delete a result, as `Store.delete` does."""
        move_corrections_to_journal(self)  # up to format 6, typed dates were stored only in the corpus
        return super().delete(result, dependents=dependents)

    def export_recipe(self, path: PathLike, *, result: str | Result | None = None) -> None:
        """Write all steps from the source files to a result: by default, to the newest ranking."""
        write_recipe(self.ranking() if result is None else self.get(Result, result), Path(path), self.operations)

    def save_word_set(self, name: str, words: str | Sequence[str] | None) -> None:
        """Save a set of words, which any query can then use as `set:name`. None removes the set."""
        word_sets.save_word_set(self.journal, name, words)

    def word_sets(self) -> dict[str, list[str]]:
        """Return the words of each set, by its name."""
        return {each.name: list(each.words) for each in word_sets.word_sets(self.journal)}

    def corpus(self, name: str | None = None) -> StoredCorpus:
        """Return the corpus of that name, or else the newest."""
        return self.get(StoredCorpus, name)

    def model(self, name: str | None = None) -> StoredModel:
        """Return the model of that name, or else the newest."""
        return self.get(StoredModel, name)

    def ranking(self, name: str | None = None) -> StoredRanking:
        """Return the ranking of that name, or else the newest."""
        return self.get(StoredRanking, name)

    def campaign(self, name: str | None = None) -> StoredCampaign:
        """Return the campaign of that name, or else the newest."""
        return self.get(StoredCampaign, name)

    def dictionary(self, name: str | None = None) -> StoredDictionary:
        """Return the dictionary of that name, or else the newest."""
        return self.get(StoredDictionary, name)

    def corpora(self) -> list[StoredCorpus]:
        """Return the newest revision of each corpus. This list, like those of the other kinds, is oldest first."""
        return self.current(StoredCorpus)

    def models(self) -> list[StoredModel]:
        return self.all(StoredModel)

    def rankings(self) -> list[StoredRanking]:
        return self.all(StoredRanking)

    def rescorings(self) -> list[StoredRescoring]:
        return self.all(StoredRescoring)

    def evaluations(self) -> list[StoredEvaluation]:
        return self.all(StoredEvaluation)

    def experiments(self) -> list[StoredExperiment]:
        return self.all(StoredExperiment)

    def comparisons(self) -> list[StoredComparison]:
        return self.all(StoredComparison)

    def campaigns(self) -> list[StoredCampaign]:
        return self.all(StoredCampaign)

    def dictionaries(self) -> list[StoredDictionary]:
        return self.all(StoredDictionary)


@contextmanager
def opened_or_created(path: Path) -> Iterator[Project]:
    """Yield the project at `path`. One that has to be created is removed again if it stays empty."""
    if find_marker(path):
        yield Project(path)
        return
    new_folders = missing_folders(path)
    project = Project.create(path)
    try:
        yield project
    finally:
        project.folder.discard_if_empty(new_folders)
