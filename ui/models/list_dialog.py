"""Choosing what goes on the sheet to print."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QSpinBox, QWidget

from imbexplorer.pipeline.labelled import Labelled
from imbexplorer.reports.documents import action_list
from imbexplorer.reports.documents.action_sheets import save_action_list

from ..session import Session
from ..widgets.asking import FormDialog, accepted, save_as
from ..widgets.basics import card, column, label, named, row
from ..widgets.ticks import Ticks


class ListDialog(FormDialog):
    help_page = "risks-and-reasons.md#the-sheet"

    def __init__(self, parent: QWidget, labelled: Labelled) -> None:
        rows, attributes = len(labelled.places), labelled.model.inputs.attributes
        private = action_list.private_by_name([*labelled.own_columns, *attributes])
        self.top = named(QSpinBox(minimum=1, maximum=rows, value=min(rows, action_list.ONE_PAGE)), "Rows to list")
        self.columns = Ticks("Columns to show", labelled.own_columns, labelled.who_columns(private))
        self.private = Ticks("Never quote in a reason", attributes, private)
        self.columns.itemChanged.connect(self.private.yield_to)
        self.private.itemChanged.connect(self.columns.yield_to)
        lists = row(*(card(each.accessibleName(), column(each)) for each in (self.columns, self.private)))
        about = label("Each line has the row's number in the file, its risk and its reasons.", "muted", wrap=True)
        content = column(
            row(label("List the"), self.top, label(f"rows of highest {labelled.ranked_by}"), None),
            about,
            lists,
            stretch=lists,
        )
        super().__init__(parent, "List to print", content, "Save…")
        self.resize(520, 440)


def print_list(parent: QWidget, session: Session, labelled: Labelled) -> None:
    dialog = ListDialog(parent, labelled)
    if accepted(dialog):
        write = partial(
            write_list, labelled, top=dialog.top.value(), columns=dialog.columns.ticked, private=dialog.private.ticked
        )
        save_as(parent, session, "Save the list", f"{labelled.dataset.name}-list", action_list.SHEET_SUFFIXES, write)


def write_list(labelled: Labelled, path: Path, **choices: Any) -> None:
    save_action_list(action_list.action_list(labelled, **choices), path)
