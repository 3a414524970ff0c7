"""The Classify tab: what to compare, how to test it, and what came out."""

from functools import partial

from PySide6.QtWidgets import QFrame, QProgressBar, QStackedWidget, QWidget

from imbexplorer.core.wording import counted

from ..session import Session
from ..widgets.actions import action_button, menu_button
from ..widgets.basics import (
    ElidedLabel,
    EmptyState,
    Refresher,
    button,
    card,
    column,
    label,
    named,
    panel,
    row,
    set_kind,
    show_text,
    splitter,
)
from .commands import StudyCommands
from .details import Details
from .overview import Overview
from .result_list import ResultList
from .runner import StudyRunner
from .test_options import TestOptions
from .tick_list import TickList

_ENLARGE = "Enlarge"


class ClassifyTab(QWidget):
    def __init__(self, session: Session, runner: StudyRunner, commands: StudyCommands) -> None:
        super().__init__()
        self._session, self._runner, self._commands = session, runner, commands
        self.classifiers = TickList(session, "classifiers")
        self.remedies = TickList(session, "remedies", action_button(commands.compare))
        self.options = TestOptions(session)
        self.start, self.stop = action_button(commands.start, "primary"), action_button(commands.stop)
        for control in (self.start, self.stop):
            control.setMinimumHeight(32)
        self.progress = named(QProgressBar(maximum=1000, textVisible=False), "Progress of the study")
        self.plan = label(wrap=True)
        self.result_list = ResultList(session, runner, commands)
        self.overview, self.details = Overview(session, runner), Details(session)
        self.stale = label("", "warning", wrap=True)
        self._heading = ElidedLabel(kind="heading")
        self.enlarge_table, self.enlarge_details = (
            button(_ENLARGE, partial(self._toggle, part), f"Give the {name} all the room, or take it back", "quiet")
            for name, part in (("verdict and table", self.overview), ("details", self.details))
        )
        self._enlarged: QWidget | None = None
        self.details.tabs.setCornerWidget(self.enlarge_details)
        self.start.clicked.connect(lambda: self.stop.setFocus())
        self._output = QStackedWidget()
        self._output.addWidget(
            EmptyState(
                "No results yet",
                "Tick classifiers and remedies, then press Start. Or press Compare remedies to try every family.\n"
                "Remedies are applied inside each training fold; test rows are never resampled.",
            )
        )
        output = splitter("output", [(self.overview, 360), (self.details, 205)], vertical=True)
        output.setStretchFactor(1, 1)
        self._output.addWidget(output)
        lists = splitter("lists", [(self.classifiers, 272), (self.remedies, 324)], vertical=True)
        results = card("Result list", column(self.result_list))
        controls = column(
            self.options,
            row(self.start, self.stop, stretch=self.start),
            self.progress,
            self.plan,
            results,
            stretch=results,
        )
        self._set_up = lists, panel(controls)
        layout = column(splitter("columns", [(lists, 235), (self._set_up[1], 245), (self._output_card(), 770)]))
        layout.setContentsMargins(8, 8, 8, 8)
        self.setLayout(layout)
        Refresher(self, self._show_plan, session.draft_changed, session.dataset_changed, runner.changed)
        Refresher(self, self._show_run, session.results_changed, session.dataset_changed)

    def _output_card(self) -> QFrame:
        commands = self._commands
        export = menu_button("Export", *commands.exports, commands.save_model, None, *commands.copies)
        top = row(self._heading, self.enlarge_table, action_button(commands.predict), export, stretch=self._heading)
        layout = column(top, self.stale, self._output, stretch=self._output)
        layout.setContentsMargins(8, 6, 8, 8)
        frame = QFrame()
        frame.setProperty("kind", "card")
        frame.setLayout(layout)
        return frame

    def _toggle(self, part: QWidget) -> None:
        self._enlarge(None if self._enlarged is part else part)

    def _enlarge(self, part: QWidget | None) -> None:
        self._enlarged = part
        for each in (*self._set_up, self.overview, self.details):
            each.setVisible(part is None or each is part)
        self.enlarge_table.setText("Show all" if part is self.overview else _ENLARGE)
        self.enlarge_details.setText("Show all" if part is self.details else _ENLARGE)

    def _show_plan(self) -> None:
        running, obstacle, dataset = self._runner.running, self._commands.obstacle, self._session.dataset
        self.progress.setVisible(running)
        self.progress.setValue(round(1000 * self._runner.done))
        set_kind(self.plan, "warning" if obstacle and not running else "muted")
        if running or obstacle or dataset is None:
            self.plan.setText(self._runner.status.capitalize() or obstacle)
            return
        study = self._session.draft.study(dataset)
        parts = [counted(len(study.remedies), "remedy", "remedies"), counted(len(study.classifiers), "classifier")]
        if len(study.datasets) > 1:
            parts.append(f"{len(study.datasets)} data sets")
        self.plan.setText(" × ".join(parts))

    def _show_run(self) -> None:
        work = self._session.work
        self._output.setCurrentIndex(int(self._session.results is not None))
        if self._runner.running or self._session.results is None:  # Stop and Start must then be in view.
            self._enlarge(None)
        self.enlarge_table.setVisible(self._session.results is not None)
        self._heading.setText(work.runs[work.shown].heading if work and work.runs else "Results")
        show_text(self.stale, self._session.stale_note)
