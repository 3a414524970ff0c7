"""The runs so far, each with its results."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QStackedWidget, QTreeWidget, QTreeWidgetItem

from imbexplorer.study.results import Cell, cell_name
from imbexplorer.workspace.draft import Draft
from imbexplorer.workspace.workspace import Run

from ..session import Session
from ..theme import colours
from ..widgets.actions import action
from ..widgets.basics import EmptyState, Refresher, disable_because, named, tip
from .commands import StudyCommands
from .runner import StudyRunner


class ResultList(QStackedWidget):
    def __init__(self, session: Session, runner: StudyRunner, commands: StudyCommands) -> None:
        super().__init__()
        self._session, self._runner = session, runner
        self._runs: tuple[Run, ...] = ()
        self.tree = named(QTreeWidget(), "Result list")
        self.tree.setHeaderHidden(True)
        self.tree.setIndentation(10)
        self.tree.setUniformRowHeights(True)
        self.tree.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self._remove = action(self, "Remove this run", self._remove_run, "Del")
        self._remove.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.tree.addActions([commands.predict, action(self, "Use this run's settings", self._reapply), self._remove])
        self.tree.currentItemChanged.connect(self._on_picked)
        self.addWidget(EmptyState("", "Each run will be listed here."))
        self.addWidget(self.tree)
        Refresher(self, self._refresh, session.results_changed, session.selection_changed)

    def _refresh(self) -> None:
        work, cell = self._session.work, self._session.cell
        runs = work.runs if work else ()
        self.setCurrentIndex(int(bool(runs)))
        disable_because(self._remove, "A study is running." if self._runner.running else "")
        self.tree.blockSignals(True)
        if runs != self._runs:
            self._runs, scrolled = runs, self.tree.verticalScrollBar().value()
            self.tree.clear()
            self.tree.addTopLevelItems([_run_item(run) for run in reversed(runs)])
            self.tree.verticalScrollBar().setValue(scrolled)
        item = self.tree.topLevelItem(len(runs) - 1 - work.shown) if work and runs else None
        if work and item and item is not self.tree.currentItem():
            item.setExpanded(True)
            child = item.child(runs[work.shown].results.cells.index(cell)) if cell else None
            self.tree.setCurrentItem(child or item)
        self.tree.blockSignals(False)

    def _on_picked(self, item: QTreeWidgetItem | None) -> None:
        work = self._session.work
        if item is None or work is None:
            return
        top = item.parent() or item
        place = len(self._runs) - 1 - self.tree.indexOfTopLevelItem(top)
        if len(work.runs) == len(self._runs):
            self._session.update(replace(work, shown=place))
            if item is not top:
                self._session.select(self._runs[place].results.cells[top.indexOfChild(item)].key)

    def _reapply(self) -> None:
        if (work := self._session.work) and work.results:
            self._session.update(replace(work, draft=Draft.of(work.results.study).suited_to(work.dataset)))

    def _remove_run(self) -> None:
        if (work := self._session.work) and work.runs and not self._runner.running:
            self._session.update(work.without_run(work.shown))


def _run_item(run: Run) -> QTreeWidgetItem:
    item = QTreeWidgetItem([run.title])
    item.setToolTip(0, tip(run.description))
    font = item.font(0)
    font.setWeight(font.Weight.DemiBold)
    item.setFont(0, font)
    item.addChildren([_cell_item(cell, several=len(run.results.study.datasets) > 1) for cell in run.results.cells])
    return item


def _cell_item(cell: Cell, *, several: bool) -> QTreeWidgetItem:
    name = cell_name(cell) + (f" on {cell.dataset}" if several else "")
    item = QTreeWidgetItem([f"Failed: {name}" if cell.error else name])
    item.setToolTip(0, tip("\n".join([name, *filter(None, [cell.error]), *cell.notes])))
    if cell.error:
        item.setForeground(0, QColor(colours().bad))
    return item
