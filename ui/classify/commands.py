"""What can be done with a study and its results. The menus and the Classify tab share these."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from imbexplorer.core.errors import ImbexplorerError
from imbexplorer.data.formats import MODEL_SUFFIX
from imbexplorer.study.estimates import Slow, remedies_to_compare, slow_parts
from imbexplorer.study.results import Cell, Results, cell_name
from imbexplorer.study.study import Study

from ..jobs import DRAWING, Job, run_once
from ..session import Session
from ..widgets.actions import action
from ..widgets.asking import accepted, ask, choose_files, save_as
from ..widgets.basics import disable_because
from .rename import RenameDialog
from .runner import StudyRunner

if TYPE_CHECKING:
    from imbexplorer.pipeline.trained import TrainedModel
    from imbexplorer.reports.documents.contents import Contents

_MOST_WARNINGS = 8
_REPORT_SUFFIXES = (".docx", ".pdf", ".html", ".tex", ".md")


class StudyCommands(QObject):
    def __init__(self, window: QWidget, session: Session, runner: StudyRunner) -> None:
        super().__init__(window)
        self._window, self._session, self._runner = window, session, runner
        self._checking = Job(self)
        self._contents: Contents | None = None  # What the last custom report held.
        self.obstacle = ""  # What is still to do before Start.
        self.start = action(
            self, "&Start", self._start, "Ctrl+R", "Run every ticked remedy with every ticked classifier"
        )
        self.stop = action(self, "S&top", self._stop, "Ctrl+.", "Stop now; finished results stay")
        self.compare = action(
            self, "&Compare remedies", self._compare, "Ctrl+Shift+R", "Tick remedies from every family, and start"
        )
        self.predict = action(
            self, "&Predict…", self._predict, help="Train the selected result on all rows, and label a new file"
        )
        self.save_model = action(
            self, "Save &model…", self._save_model, help="Train the selected result on all rows, and keep it for later"
        )
        self.rename = action(self, "Re&name…", self._rename, help="Give remedies and classifiers names of your own")
        self.apply_model = action(self, "&Apply a model…", self._apply_model, help="Label a file with a saved model")
        self.report = action(
            self,
            "Save &report…",
            self._save_report,
            "Ctrl+E",
            "Verdict, tables, figures and methods, as Word, PDF or HTML",
        )
        self.exports = (
            self.report,
            action(self, "Custo&m report…", self._choose_report, help="Pick the tables, metrics and figures to save"),
            action(self, "Export all &tables…", self._save_tables, help="As XLSX, CSV or JSON"),
            action(self, "Export all &figures…", self._save_figures, help="To a folder, for print, with captions"),
            action(self, "Export &predictions…", self._save_predictions, help="Every tested row's scores, as CSV"),
            action(self, "Export references as &BibTeX…", self._save_references, help="Those of the methods text"),
        )
        self.copies = (
            action(self, "Copy as c&ommand", partial(self._copy, "as_command"), help="The imbx command for this study"),
            action(self, "Copy as P&ython", partial(self._copy, "as_python"), help="A script that repeats this study"),
        )
        session.model_requested.connect(self._open_model)
        session.opened.connect(self._checking.cancel)
        for signal in (session.dataset_changed, session.draft_changed):
            signal.connect(self._find_obstacle)
        for signal in (session.results_changed, session.selection_changed, runner.changed):
            signal.connect(self._enable)
        self._checking.busy_changed.connect(self._on_checking_changed)
        self._find_obstacle()

    def _study(self) -> Study | None:
        dataset = self._session.dataset
        return None if dataset is None or self.obstacle else self._session.draft.study(dataset)

    def _find_obstacle(self) -> None:
        self.obstacle = "" if self._session.work else "Open a file first."
        try:
            self._study()
        except ImbexplorerError as error:
            self.obstacle = str(error)
        self._enable()

    def _enable(self) -> None:
        session, results = self._session, self._session.results
        busy = "A study is running." if self._runner.running or self._checking.busy else ""
        unready = "" if results is not None and results.succeeded else "Run a study first."
        disable_because(self.start, busy or self.obstacle)
        disable_because(self.stop, "" if busy else "No study is running.")
        disable_because(self.compare, busy or ("" if session.labels else self.obstacle))
        failed = "The selected result failed." if session.cell and session.cell.error else ""
        for command in (self.predict, self.save_model):
            disable_because(command, unready or failed)
        disable_because(self.rename, busy or unready)
        for command in self.exports:
            disable_because(command, unready)
        for command in self.copies:
            disable_because(command, self.obstacle if unready else "")

    def _on_checking_changed(self, busy: bool) -> None:
        if busy:
            self._enable()
        else:  # Not at once: a run usually follows, and disabling Stop in between would cost it the focus.
            QTimer.singleShot(0, self, self._enable)

    def _start(self) -> None:
        self._session.tab_requested.emit("Classify")
        if study := self._study():
            self._checking.run(partial(slow_parts, study), partial(self._on_checked, study))

    def _stop(self) -> None:
        self._checking.cancel()
        self._runner.stop()
        self._enable()

    def _on_checked(self, study: Study, slow: list[Slow]) -> None:
        if not slow:
            self._runner.start(study)
            return
        work = self._session.work
        quicker = "Use the fast alternative" if all(part.faster for part in slow) else "Replace or skip the slow parts"
        warnings = "\n\n".join(part.text for part in slow[:_MOST_WARNINGS])
        answer = ask(self._window, "This study is heavy for this computer.", warnings, quicker, "Start anyway")
        if self._session.work is not work:
            return
        if answer == quicker:
            draft = self._session.draft.quickened(slow)
            self._session.change(remedies=draft.remedies, classifiers=draft.classifiers)
        if answer and (chosen := self._study()):
            self._runner.start(chosen)

    def _compare(self) -> None:
        if (dataset := self._session.dataset) is not None:
            self._checking.run(partial(remedies_to_compare, (dataset, *self._session.draft.more_data)), self._on_preset)

    def _on_preset(self, remedies: Sequence[str]) -> None:
        self._session.change(remedies=self._session.draft.remedies.only(remedies))
        self._start()

    def _predict(self) -> None:
        from ..models.predict import predict_file

        if (results := self._session.results) and (cell := self._session.cell):
            title = f"{cell_name(cell)}, trained on all of {cell.dataset}"
            predict_file(self._window, self._session, _training(results, cell), title)

    def _save_model(self) -> None:
        from ..models.model_dialog import train_model

        if (results := self._session.results) and (cell := self._session.cell):
            train_model(self._window, self._session, _training(results, cell))

    def _rename(self) -> None:
        RenameDialog(self._window, self._session).open()

    def _apply_model(self) -> None:
        for path in choose_files(self._window, self._session, "Choose a model", [MODEL_SUFFIX]):
            self._session.open(path)

    def _open_model(self, path: Path) -> None:
        from ..models.model_dialog import open_model

        open_model(self._window, self._session, path)

    def _save_report(self) -> None:
        self._export("Save report", "report", _REPORT_SUFFIXES)

    def _choose_report(self) -> None:
        from .report_dialog import ReportDialog

        if (results := self._session.results) and accepted(
            dialog := ReportDialog(self._window, results, self._contents)
        ):
            self._contents = dialog.contents
            self._export("Save report", "report", (*_REPORT_SUFFIXES, ".xlsx"), self._contents)

    def _save_tables(self) -> None:
        self._export("Export all tables", "results", (".xlsx", ".csv", ".json"))

    def _save_figures(self) -> None:
        from .figure_export import export_figures

        if (results := self._session.results) is not None:
            export_figures(self._window, self._session, results)

    def _save_references(self) -> None:
        self._export("Export references", "references", (".bib",))

    def _save_predictions(self) -> None:
        self._export("Export predictions", "predictions", (".csv",))

    def _export(self, title: str, what: str, suffixes: Sequence[str], contents: Contents | None = None) -> None:
        if (results := self._session.results) is not None:
            write = partial(_write, results, contents, predictions=what == "predictions")
            save_as(self._window, self._session, title, f"{results.study.datasets[0].name}-{what}", suffixes, write)

    def _copy(self, writer: str) -> None:
        """The study behind the results on view, or else the one that is set up."""
        from imbexplorer.reports import reproduce

        if study := (self._session.results.study if self._session.results else self._study()):
            run_once(self, partial(getattr(reproduce, writer), study), self._on_copied)

    def _on_copied(self, text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        self._session.log("Copied the study.")


def _training(results: Results, cell: Cell) -> Callable[[], TrainedModel]:
    from imbexplorer.evaluation.validation import train_tested

    return partial(train_tested, replace(results, cells=(cell,)), cell)


def _write(results: Results, contents: Contents | None, path: Path, *, predictions: bool) -> None:
    from imbexplorer.reports.export import export, save_predictions

    if predictions:
        save_predictions(results, path)
    else:
        with DRAWING:
            export(results, path, contents)
