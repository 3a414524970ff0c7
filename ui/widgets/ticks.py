"""A list of texts to tick."""

from collections.abc import Collection, Iterable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from .basics import named


class Ticks(QListWidget):
    """Each key is shown as it is, unless a mapping gives its title."""

    def __init__(self, name: str, keys: Iterable[str] | Mapping[str, str], ticked: Collection[str] = ()) -> None:
        super().__init__()
        named(self, name)
        titles = keys if isinstance(keys, Mapping) else {key: key for key in keys}
        self.entries = {key: QListWidgetItem(title, self) for key, title in titles.items()}
        for key, item in self.entries.items():
            item.setCheckState(Qt.CheckState.Checked if key in ticked else Qt.CheckState.Unchecked)

    @property
    def ticked(self) -> list[str]:
        return [key for key, item in self.entries.items() if item.checkState() == Qt.CheckState.Checked]

    def yield_to(self, item: QListWidgetItem) -> None:
        """Untick what has been ticked in another list."""
        if item.checkState() == Qt.CheckState.Checked and item.text() in self.entries:
            self.entries[item.text()].setCheckState(Qt.CheckState.Unchecked)
