"""The rows themselves. Only the cells in view are ever looked at."""

from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QTableView, QWidget

from imbexplorer.data.dataset import Dataset
from imbexplorer.data.edits.catalogue import edit_text
from imbexplorer.data.profile.summary import cell_text, sorted_rows
from imbexplorer.reports.palette import class_colour

from ..jobs import Job
from ..session import Session
from ..theme import colours
from ..widgets.basics import Refresher, column, label, tip
from ..widgets.table_view import Index, Role
from .attribute_list import compact_rows

_NO_PARENT = QModelIndex()
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_SHOWN_DIGITS, _SHOWN_LETTERS, _MEASURED_COLUMNS = 7, 200, 100


class DataModel(QAbstractTableModel):
    """With `typed`, headings name each attribute's type; otherwise cells can be edited."""

    edited = Signal(str)  # The spec of the edit that the user typed.

    def __init__(self, parent: QWidget, typed: bool = False) -> None:
        super().__init__(parent)
        self.dataset: Dataset | None = None
        self._typed = typed
        self._order: Any = None
        self._size = (0, 0)
        self._arrays: dict[int, Any] = {}
        self._swatches: dict[str, QColor] = {}

    def show(self, dataset: Dataset | None, order: Any = None) -> None:
        self.beginResetModel()
        self.dataset, self._order, self._arrays = dataset, order, {}
        self._size = (0, 0) if dataset is None else dataset.frame.shape
        labels = [label for label, rows in dataset.class_counts.items() if rows] if dataset is not None else []
        self._swatches = {label: QColor(class_colour(place)) for place, label in enumerate(labels)}
        self.endResetModel()

    def rowCount(self, parent: Index = _NO_PARENT) -> int:
        return 0 if parent.isValid() else self._size[0]

    def columnCount(self, parent: Index = _NO_PARENT) -> int:
        return 0 if parent.isValid() else self._size[1]

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role not in (Role.DisplayRole, Role.ToolTipRole) or self.dataset is None:
            return None
        if orientation == Qt.Orientation.Vertical:
            return f"{self._row(section) + 1:,}" if role == Role.DisplayRole and section < self._size[0] else None
        if section >= self._size[1]:
            return None
        attribute = self.dataset.attributes[section]
        if role == Role.ToolTipRole:
            return tip(f"{attribute.name} ({attribute.kind})")
        return f"{attribute.name}\n{attribute.kind}" if self._typed else attribute.name

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) if self._typed else super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if self.dataset is None:
            return None
        attribute = self.dataset.attributes[index.column()]
        match role:
            case Role.DisplayRole:
                return cell_text(self._value(index), _SHOWN_DIGITS)[:_SHOWN_LETTERS]
            case Role.EditRole:
                return cell_text(self._value(index))
            case Role.ToolTipRole:
                return tip(cell_text(self._value(index))[:2000])
            case Role.TextAlignmentRole if attribute.kind == "numeric":
                return _RIGHT
            case Role.DecorationRole if attribute.role == "class":
                return self._swatches.get(self._value(index))
            case Role.BackgroundRole if (value := self._value(index)) != value:
                return QColor(colours().warning_tint)
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if self.dataset is not None and value != self.data(index, Role.EditRole):
            name = self.dataset.attributes[index.column()].name
            self.edited.emit(edit_text("set-cell", row=self._row(index.row()) + 1, name=name, value=value))
        return False  # The change arrives as a new data set.

    def _row(self, shown: int) -> int:
        return shown if self._order is None else int(self._order[shown])

    def _value(self, index: Index) -> Any:
        assert self.dataset is not None
        if (place := index.column()) not in self._arrays:
            values = self.dataset.frame.iloc[:, place]
            self._arrays[place] = values.to_numpy() if values.dtype.kind == "f" else values.array
        return self._arrays[place][self._row(index.row())]


