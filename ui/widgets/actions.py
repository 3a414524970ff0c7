"""Commands that stand in a menu and, often, on a button too."""

from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from .basics import button, tip


def action(
    parent: QObject,
    text: str,
    triggered: Callable[[], object],
    shortcut: QKeySequence.StandardKey | str = "",
    help: str = "",
) -> QAction:
    command = QAction(text, parent)
    if isinstance(shortcut, str):
        command.setShortcut(shortcut)
    else:
        command.setShortcuts(shortcut)
    command.setToolTip(tip(help))
    command.triggered.connect(lambda: triggered())
    return command


def menu(parent: QWidget, title: str, *items: QAction | QMenu | None) -> QMenu:
    """None is a separator."""
    made = QMenu(title, parent, toolTipsVisible=True)
    for item in items:
        if item is None:
            made.addSeparator()
        else:
            made.addAction(item.menuAction() if isinstance(item, QMenu) else item)
    return made


def menu_button(text: str, *items: QAction | None) -> QPushButton:
    widget = QPushButton(text, autoDefault=False)
    widget.setProperty("hasMenu", True)
    widget.setMenu(menu(widget, text, *items))
    return widget


def action_button(command: QAction, kind: Literal["", "primary", "quiet"] = "") -> QPushButton:
    """A button that follows `command`, also in why it is disabled."""
    widget = button(command.text().replace("&", ""), command.trigger, kind=kind)

    def follow() -> None:
        widget.setEnabled(command.isEnabled())
        widget.setToolTip(command.toolTip())

    command.changed.connect(follow)
    follow()
    return widget
