"""A list of figures, the one that is picked, and its controls."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QWidget

from imbexplorer.reports.figures.gallery import VIEWS, opening_view
from imbexplorer.reports.figures.view import Fit, Selection, View
from imbexplorer.study.results import Cell
from imbexplorer.workspace.manual import anchor

from ..jobs import WorkerJob, report_if_bug
from ..session import Session
from ..widgets.basics import Refresher, column, label, named, row, show_text, splitter, tip
from ..widgets.figure_pane import FigurePane
from .choosers import Choosers
from .pointer import Pointer
from .side_panels import RowList, RunList
from .threshold_panel import ThresholdPanel

_NAME = Qt.ItemDataRole.UserRole


class VisualizeTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._picked: str | None = None  # Until the user picks a figure, the most telling one is shown.
        self._view: View | None = None
        self._fitting: tuple[Fit, Cell] | None = None
        self._fitted: dict[tuple[Fit, Cell], Any] = {}
        self._worker = WorkerJob(self)
        self.figures = named(QListWidget(), "Figures")
        self._items = _listed(self.figures)
        self.choosers, self.pane = Choosers(session), FigurePane(session, "Figure")
        self.pointer = Pointer(self.pane)
        self.runs, self.rows = RunList(), RowList(session)
        self.threshold = ThresholdPanel(session, self.pane, self.pointer)
        self.stale = label(kind="warning", wrap=True)
        self._sides = {self.runs: 240, self.rows: 460, self.threshold: 340}
        for side, width in self._sides.items():
            side.setFixedWidth(width)
            side.hide()
        shown = row(self.pane, *self._sides, stretch=self.pane)
        right = QFrame()
        right.setProperty("kind", "card")
        right.setLayout(column(self.stale, self.choosers, shown, stretch=shown))
        right.setContentsMargins(8, 8, 8, 8)
        self.setLayout(row(splitter("visualize", [(self.figures, 200), (right, 1060)])))
        self.setContentsMargins(8, 8, 8, 8)
        signals = session.dataset_changed, session.results_changed, session.selection_changed
        self._refresher = Refresher(self, self._refresh, *signals, self.choosers.changed, self.runs.changed)
        self.figures.currentItemChanged.connect(self._on_picked)
        self.pointer.pointed.connect(self._on_pointed)
        session.opened.connect(self._on_opened)

    @property
    def help_page(self) -> str:
        return f"gallery.md#{anchor(f'{self._view.title} {self._view.name}')}" if self._view else "gallery.md"

    def _refresh(self) -> None:
        data, results = self._session.dataset, self._session.results
        view = VIEWS[self._picked] if self._picked else opening_view(results)
        self._mark(view)
        if view is not self._view:
            self._view = view
            self.pointer.expect(view.pointer)
        chosen = None if data is None else self.choosers.selection(view, data)
        lacks = "Open a data file first." if data is None else view.lacks(results)
        fit = view.fit(chosen) if chosen and not lacks else None
        side = self.runs if "runs" in view.choices else {"click": self.rows, "drag": self.threshold}.get(view.pointer)
        for each in self._sides:
            each.setVisible(each is side and not lacks)
        show_text(self.stale, self._session.stale_note if view.shows_results(chosen) and not lacks else "")
        if lacks or side is not self.threshold:
            self.threshold.leave()
        if fit is None:
            self._stop_fitting()
        if chosen is None or lacks:
            self.pane.show_message(view.title, lacks)
        else:
            self._show(view, chosen, fit, side)

    def _show(self, view: View, chosen: Selection, fit: Fit | None, side: QWidget | None) -> None:
        results, cell = chosen.results, chosen.cell
        if results is not None and cell is not None:
            if side is self.threshold:
                return self.threshold.show_cell(cell, chosen.label)
            if side is self.rows:
                self.rows.show_cell(results, cell)
            if side is self.runs:
                chosen = replace(chosen, runs=self.runs.runs(results, cell))
                if not chosen.runs:
                    return self.pane.show_message(view.title, "Tick one or more results on the right.")
            if fit is not None and (fit, cell) not in self._fitted:
                self.pane.show_message(view.title, "Training for this figure…")
                if self._fitting != (fit, cell):
                    self._fitting = fit, cell
                    work = partial(fit, results.study, cell.key)
                    self._worker.call(work, partial(self._on_fitted, fit, cell), self._on_failed, f"{view.title}…")
                return None
            chosen = replace(chosen, fitted=self._fitted[fit, cell] if fit else None)
        return self.pane.show_figure(partial(view.build, chosen), view.title)

    def _mark(self, view: View) -> None:
        """Select `view` in the list, and say in each tooltip what its figure still needs."""
        self.figures.blockSignals(True)
        self.figures.setCurrentItem(self._items[view.name])
        self.figures.blockSignals(False)
        for name, item in self._items.items():
            item.setToolTip(tip(f"{VIEWS[name].help} {VIEWS[name].lacks(self._session.results)}".strip()))

    def _stop_fitting(self) -> None:
        if self._fitting is not None:
            self._fitting = None
            self._worker.cancel()

    def _on_fitted(self, fit: Fit, cell: Cell, fitted: Any) -> None:
        current = self._session.results.cells if self._session.results else ()
        self._fitted = {key: value for key, value in self._fitted.items() if key[1] in current} | {(fit, cell): fitted}
        self._fitting = None
        self._refresher.request()

    def _on_failed(self, error: Exception) -> None:
        self._fitting = None
        self.pane.show_message("This figure cannot be drawn", str(error))
        report_if_bug(error)

    def _on_picked(self, item: QListWidgetItem | None, before: QListWidgetItem | None) -> None:
        if item is not None and before is not None:  # Getting the focus makes the first item current.
            self._picked = item.data(_NAME)
            self._refresher.request()

    def _on_pointed(self, x: float, y: float) -> None:
        if self.pointer.mode == "drag":
            self.threshold.move_to(float(f"{x:.4g}"))
        else:
            self.rows.pick(x, y)

    def _on_opened(self) -> None:
        self._picked, self._fitted = None, {}
        self._stop_fitting()


def _listed(figures: QListWidget) -> dict[str, QListWidgetItem]:
    """Fill the list, with a heading above each group."""
    items, group = {}, ""
    for view in VIEWS.values():
        if view.group != group:
            group, heading = view.group, QListWidgetItem(view.group, figures)
            font = heading.font()
            font.setBold(True)
            heading.setFont(font)
            heading.setFlags(Qt.ItemFlag.NoItemFlags)
        items[view.name] = QListWidgetItem(f"  {view.title}", figures)
        items[view.name].setData(_NAME, view.name)
        items[view.name].setData(Qt.ItemDataRole.AccessibleTextRole, view.title)
    return items
