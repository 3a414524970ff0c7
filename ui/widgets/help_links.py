"""The ways into the manual: F1 and the "?" button. A widget names the place that explains it in `help_page`."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QPushButton, QWidget

from .basics import button, named


def show_help(asker: QWidget, address: str = "") -> None:
    """By default at the page of the asker, or of the nearest widget around it that names one."""
    from ..dialogs.help import HelpDialog

    window = asker.window()  # As its child, the manual is not blocked by a modal dialog.
    dialog = window.findChild(HelpDialog, options=Qt.FindChildOption.FindDirectChildrenOnly) or HelpDialog(window)
    dialog.show()
    dialog.go_to(address or _page_of(asker))
    dialog.raise_()
    dialog.activateWindow()


def show_help_for_focus(window: QWidget) -> None:
    show_help(window.focusWidget() or window)


def add_help_key(dialog: QWidget) -> None:
    QShortcut(QKeySequence.StandardKey.HelpContents, dialog, lambda: show_help_for_focus(dialog))


def help_button(subject: str, address: str = "") -> QPushButton:
    widget = button("?", lambda: show_help(widget, address), f"Help on {subject}", "quiet")
    widget.setObjectName("help")
    return named(widget, f"Help on {subject}")


def _page_of(widget: QWidget | None) -> str:
    return "README.md" if widget is None else getattr(widget, "help_page", "") or _page_of(widget.parentWidget())
