"""Saving a resampled copy of the data."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QCheckBox, QWidget

from imbexplorer.data.dataset import Dataset
from imbexplorer.data.formats import WRITABLE
from imbexplorer.data.io.writing import write
from imbexplorer.pipeline.conditions import Conditions
from imbexplorer.pipeline.resampling import Resampled, resample

from ..jobs import WorkerJob
from ..session import Session
from ..widgets.asking import FormDialog, accepted, choose_target
from ..widgets.basics import column, label

_TITLE = "Save resampled data"
_WARNING = (
    "Train on this file, but never test on it: scores on resampled rows are too good. "
    "To measure the remedy, press Apply and run the study."
)


class Saver(QObject):
    def __init__(self, owner: QWidget, session: Session) -> None:
        super().__init__(owner)
        self._owner, self._session = owner, session
        self._shuffle = self._provenance = False
        self.job = WorkerJob(self)

    def save(self, dataset: Dataset, text: str, conditions: Conditions) -> None:
        if self._ask() and (
            path := choose_target(self._owner, self._session, _TITLE, f"{dataset.name} resampled {text}", WRITABLE)
        ):
            work = partial(
                resample, dataset, text, shuffle=self._shuffle, provenance=self._provenance, **vars(conditions)
            )
            self.job.call(work, partial(self._write, path), message=f"Resampling for {path.name}…")

    def _ask(self) -> bool:
        shuffle = QCheckBox("Shuffle the rows, like WEKA's Randomize")
        provenance = QCheckBox("Add columns for each row's origin and parent rows")
        shuffle.setChecked(self._shuffle)
        provenance.setChecked(self._provenance)
        content = column(label(_WARNING, "warning", wrap=True), shuffle, provenance)
        if not accepted(FormDialog(self._owner, _TITLE, content, "Choose file…")):
            return False
        self._shuffle, self._provenance = shuffle.isChecked(), provenance.isChecked()
        return True

    def _write(self, path: Path, resampled: Resampled) -> None:
        summary = " ".join([f"Saved {len(resampled.dataset):,} rows to {path.name}.", *resampled.notes])
        self._session.write(path, partial(write, resampled.dataset), partial(self._session.log, summary))
