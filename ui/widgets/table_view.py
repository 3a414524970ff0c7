"""The model and view that draw a reports Table."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QTableView, QWidget

from imbexplorer.reports.tables.table import Table

from ..theme import colours
from .basics import tip
from .field_delegate import DETAIL, FieldDelegate, detail_font, split_mark

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

_NO_PARENT = QModelIndex()
_MOST_HEADING_LINES = 3
NO_TABLE = Table("", (), ())
_SAMPLED_ROWS, _SAMPLED_COLUMNS, _WIDEST_COLUMN, _PADDING = 40, 60, 300, 14


class TableModel(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.table = NO_TABLE
        self.headings: list[str] = []  # As shown: on several lines where the column is narrow.
        self._numeric: list[bool] = []
        self._bold = QFont()
        self._bold.setBold(True)

    def set_table(self, table: Table) -> None:
        self.beginResetModel()
        self.table, top = table, replace(table, rows=table.rows[:_SAMPLED_ROWS])
        self._numeric = [top.is_numeric(place) for place in range(len(table.columns))]
        self.headings = list(table.columns)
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
        if role == Role.ToolTipRole:
            return tip("\n".join(filter(None, [self.table.columns[section], self.table.tip(section)])))
        return self.headings[section] if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        field = self.table.rows[index.row()][index.column()]
        match role:
            case Role.DisplayRole:
                return field.text
            case _ if role == DETAIL:
                return field.detail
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


class TableView(QTableView):
    """Columns are as wide as their text, and share what room is left."""

    copy_requested = Signal()

    def __init__(self, name: str, model: TableModel) -> None:
        super().__init__()
        self._model = model
        self.setModel(model)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.setItemDelegate(FieldDelegate(self))
        self._widths: list[int] = []
        self._to_unwrap = 0  # What the first column needs beyond that to have its names on one line.
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # Long names often differ only at the end.
        self.widest_column = _WIDEST_COLUMN
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)

    def fit_to(self, table: Table) -> None:
        top, font, small = table.rows[:_SAMPLED_ROWS], self.fontMetrics(), QFontMetrics(detail_font(self.font()))

        def text_width(text: str) -> int:
            return max(map(font.horizontalAdvance, text.split("\n")))

        def width(place: int, *, wrapped: bool) -> int:
            fields = [line[place] for line in top] if place < _SAMPLED_COLUMNS else []
            shown = (_on_two_lines(f.text) if wrapped else f.text + split_mark(f.detail)[1] for f in fields)
            texts = (text_width(text) * (1 + field.bold / 7) for text, field in zip(shown, fields, strict=True))
            details = (small.horizontalAdvance(split_mark(field.detail)[0]) - _PADDING / 3 for field in fields)
            heading = min(max(map(text_width, table.columns[place].split()), default=0), _WIDEST_COLUMN // 2)
            return min(math.ceil(max([heading, *texts, *details])) + _PADDING, self.widest_column)

        has_details = any(field.detail for line in top for field in line[:_SAMPLED_COLUMNS])
        self._widths = [width(place, wrapped=has_details and place == 0) for place in range(len(table.columns))]
        self._to_unwrap = width(0, wrapped=False) - self._widths[0] if has_details else 0
        self.setWordWrap(has_details)
        self.verticalHeader().setDefaultSectionSize(font.height() + (font.height() + 4 if has_details else 8))
        self._share_width()

    @property
    def needed_width(self) -> int:
        return sum(self._widths) + 2

    @property
    def needed_height(self) -> int:
        bar = self.horizontalScrollBar().sizeHint().height() if self.needed_width > self.width() else 0
        return self.verticalHeader().length() + self.horizontalHeader().sizeHint().height() + bar + 2

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy_requested.emit()
        else:
            super().keyPressEvent(event)

    def _fitted_heading(self, name: str, room: int) -> str:
        font = self.fontMetrics()
        lines: list[str] = []
        for word in name.split():
            if lines and (len(lines) == _MOST_HEADING_LINES or font.horizontalAdvance(f"{lines[-1]} {word}") <= room):
                lines[-1] += f" {word}"
            else:
                lines.append(word)
        return "\n".join(font.elidedText(line, Qt.TextElideMode.ElideMiddle, room + 2) for line in lines)

    def _share_width(self) -> None:
        spare = max(self.viewport().width() - sum(self._widths), 0)
        for_names = self._to_unwrap if self._to_unwrap <= spare else 0
        for place, width in enumerate(self._widths):
            share = (spare - for_names + place) // len(self._widths)
            self.setColumnWidth(place, width + share + (0 if place else for_names))
        names = enumerate(self._model.table.columns)
        headings = [self._fitted_heading(name, self.columnWidth(place) - _PADDING) for place, name in names]
        if headings != self._model.headings:
            self._model.headings = headings
            self._model.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(headings) - 1)
            QTimer.singleShot(0, self, self.updateGeometries)


def _on_two_lines(name: str) -> str:
    words = name.split(" ")
    breaks = ((" ".join(words[:place]), " ".join(words[place:])) for place in range(len(words)))
    return "\n".join(min(breaks, key=lambda lines: max(map(len, lines))))


def _tone_colour(tone: str, *, tint: bool) -> QColor | None:
    name = {"better": "good", "worse": "bad", "error": "bad", "leaky": "warning"}.get(tone, "muted")
    colour = getattr(colours(), f"{name}_tint" if tint else name, None)
    return QColor(colour) if colour else None
