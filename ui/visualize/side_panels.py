"""What stands beside a figure: the runs whose curves it overlays, or the rows behind a count."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from imbexplorer.evaluation.comparison import cells_of
from imbexplorer.reports.figures.view import default_runs
from imbexplorer.reports.tables.cells import confusion_rows_table, likeliest_mistake
from imbexplorer.study.results import Cell, Results, cell_name

from ..session import Session
from ..widgets.basics import button, column, combo, fill_combo, label, named, row, tip
from ..widgets.table_pane import TablePane


class RunList(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._cells: list[Cell] = []
        self._ticked: set[tuple[str, str | None]] | None = None  # Remedy and classifier; None follows the selected run.
        self.list = named(QListWidget(), "Results to draw")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.list.itemChanged.connect(self._on_ticked)
        buttons = (
            button("All", lambda: self._tick(self._cells), "Draw every result", "quiet"),
            button("None", lambda: self._tick([]), "Untick every result", "quiet"),
        )
        self.setLayout(column(row(label("Results", "muted"), None, *buttons), self.list))
        self._study: object = None

    def runs(self, results: Results, cell: Cell) -> list[Cell]:
        """Bring the list up to date, and return the ticked runs."""
        cells = cells_of(results, cell.dataset)
        if results.study is not self._study:
            self._study, self._ticked = results.study, None
        ticked = (
            default_runs(results, cell) if self._ticked is None else [c for c in cells if c.key[1:] in self._ticked]
        )
        self.list.blockSignals(True)
        if cells != self._cells:
            self._cells = cells
            self.list.clear()
            for each in cells:
                QListWidgetItem(cell_name(each), self.list).setToolTip(tip(cell_name(each)))
        for place, each in enumerate(cells):
            self.list.item(place).setCheckState(Qt.CheckState.Checked if each in ticked else Qt.CheckState.Unchecked)
        self.list.blockSignals(False)
        return ticked

    def _on_ticked(self) -> None:
        states = (self.list.item(place).checkState() for place in range(self.list.count()))
        self._tick([cell for cell, state in zip(self._cells, states, strict=True) if state == Qt.CheckState.Checked])

    def _tick(self, cells: list[Cell]) -> None:
        self._ticked = {(cell.remedy, cell.classifier) for cell in cells}
        self.changed.emit()


class RowList(QWidget):
    """Starts on the missed rows of the class of interest."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._shown: tuple[Results, Cell] | None = None
        self.actual, self.predicted = combo("Actual"), combo("Predicted")
        self.pane = TablePane(session, "Rows of the chosen count")
        self.pane.tools.addStretch()
        for box in (self.actual, self.predicted):
            box.activated.connect(self._list_rows)
        bar = row(label("Actual", "muted"), self.actual, label("Predicted", "muted"), self.predicted)
        bar.setStretch(1, 1)
        bar.setStretch(3, 1)
        self.setLayout(column(bar, self.pane, stretch=self.pane))

    def show_cell(self, results: Results, cell: Cell) -> None:
        before = self._shown[1] if self._shown else None
        self._shown, holdout = (results, cell), cell.holdout
        if before is None or before.holdout.labels != holdout.labels:
            for box, start in ((self.actual, holdout.positive), (self.predicted, likeliest_mistake(cell))):
                fill_combo(box, ((name, place) for place, name in enumerate(holdout.labels)), start)
        if cell is not before:
            self._list_rows()

    def pick(self, predicted: float, actual: float) -> None:
        """The count at this point of the heat map."""
        self.actual.setCurrentIndex(int(actual))
        self.predicted.setCurrentIndex(int(predicted))
        self._list_rows()

    def _list_rows(self) -> None:
        if self._shown is not None:
            place = self.actual.currentIndex(), self.predicted.currentIndex()
            self.pane.compute(partial(confusion_rows_table, *self._shown, *place))
