"""What the selected result's model learns from all rows: as text and, for a tree, as a figure and as rules."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QSpinBox, QStackedWidget, QTabWidget, QWidget

from imbexplorer.classifiers.outline import levels_within
from imbexplorer.evaluation.inspection import ModelView, model_view
from imbexplorer.reports.tables.rules import rules_table
from imbexplorer.study.results import Cell, cell_name

from ...jobs import WorkerJob, report_if_bug
from ...session import Session
from ...widgets.basics import ElidedLabel, EmptyState, Refresher, column, label, named
from ...widgets.figure_pane import FigurePane
from ...widgets.table_pane import TablePane
from ...widgets.text_pane import TextPane

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from imbexplorer.reports.figures.style import Theme

_ENDS_AT_FIRST = 8
_WIDEST_RULE = 4000


class ModelPage(QWidget):
    help_page = "models.md#reading-a-model"

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._cell: Cell | None = None
        self._views: dict[Cell, ModelView] = {}
        self._worker = WorkerJob(self)
        self.text = TextPane(session, "The model as text")
        self.text.tools.addWidget(ElidedLabel("Trained on all rows", "muted"))
        self.figure = FigurePane(session, "Fitted tree")
        self.levels = named(QSpinBox(minimum=1), "Levels")
        self.figure.tools.addWidget(label("Levels"))
        self.figure.tools.addWidget(self.levels)
        self.rules = TablePane(session, "Rules", sortable=True)
        self.rules.view.widest_column = _WIDEST_RULE
        self.rules.tools.addWidget(ElidedLabel("Click a heading to sort", "muted"))
        self.tabs = named(QTabWidget(tabPosition=QTabWidget.TabPosition.South), "Views of the model")
        self.tabs.addTab(self.text, "As text")
        self.tabs.addTab(self.figure, "As a figure")
        self.tabs.addTab(self.rules, "As rules")
        self.empty = EmptyState()
        self._pages = QStackedWidget()
        self._pages.addWidget(self.empty)
        self._pages.addWidget(self.tabs)
        self.setLayout(column(self._pages))
        self.levels.valueChanged.connect(self._draw)
        Refresher(self, self._refresh, session.selection_changed)

    def _refresh(self) -> None:
        results, cell = self._session.results, self._session.cell
        if cell is self._cell:
            return
        self._cell = cell
        self._views = {known: view for known, view in self._views.items() if results and known in results.cells}
        if results is None or cell is None or cell.error is not None:
            self._worker.cancel()
            self._say("", "")
        elif cell in self._views:
            self._worker.cancel()
            self._show(cell, self._views[cell])
        else:
            self._say("", f"Training {cell_name(cell)} on all rows…")
            work = partial(model_view, results.study, cell.key)
            self._worker.call(work, partial(self._show, cell), self._on_failed, "Training…")

    def _show(self, cell: Cell, view: ModelView) -> None:
        self._views[cell] = view
        self.text.show_text(view.text, f"Model of {cell_name(cell)}")
        self.tabs.tabBar().setVisible(bool(view.outline))
        if view.outline:
            self.rules.compute(partial(rules_table, view, cell))
            self.levels.setMaximum(levels_within(view.outline))
            self.levels.setValue(levels_within(view.outline, _ENDS_AT_FIRST))
            self._draw()
        else:
            self.tabs.setCurrentWidget(self.text)
        self._pages.setCurrentWidget(self.tabs)

    def _draw(self) -> None:
        if (cell := self._cell) and cell in self._views:
            self.figure.show_figure(partial(_figure, self._views[cell], cell, self.levels.value()))

    def _say(self, title: str, advice: str) -> None:
        self.empty.say(title, advice)
        self._pages.setCurrentWidget(self.empty)

    def _on_failed(self, error: Exception) -> None:
        self._say("The model cannot be shown", str(error))
        report_if_bug(error)


def _figure(view: ModelView, cell: Cell, levels: int, theme: Theme) -> Figure:
    from imbexplorer.reports.figures.trees import tree_figure

    return tree_figure(view, cell, levels, theme)
