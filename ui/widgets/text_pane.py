"""Fixed-width text on screen, with Copy and Save."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from imbexplorer.core.files import atomic_write

from ..dialogs.messages import text_box
from ..session import Session
from .asking import save_as
from .basics import button, column, row


class TextPane(QWidget):
    """Put controls of your own in `tools`, the row above the text."""

    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self._session, self._file_name = session, name
        self.box, self.tools = text_box(name), row()
        copy, save = button("Copy", self._copy, kind="quiet"), button("Save…", self._save, kind="quiet")
        self.setLayout(column(row(self.tools, copy, save, stretch=self.tools), self.box))

    def show_text(self, text: str, file_name: str) -> None:
        """It stays scrolled to the same place, so that cells are easy to compare."""
        self._file_name, place = file_name, self.box.verticalScrollBar().value()
        self.box.setPlainText(text)
        self.box.verticalScrollBar().setValue(place)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.box.toPlainText())
        self._session.log("Copied the text.")

    def _save(self) -> None:
        save_as(self, self._session, "Save text", self._file_name, [".txt"], partial(_write, self.box.toPlainText()))


def _write(text: str, path: Path) -> None:
    with atomic_write(path) as stream:
        stream.write(text.encode())
