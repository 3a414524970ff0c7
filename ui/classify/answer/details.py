"""The selected result in full: confusion matrix, classes, folds, model and WEKA-style text."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QStackedWidget, QTabWidget, QWidget

from imbexplorer.reports.documents.weka_text import weka_text
from imbexplorer.reports.tables import summary as tables
from imbexplorer.reports.tables.cells import scores_table
from imbexplorer.study.results import Cell, cell_name

from ...jobs import Job
from ...session import Session
from ...widgets.basics import ElidedLabel, EmptyState, Refresher, column, named, panel
from ...widgets.fitted_text import FittedText
from ...widgets.table_pane import TablePane
from ...widgets.text_pane import TextPane
from .model_page import ModelPage


class Details(QWidget):
    help_page = "reading-results.md#mistakes-and-scores"

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: dict[int, Cell] = {}  # What each page holds, by its place.
        self._writing = Job(self)
        self.confusion = TablePane(session, "Confusion matrix", fitted=True)
        self.rows = TablePane(session, "Rows of the selected count", sortable=True)
        self.per_class = TablePane(session, "Scores per class")
        self.folds = TablePane(session, "Training rows per fold")
        self._text_pane = TextPane(session, "WEKA-style text")
        self.text = self._text_pane.box
        self.model = ModelPage(session)
        self._rows_title = ElidedLabel(kind="muted")
        self.rows.tools.addWidget(self._rows_title)
        self.confusion.tools.addWidget(ElidedLabel("Click a count to list its rows", "muted"))
        for pane in (self.per_class, self.folds, self._text_pane):
            pane.tools.addStretch()
        self.tabs = named(QTabWidget(), "The selected result")
        for name, page in (
            ("Errors", panel(column(self.confusion, self.rows, stretch=self.rows))),
            ("Classes", self.per_class),
            ("Folds", self.folds),
            ("Text", self._text_pane),
            ("Model", self.model),
        ):
            page.setContentsMargins(0, 4, 0, 0)
            self.tabs.addTab(page, name)
        self.notes, self.empty = FittedText("Notes on the selected result", 4, "warning", 0.9), EmptyState()
        self._pages = QStackedWidget()
        self._pages.addWidget(self.empty)
        self._pages.addWidget(self.tabs)
        self.tuned = FittedText("Tuned values of the selected result", 5, "muted", 0.9)
        self.setLayout(column(self._pages, self.tuned, self.notes, stretch=self._pages))
        self.confusion.picked.connect(self._list_rows)
        self.rows.shown.connect(self._on_rows_listed)
        Refresher(self, self._refresh, session.selection_changed, self.tabs.currentChanged)

    def _refresh(self) -> None:
        results, cell, page = self._session.results, self._session.cell, self.tabs.currentIndex()
        self.notes.say(" ".join(cell.notes) if cell else "")
        self.tuned.say(" ".join(f"{each.title} = {each.wins_text}." for each in cell.tuned) if cell else "")
        if results is None or cell is None or cell.error is not None:
            self.empty.say(
                *((f"{cell_name(cell)} failed", cell.error or "") if cell else ("", "Results appear as they finish."))
            )
            self._pages.setCurrentWidget(self.empty)
            self._shown.clear()
            return
        self._pages.setCurrentWidget(self.tabs)
        if self._shown.get(page) is cell:
            return
        self._shown[page] = cell
        if page == 0:
            self.confusion.compute(partial(tables.confusion_table, cell))
            self.rows.compute(partial(scores_table, cell))
        elif page == 1:
            self.per_class.compute(lambda: tables.per_class_table(cell).transposed("Metric"))
        elif page == 2:
            self.folds.compute(partial(tables.fold_counts_table, cell))
        elif page == 3:
            self._writing.run(
                partial(weka_text, results, cell), partial(self._text_pane.show_text, file_name=cell_name(cell))
            )

    def _list_rows(self, down: int, across: int) -> None:
        results, cell = self._session.results, self._session.cell
        predicted = across - self.confusion.model.table.label_columns
        if results and cell and down < len(cell.holdout.labels) and 0 <= predicted < len(cell.holdout.labels):
            self.rows.compute(partial(tables.confusion_rows_table, results, cell, down, predicted))

    def _on_rows_listed(self) -> None:
        self._rows_title.setText(self.rows.model.table.title.rpartition(": ")[0])