class DataView(QTableView):
    def __init__(self, name: str, typed: bool = False) -> None:
        super().__init__(wordWrap=False)
        self.setAccessibleName(name)
        self.rows = DataModel(self, typed)
        self.setModel(self.rows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setCornerButtonEnabled(False)
        compact_rows(self)

    def show_rows(self, dataset: Dataset | None, order: Any = None) -> None:
        """The view stays where it is, unless the attributes are others."""
        before, current = self.rows.dataset, self.currentIndex()
        place, bars = (current.row(), current.column()), (self.horizontalScrollBar(), self.verticalScrollBar())
        scrolled = [bar.value() for bar in bars]
        self.rows.show(dataset, order)
        if dataset is None:
            return
        font = self.fontMetrics()
        self.verticalHeader().setFixedWidth(font.horizontalAdvance(f"{len(dataset):,}") + 22)
        if before is not None and before.attributes == dataset.attributes:
            self.setCurrentIndex(self.rows.index(*place))
            for bar, value in zip(bars, scrolled, strict=True):
                bar.setValue(value)
            return
        for number, attribute in enumerate(dataset.attributes[:_MEASURED_COLUMNS]):
            cells = [self.rows.data(self.rows.index(row, number)) for row in range(min(len(dataset), 12))]
            widest = max(font.horizontalAdvance(text) for text in (attribute.name, attribute.kind, *cells))
            self.setColumnWidth(number, min(widest + (48 if attribute.role == "class" else 30), 260))


class DataTable(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._job = session, Job(self)
        self._sorted_by: tuple[str, bool] | None = None  # A name, and whether descending.
        self.view = DataView("Data")
        self.view.rows.edited.connect(session.apply_edit)
        self.view.horizontalHeader().setSortIndicatorShown(True)
        self.view.horizontalHeader().sectionClicked.connect(self._sort_by)
        self.view.addAction(
            "Sort by this column", "Ctrl+Down", lambda: self._sort_by(self.view.currentIndex().column())
        )
        self.view.actions()[0].setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        hint = (
            "Click a heading to sort the view; the data keeps its order. Double-click a cell to edit it; ? is missing."
        )
        self.setLayout(column(self.view, label(hint, "muted", wrap=True), stretch=self.view))
        session.opened.connect(self._forget)
        session.dataset_changed.connect(self._stop_editing)
        Refresher(self, self._refresh, session.dataset_changed)

    def _forget(self) -> None:
        self._sorted_by = None
        self.view.show_rows(None)

    def _stop_editing(self) -> None:
        """Until the new rows show, a row number typed into the old ones could mean another row."""
        self.view.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)

    def _sort_by(self, place: int) -> None:
        """Ascending, descending, then file order again."""
        if (dataset := self.view.rows.dataset) is not None and place >= 0:
            name = dataset.attributes[place].name
            self._sorted_by = None if self._sorted_by == (name, True) else (name, self._sorted_by == (name, False))
            self._refresh()

    def _refresh(self) -> None:
        dataset = self._session.dataset
        self._job.cancel()
        if dataset is None or self._sorted_by is None or self._sorted_by[0] not in dataset.frame.columns:
            self._sorted_by = None
            self._show(dataset, None)
        else:
            name, descending = self._sorted_by
            sort = partial(sorted_rows, dataset.frame[name], descending)
            self._job.run(sort, partial(self._show, dataset), message="Sorting…")

    def _show(self, dataset: Dataset | None, order: Any) -> None:
        if dataset is not self._session.dataset:
            return
        self.view.show_rows(dataset, order)
        triggers = QAbstractItemView.EditTrigger
        self.view.setEditTriggers(triggers.DoubleClicked | triggers.EditKeyPressed)
        name, descending = self._sorted_by or ("", False)
        place = dataset.frame.columns.get_loc(name) if dataset is not None and order is not None else -1
        direction = Qt.SortOrder.DescendingOrder if descending else Qt.SortOrder.AscendingOrder
        self.view.horizontalHeader().setSortIndicator(place, direction)
