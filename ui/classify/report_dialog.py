"""The dialog that asks what goes into a report."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from imbexplorer.reports.documents.contents import TABLES, TEXTS, Contents, offered_metrics, offered_views
from imbexplorer.study.results import Results

from ..widgets.asking import FormDialog
from ..widgets.basics import card, column, label, row, tip
from ..widgets.ticks import Ticks


class ReportDialog(FormDialog):
    help_page = "exports.md"

    def __init__(self, parent: QWidget, results: Results, contents: Contents | None) -> None:
        contents = contents or Contents()
        kinds = {name: kind.title for name, kind in TABLES.items() if kind.applies(results)}
        views = {view.name: view.title for view in offered_views(results)}
        self.tables = Ticks("Tables", kinds, [kind.name for kind in contents.table_kinds(results)])
        self.figures = Ticks("Figures", views, [view.name for view in contents.views(results)])
        self.text = Ticks("Text", TEXTS, contents.text)
        self._measures = offered_metrics(results)
        chosen = [title for title, measure in self._measures.items() if measure in contents.metrics]
        self.metrics = Ticks("Metrics", list(self._measures), chosen)
        for ticks in (self.tables, self.figures, self.text, self.metrics):
            ticks.setSpacing(2)
            ticks.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            for item in ticks.entries.values():
                item.setToolTip(tip(item.text()))
        self.text.setFixedHeight((self.text.sizeHintForRow(0) + 4) * (len(TEXTS) + 1))
        tables = card("Tables", column(self.tables))
        usual = label("With none ticked, each table has its usual ones.", "muted", wrap=True)
        lists = row(
            column(tables, card("Text", column(self.text)), stretch=tables),
            card("Metrics", column(self.metrics, usual, stretch=self.metrics)),
            card("Figures", column(self.figures)),
        )
        for place, share in enumerate((5, 4, 3)):
            lists.setStretch(place, share)
        super().__init__(parent, "What goes into the report", lists, "Save…")
        self.resize(900, 500)

    @property
    def contents(self) -> Contents:
        measures = [self._measures[title] for title in self.metrics.ticked]
        return Contents(self.tables.ticked, measures, self.figures.ticked, self.text.ticked)
