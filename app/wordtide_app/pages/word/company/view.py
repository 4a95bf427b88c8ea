"""The tabs within “Company”: collocates, grammar and likeness from the texts, and similar words from a model."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget, QWidget

from wordtide import Progress, Project, StoredCorpus, StoredModel
from wordtide.corpus.partition import Where
from wordtide.results.lineage import Lineage
from wordtide.results.model.operations import recommended_model
from wordtide_app.formatting import format_duration
from wordtide_app.jobs import Job, project_job
from wordtide_app.pages.concepts.savable_view import QueryView
from wordtide_app.pages.word.company.collocates import CollocatesView
from wordtide_app.pages.word.company.grammar.view import GrammarView
from wordtide_app.pages.word.company.likeness import LikenessView
from wordtide_app.pages.word.company.similar_words import SimilarView
from wordtide_app.widgets.controls import button, dropdown, label
from wordtide_app.widgets.layouts import add_tab, column, panel, row

_OFFER = (
    "Similar words are those that are used as this one is, in each period. They come from a model of these texts, and "
    "there is none yet. Training one takes {}."
)
_TOKENS_TRAINED_PER_SECOND = 1e6
SIMILAR_WORDS = "Similar words"


def _train(project: Project, *, corpus_id: str, where: Where, progress: Progress) -> StoredModel:
    """Train the recommended model. It takes an id, since the corpus on show may be an earlier revision."""
    corpus = project.by_id(corpus_id)
    assert isinstance(corpus, StoredCorpus)
    return recommended_model(project, corpus, None, where, progress)


def _training_job(project: Project, lineage: Lineage) -> Job:
    assert lineage.corpus
    seconds = 5 + sum(each.tokens for each in lineage.corpus.data.documents) / _TOKENS_TRAINED_PER_SECOND
    where = dict(lineage.ranking.where) if lineage.ranking else {}
    return project_job("New model", project.path, seconds, _train, corpus_id=lineage.corpus.id, where=where)


class CompanyView(QWidget):
    """The tab “Company”. Unless it is `wide` and has texts, it holds only the similar words."""

    word_chosen = Signal(str)
    period_chosen = Signal(object)  # a Period
    run = Signal(object)  # a Job

    def __init__(self, project: Project, lineage: Lineage, wide: bool) -> None:
        super().__init__()
        self._lineage = lineage
        self._is_wide = wide
        self._word = ""
        self.model: StoredModel | None = None
        self.collocates: CollocatesView | None = None
        self.likeness: LikenessView | None = None
        self.similar: SimilarView | None = None
        self.grammar: GrammarView | None = None
        self.offer = QWidget()  # to train a model, while there is none
        self._similar_layout = column(self.offer)
        self._similar_tab = panel(self._similar_layout)
        self.tabs = QTabWidget()
        self.model_chooser = dropdown("Model", {})
        self.model_chooser.activated.connect(lambda: self.show_model(self.model_chooser.currentData()))
        if lineage.corpus and wide:
            self._lay_out_tabs(project, lineage.corpus)
        else:
            self.setLayout(column(self._similar_tab))
        if lineage.model:
            self.show_model(lineage.model)
        else:
            job = _training_job(project, lineage)
            train = button("Train the recommended model", lambda: self.run.emit(job), "primary")
            self.offer.setLayout(column(label(_OFFER.format(format_duration(job.seconds))), row(train, None), None))

    @property
    def query_view(self) -> QueryView | None:
        """The view on show, if it is one that can be saved."""
        return self.tabs.currentWidget().findChild(QueryView) if self.tabs.count() else None

    def show_word(self, word: str) -> None:
        """Show a word or a query in all of its tabs."""
        self._word = word
        for view in (self.collocates, self.likeness, self.similar, self.grammar):
            if view:
                view.show_word(word)

    def open_tab(self, title: str) -> None:
        """Open the tab with this title, if there is one."""
        titles = [self.tabs.tabText(index) for index in range(self.tabs.count())]
        if title in titles:
            self.tabs.setCurrentIndex(titles.index(title))

    def show_model(self, model: StoredModel) -> None:
        """Show a model's similar words, in the place of another's or of the offer to train one."""
        if self.similar:
            self.similar.hide()
            self.similar.deleteLater()
        self.offer.hide()
        self.model = model
        ranking = self._lineage.ranking
        self.similar = SimilarView(model, ranking if ranking and ranking.model is model else None, self._is_wide)
        self.similar.period_chosen.connect(self.period_chosen)
        self.similar.word_chosen.connect(self.word_chosen)
        self.similar.show_word(self._word)
        self._similar_layout.addWidget(self.similar)
        self.similar.show()
        self.model_chooser.setCurrentIndex(self.model_chooser.findText(model.name))

    def _lay_out_tabs(self, project: Project, corpus: StoredCorpus) -> None:
        self.collocates = CollocatesView(corpus)
        self.collocates.word_opened.connect(self.word_chosen)
        self.grammar = GrammarView(corpus)
        self.grammar.word_opened.connect(self.word_chosen)
        self.likeness = LikenessView(corpus)
        add_tab(self.tabs, self.collocates, self.collocates.title)
        add_tab(self.tabs, self.grammar, self.grammar.title)
        add_tab(self.tabs, self._similar_tab, SIMILAR_WORDS)
        add_tab(self.tabs, self.likeness, self.likeness.title)
        for model in project.models():
            if model.holds_for(corpus):
                self.model_chooser.addItem(model.name, model)
        self.tabs.setCornerWidget(self.model_chooser)
        self.tabs.currentChanged.connect(self._update_model_chooser)
        self.setLayout(column(self.tabs))
        self._update_model_chooser()

    def _update_model_chooser(self) -> None:
        self.model_chooser.setVisible(self.model_chooser.count() > 1 and self.query_view is None)
