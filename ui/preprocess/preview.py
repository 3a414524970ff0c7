"""The "Change…" dialog: how to read a file, with a preview. It also serves a file that failed to open."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from imbexplorer.core.errors import ImbexplorerError
from imbexplorer.data.dataset import Dataset
from imbexplorer.data.formats import DECIMAL_MARKS, OFFERED_VALUES, options_for
from imbexplorer.data.io.reading import first_lines, read
from imbexplorer.data.profile.summary import outcome_text

from ..jobs import Job, report_if_bug
from ..session import Session
from ..widgets.asking import FormDialog, accepted
from ..widgets.basics import column, disable_because, named, row
from ..widgets.fitted_text import FittedText
from ..widgets.options_form import OptionsForm
from .data_table import DataView


def change_reading(
    parent: QWidget, session: Session, path: Path, overrides: Mapping[str, Any], sheets: Sequence[str] = ()
) -> None:
    """Ask how to read `path`, and open it that way."""
    dialog = PreviewDialog(parent, path, overrides, sheets)
    if accepted(dialog):
        session.open(path, **dialog.form.values())


class PreviewDialog(FormDialog):
    help_page = "formats.md#what-was-guessed-and-how-to-change-it"

    def __init__(self, parent: QWidget, path: Path, overrides: Mapping[str, Any], sheets: Sequence[str]) -> None:
        self._path = path
        options = []
        for option in options_for(path):
            offered = tuple(sheets) if option.name == "sheet" else OFFERED_VALUES.get(option.name, ())
            options.append(replace(option, kind="label", choices=offered) if offered else option)
        self.form = OptionsForm(options)
        self.form.set_values(overrides)
        self.form.show_automatic({"missing": "such as -1,n.d."})
        self.form.setFixedWidth(300)
        self.lines = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "The top of the file")
        self.lines.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.lines.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.lines.setFixedHeight(self.form.sizeHint().height())
        self.outcome, self.table = FittedText("How the file reads", 4, "info"), DataView("Preview", typed=True)
        content = column(row(self.form, self.lines, stretch=self.lines), self.outcome, self.table, stretch=self.table)
        super().__init__(parent, f"Read {path.name}", content, "Open")
        self.resize(860, 580)
        self._reading, self._peeking = Job(self), Job(self)
        self.form.changed.connect(self._preview)
        self._preview()

    def _preview(self) -> None:
        self._reading.cancel()
        try:
            values = self.form.values()
        except ImbexplorerError as error:
            self._on_failed(error)
            return
        disable_because(self.ok, "")
        self._reading.run(partial(read, self._path, **values), self._on_read, self._on_failed, "Reading…")
        self._peeking.run(partial(first_lines, self._path, values.get("encoding")), self._on_lines)

    def _on_lines(self, lines: list[str]) -> None:
        self.lines.setPlainText("\n".join(f"{number:>2}  {line}" for number, line in enumerate(lines, 1)))
        self.lines.setPlaceholderText("" if lines else "This file does not read as text.")

    def _on_read(self, dataset: Dataset) -> None:
        guessed = f"{dataset.source.guessed}." if dataset.source else ""
        self.outcome.set_kind("info")
        self.outcome.say(" ".join([outcome_text(dataset), *dataset.notes[:10]]), guessed)
        self.table.show_rows(dataset)
        found = dict(dataset.source.understood) if dataset.source else {}
        if "decimal" in found:
            found["decimal"] = next(name for name, mark in DECIMAL_MARKS.items() if mark == found["decimal"])
        self.form.show_automatic({name: f"{found[name]} (automatic)" for name in self.form.controls.keys() & found})

    def _on_failed(self, error: Exception) -> None:
        self.outcome.set_kind("error")
        self.outcome.say(str(error).replace(str(self._path), self._path.name, 1))
        self.table.show_rows(None)
        disable_because(self.ok, "The file does not read with these settings.")
        report_if_bug(error)
