"""The row of controls above a figure. Each figure shows only those that apply to it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QSpinBox, QWidget

from imbexplorer.data.dataset import Dataset
from imbexplorer.evaluation.comparison import decision_measure
from imbexplorer.evaluation.measure import AVERAGES, Measure
from imbexplorer.reports.figures.view import NO_RESULTS, Selection, View, default_axes, nearest_run
from imbexplorer.scoring.metrics import METRICS, available_metrics
from imbexplorer.study.results import Cell, Results, cell_name

from ..session import Session
from ..widgets.basics import combo, disable_because, fill_combo, label, named, panel, row, tip, with_tip


class Choosers(QWidget):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._picked: dict[QComboBox, Any] = {}  # What the user chose. The other lists follow their defaults.
        self._fields: dict[QWidget, QWidget] = {}
        self.dataset, self.measure, self.whose = combo("Data set", 14), combo("Metric", 15), combo("Class", 13)
        self.run, self.classifier = combo("Result", 22), combo("Classifier", 14)
        self.x_attribute, self.y_attribute = combo("X", 11), combo("Y", 11)
        self.attributes = named(QSpinBox(minimum=2, maximum=8, value=Selection.size), "Attributes")
        self.levels = named(QSpinBox(minimum=1, maximum=6, value=Selection.depth), "Levels")
        self.misclassified = with_tip(QCheckBox("Misclassified"), "Ring the rows that this result got wrong")
        self.synthetic = with_tip(QCheckBox("Synthetic"), "Add the rows that this result's remedy makes up")
        lists = (self.x_attribute, self.y_attribute, self.dataset, self.measure, self.whose, self.classifier)
        for box in lists:
            box.activated.connect(lambda _, box=box: self._on_picked(box))
        for spin in (self.attributes, self.levels):
            spin.valueChanged.connect(self.changed)
        for check in (self.misclassified, self.synthetic):
            check.toggled.connect(self.changed)
        self.run.activated.connect(self._on_run_picked)
        self._run_cells: list[Cell] = []
        controls: tuple[QWidget, ...] = (
            *lists,
            self.attributes,
            self.misclassified,
            self.synthetic,
            self.run,
            self.levels,
        )
        bar = row(*map(self._field, controls), None)
        bar.setSpacing(14)
        self.setLayout(bar)
        session.opened.connect(self._picked.clear)

    def selection(self, view: View, data: Dataset) -> Selection:
        """Bring the controls up to date for `view`, and return what they hold."""
        results, wanted = self._session.results, view.choices
        cell = self._fill_runs(view, results)
        overlaid = cell is not None and (self.misclassified.isChecked() or self.synthetic.isChecked())
        for check in (self.misclassified, self.synthetic):
            disable_because(check, "" if cell else NO_RESULTS)
        if results is not None and cell is not None and overlaid and "overlays" in wanted:
            data = results.study.by_name[cell.dataset]
        x, y = self._fill_attributes(data) if "x" in wanted else ("", "")
        measure, whose, classifier = Measure(), None, None
        if results is not None and cell is not None:
            measure, whose = self._fill_measure(view, results, cell)
            classifier = self._fill(
                self.classifier,
                [("Mean of all", None), *((results.study.name_of(c).title, c) for c in results.study.classifiers)],
            )
        several = results is not None and len(results.study.datasets) > 1
        shown = {
            self.x_attribute: "x" in wanted,
            self.y_attribute: "y" in wanted,
            self.dataset: several and "dataset" in wanted,
            self.measure: "metric" in wanted,
            self.whose: measure.entry.per_class if "metric" in wanted else "class" in wanted,
            self.classifier: "classifier" in wanted,
            self.attributes: "size" in wanted,
            self.misclassified: "overlays" in wanted,
            self.synthetic: "overlays" in wanted,
            self.run: cell is not None and ("run" in wanted or ("overlays" in wanted and overlaid)),
            self.levels: "depth" in wanted,
        }
        for control, visible in shown.items():
            self._fields[control].setVisible(visible and not view.lacks(results))
        return Selection(
            data,
            results,
            cell,
            measure,
            whose,
            classifier=classifier,
            x=x,
            y=y,
            size=self.attributes.value(),
            depth=self.levels.value(),
            misclassified=self.misclassified.isChecked(),
            synthetic=self.synthetic.isChecked(),
        )

    def _field(self, control: QWidget) -> QWidget:
        names = [] if isinstance(control, QCheckBox) else [label(control.accessibleName(), "muted")]
        for name in names:
            name.setBuddy(control)
        self._fields[control] = panel(row(*names, control))
        self._fields[control].hide()
        return self._fields[control]

    def _fill(self, box: QComboBox, items: Iterable[tuple[str, object]], default: object = None) -> Any:
        entries = list(items)
        picked = self._picked.get(box, default)
        if [(box.itemText(j), box.itemData(j)) for j in range(box.count())] != entries:
            fill_combo(box, entries)
        values = [value for _, value in entries]
        box.setCurrentIndex(next((values.index(each) for each in (picked, default) if each in values), 0))
        return box.currentData()

    def _fill_runs(self, view: View, results: Results | None) -> Cell | None:
        """The run that the figure is about: the one selected in the window, or else the nearest that suits."""
        cells, selected = view.suited(results), self._session.cell
        names = dict.fromkeys(cell.dataset for cell in cells)
        dataset = self._fill(self.dataset, ((name, name) for name in names), selected and selected.dataset)
        self._run_cells = [cell for cell in cells if cell.dataset == dataset]
        nearest = nearest_run(self._run_cells, selected)
        self._fill(self.run, ((cell_name(cell), j) for j, cell in enumerate(self._run_cells)), nearest)
        return None if nearest is None else self._run_cells[nearest]

    def _fill_attributes(self, data: Dataset) -> tuple[str, str]:
        items = [(attribute.name, attribute.name) for attribute in data.attributes if attribute.used_as_values]
        x, y = default_axes(data)
        return self._fill(self.x_attribute, items, x), self._fill(self.y_attribute, items, y)

    def _fill_measure(self, view: View, results: Results, cell: Cell) -> tuple[Measure, str | None]:
        holdout = cell.holdout
        offered = available_metrics(holdout.costs is not None, holdout.reading.budget is not None)
        metrics = [(m.title, m.name) for m in offered]
        metric = self._fill(self.measure, metrics, decision_measure(results, cell.dataset).metric)
        self.measure.setToolTip(tip(METRICS[metric].help))
        classes = [(name, f"label:{name}") for name in holdout.labels]
        classes = classes if "class" in view.choices else [("Class of interest", "interest:")]
        if "metric" in view.choices:
            classes += [(f"{name.capitalize()} average", f"average:{name}") for name in AVERAGES]
        whose = self._fill(self.whose, classes, f"label:{holdout.minority}")
        kind, _, name = whose.partition(":")
        chosen = name if kind == "label" else None
        return Measure(metric, chosen, name if kind == "average" else None), chosen

    def _on_picked(self, box: QComboBox) -> None:
        self._picked[box] = box.currentData()
        self.changed.emit()

    def _on_run_picked(self, place: int) -> None:
        self._session.select(self._run_cells[place].key)
