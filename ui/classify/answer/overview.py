"""The whole study at a glance: the verdict and the comparison table."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from imbexplorer.evaluation.comparison import judging_measure
from imbexplorer.evaluation.measure import AVERAGES, Measure
from imbexplorer.evaluation.verdict import NO_VERDICT, Verdict, verdict, why_no_verdict
from imbexplorer.reports.tables import summary as tables
from imbexplorer.reports.tables.answers import ANSWERS
from imbexplorer.reports.tables.confusions import confusions_table
from imbexplorer.reports.tables.table import Field, Table
from imbexplorer.scoring.metrics import METRICS, available_metrics
from imbexplorer.study.results import Results
from imbexplorer.study.study import Study

from ...jobs import Job
from ...session import Session
from ...widgets.basics import Refresher, card_frame, column, combo, fill_combo, tip
from ...widgets.help_links import help_button
from ...widgets.table_pane import TablePane
from ..runner import StudyRunner
from .cautions import CautionList
from .differences import Differences
from .verdict_card import VerdictCard

GRID, BY_CLASSIFIER, SUMMARY = "Remedy × classifier", "One row per classifier", "All metrics"
DATA_SETS, LEAK = "Data set × remedy", "Leak check"
INTERVALS, MATRICES = "Scores with intervals", "Confusion matrices"
_ANSWERS = {answer.title: answer for answer in ANSWERS.values()}


def _is_new_answer(view: str, study: Study, before: Study | None) -> bool:
    if (answer := _ANSWERS.get(view)) is None:
        return False
    return before is None or before.settings[answer.setting] != study.settings[answer.setting]


class Overview(QWidget):
    help_page = "reading-results.md#the-table"
    judged = Signal()

    def __init__(self, session: Session, runner: StudyRunner) -> None:
        super().__init__()
        self._session, self._runner = session, runner
        self._study: Study | None = None
        self._judged: tuple[Results, str] | None = None
        self._behind = False
        self.outcome = ""  # Of the verdict on view.
        self._judging = Job(self)
        self.cautions = CautionList(session)
        self.verdict = VerdictCard()
        self.pane = TablePane(session, "Comparison table")
        self.view, self.measure, self.whose = combo("Table", 16), combo("Metric", 21), combo("Class of the metric", 11)
        self.remedy, self.dataset = combo("Remedy", 20), combo("Data set", 10)
        self._refresher = Refresher(self, self._refresh, session.results_changed)
        for chooser in (self.view, self.measure, self.whose, self.remedy, self.dataset):
            self.pane.tools.addWidget(chooser)
            chooser.setVisible(chooser is self.view)
            chooser.currentIndexChanged.connect(self._refresher.request)
        self.pane.tools.addWidget(help_button("the table"))
        self.pane.tools.addStretch()
        self.remedy.activated.connect(lambda: self._select_like(remedy=self.remedy.currentData()))
        self.dataset.activated.connect(lambda: self._select_like(dataset=self.dataset.currentData()))
        self.pane.picked.connect(self._on_picked)
        self.pane.shown.connect(self._on_shown)
        self.differences = Differences(session)
        parts = column()
        for part in (self.pane, self.differences):
            parts.addWidget(part, 1000)
        parts.addStretch(1)  # So that the notes stand straight under a short table.
        self._comparison = card_frame(parts)
        self._sharing = Refresher(self, self._share_height, self.pane.shown, self.judged)
        self.setLayout(column(self.cautions, self.verdict, self._comparison, stretch=self._comparison))
        Refresher(self, self._show_selected, session.selection_changed)
        runner.changed.connect(self._on_runner_changed)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._sharing.request()

    def _share_height(self) -> None:
        """The forest plot gets what the table leaves, where the verdict trusts the differences."""
        results, needed = self._session.results, self.pane.needed_height
        if results is not None and self.view.currentData() == GRID and self.outcome not in ("", "withheld"):
            room = self._comparison.contentsRect().height() - needed - 18
            self.differences.show_for(results, self._measure, self.dataset.currentData(), room)
        else:
            self.differences.hide()
        self.pane.setMinimumHeight(0 if self.differences.isHidden() else needed)
        self.pane.setMaximumHeight(self.maximumHeight() if self.pane.table is None else needed)

    def _on_runner_changed(self) -> None:
        if not self._runner.running:
            self._refresher.request()

    def _refresh(self) -> None:
        results = self._session.results
        if results is None:
            return
        if results.study is not self._study:
            self._offer_choices(results.study)
            self.pane.show_message("", "Working…")
            self._sharing.request()
            self._show_selected()
        self._offer_classes(results)
        view, metric = self.view.currentData(), METRICS[self.measure.currentData()]
        self.measure.setToolTip(tip(metric.help))
        self.measure.setVisible(view in (GRID, INTERVALS, DATA_SETS))
        self.whose.setVisible(view in (GRID, INTERVALS, DATA_SETS) and metric.per_class)
        self.remedy.setVisible(view == BY_CLASSIFIER)
        self.dataset.setVisible(
            view in (GRID, INTERVALS, BY_CLASSIFIER, MATRICES, *_ANSWERS) and self.dataset.count() > 1
        )
        name = self.dataset.currentData()
        self.cautions.show_cautions(results.cautions_of(name), results.study.by_name[name])
        self._judge(results)
        # Cells can finish faster than the table is made; replacing each request would show nothing until the end.
        self._behind = self.pane.busy and self._runner.running
        if not self._behind:
            self.pane.compute(self._table_maker(results))

    def _offer_choices(self, study: Study) -> None:
        before, self._study = self._study, study
        several, costs = len(study.datasets) > 1, bool(study.user_costs)
        views = [GRID, INTERVALS, BY_CLASSIFIER, SUMMARY, MATRICES]
        views += [title for title, answer in _ANSWERS.items() if answer.is_asked(study)]
        if several:
            views.append(DATA_SETS)
        if study.leak_check:
            views.append(LEAK)
        view = DATA_SETS if several and not (before and len(before.datasets) > 1) else self.view.currentData()
        view = next((title for title in views if _is_new_answer(title, study, before)), view)
        judged, judged_before = (each and judging_measure(each, next(iter(each.by_name))) for each in (study, before))
        metric = judged.metric if judged and judged != judged_before else self.measure.currentData()
        fill_combo(self.view, zip(views, views, strict=True), view)
        metrics = available_metrics(costs, study.questions.budget is not None)
        fill_combo(self.measure, [(each.title, each.name) for each in metrics], metric)
        fill_combo(
            self.remedy, [(study.name_of(text).title, text) for text in study.remedies], self.remedy.currentData()
        )
        fill_combo(self.dataset, zip(study.by_name, study.by_name, strict=True), self.dataset.currentData())

    def _offer_classes(self, results: Results) -> None:
        cell = next((cell for cell in results.succeeded if cell.dataset == self.dataset.currentData()), None)
        items = [("class of interest", ""), *((f"{average} average", average) for average in AVERAGES)]
        if cell is not None and self.view.currentData() != DATA_SETS:
            others = (label for label in cell.holdout.labels if label != cell.holdout.minority)
            items[:1] = [(f"class {cell.holdout.minority}", ""), *((f"class {label}", f"={label}") for label in others)]
        if [text for text, _ in items] != [self.whose.itemText(place) for place in range(self.whose.count())]:
            fill_combo(self.whose, items, self.whose.currentData())

    @property
    def _measure(self) -> Measure:
        whose = self.whose.currentData()
        label = whose[1:] if whose.startswith("=") else None
        return Measure(self.measure.currentData(), label, whose if whose in AVERAGES else None)

    def _table_maker(self, results: Results) -> Callable[[], Table]:
        measure, dataset = self._measure, self.dataset.currentData()
        return {
            GRID: partial(tables.comparison_table, results, measure, dataset),
            BY_CLASSIFIER: partial(tables.classifier_table, results, self.remedy.currentData(), dataset),
            INTERVALS: partial(tables.comparison_table, results, measure, dataset, intervals=True),
            MATRICES: partial(confusions_table, results, dataset),
            SUMMARY: partial(tables.summary_table, results),
            DATA_SETS: partial(tables.datasets_table, results, measure),
            LEAK: partial(tables.leak_table, results),
            **{title: partial(answer.table, results, dataset) for title, answer in _ANSWERS.items()},
        }[self.view.currentData()]

    def _judge(self, results: Results) -> None:
        work, dataset = self._session.work, self.dataset.currentData()
        if self._runner.running and work is not None and results is work.runs[-1].results:
            self.verdict.say("Running…", ["The verdict follows when the study has finished."])
            self._judged, self.outcome = None, ""
            self._judging.cancel()
        elif self._judged != (results, dataset):
            self._judged, self.outcome = (results, dataset), ""
            self.verdict.say("Testing the differences…")
            self._judging.run(partial(verdict, results, dataset), partial(self._on_judged, results.study))

    def _on_judged(self, study: Study, found: Verdict | None) -> None:
        if found is None:
            self.verdict.say(NO_VERDICT, [why_no_verdict(study)])
        else:
            self.verdict.show_verdict(found, name_data=len(study.datasets) > 1)
            self._session.suggest(found.recommended.key)
            self.outcome = found.outcome
        self.judged.emit()

    def _on_shown(self) -> None:
        self._mark_selected()
        if self._behind:
            self._refresher.request()

    def _show_selected(self) -> None:
        """The table turns to the selected result's data set and remedy."""
        if (cell := self._session.cell) is not None:
            for chooser, value in ((self.dataset, cell.dataset), (self.remedy, cell.remedy)):
                chooser.setCurrentIndex(max(chooser.findData(value), 0))
            self._mark_selected()

    def _mark_selected(self) -> None:
        if (cell := self._session.cell) is not None:
            self.pane.mark(lambda field: field.key == cell.key)

    def _select_like(self, **wanted: str) -> None:
        """Of the results with this remedy or data set, the one most like the selected one."""
        if (results := self._session.results) and (selected := self._session.cell):
            keys = [cell.key for cell in results.cells if wanted.items() <= cell.key._asdict().items()]
            if keys:
                self._session.select(max(keys, key=lambda key: sum(map(operator.eq, key, selected.key))))

    def _on_picked(self, down: int, across: int) -> None:
        line: list[Field] = list(self.pane.model.table.rows[down])
        if key := next((field.key for field in (line[across], *line) if field.key), None):
            self._session.select(key)
