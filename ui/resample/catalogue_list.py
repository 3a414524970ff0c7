"""The remedies by family, with a search box."""

from functools import partial

from PySide6.QtCore import QEvent, QModelIndex, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from imbexplorer.remedies.catalogue import REMEDIES, search

from ..widgets.basics import column, label, tip

_NAME = Qt.ItemDataRole.UserRole


class CatalogueList(QWidget):
    chosen = Signal(str)  # The name of the remedy that the user moved to.

    def __init__(self) -> None:
        super().__init__()
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setAccessibleName("Search remedies")
        self.tree = QTreeWidget()
        self.tree.setAccessibleName("Remedies")
        self.tree.setHeaderHidden(True)
        self.tree.setRootIsDecorated(False)
        self.tree.setItemsExpandable(False)
        self.tree.setIndentation(10)
        self.tree.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._nothing = label("No remedy matches. Try fewer words.", "muted", wrap=True)
        self._families: dict[str, QTreeWidgetItem] = {}
        self._marked: QTreeWidgetItem | None = None
        self.items: dict[str, QTreeWidgetItem] = {}
        for remedy in REMEDIES:
            item = self.items[remedy.name] = QTreeWidgetItem(self._family(remedy.family), [remedy.title])
            item.setData(0, _NAME, remedy.name)
            item.setToolTip(0, tip(f"{remedy.name}\n{remedy.use_when}"))
        self.tree.expandAll()
        self.setLayout(column(self.search, self._nothing, self.tree, stretch=self.tree))
        self._nothing.hide()
        self.search.textChanged.connect(self._on_searched)
        self.search.returnPressed.connect(self._choose_first_match)
        self.search.installEventFilter(self)
        self.tree.currentItemChanged.connect(self._on_moved)

    def mark(self, name: str) -> None:
        """Highlight a remedy, or none for a library's class. Emits nothing."""
        self._marked = self.items.get(name)
        self.tree.setCurrentIndex(self.tree.indexFromItem(self._marked) if self._marked else QModelIndex())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        arrow = isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down)
        return arrow and event.type() == QEvent.Type.KeyPress and QApplication.sendEvent(self.tree, event)

    def _family(self, name: str) -> QTreeWidgetItem:
        if name not in self._families:
            heading = self._families[name] = QTreeWidgetItem(self.tree, [name])
            heading.setFlags(Qt.ItemFlag.ItemIsEnabled)
            font = heading.font(0)
            font.setBold(True)
            heading.setFont(0, font)
        return self._families[name]

    def _on_searched(self, words: str) -> None:
        found = search(words)
        for name, item in self.items.items():
            item.setHidden(REMEDIES[name] not in found)
        for family, heading in self._families.items():
            heading.setHidden(all(remedy.family != family for remedy in found))
        self._nothing.setVisible(not found)

    def _choose_first_match(self) -> None:
        if found := search(self.search.text()):
            self.tree.setCurrentItem(self.items[found[0].name])

    def _on_moved(self, item: QTreeWidgetItem | None, previous: QTreeWidgetItem | None) -> None:
        if item is None:
            return
        if not item.data(0, _NAME):  # A heading: pass over it.
            upwards = previous is not None and previous is self.tree.itemBelow(item)
            beyond = (self.tree.itemAbove(item) if upwards else None) or self.tree.itemBelow(item)
            QTimer.singleShot(0, self, partial(self.tree.setCurrentItem, beyond))
        elif item is not self._marked:
            self._marked = item
            self.chosen.emit(item.data(0, _NAME))
