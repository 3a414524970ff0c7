"""The threshold explorer's controls and numbers. They follow a drag at once; the figure is redrawn when it rests."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QFormLayout, QFrame, QSlider, QWidget

from imbexplorer.evaluation.threshold import ThresholdSweep
from imbexplorer.reports.palette import WARNING
from imbexplorer.reports.tables.cells import threshold_summary, threshold_table
from imbexplorer.study.results import Cell

from ..jobs import Job, report_if_bug
from ..session import Session
from ..widgets.basics import button, column, label, named, panel, row
from ..widgets.figure_pane import FigurePane
from ..widgets.label_maps import NumberField
from ..widgets.table_pane import TablePane
from .pointer import Pointer

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from imbexplorer.reports.figures.style import Theme

_STEPS = 1000


class ThresholdPanel(QWidget):
    def __init__(self, session: Session, pane: FigurePane, pointer: Pointer) -> None:
        super().__init__()
        self._pane, self._pointer = pane, pointer
        self._job = Job(self)
        self._about: tuple[Cell, str | None] | None = None
        self._sweep: ThresholdSweep | None = None
        self._threshold = 0.5
        self.slider = named(QSlider(Qt.Orientation.Horizontal), "Threshold")
        self.slider.setMaximum(_STEPS)
        self.slider.setSingleStep(_STEPS // 100)
        self.slider.setPageStep(_STEPS // 10)
        self.slider.valueChanged.connect(self._on_slid)
        self.value = _number("Threshold value", -1e12, 0.01)
        self.miss, self.alarm = _number("Cost of a miss", 0, 1), _number("Cost of a false alarm", 0, 1)
        self.value.valueChanged.connect(self.move_to)
        for cost in (self.miss, self.alarm):
            cost.valueChanged.connect(self._on_costs)
        self.wanted = named(NumberField(decimals=3, minimum=0.001, maximum=1, singleStep=0.05), "Share to reach")
        self.wanted.setValue(0.8)
        self.for_recall = button("Recall", self._on_recall, "Move to the highest threshold with this recall")
        self.for_precision = button("Precision", self._on_precision, "Move to where most is found at this precision")
        self.summary = label(wrap=True)
        self.matrix = TablePane(session, "Confusion matrix at this threshold")
        self.matrix.tools.addStretch()
        cheapest = button("Lowest cost", self._on_cheapest, "Move to the threshold that costs least on these rows")
        form = QFormLayout()
        form.addRow("Threshold", panel(row(self.value, cheapest, stretch=self.value)))
        form.addRow(self.slider)
        form.addRow("Reach", panel(row(self.wanted, self.for_recall, self.for_precision, stretch=self.wanted)))
        form.addRow("A miss costs", self.miss)
        form.addRow("A false alarm costs", self.alarm)
        warning = label("Exploratory: not for a report.", "warning", wrap=True)
        self.setLayout(column(warning, form, self.summary, self.matrix, stretch=self.matrix))
        self._line = QFrame(pane.picture, frameShape=QFrame.Shape.VLine, lineWidth=2)
        self._line.hide()
        palette = self._line.palette()
        palette.setColor(QPalette.ColorRole.WindowText, QColor(WARNING))
        self._line.setPalette(palette)
        self._line.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._rested = QTimer(self, singleShot=True, interval=150)
        self._rested.timeout.connect(self._draw)
        pane.drawn.connect(self._on_drawn)

    def show_cell(self, cell: Cell, name: str | None) -> None:
        if self._about != (cell, name):
            self.leave()
            self._about = cell, name
            self._job.run(partial(_swept, cell, name), self._on_swept, self._on_failed)

    def leave(self) -> None:
        """The pane is about to show something else."""
        self._job.cancel()
        self._rested.stop()
        self._line.hide()
        self._about = self._sweep = None

    def move_to(self, threshold: float) -> None:
        if self._sweep is None:
            return
        self._threshold, (low, high) = threshold, self._sweep.span
        place = min(max((threshold - low) / (high - low), 0), 1)
        _set_quietly(self.slider, round(_STEPS * place))
        _set_quietly(self.value, threshold)
        self.summary.setText(threshold_summary(self._sweep, threshold))
        self.matrix.show_table(threshold_table(self._sweep, threshold))
        self._line.setGeometry(self._pointer.area((threshold, threshold)).adjusted(-1, 0, 1, 0))
        self._line.show()
        self._rested.start()

    def _on_swept(self, outcome: tuple[ThresholdSweep, float]) -> None:
        self._sweep, start = outcome
        _set_quietly(self.miss, self._sweep.miss_cost)
        _set_quietly(self.alarm, self._sweep.alarm_cost)
        self.move_to(start)
        self._line.hide()
        self._draw()

    def _on_failed(self, error: Exception) -> None:
        self._pane.show_message("There is no threshold to explore", str(error))
        self.summary.clear()
        self.matrix.show_message("")
        report_if_bug(error)

    def _on_slid(self, step: int) -> None:
        if self._sweep is not None:
            low, high = self._sweep.span
            self.move_to(low + (high - low) * step / _STEPS)

    def _on_costs(self) -> None:
        if self._sweep is not None:
            self._sweep = replace(self._sweep, miss_cost=self.miss.value(), alarm_cost=self.alarm.value())
            self.move_to(self._threshold)

    def _on_cheapest(self) -> None:
        if self._sweep is not None:
            self.move_to(self._sweep.cheapest())

    def _on_recall(self) -> None:
        if self._sweep is not None:
            self.move_to(self._sweep.for_recall(self.wanted.value()))

    def _on_precision(self) -> None:
        if self._sweep is None:
            return
        if (threshold := self._sweep.for_precision(self.wanted.value())) is None:
            self.summary.setText(f"No threshold reaches a precision of {self.wanted.value():g}.")
        else:
            self.move_to(threshold)

    def _draw(self) -> None:
        self._rested.stop()
        if self._sweep is not None:
            self._pane.show_figure(partial(_figure, self._sweep, self._threshold), "Threshold explorer")

    def _on_drawn(self) -> None:
        if not self._rested.isActive():
            self._line.hide()


def _number(name: str, least: float, step: float) -> NumberField:
    field = named(NumberField(decimals=9, minimum=least, maximum=1e12, singleStep=step), name)
    field.setKeyboardTracking(False)
    return field


def _set_quietly(control: QSlider | NumberField, value: float) -> None:
    control.blockSignals(True)
    control.setProperty("value", value)
    control.blockSignals(False)


def _swept(cell: Cell, name: str | None) -> tuple[ThresholdSweep, float]:
    sweep = ThresholdSweep.of(cell, name)
    return sweep, sweep.start


def _figure(sweep: ThresholdSweep, threshold: float, theme: Theme) -> Figure:
    from imbexplorer.reports.figures.curves import threshold_figure

    return threshold_figure(sweep, threshold, theme)
