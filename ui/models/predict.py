"""Labelling a new file, with a saved model or with the selected result trained on all rows."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QDialogButtonBox, QWidget

from imbexplorer.data.formats import READABLE
from imbexplorer.data.io.writing import write
from imbexplorer.pipeline.labelled import Labelled
from imbexplorer.pipeline.reasons import THOROUGH_ROWS
from imbexplorer.pipeline.trained import TrainedModel
from imbexplorer.reports.tables.predictions import predictions_table
from imbexplorer.reports.tables.table import Table
from imbexplorer.study.training import label_file

from ..dialogs.messages import Notice
from ..jobs import Job, WorkerJob, report_if_bug
from ..session import Session
from ..widgets.asking import choose_files, save_as
from ..widgets.basics import ElidedLabel, button, column, disable_because, tip
from ..widgets.help_links import help_button
from ..widgets.table_pane import TablePane
from .list_dialog import print_list, write_list

_SUFFIXES = (".csv", ".xlsx", ".arff", ".parquet", ".pdf")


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
        self._order: tuple[str, bool] | None = None  # The column to sort by, and whether descending.
        self._arranging = Job(self)
        self.save_button.setToolTip(tip("Save your columns with the label, scores, risk and reasons, in this order"))

    def show_labelled(self, labelled: Labelled) -> None:
        self._labelled = labelled
        self._arranging.run(partial(_arranged, labelled, self._order), self._on_arranged)

    def save(self) -> None:
        if self._labelled is not None:
            name = f"{self._labelled.dataset.name}-predicted"
            save_as(self, self._session, "Save predictions", name, _SUFFIXES, partial(_save, self._labelled))

    def sort(self, place: int, descending: bool) -> None:
        if self._labelled is not None and self.table is not None:
            self._order = self.table.columns[place], descending
            self.show_labelled(self._labelled)

    def _on_arranged(self, outcome: tuple[Labelled, Table]) -> None:
        self._labelled, table = outcome
        self.show_table(table)


class PredictionsDialog(Notice):
    help_page = "risks-and-reasons.md"

    def __init__(
        self, parent: QWidget, session: Session, label: Callable[[], Labelled], title: str, path: Path
    ) -> None:
        self._session = session
        self.pane = _PredictionsPane(session)
        super().__init__(parent, f"Predictions for {path.name}", column(self.pane))
        self._labelled: Labelled | None = None
        self._title = self._heading = title
        self.status = ElidedLabel(title, "muted")
        self.pane.tools.addWidget(self.status)
        self.explain_all = button(
            "Explain all rows", self._explain, f"The {THOROUGH_ROWS:,} of highest risk have reasons"
        )
        self.print_list = button("List to print…", self._print_list, "Who, risk and reasons, as PDF or Excel")
        for each in (self.explain_all, self.print_list):
            self.buttons.addButton(each, QDialogButtonBox.ButtonRole.ActionRole)
        self.buttons.addButton(help_button("risks and reasons"), QDialogButtonBox.ButtonRole.HelpRole)
        self.explain_all.hide()
        disable_because(self.print_list, "The rows are not labelled yet.")
        self.pane.show_message("Predicting…", "Close this window to stop.")
        self._job = WorkerJob(self)
        self._job.call(label, self._on_labelled, self._on_failed, "Predicting…")
        self.finished.connect(self._job.release)
        self.resize(1100, 600)

    def _on_labelled(self, labelled: Labelled) -> None:
        self._labelled = labelled
        self._heading = f"{self._title}. Highest {labelled.ranked_by} first; click a heading to sort otherwise."
        self.pane.show_labelled(labelled)
        disable_because(
            self.print_list, "" if labelled.risk_column else "This model could not be tested, so it gives no risks."
        )
        self.print_list.setDefault(True)
        self._explain(THOROUGH_ROWS)

    def _explain(self, most: int | None = None) -> None:
        if self._labelled is not None:
            self.explain_all.hide()
            self.status.setText("Working out the reasons…")
            labelled, failed = self._labelled, self._on_not_explained

            def find(work: Callable[[], Any]) -> None:
                self._job.call(work, add, failed, "Working out the reasons…")

            def add(found: Any) -> None:
                self._job.run(partial(labelled.adding_reasons, found), self._on_explained, failed)

            self._job.run(partial(labelled.explaining, most), find, failed)

    def _on_explained(self, labelled: Labelled) -> None:
        self._job.release()
        self._labelled = labelled
        self.pane.show_labelled(labelled)
        self.status.setText(self._heading)
        self.explain_all.setVisible(len(labelled.reasons) < len(labelled.places))

    def _on_not_explained(self, error: Exception) -> None:
        self._job.release()
        self.status.setText(self._heading)
        self._session.report_error(error)

    def _print_list(self) -> None:
        if self._labelled is not None:
            print_list(self, self._session, self._labelled)

    def _on_failed(self, error: Exception) -> None:
        self._job.release()
        self.pane.show_message("This file cannot be labelled", str(error))
        report_if_bug(error)


def _save(labelled: Labelled, path: Path) -> None:
    if path.suffix.lower() == ".pdf":
        write_list(labelled, path)
    else:
        write(labelled.dataset, path)


def _arranged(labelled: Labelled, order: tuple[str, bool] | None) -> tuple[Labelled, Table]:
    arranged = labelled if order is None else labelled.sorted_by(*order)
    return arranged, predictions_table(arranged)
