"""The dialogs that only tell: errors, the Log and About."""

import platform
import traceback
from importlib import metadata

from PySide6.QtCore import QSize, Qt, qVersion
from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLabel, QLayout, QPlainTextEdit, QWidget

from imbexplorer import __version__
from imbexplorer.core.errors import ImbexplorerError
from imbexplorer.data.formats import UnreadableFile
from imbexplorer.data.samples import SAMPLES
from imbexplorer.workspace.preferences import log_path

from ..session import Session
from ..theme import app_icon
from ..widgets.asking import dialog_layout
from ..widgets.basics import button, column, label, named, row
from ..widgets.fitted_text import FittedText
from ..widgets.help_links import add_help_key


def text_box(name: str) -> QPlainTextEdit:
    """Read-only text in a fixed-width font."""
    box = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), name)
    box.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
    box.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
    return box


class Notice(QDialog):
    """`content` above a Close button. It is deleted when closed."""

    def __init__(self, parent: QWidget, title: str, content: QLayout) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self.buttons.rejected.connect(self.reject)
        self.setLayout(dialog_layout(content, self.buttons))
        self.buttons.button(QDialogButtonBox.StandardButton.Close).setDefault(True)
        self.buttons.setFocus()
        add_help_key(self)

    def offer_copy(self, text: str, box: QPlainTextEdit) -> None:
        copy = button(text, lambda: QGuiApplication.clipboard().setText(box.toPlainText()))
        self.buttons.addButton(copy, QDialogButtonBox.ButtonRole.ActionRole)


class ErrorDialog(Notice):
    """Errors that come while it is open join it, so that they cannot pile up."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        self._window, self._session = parent, session
        self._unreadable: UnreadableFile | None = None
        self._messages: dict[str, None] = {}
        self.message = FittedText("What went wrong", 12, "error")
        self.details = text_box("Details")
        self.details.setMaximumBlockCount(2000)
        self.details.hide()
        super().__init__(parent, "imbexplorer", column(self.message, self.details, stretch=self.details))
        self.setObjectName("error")
        self.setMinimumWidth(520)
        self.resize(520, 1)

    def add(self, error: BaseException) -> None:
        if isinstance(error, ImbexplorerError):
            message = str(error)
        elif isinstance(error, MemoryError):
            message = "There is not enough memory for this. Close other programs, or work on a subsample."
        else:
            message = (
                "Something went wrong that should not have. Your data and results are still open, and you can go on. "
                f"If you report it, please include the details below; they are also in {log_path()}."
            )
            if self.details.isHidden():
                self.details.show()
                self.details.setPlainText(versions().replace(", ", "\n"))
                self.offer_copy("Copy details", self.details)
                self.resize(720, 420)
            self.details.appendPlainText("\n" + "".join(traceback.format_exception(error)))
        if isinstance(error, UnreadableFile) and self._unreadable is None:
            self._unreadable = error
            change = button("Change how it is read…", self._change_reading)
            self.buttons.addButton(change, QDialogButtonBox.ButtonRole.ActionRole)
        self._messages[message] = None
        self.message.say("\n\n".join(self._messages))

    def _change_reading(self) -> None:
        from ..preprocess.preview import change_reading

        if (error := self._unreadable) is not None:
            self.reject()
            change_reading(self._window, self._session, error.path, error.overrides)


class LogDialog(Notice):
    def __init__(self, parent: QWidget, session: Session) -> None:
        self._session = session
        self.text = text_box("Log")
        super().__init__(parent, "Log", column(self.text, label(f"Also kept in {log_path()}", "muted", wrap=True)))
        self.text.appendPlainText("\n".join(session.log_lines))
        session.logged.connect(self._on_logged)
        self.offer_copy("Copy", self.text)
        self.resize(760, 420)

    def _on_logged(self) -> None:
        self.text.appendPlainText(self._session.log_lines[-1])


class AboutDialog(Notice):
    def __init__(self, parent: QWidget) -> None:
        icon = QLabel(pixmap=app_icon().pixmap(QSize(72, 72), parent.devicePixelRatioF()))
        words = column(
            label(f"imbexplorer {__version__}", "heading", scale=1.5),
            label("Find out which remedy for class imbalance really helps on your data.", wrap=True),
            label(versions(), "muted", wrap=True),
            label("Sample data", "heading"),
            *(label(f"{sample.title}: {sample.credit}", "muted", wrap=True) for sample in SAMPLES),
        )
        content = row(column(icon, None), words, stretch=words)
        content.setSpacing(14)
        super().__init__(parent, "About imbexplorer", content)
        self.resize(600, self.heightForWidth(600))


def versions() -> str:
    names = ("scikit-learn", "imbalanced-learn", "numpy", "pandas", "matplotlib")
    found = [f"{name} {each.version}" for name in names for each in metadata.distributions(name=name)]
    ours = f"imbexplorer {__version__} on {platform.system()}, Python {platform.python_version()}, Qt {qVersion()}"
    return ", ".join([ours, *found])
