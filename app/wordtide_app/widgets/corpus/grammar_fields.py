"""The fields of the query builder that offer a corpus's own features and relations, by their everyday names."""

from collections import defaultdict

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QComboBox, QFormLayout, QGridLayout, QLineEdit

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.grammar.feature_names import feature_name, value_name
from wordtide.corpus.grammar.relation_names import CONJUNCTS, COORDINATED, relation_name
from wordtide.corpus.search.grammar_syntax import (
    EITHER_WAY,
    TO_DEPENDENT,
    TO_HEAD,
    feature_condition,
    relation_operator,
)
from wordtide.corpus.search.syntax import any_of, literal_query, split_list
from wordtide_app.theme import SMALL
from wordtide_app.widgets.controls import dropdown

_COLUMNS = 3
_MAX_FEATURE_BOXES = 12
_BOX_LETTERS = 12


class GrammarFields(QObject):
    """Rows for features and for a relation, which are added to a form where the corpus has any."""

    changed = Signal()

    def __init__(self, corpus: Corpus, form: QFormLayout) -> None:
        super().__init__(form)
        self.features = _feature_boxes(corpus)
        self.relation = dropdown("Relation", _relation_options(corpus))
        self.partners = QLineEdit(placeholderText="Any of these; leave empty for any word")
        self.preposition = QLineEdit(placeholderText="Leave empty for with or without one")
        grid = QGridLayout()
        grid.setSpacing(SMALL)
        for number, box in enumerate(self.features.values()):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.setMinimumContentsLength(_BOX_LETTERS)
            box.view().setMinimumWidth(box.view().sizeHintForColumn(0) + 2 * box.fontMetrics().height())
            grid.addWidget(box, *divmod(number, _COLUMNS))
        form.addRow("Inflection", grid)
        form.setRowVisible(grid, bool(self.features))
        rows = {"Relation": self.relation, "The other word": self.partners, "Through the preposition": self.preposition}
        for title, control in rows.items():
            control.setAccessibleName(title)
            form.addRow(title, control)
            form.setRowVisible(control, bool(corpus.dependencies))
        for box in (*self.features.values(), self.relation):
            box.currentIndexChanged.connect(self._update)
        for line in (self.partners, self.preposition):
            line.textChanged.connect(self._update)
        self._update()

    def feature_brackets(self) -> str:
        """Return the chosen features as a query has them after a word, or nothing."""
        return "".join(box.currentData() for box in self.features.values()).replace("][", ",")

    def relation_condition(self) -> str:
        """Return the chosen relation with its partner, such as “>obj peace”, or nothing."""
        if not (chosen := self.relation.currentData()):
            return ""
        direction, *relations = chosen.split()
        partners = any_of([literal_query(each) for each in split_list(self.partners.text())] or ["*"])
        return f"{relation_operator(direction, relations, self.preposition.text().strip())} {partners}"

    def _update(self) -> None:
        for line in (self.partners, self.preposition):
            line.setEnabled(bool(self.relation.currentData()))
        self.changed.emit()


def _feature_boxes(corpus: Corpus) -> dict[str, QComboBox]:
    """Return a box for each feature, by its name. Where there are too many, the last box has all the rest."""
    features = corpus.morphology.features if corpus.morphology else {}
    options: dict[str, dict[str, str]] = {}
    for number, (feature, values) in enumerate(features.items()):
        name = feature_name(feature)
        if len(features) > _MAX_FEATURE_BOXES and number >= _MAX_FEATURE_BOXES - 1:
            box = options.setdefault("Other features", {"other features…": ""})
            prefix = f"{name}: "
        else:
            box = options[name] = {f"any {name.lower()}": ""}
            prefix = ""
        # A value that occurs only as one of a form's readings, as middle does in “middle or passive”, is offered too.
        readings = [each for value in values for each in value.split(",") if each not in values]
        box |= {prefix + value_name(feature, value): feature_condition(feature, value) for value in values + readings}
    return {name: dropdown(name, values) for name, values in options.items()}


def _relation_options(corpus: Corpus) -> dict[str, str]:
    """Return titles, each with a direction and the relations that it stands for, parted by spaces."""
    options = {"does not matter": ""}
    if not corpus.dependencies:
        return options
    options |= {"governs, in any way": TO_DEPENDENT, "depends on, in any way": TO_HEAD}
    options["is coordinated with"] = f"{EITHER_WAY} {COORDINATED}"
    relations_of_role = defaultdict(list)
    for relation in corpus.dependencies.named_relations:
        if relation not in CONJUNCTS:
            relations_of_role[relation_name(relation)].append(relation)
    for role, relations in relations_of_role.items():
        options[f"has as its {role}"] = " ".join([TO_DEPENDENT, *relations])
        options[f"is the {role} of"] = " ".join([TO_HEAD, *relations])
    return options
