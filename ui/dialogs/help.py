"""The manual's window: contents or search results on the left, the page on the right."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit, QListWidget, QListWidgetItem, QWidget

from imbexplorer.core.files import atomic_write
from imbexplorer.workspace import manual

from ..jobs import Job, run_once
from ..widgets.basics import button, column, named, panel, row, splitter
from ..widgets.manual_view import ManualView

_ADDRESS, _WORDS = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1


class HelpDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("imbexplorer manual")
        self._searching = Job(self)
        self.search = named(QLineEdit(placeholderText="Search the manual", clearButtonEnabled=True), "Search")
        self.places = named(QListWidget(), "Contents")
        self.places.setWordWrap(True)
        self.places.setObjectName("contents")
        self.places.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.page = ManualView()
        back, forward = button("‹ Back", self.page.backward), button("Forward ›", self.page.forward)
        for step, available in ((back, self.page.backwardAvailable), (forward, self.page.forwardAvailable)):
            step.setEnabled(False)
            available.connect(step.setEnabled)
        side = panel(column(self.search, self.places))
        body = splitter("manual", [(side, 240), (self.page, 860)])
        self.setLayout(column(body, row(back, forward, None, button("Close", self.reject)), stretch=body))
        self.setContentsMargins(10, 10, 10, 10)
        self.search.textChanged.connect(self._on_typed)
        self.search.returnPressed.connect(self._next_place)
        self.places.currentItemChanged.connect(self._on_picked)
        self.places.itemClicked.connect(self._on_picked)
        self.page.historyChanged.connect(self._mark_page)
        self.page.file_requested.connect(self._save_copy)
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)
        self._list_contents()
        self.resize(QSize(1120, 780).boundedTo(self.screen().availableSize() * 0.9))

    def go_to(self, address: str) -> None:
        self.search.clear()
        self.page.go_to(address)
        self.search.setFocus()

    def _on_typed(self, text: str) -> None:
        if text.strip():
            self._searching.run(partial(manual.search, text), self._list_hits)
        else:
            self._searching.cancel()
            self._list_contents()

    def _list_contents(self) -> None:
        self._clear()
        self.page.mark(())
        self._add("Contents", manual.CONTENTS)
        for heading, pages in manual.contents().items():
            self._add_heading(heading)
            for name, title in pages.items():
                self._add(title, name)
        self._mark_page()

    def _list_hits(self, hits: list[manual.Hit]) -> None:
        self._clear()
        for section, words in hits:
            within = "" if section.heading == section.page_title else f"\n    in {section.page_title}"
            self._add(section.heading + within, section.address).setData(_WORDS, sorted(words))
        if hits:
            self.places.setCurrentRow(0)
        else:
            self._add_heading("Nothing matches")

    def _clear(self) -> None:
        self.places.setCurrentRow(-1)  # Or clearing would pick the items in turn.
        self.places.clear()

    def _add(self, text: str, address: str) -> QListWidgetItem:
        item = QListWidgetItem(text, self.places)
        item.setData(_ADDRESS, address)
        return item

    def _add_heading(self, text: str) -> None:
        item, font = QListWidgetItem(text, self.places), self.font()
        font.setBold(True)
        item.setFont(font)
        item.setSizeHint(QSize(0, 2 * self.fontMetrics().height()))
        item.setTextAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom)
        item.setFlags(Qt.ItemFlag.NoItemFlags)

    def _next_place(self) -> None:
        if self.search.text().strip():
            self.places.setCurrentRow((self.places.currentRow() + 1) % self.places.count())

    def _on_picked(self, item: QListWidgetItem | None) -> None:
        if item is not None and (address := item.data(_ADDRESS)):
            self.page.go_to(address)
            self.page.mark(item.data(_WORDS) or ())

    def _mark_page(self) -> None:
        for item in map(self.places.item, range(self.places.count())):
            if item.data(_ADDRESS) == self.page.source().fileName():
                self.places.blockSignals(True)
                self.places.setCurrentItem(item)
                self.places.blockSignals(False)

    def _save_copy(self, example: Path) -> None:
        target, _ = QFileDialog.getSaveFileName(self, "Save a copy", str(Path.home() / example.name))
        if target:
            run_once(self, partial(_copy, example, Path(target)), lambda _: None)


def _copy(source: Path, target: Path) -> None:
    with atomic_write(target) as stream:
        stream.write(source.read_bytes())
