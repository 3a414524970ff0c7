"""The buttons and menus that start an edit."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QHBoxLayout, QWidget

from imbexplorer.data.edits.catalogue import EDITS, Edit, edit_text

from ..session import Session
from ..widgets.actions import action, menu_button
from ..widgets.asking import accepted
from ..widgets.basics import button, disable_because, row, tip
from .attribute_list import ROLE_NAMES, AttributeList
from .edit_dialog import EditDialog

_TICKED = "the ticked attributes, or else the selected one"


class EditCommands(QObject):
    """Edits of several attributes take the ticked ones; edits of one take the selected one."""

    def __init__(self, parent: QWidget, session: Session, attributes: AttributeList) -> None:
        super().__init__(parent)
        self._parent, self._session, self._attributes = parent, session, attributes
        self.actions: dict[str, QAction] = {}
        for edit in sorted(EDITS, key=lambda edit: not edit.options):
            if edit.in_menu:
                self._add(edit.name, "…" if edit.options else "", partial(self._start, edit))
        self._add("drop", "", partial(self._apply_to_chosen, "drop"))
        self.actions["drop"].setShortcut(QKeySequence.StandardKey.Delete)
        self.actions["drop"].setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        attributes.view.addActions([*self._attribute_actions(), self.actions["drop"]])
        attributes.view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        attributes.chosen_changed.connect(self._update)

    @property
    def row_actions(self) -> list[QAction]:
        return [command for name, command in self.actions.items() if EDITS[name].edits_rows]

    def attribute_bar(self) -> QHBoxLayout:
        def choices(edit: str, titles: dict[str, str]) -> list[QAction]:
            return [
                action(self._parent, title, partial(self._apply_to_chosen, edit, to=to)) for to, title in titles.items()
            ]

        kinds = {kind: kind.capitalize() for kind in EDITS["retype"].option("to").choices}
        roles = {role: name[0].upper() + name[1:] for role, name in ROLE_NAMES.items()}
        self.retype, self.role = (
            menu_button("Type", *choices("retype", kinds)),
            menu_button("Role", *choices("role", roles)),
        )
        self.retype.setToolTip(tip(f"Change the type of {_TICKED}"))
        self.role.setToolTip(tip(f"Set the role of {_TICKED}. {EDITS['role'].use_when}"))
        return row(
            button("Remove", partial(self._apply_to_chosen, "drop"), f"Remove {_TICKED}"),
            button("Keep only", partial(self._apply_to_chosen, "keep"), f"Keep only the class and {_TICKED}"),
            self.retype,
            self.role,
            menu_button("More", *self._attribute_actions()),
            None,
        )

    def cut(self, name: str) -> None:
        self._attributes.select(name)
        self._ask("cut", name=name)

    def _attribute_actions(self) -> list[QAction]:
        return [self.actions[edit.name] for edit in EDITS if edit.in_menu and not edit.edits_rows]

    def _add(self, name: str, ending: str, run: Callable[[], object]) -> None:
        self.actions[name] = action(self._parent, EDITS[name].title + ending, run)
        self.actions[name].setToolTip(tip(EDITS[name].use_when))

    def _update(self) -> None:
        for name, command in self.actions.items():
            disable_because(command, EDITS[name].obstacle(self._session.dataset, self._attributes.current))

    def _apply_to_chosen(self, edit: str, **values: Any) -> None:
        if names := self._attributes.chosen:
            self._session.apply_edit(edit_text(edit, names=names, **values))
            self._attributes.model.tick(())  # Left ticked out of sight, they would get the next edit too.

    def _start(self, edit: Edit) -> None:
        if not edit.options:
            self._session.apply_edit(edit.name)
        elif edit.edits_rows:
            self._ask(edit.name)
        elif "names" in edit.required:
            self._ask(edit.name, names=self._attributes.chosen)
        elif self._attributes.current is not None:
            self._ask(edit.name, name=self._attributes.current.name)

    def _ask(self, edit: str, /, **given: Any) -> None:
        if (dataset := self._session.dataset) is None:
            return
        dialog = EditDialog(self._parent, dataset, EDITS[edit], given, self._attributes.current)
        if accepted(dialog) and dataset is self._session.dataset:
            self._session.apply_edit(dialog.spec())
