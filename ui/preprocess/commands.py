"""The buttons and menus that start an edit."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QHBoxLayout, QWidget

from imbexplorer.data.edits.catalogue import EDITS, edit_text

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
        for name in ("rename", "cut", "merge", "one-vs-rest"):
            self._add(name, "…", partial(self._ask_about_current, name))
        self._add("missing", "…", lambda: self._ask("missing", names=attributes.chosen))
        for name in ("filter", "subsample", "randomize"):
            self._add(name, "…", partial(self._ask, name))
        for name in ("drop-duplicates", "drop-missing-class"):
            self._add(name, "", partial(session.apply_edit, name))
        self._add("drop", "", partial(self._apply_to_chosen, "drop"))
        self.actions["drop"].setShortcut(QKeySequence.StandardKey.Delete)
        self.actions["drop"].setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        attributes.view.addActions([*self._attribute_actions(), self.actions["drop"]])
        attributes.view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        attributes.chosen_changed.connect(self._update)

    @property
    def row_actions(self) -> list[QAction]:
        return [command for name, command in self.actions.items() if EDITS[name].family == "Rows"]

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
        return [self.actions[name] for name in ("rename", "cut", "merge", "one-vs-rest", "missing")]

    def _add(self, name: str, ending: str, run: Callable[[], object]) -> None:
        self.actions[name] = action(self._parent, EDITS[name].title + ending, run)
        self.actions[name].setToolTip(tip(EDITS[name].use_when))

    def _update(self) -> None:
        current, dataset = self._attributes.current, self._session.dataset
        kind = current.kind if current else ""
        cuttable = kind == "numeric" or (current is not None and current.role == "class")
        disable_because(self.actions["cut"], "" if cuttable else "Select a numeric attribute.")
        for name in ("merge", "one-vs-rest"):
            disable_because(self.actions[name], "" if kind == "nominal" else "Select a nominal attribute.")
        has_class = dataset is not None and dataset.class_name is not None
        disable_because(self.actions["drop-missing-class"], "" if has_class else "Choose a class first.")

    def _apply_to_chosen(self, edit: str, **values: Any) -> None:
        if names := self._attributes.chosen:
            self._session.apply_edit(edit_text(edit, names=names, **values))
            self._attributes.model.tick(())  # Left ticked out of sight, they would get the next edit too.

    def _ask_about_current(self, edit: str) -> None:
        if self._attributes.current is not None:
            self._ask(edit, name=self._attributes.current.name)

    def _ask(self, edit: str, /, **given: Any) -> None:
        if (dataset := self._session.dataset) is None:
            return
        dialog = EditDialog(self._parent, dataset, EDITS[edit], given, self._attributes.current)
        if accepted(dialog) and dataset is self._session.dataset:
            self._session.apply_edit(dialog.spec())
