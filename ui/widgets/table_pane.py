"""A reports Table on screen, with Copy and Save."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QMimeData, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QFont, QGuiApplication, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QStackedWidget, QTableView, QWidget

from imbexplorer.errors import DataError, ImbexplorerError
from imbexplorer.reports.table import Field, Table

from ..jobs import Job, run_once
from ..session import Session
from ..theme import colours
from .asking import save_as
from .basics import EmptyState, button, column, disable_because, row, tip
from .fitted_text import FittedText

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

_NO_PARENT = QModelIndex()
_NO_TABLE = Table("", (), ())
_SAMPLED_ROWS, _WIDEST_COLUMN, _MOST_COPIED = 40, 300, 500_000


class TableModel(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.table = _NO_TABLE
        self._numeric: list[bool] = []
        self._bold = QFont()
        self._bold.setBold(True)

    def set_table(self, table: Table) -> None:
        self.beginResetModel()
        self.table, top = table, replace(table, rows=table.rows[:_SAMPLED_ROWS])
        self._numeric = [top.is_numeric(place) for place in range(len(table.columns))]
        self.endResetModel()

    def rowCount(self, parent: Index = _NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.table.rows)

    def columnCount(self, parent: Index = _NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.table.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.table.columns):
            return None
        if role == Role.TextAlignmentRole:
            return self._alignment(section)
        name = self.table.columns[section]
        return _on_two_lines(name) if role == Role.DisplayRole else tip(name) if role == Role.ToolTipRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        field = self.table.rows[index.row()][index.column()]
        match role:
            case Role.DisplayRole:
                return f"{field.text}\n{field.detail}" if field.detail else field.text
            case Role.TextAlignmentRole:
                return self._alignment(index.column())
            case Role.FontRole if field.bold:
                return self._bold
            case Role.ForegroundRole | Role.BackgroundRole if field.tone:
                return _tone_colour(field.tone, tint=role == Role.BackgroundRole)
            case Role.ToolTipRole:
                return tip(field.tip or (field.full_text if len(field.full_text) > 24 else ""))
        return None

    def _alignment(self, place: int) -> Qt.AlignmentFlag:
        side = Qt.AlignmentFlag.AlignRight if self._numeric[place] else Qt.AlignmentFlag.AlignLeft
        return side | Qt.AlignmentFlag.AlignVCenter


class _View(QTableView):
    """Columns are as wide as their text, and share what room is left."""

    copy_requested = Signal()

    def __init__(self, name: str) -> None:
        super().__init__(accessibleName=name, tabKeyNavigation=False)
        self._widths: list[int] = []
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)

    def fit_to(self, table: Table) -> None:
        top, font = table.rows[:_SAMPLED_ROWS], self.fontMetrics()

        def width(place: int) -> int:
            heading = max(map(font.horizontalAdvance, _on_two_lines(table.columns[place]).split("\n")))
            fields = [line[place] for line in top] if place < 100 else []
            texts = (
                max(font.horizontalAdvance(f.text), font.horizontalAdvance(f.detail)) * (1 + f.bold / 7) for f in fields
            )
            return min(math.ceil(max([heading, *texts])) + 18, _WIDEST_COLUMN)

        self._widths = [width(place) for place in range(len(table.columns))]
        lines = 2 if any(field.detail for line in top for field in line[:100]) else 1
        self.setWordWrap(lines > 1)
        self.verticalHeader().setDefaultSectionSize(lines * font.height() + 10)
        self._share_width()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy_requested.emit()
        else:
            super().keyPressEvent(event)

    def _share_width(self) -> None:
        spare = max(self.viewport().width() - sum(self._widths), 0)
        for place, width in enumerate(self._widths):
            self.setColumnWidth(place, width + (spare + place) // len(self._widths))


class TablePane(QWidget):
    """Shows a Table and its notes. Put controls of your own in `tools`, the row above it."""

    picked = Signal(int, int)  # Row and column that the user moved to.
    shown = Signal()

    def __init__(self, session: Session, name: str, *, sortable: bool = False) -> None:
        super().__init__()
        self._session = session
        self._job = Job(self)
        self.model, self.view, self.empty = TableModel(self), _View(name), EmptyState()
        self.view.setModel(self.model)
        self.view.copy_requested.connect(self.copy)
        self.view.selectionModel().selectionChanged.connect(self._on_selected)
        self._marking = False
        if sortable:
            header = self.view.horizontalHeader()
            header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
            header.setSortIndicatorShown(True)
            header.sortIndicatorChanged.connect(self._on_heading_clicked)
        self.notes = FittedText(f"Notes on {name}", 3, scale=0.9)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.empty)
        self._pages.addWidget(self.view)
        self.copy_button = button("Copy", self.copy, "Copy the table with its headers, for Word or Excel", "quiet")
        self.save_button = button("Save…", self.save, "Save the table as CSV, XLSX, LaTeX or Markdown", "quiet")
        self.tools = row()
        bar = row(self.tools, self.copy_button, self.save_button, stretch=self.tools)
        self.setLayout(column(bar, self._pages, self.notes, stretch=self._pages))
        session.theme_changed.connect(self.view.viewport().update)
        self.show_message("")

    @property
    def table(self) -> Table | None:
        return None if self.model.table is _NO_TABLE else self.model.table

    @property
    def busy(self) -> bool:
        return self._job.busy

    def compute(self, build: Callable[[], Table]) -> None:
        """Show `build()`, which runs off the GUI thread. An ImbexplorerError from it is shown in the pane."""
        self.view.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self._job.run(build, self.show_table, self._on_failed)

    def show_table(self, table: Table) -> None:
        bars = self.view.horizontalScrollBar(), self.view.verticalScrollBar()
        places = [bar.value() for bar in bars]
        self._show(table, self.view)
        self.view.fit_to(table)
        for bar, place in zip(bars, places, strict=True):
            bar.setValue(place)
        self.shown.emit()

    def show_message(self, title: str, advice: str = "") -> None:
        self.empty.say(title, advice)
        self._show(_NO_TABLE, self.empty)

    def mark(self, matches: Callable[[Field], bool]) -> None:
        """Select the first field that matches, unless the selected one does. Emits nothing."""
        rows, current = self.model.table.rows, self.view.currentIndex()
        if current.isValid() and matches(rows[current.row()][current.column()]):
            return
        found = (
            (down, across) for down, line in enumerate(rows) for across, field in enumerate(line) if matches(field)
        )
        self._marking = True
        self.view.setCurrentIndex(self.model.index(*next(found, (-1, -1))))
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

    def sort(self, place: int, descending: bool) -> None:
        if self.table is not None:
            self._job.run(partial(_sorted, self.table, place, descending), self.show_table)

    def _on_heading_clicked(self, place: int, order: Qt.SortOrder) -> None:
        if place >= 0:
            self.sort(place, order == Qt.SortOrder.DescendingOrder)

    def _show(self, table: Table, page: QWidget) -> None:
        self._job.cancel()
        self.model.set_table(table)
        self.notes.say(" ".join(table.notes), f"{table.caution.capitalize()}." if table.caution else "")
        self._pages.setCurrentWidget(page)
        for control in (self.copy_button, self.save_button):
            disable_because(control, "There is no table yet." if table is _NO_TABLE else "")

    def _on_selected(self) -> None:
        for index in () if self._marking else self.view.selectionModel().selectedIndexes():
            self.picked.emit(index.row(), index.column())

    def _on_failed(self, error: Exception) -> None:
        self.show_message("There is no such table", str(error))
        if not isinstance(error, ImbexplorerError):
            self._session.report_error(error)

    def _on_copied(self, content: tuple[str, str]) -> None:
        data = QMimeData()
        data.setText(content[0])
        data.setHtml(content[1])
        QGuiApplication.clipboard().setMimeData(data)
        self._session.log("Copied the table.")


def _on_two_lines(heading: str) -> str:
    spaces = [place for place, letter in enumerate(heading) if letter == " "]
    if len(heading) < 13 or not spaces:
        return heading
    middle = min(spaces, key=lambda place: abs(place - len(heading) / 2))
    return f"{heading[:middle]}\n{heading[middle + 1 :]}"


def _tone_colour(tone: str, *, tint: bool) -> QColor | None:
    name = {"better": "good", "worse": "bad", "error": "bad", "leaky": "warning"}.get(tone, "muted")
    colour = getattr(colours(), f"{name}_tint" if tint else name, None)
    return QColor(colour) if colour else None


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
