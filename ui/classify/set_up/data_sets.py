"""The dialog that adds data sets to the study."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QWidget

from imbexplorer.data.dataset import Dataset
from imbexplorer.data.formats import READABLE
from imbexplorer.workspace.workspace import read_all

from ...dialogs.messages import Notice
from ...jobs import run_once
from ...session import Session
from ...widgets.asking import choose_files, choose_folder
from ...widgets.basics import Refresher, button, column, disable_because, label, named, row

_ADVICE = (
    "The study runs on every data set listed, and ranks the remedies across them. "
    "Added files are used as they are read: edits apply to the open data only."
)


class DataSetsDialog(Notice):
    help_page = "metrics.md#several-data-sets"

    def __init__(self, parent: QWidget, session: Session) -> None:
        self._session = session
        self.list = named(QListWidget(), "Data sets")
        self.list.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self._remove = button("Remove", self._remove_selected)
        buttons = row(
            button("Add files…", self._add_files), button("Add a folder…", self._add_folder), self._remove, None
        )
        super().__init__(parent, "Data sets", column(label(_ADVICE, "muted", wrap=True), self.list, buttons))
        self.list.itemSelectionChanged.connect(self._enable)
        Refresher(self, self._refresh, session.draft_changed)
        self.resize(560, 380)

    def _refresh(self) -> None:
        self.list.clear()
        if self._session.dataset is not None:
            self.list.addItem(f"{_summary(self._session.dataset)} (open)")
            self.list.item(0).setFlags(Qt.ItemFlag.ItemIsEnabled)
        self.list.addItems([_summary(dataset) for dataset in self._session.draft.more_data])
        self._enable()

    def _enable(self) -> None:
        disable_because(self._remove, "" if self.list.selectedItems() else "Select an added data set first.")

    def _add_files(self) -> None:
        self._add(choose_files(self, self._session, "Add data sets", READABLE, many=True))

    def _add_folder(self) -> None:
        if folder := choose_folder(self, self._session, "Add a folder of data sets"):
            self._add([folder])

    def _add(self, paths: Sequence[Path]) -> None:
        if paths:
            run_once(self._session, partial(read_all, paths), partial(_on_read, self._session), message="Reading…")

    def _remove_selected(self) -> None:
        gone = {index.row() for index in self.list.selectedIndexes()}
        kept = (dataset for place, dataset in enumerate(self._session.draft.more_data, 1) if place not in gone)
        self._session.change(more_data=tuple(kept))


def _on_read(session: Session, datasets: list[Dataset]) -> None:
    if session.work is not None:
        session.update(session.work.with_more_data(datasets))


def _summary(dataset: Dataset) -> str:
    ratio = f", ratio {dataset.imbalance_ratio:,.2f}" if dataset.imbalance_ratio else ""
    return f"{dataset.name}: {len(dataset):,} rows, class {dataset.class_name or 'not chosen'}{ratio}"
