"""A reports Table on screen, with Copy and Save."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QGuiApplication, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from imbexplorer.core.cautions import sentence
from imbexplorer.core.errors import DataError
from imbexplorer.reports.tables.table import Field, Table

from ..jobs import Job, report_if_bug, run_once
from ..session import Session
from .asking import save_as
from .basics import EmptyState, button, column, disable_because, row, tab_through
from .fitted_text import FittedText
from .table_view import NO_TABLE, TableModel, TableView

_MOST_COPIED = 500_000
_TALLEST_FITTED = 220


class TablePane(QWidget):
    """Shows a Table and its notes. Put controls of your own in `tools`, the row above it."""

    picked = Signal(int, int)  # Row and column that the user moved to.
    shown = Signal()

    def __init__(self, session: Session, name: str, *, sortable: bool = False, fitted: bool = False) -> None:
        """A `fitted` pane is no taller than its rows."""
        super().__init__()
        self._fitted = fitted
        self._session = session
        self._job = Job(self)
        self.model, self.empty = TableModel(self), EmptyState()
        self.view = TableView(name, self.model)
        self.view.copy_requested.connect(self.copy)
        self.view.selectionModel().selectionChanged.connect(self._on_selected)
        self._marking = False
        if sortable:
            header = self.view.horizontalHeader()
            header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
            header.setSortIndicatorShown(True)
            header.sortIndicatorChanged.connect(self._on_heading_clicked)
        self.notes = FittedText(f"Notes on {name}", 2, scale=0.9)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.empty)
        self._pages.addWidget(self.view)
        self.copy_button = button("Copy", self.copy, "Copy the table with its notes, for Word or Excel", "quiet")
        self.save_button = button(
            "Save…", self.save, "Save the table for Excel or Word, or as CSV, LaTeX or Markdown", "quiet"
        )
        self.tools = row()
        bar = row(self.tools, self.copy_button, self.save_button, stretch=self.tools)
        self.setLayout(column(bar, self._pages, self.notes, stretch=self._pages))
        session.theme_changed.connect(self.view.viewport().update)
        self.show_message("")

    @property
    def table(self) -> Table | None:
        return None if self.model.table is NO_TABLE else self.model.table

    @property
    def busy(self) -> bool:
        return self._job.busy

    @property
    def needed_height(self) -> int:
        notes = 0 if self.notes.isHidden() else round(self.notes.document().size().height())
        return self.copy_button.sizeHint().height() + self.view.needed_height + notes + 20

    def compute(self, build: Callable[[], Table]) -> None:
        """Show `build()`, which runs off the GUI thread. An ImbexplorerError from it is shown in the pane."""
        self.view.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self._job.run(build, self.show_table, self._on_failed)

    def show_table(self, table: Table) -> None:
        bars = self.view.horizontalScrollBar(), self.view.verticalScrollBar()
        places = [bar.value() for bar in bars]
        self._show(table, self.view)
        self.view.fit_to(table)
        self._share_height()
        for bar, place in zip(bars, places, strict=True):
            bar.setValue(place)
        self.shown.emit()

    def show_message(self, title: str, advice: str = "") -> None:
        self.empty.say(title, advice)
        self._show(NO_TABLE, self.empty)

    def mark(self, matches: Callable[[Field], bool]) -> None:
        """Select the first field that matches, unless the selected one does. Emits nothing."""
        rows, current = self.model.table.rows, self.view.currentIndex()
        if current.isValid() and matches(rows[current.row()][current.column()]):
            return
        found = (
            (down, across) for down, line in enumerate(rows) for across, field in enumerate(line) if matches(field)
        )
        self._marking = True
        sideways = self.view.horizontalScrollBar().value()
        self.view.setCurrentIndex(self.model.index(*next(found, (-1, -1))))
        self.view.horizontalScrollBar().setValue(sideways)  # Or the rows' names would scroll out of sight.
        self._marking = False

    def copy(self) -> None:
        if self.model.rowCount() * self.model.columnCount() > _MOST_COPIED:
            self._session.report_error(DataError("This table is too large for the clipboard. Save it instead."))
        elif self.table is not None:
            run_once(self, partial(_for_clipboard, self.table), self._on_copied, message="Copying…")

    def save(self) -> None:
        from imbexplorer.reports.export import TABLE_SUFFIXES

        if self.table is not None:
            save_as(self, self._session, "Save table", self.table.title, TABLE_SUFFIXES, partial(_save, self.table))

    def showEvent(self, event: QShowEvent) -> None:
        tab_through(self.tools, self.copy_button, self.save_button)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_height()

    def _share_height(self) -> None:
        """The notes have the room that the rows leave."""
        if self._fitted:
            self._pages.setFixedHeight(min(self.view.needed_height, _TALLEST_FITTED))
        else:
            around = self.copy_button.sizeHint().height() + 12
            self.notes.limit_height(self.height() - around - self.view.needed_height, least_lines=2)

    def sort(self, place: int, descending: bool) -> None:
        if self.table is not None:
            self._job.run(partial(_sorted, self.table, place, descending), self.show_table)

    def _on_heading_clicked(self, place: int, order: Qt.SortOrder) -> None:
        if place >= 0:
            self.sort(place, order == Qt.SortOrder.DescendingOrder)

    def _show(self, table: Table, page: QWidget) -> None:
        self._job.cancel()
        self.model.set_table(table)
        self.notes.say(" ".join(table.notes), sentence(table.caution))
        self._pages.setCurrentWidget(page)
        for control in (self.copy_button, self.save_button):
            disable_because(control, "There is no table yet." if table is NO_TABLE else "")

    def _on_selected(self) -> None:
        for index in () if self._marking else self.view.selectionModel().selectedIndexes():
            self.picked.emit(index.row(), index.column())

    def _on_failed(self, error: Exception) -> None:
        self.show_message("There is no such table", str(error))
        report_if_bug(error)

    def _on_copied(self, content: tuple[str, str]) -> None:
        data = QMimeData()
        data.setText(content[0])
        data.setHtml(content[1])
        QGuiApplication.clipboard().setMimeData(data)
        self._session.log("Copied the table.")


def _sorted(table: Table, place: int, descending: bool) -> Table:
    """Undefined values come last either way."""
    known = [line for line in table.rows if line[place].value == line[place].value]
    known.sort(key=lambda line: (isinstance(line[place].value, str), line[place].value), reverse=descending)
    return replace(table, rows=known + [line for line in table.rows if line[place].value != line[place].value])


def _for_clipboard(table: Table) -> tuple[str, str]:
    from imbexplorer.reports.export import clipboard

    return clipboard(table)


def _save(table: Table, path: Path) -> None:
    from imbexplorer.reports.export import save_table

    save_table(table, path)
