"""What stays in view beside the data: the class, the history of edits, and the steps fitted in each fold."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from itertools import zip_longest

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QListWidget, QListWidgetItem, QTreeWidget, QTreeWidgetItem, QWidget

from imbexplorer.core.errors import SpecError
from imbexplorer.core.settings import settings_of
from imbexplorer.data.dataset import Dataset
from imbexplorer.data.default_class import MOST_OFFERED, other_classes
from imbexplorer.data.edits.catalogue import describe_edit, edit_text
from imbexplorer.data.profile.health import cut_candidate
from imbexplorer.data.roles import NeedsCut
from imbexplorer.learning.preparation import Preparation
from imbexplorer.reports.palette import class_colour

from ..session import Session
from ..theme import colours
from ..widgets.basics import (
    Refresher,
    button,
    column,
    combo,
    disable_because,
    fill_combo,
    label,
    literal,
    named,
    row,
    show_text,
    tip,
)
from ..widgets.help_links import help_button
from ..widgets.options_form import OptionsForm

_VISIBLE_CLASSES = 6


class ClassPane(QWidget):
    help_page = "tutorial.md#2-say-what-to-predict"

    def __init__(self, session: Session, cut: Callable[[str], object]) -> None:
        super().__init__()
        self._session, self._cut = session, cut
        self.chooser = combo("Class attribute")
        self.chooser.activated.connect(self._on_chosen)
        self.counts = named(QTreeWidget(columnCount=3), "Rows per class")
        self.counts.setRootIsDecorated(False)
        self.counts.setHeaderHidden(True)
        self.counts.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.counts.setUniformRowHeights(True)
        header = self.counts.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.ratio = label(wrap=True)
        self.cut_button = button(
            "Cut into a class…", self._cut_candidate, "Values below a threshold become one class", "primary"
        )
        self.doubt = label(kind="warning", wrap=True)
        self._offered: list[str] = []
        self.candidates = [button("", partial(self._on_candidate, place)) for place in range(1 + MOST_OFFERED)]
        chooser = row(self.chooser, help_button("choosing the class"), stretch=self.chooser)
        self.setLayout(column(chooser, self.counts, self.ratio, self.doubt, *self.candidates, self.cut_button))
        self._refresher = Refresher(self, self._refresh, session.dataset_changed)

    def _refresh(self) -> None:
        if (dataset := self._session.dataset) is None:
            return
        names: list[tuple[str, object]] = [(attribute.name, attribute.name) for attribute in dataset.attributes]
        unset = [("No class yet", None)] if dataset.class_name is None else []
        fill_combo(self.chooser, [*unset, *names], dataset.class_name)
        self._show_doubt(dataset)
        self.counts.clear()
        labels, total = self._session.labels, sum(dataset.class_counts.values())
        for place, name in enumerate(labels):
            rows = dataset.class_counts[name]
            share = f"{rows / total:.1%}" if rows >= total / 100 else f"{100 * rows / total:.2g}%"
            item = QTreeWidgetItem(self.counts, [name, f"{rows:,}", share])
            item.setData(0, Qt.ItemDataRole.DecorationRole, QColor(class_colour(place)))
            item.setToolTip(0, tip(name))
            for number in (1, 2):
                item.setTextAlignment(number, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.counts.setVisible(bool(labels))
        self.counts.setFixedHeight(max(self.counts.sizeHintForRow(0), 0) * min(len(labels), _VISIBLE_CLASSES) + 4)
        candidate = cut_candidate(dataset) if dataset.class_name is None else None
        self.cut_button.setVisible(candidate is not None)
        if dataset.class_name is None:
            cutting = f", or cut {candidate} at a threshold" if candidate else ""
            show_text(self.ratio, f"Choose the attribute to predict{cutting}.")
        else:
            ratio = [f"Imbalance ratio {dataset.imbalance_ratio:,.2f}"] if dataset.imbalance_ratio else []
            unlabelled = [f"{len(dataset) - total:,} without a class"] if total < len(dataset) else []
            show_text(self.ratio, "  ·  ".join(ratio + unlabelled))

    def _show_doubt(self, dataset: Dataset) -> None:
        others = other_classes(dataset)
        self._offered = [dataset.class_name, *others] if dataset.class_name and others else others
        is_guess = others and dataset.class_name
        show_text(self.doubt, "This class is a guess. Which attribute do you want to predict?" if is_guess else "")
        for candidate, name in zip_longest(self.candidates, self._offered):
            candidate.setVisible(name is not None)
            if name is not None:
                text = f"{'Keep' if name == dataset.class_name else 'Use'} {name}"
                candidate.setText(literal(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, 200)))
                candidate.setToolTip(tip(name))

    def _on_candidate(self, place: int) -> None:
        self._choose(self._offered[place])

    def _on_chosen(self) -> None:
        self._choose(self.chooser.currentData())

    def _choose(self, name: str | None) -> None:
        dataset = self._session.dataset
        if dataset is not None and name is not None and (name != dataset.class_name or other_classes(dataset)):
            self._session.apply_edit(edit_text("class", name=name), partial(self._on_refused, name))

    def _on_refused(self, name: str, error: Exception) -> None:
        self._refresher.request()
        if isinstance(error, NeedsCut):
            self._cut(name)
        else:
            self._session.report_error(error)

    def _cut_candidate(self) -> None:
        if self._session.dataset is not None and (name := cut_candidate(self._session.dataset)):
            self._cut(name)


class HistoryPane(QWidget):
    """Choosing a step goes back, or forward, to the data as it was after that step."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._described: dict[str, str] = {}
        self.steps = named(QListWidget(), "History of edits")
        self.steps.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.steps.setMinimumHeight(40)
        self.steps.currentItemChanged.connect(self._on_picked)
        self.undo, self.redo = button("Undo", session.undo), button("Redo", session.redo)
        self.setLayout(column(self.steps, row(self.undo, self.redo)))
        Refresher(self, self._refresh, session.dataset_changed, session.theme_changed)

    def _refresh(self) -> None:
        history = self._session.history
        disable_because(self.undo, "" if history and history.can_undo else "There is no edit to undo.")
        disable_because(self.redo, "" if history and history.can_redo else "There is no edit to redo.")
        self.steps.blockSignals(True)
        self.steps.clear()
        if history is not None:
            edits = history.states[-1].edits
            positions = {len(state.edits): position for position, state in enumerate(history.states)}
            self._described = {spec: self._described.get(spec) or describe_edit(spec) for spec in edits}
            for number, spec in enumerate(("", *edits)):
                item = QListWidgetItem(self._described[spec] if number else "As read", self.steps)
                item.setToolTip(tip(f"{item.text()}\n{spec[:300]}".strip()))
                item.setData(Qt.ItemDataRole.UserRole, position := positions.get(number))
                if position is None:  # Made before the project was saved.
                    item.setFlags(Qt.ItemFlag.NoItemFlags)
                elif position > history.position:
                    item.setForeground(QColor(colours().disabled))
            self.steps.setCurrentRow(len(history.current.edits))
        self.steps.blockSignals(False)

    def _on_picked(self, item: QListWidgetItem | None) -> None:
        history, position = self._session.history, item.data(Qt.ItemDataRole.UserRole) if item else None
        if history is not None and position is not None and position < len(history.states):
            self._session.go_to(position)


class PreparationPane(QWidget):
    help_page = "preparing-data.md#steps-that-learn-from-data"

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.form, self.problem = OptionsForm(settings_of(Preparation)), label(kind="error", wrap=True)
        self.form.controls["select"].setProperty("placeholderText", "all")
        self.form.changed.connect(self._on_changed)
        self.problem.hide()
        self.setToolTip(tip("These steps learn from data, so they see only the training rows of each fold."))
        self.setLayout(column(self.form, self.problem))
        self._shown: Preparation | None = None
        Refresher(self, self._refresh, session.draft_changed)

    def _refresh(self) -> None:
        if (preparation := self._session.draft.preparation) != self._shown:
            self._shown = preparation
            self.form.set_values(asdict(preparation))
            self.problem.hide()

    def _on_changed(self) -> None:
        try:
            self._shown = Preparation(**self.form.values())
        except SpecError as error:
            show_text(self.problem, str(error))
        else:
            self.problem.hide()
            self._session.change(**asdict(self._shown))
