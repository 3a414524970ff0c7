"""The list of attributes, with WEKA's tick boxes."""

from collections.abc import Iterable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from imbexplorer.core.errors import DataError
from imbexplorer.core.wording import counted
from imbexplorer.data.dataset import Attribute, Dataset
from imbexplorer.data.profile.summary import Facts, names_matching

from ..theme import colours
from ..widgets.asking import FormDialog, accepted
from ..widgets.basics import button, column, label, named, row, tip
from ..widgets.eliding import elided_apart
from ..widgets.table_view import Index, Role

ROLE_NAMES = {"feature": "feature", "words": "words", "class": "class", "id": "ID", "group": "group"}
_COLUMNS = {
    "Name": "A column of your file.",
    "Type": "Numeric holds amounts, nominal holds labels, and string holds free text.",
    "Role": "Models learn from features, to predict the class. They see no ID or group.",
    "Missing": "How many rows have no value.",
    "Distinct": "How many different values there are.",
}
_TICK_WIDTH = 28
_NO_PARENT = QModelIndex()


class AttributeModel(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.attributes: tuple[Attribute, ...] = ()
        self.facts: dict[str, Facts] = {}
        self.ticked: set[str] = set()

    def rowCount(self, parent: Index = _NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.attributes)

    def columnCount(self, parent: Index = _NO_PARENT) -> int:
        return 0 if parent.isValid() else len(_COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return super().headerData(section, orientation, role)
        heading, meaning = list(_COLUMNS.items())[section]
        answers: dict[int, object] = {
            Role.DisplayRole: heading,
            Role.ToolTipRole: tip(meaning),
            Role.TextAlignmentRole: _side(section),
        }
        return answers.get(role)

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsUserCheckable if index.column() == 0 else flags

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        attribute = self.attributes[index.row()]
        ignored = not attribute.used and attribute.role != "class"
        match role:
            case Role.DisplayRole:
                facts = self.facts.get(attribute.name)
                counts = (f"{facts.missing:,}", f"{facts.distinct:,}") if facts else ("", "")
                use = "not used" if ignored and attribute.role == "feature" else ROLE_NAMES[attribute.role]
                return (attribute.name, attribute.kind, use, *counts)[index.column()]
            case Role.CheckStateRole if index.column() == 0:
                return Qt.CheckState.Checked if attribute.name in self.ticked else Qt.CheckState.Unchecked
            case Role.TextAlignmentRole:
                return _side(index.column())
            case Role.ForegroundRole if not attribute.used:
                return QColor(colours().muted if ignored else colours().link)
            case Role.ToolTipRole:
                return tip(attribute.name + ("\nModels do not see this attribute." if ignored else ""))
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        self.tick(self.ticked ^ {self.attributes[index.row()].name})
        return True

    def tick(self, names: Iterable[str]) -> None:
        self.ticked = set(names)
        self.announce()

    def announce(self) -> None:
        if self.attributes:
            self.dataChanged.emit(self.index(0, 0), self.index(len(self.attributes) - 1, len(_COLUMNS) - 1))


class _Names(QStyledItemDelegate):
    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        model = index.model()
        assert isinstance(model, AttributeModel)
        names = [attribute.name for attribute in model.attributes]
        option.text = elided_apart(option.fontMetrics, names, index.row(), option.rect.width() - _TICK_WIDTH)


class _View(QTableView):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.currentIndex().isValid():
            self.model().setData(self.currentIndex(), None, Role.CheckStateRole)  # From any column.
        else:
            super().keyPressEvent(event)


class AttributeList(QWidget):
    current_changed = Signal(str)
    chosen_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._dataset: Dataset | None = None
        self._wanted, self._place = "", 0  # The attribute in view, kept through edits.
        self.model = AttributeModel(self)
        self.view = named(_View(showGrid=False, wordWrap=False), "Attributes")
        self.view.setModel(self.model)
        self.view.setItemDelegateForColumn(0, _Names(self.view))
        self.view.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.view.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        compact_rows(self.view)
        header = self.view.horizontalHeader()
        header.setDefaultSectionSize(self.fontMetrics().horizontalAdvance("not used") + 12)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.view.selectionModel().currentRowChanged.connect(self._on_current_changed)
        self.model.dataChanged.connect(self._on_ticks_changed)
        self._count = label(kind="muted")
        tick = self.model.tick
        ticks = row(
            button("All", lambda: tick(self._names), "Tick every attribute", "quiet"),
            button("None", lambda: tick(()), "Clear the ticks", "quiet"),
            button("Invert", lambda: tick(set(self._names) - self.model.ticked), "Swap ticked and unticked", "quiet"),
            button("Pattern…", self._ask_pattern, "Tick the names that match a regular expression", "quiet"),
            None,
            self._count,
        )
        self.setLayout(column(ticks, self.view))

    @property
    def _names(self) -> list[str]:
        return [attribute.name for attribute in self.model.attributes]

    @property
    def current(self) -> Attribute | None:
        index = self.view.currentIndex()
        return self.model.attributes[index.row()] if index.isValid() else None

    @property
    def chosen(self) -> list[str]:
        """The ticked attributes, or else the one in view."""
        ticked = [name for name in self._names if name in self.model.ticked]
        return ticked or ([self.current.name] if self.current else [])

    def forget(self) -> None:
        self._wanted, self._place, self._dataset = "", 0, None
        self.model.tick(())

    def show_dataset(self, dataset: Dataset | None) -> None:
        wanted, place, scrolled = self._wanted, self._place, self.view.verticalScrollBar().value()
        self._dataset = dataset
        self.model.beginResetModel()
        self.model.attributes, self.model.facts = dataset.attributes if dataset is not None else (), {}
        self.model.ticked &= set(names := self._names)
        self.model.endResetModel()
        longest = f"{len(dataset) if dataset is not None else 0:,}"
        for number in (3, 4):
            self.view.setColumnWidth(number, max(map(self.fontMetrics().horizontalAdvance, (longest, "Distinct"))) + 14)
        if names:
            self.view.verticalScrollBar().setValue(scrolled if wanted else 0)
            if not wanted:  # An ID's histogram is a poor first sight.
                place = next((n for n, attribute in enumerate(self.model.attributes) if attribute.used), 0)
            self.select(wanted if wanted in names else names[min(place, len(names) - 1)])
        self._on_ticks_changed()

    def show_facts(self, facts: dict[str, Facts]) -> None:
        self.model.facts = facts
        self.model.announce()

    def select(self, name: str) -> None:
        if name in (names := self._names):
            self.view.setCurrentIndex(self.model.index(names.index(name), 0))

    def _on_current_changed(self, index: QModelIndex) -> None:
        if index.isValid():
            self._wanted, self._place = self.model.attributes[index.row()].name, index.row()
            self.current_changed.emit(self._wanted)
            self.chosen_changed.emit()

    def _on_ticks_changed(self) -> None:
        self._count.setText(f"{len(self.model.ticked):,} ticked" if self.model.ticked else "")
        self.chosen_changed.emit()

    def _ask_pattern(self) -> None:
        if (dataset := self._dataset) is None:
            return
        field = named(QLineEdit(placeholderText="such as G[12] or ^V"), "Pattern")
        outcome = label("A regular expression, found anywhere in the name.", "muted", wrap=True)
        dialog = FormDialog(self, "Tick by pattern", column(field, outcome), "Tick")
        dialog.setMinimumWidth(380)
        found: list[str] = []

        def on_typed(pattern: str) -> None:
            found.clear()
            try:
                found.extend(names_matching(dataset, pattern) if pattern else [])
                outcome.setText(f"Matches {counted(len(found), 'attribute')}: {', '.join(found[:8])}")
            except DataError as error:
                outcome.setText(str(error))
            dialog.ok.setEnabled(bool(found))

        field.textChanged.connect(on_typed)
        dialog.ok.setEnabled(False)
        if accepted(dialog):
            self.model.tick(found)


def compact_rows(view: QTableView) -> None:
    """Rows of one fixed height, so that their number costs nothing."""
    view.setTabKeyNavigation(False)
    view.setTextElideMode(Qt.TextElideMode.ElideMiddle)
    view.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
    view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    view.verticalHeader().setMinimumSectionSize(10)
    view.verticalHeader().setDefaultSectionSize(view.fontMetrics().height() + 7)
    view.verticalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    for header in (view.verticalHeader(), view.horizontalHeader()):
        header.setHighlightSections(False)


def _side(section: int) -> Qt.AlignmentFlag:
    side = Qt.AlignmentFlag.AlignRight if section >= 3 else Qt.AlignmentFlag.AlignLeft
    return side | Qt.AlignmentFlag.AlignVCenter
