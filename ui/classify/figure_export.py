"""Saving every figure of a study to a folder."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFormLayout, QWidget

from imbexplorer.core.errors import DataError
from imbexplorer.core.wording import counted
from imbexplorer.reports.figures.folder import CAPTIONS, FORMATS, FigureFolder
from imbexplorer.study.results import Results

from ..jobs import WorkerJob
from ..session import Session
from ..widgets.asking import FormDialog, accepted, ask, choose_folder
from ..widgets.basics import combo, fill_combo, label


class FigureExportDialog(FormDialog):
    help_page = "exports.md#figures-for-print"

    def __init__(self, parent: QWidget, columns: int) -> None:
        self.format, self.columns = combo("Format"), combo("Width")
        fill_combo(self.format, [(name.upper(), name) for name in FORMATS], FORMATS[0])
        fill_combo(self.columns, [("Two columns (159 mm)", 2), ("One column (84 mm)", 1)], columns or 2)
        form = QFormLayout()
        form.addRow("&Format", self.format)
        form.addRow("&Width", self.columns)
        form.addRow(label(f"The captions go into {CAPTIONS}.", "muted"))
        super().__init__(parent, "Export all figures", form, "Choose a folder…")


def export_figures(window: QWidget, session: Session, results: Results) -> None:
    dialog = FigureExportDialog(window, session.preferences.figure_columns)
    if not accepted(dialog):
        return
    options = dialog.format.currentData(), dialog.columns.currentData()
    if (path := choose_folder(window, session, "Save all figures in")) is None:
        return
    if (folder := _agreed(window, session, FigureFolder(path, *options), results)) is None:
        return
    worker = WorkerJob(window)  # Some figures train models.

    def on_saved(paths: list[Path]) -> None:
        worker.release()
        session.log(f"Saved {counted(len(paths), 'figure')} and their captions in {path}.")

    def on_failed(error: Exception) -> None:
        worker.release()
        session.report_error(error)

    worker.call(partial(folder.write, results), on_saved, on_failed, "Saving the figures…")


def _agreed(window: QWidget, session: Session, folder: FigureFolder, results: Results) -> FigureFolder | None:
    """Asks before replacing anything but earlier figures."""
    replacing = replace(folder, overwrite=True)
    try:
        replacing.check(results.study)
    except DataError as error:
        session.report_error(error)
        return None
    try:
        folder.check(results.study)
    except DataError:
        why = "It holds files of the same names that imbexplorer did not save, or that have changed since."
        return replacing if ask(window, f"Replace files in {folder.path.name}?", why, "Replace") else None
    return folder
