"""Labelling a new file, with a saved model or with the selected result trained on all rows."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from imbexplorer.core.errors import ImbexplorerError
from imbexplorer.data.formats import READABLE
from imbexplorer.data.io.writing import write
from imbexplorer.pipeline.labelled import Labelled
from imbexplorer.pipeline.trained import TrainedModel
from imbexplorer.reports.tables.predictions import predictions_table
from imbexplorer.reports.tables.table import Table
from imbexplorer.study.training import label_file

from ..dialogs.messages import Notice
from ..jobs import Job, WorkerJob
from ..session import Session
from ..widgets.asking import choose_files, save_as
from ..widgets.basics import ElidedLabel, column, tip
from ..widgets.table_pane import TablePane

_SUFFIXES = (".csv", ".xlsx", ".arff", ".parquet")


def predict_file(
    parent: QWidget, session: Session, model: TrainedModel | Callable[[], TrainedModel], title: str
) -> None:
    """`model` may be a function that trains one."""
    for path in choose_files(parent, session, "Choose the file to label", READABLE):
        PredictionsDialog(parent, session, partial(label_file, model, path), title, path).show()


class _PredictionsPane(TablePane):
    """It saves the data itself, in the order on view, and not the rounded table."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Predictions", sortable=True)
        self._labelled: Labelled | None = None
        self._arranging = Job(self)
        self.save_button.setToolTip(tip("Save your columns with the label and scores, in this order"))

    def show_labelled(self, labelled: Labelled, column: int = -1, descending: bool = False) -> None:
        self._arranging.run(partial(_arranged, labelled, column, descending), self._on_arranged)

    def save(self) -> None:
        if self._labelled is not None:
            dataset = self._labelled.dataset
            save_as(
                self, self._session, "Save predictions", f"{dataset.name}-predicted", _SUFFIXES, partial(write, dataset)
            )

    def sort(self, place: int, descending: bool) -> None:
        if self._labelled is not None:
            self.show_labelled(self._labelled, place, descending)

    def _on_arranged(self, outcome: tuple[Labelled, Table]) -> None:
        self._labelled, table = outcome
        self.show_table(table)


class PredictionsDialog(Notice):
    def __init__(
        self, parent: QWidget, session: Session, label: Callable[[], Labelled], title: str, path: Path
    ) -> None:
        self._session = session
        self.pane = _PredictionsPane(session)
        super().__init__(parent, f"Predictions for {path.name}", column(self.pane))
        self.pane.tools.addWidget(
            ElidedLabel(f"{title}. Highest risk first; click a heading to sort otherwise.", "muted")
        )
        self.pane.show_message("Predicting…", "Close this window to stop.")
        self._job = WorkerJob(self)
        self._job.call(label, self._on_labelled, self._on_failed, "Predicting…")
        self.finished.connect(self._job.release)
        self.resize(900, 560)

    def _on_labelled(self, labelled: Labelled) -> None:
        self._job.release()
        self.pane.show_labelled(labelled)

    def _on_failed(self, error: Exception) -> None:
        self._job.release()
        self.pane.show_message("This file cannot be labelled", str(error))
        if not isinstance(error, ImbexplorerError):
            self._session.report_error(error)


def _arranged(labelled: Labelled, column: int, descending: bool) -> tuple[Labelled, Table]:
    arranged = labelled if column < 0 else labelled.sorted_by(labelled.shown_columns[column], descending)
    return arranged, predictions_table(arranged)
