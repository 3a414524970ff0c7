"""Questions and file dialogs. Each returns once the user has answered."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QLayout, QMessageBox, QWidget

from .basics import column
from .help_links import add_help_key, help_button

if TYPE_CHECKING:
    from ..session import Session

_FORMAT_NAMES = {
    ".imbx": "imbexplorer project",
    ".imbm": "imbexplorer model",
    ".docx": "Word document",
    ".xlsx": "Excel workbook",
    ".tex": "LaTeX",
    ".bib": "BibTeX",
    ".md": "Markdown",
    ".txt": "Text",
    ".parquet": "Parquet",
}


def ask(parent: QWidget | None, question: str, detail: str, *answers: str, cancel: str = "Cancel") -> str | None:
    """The answer that was clicked, or None for Cancel. The first answer is the default."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "imbexplorer", f"{question}\n\n{detail}".strip(), parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = [box.addButton(answer, QMessageBox.ButtonRole.AcceptRole) for answer in answers]
    box.setEscapeButton(box.addButton(cancel, QMessageBox.ButtonRole.RejectRole))
    box.setDefaultButton(buttons[0])
    accepted(box)
    return next((answer for answer, each in zip(answers, buttons, strict=True) if each is box.clickedButton()), None)


def accepted(dialog: QDialog) -> bool:
    """Run a modal dialog. Read its controls at once: it is deleted when the event loop next turns."""
    result = dialog.exec()
    dialog.deleteLater()
    return result == QDialog.DialogCode.Accepted


def dialog_layout(content: QLayout, buttons: QDialogButtonBox) -> QLayout:
    layout = column(content, buttons, stretch=content)
    layout.setContentsMargins(14, 14, 14, 14)
    layout.setSpacing(12)
    return layout


class FormDialog(QDialog):
    """`content` above OK and Cancel."""

    help_page = "window.md"

    def __init__(self, parent: QWidget, title: str, content: QLayout, ok: str = "OK") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.ok = self.buttons.addButton(ok, QDialogButtonBox.ButtonRole.AcceptRole)
        self.ok.setDefault(True)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.buttons.addButton(help_button("this dialog"), QDialogButtonBox.ButtonRole.HelpRole)
        self.setLayout(dialog_layout(content, self.buttons))
        add_help_key(self)


def choose_files(
    parent: QWidget, session: Session, title: str, suffixes: Sequence[str], *, many: bool = False
) -> list[Path]:
    """Files to read; none if the user cancels."""
    dialog = _dialog(parent, session, title, "open")
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles if many else QFileDialog.FileMode.ExistingFile)
    dialog.setNameFilters([f"Readable files ({' '.join('*' + suffix for suffix in suffixes)})", "All files (*)"])
    return _chosen(dialog, session, "open")


def choose_folder(parent: QWidget, session: Session, title: str) -> Path | None:
    dialog = _dialog(parent, session, title, "open")
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    return next(iter(_chosen(dialog, session, "open")), None)


def choose_target(parent: QWidget, session: Session, title: str, name: str, suffixes: Sequence[str]) -> Path | None:
    """A file to write, ending in one of `suffixes`. Asks before replacing a file, and says if it is a source."""
    filters = {f"{_FORMAT_NAMES.get(suffix, suffix[1:].upper())} (*{suffix})": suffix for suffix in suffixes}
    dialog = _dialog(parent, session, title, "save")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)  # The suffix is settled only afterwards.
    dialog.setNameFilters(list(filters))
    dialog.selectFile(re.sub(r"[^\w.]+", "-", name).strip("-.")[:80] + suffixes[0])
    path = next(iter(_chosen(dialog, session, "save")), None)
    if path is None:
        return None
    if not path.name.lower().endswith(tuple(suffixes)):
        path = path.with_name(path.name + filters.get(dialog.selectedNameFilter(), suffixes[0]))
    if session.work is not None and session.work.is_source(path):
        warning = "The open data was read from this file. Its original content would be lost."
    elif path.exists():
        warning = "A file of this name is already in that folder."
    else:
        return path
    answer = ask(parent, f"Replace {path.name}?", warning, "Choose another name", "Replace")
    if answer == "Choose another name":
        return choose_target(parent, session, title, name, suffixes)
    return path if answer else None


def save_as(
    parent: QWidget, session: Session, title: str, name: str, suffixes: Sequence[str], write: Callable[[Path], object]
) -> None:
    """Ask for a file, suggesting `name` with the first suffix, then call `write(path)` off the GUI thread."""
    if path := choose_target(parent, session, title, name, suffixes):
        session.write(path, write)


def _dialog(parent: QWidget, session: Session, title: str, purpose: str) -> QFileDialog:
    folders = session.preferences.folders
    return QFileDialog(parent, title, folders.get(purpose) or folders.get("open") or str(Path.home()))


def _chosen(dialog: QFileDialog, session: Session, purpose: str) -> list[Path]:
    paths = [Path(name) for name in dialog.selectedFiles()] if accepted(dialog) else []
    if paths:
        session.preferences.folders[purpose] = str(paths[0].parent)
    return paths
