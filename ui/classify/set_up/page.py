"""The Classify tab before Start: a file, two lists and Start. The test options unfold beside them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox, QScrollArea, QWidget

from imbexplorer.core.wording import counted
from imbexplorer.data.default_class import class_doubt
from imbexplorer.study.estimates import time_text
from imbexplorer.study.presets import PRESETS, Preset
from imbexplorer.study.study import SETTINGS, Study

from ...session import Session
from ...widgets.actions import action_button
from ...widgets.basics import (
    ElidedLabel,
    Refresher,
    button,
    card_frame,
    column,
    label,
    row,
    set_kind,
    splitter,
    with_tip,
)
from ...widgets.help_links import help_button
from ..commands import StudyCommands
from ..repeats import RepeatsButton
from ..runner import StudyRunner
from .test_options import TestOptions
from .tick_list import TickList

_OPTIONS_WIDTH = 290


class SetUpPage(QWidget):
    help_page = "window.md#choose-what-to-compare"

    def __init__(
        self, session: Session, runner: StudyRunner, commands: StudyCommands, show_answer: Callable[[], None]
    ) -> None:
        super().__init__()
        self._session, self._runner, self._commands = session, runner, commands
        self._file, self._classes = label(kind="heading", scale=1.15), ElidedLabel(kind="muted")
        self._file.setMaximumWidth(400)
        self.class_doubt = label(kind="warning", wrap=True)
        presets = [button(each.title, partial(self._apply, each), each.help, "quiet") for each in PRESETS.values()]
        for each in presets:
            each.setMinimumWidth(80)
        self.repeats = RepeatsButton(lambda repeats: session.change(repeats=repeats))
        self.to_answer = button("Results ›", show_answer, "Back to the results")
        self.tune = with_tip(QCheckBox(SETTINGS["tune"].title), SETTINGS["tune"].help)
        self.tune.clicked.connect(lambda ticked: session.change(tune=ticked))
        self.classifiers = TickList(session, "classifiers", self.tune)
        self.remedies = TickList(session, "remedies", action_button(commands.compare))
        self.options = TestOptions(session)
        self._folded = QScrollArea(widgetResizable=True)
        self._folded.setWidget(self.options)
        self._folded.setFixedWidth(_OPTIONS_WIDTH)
        self._folded.hide()
        self.unfold = button("Test options", lambda: None, "Folds, repeats, the class of interest, costs and more")
        self.unfold.setCheckable(True)
        self.unfold.toggled.connect(self._folded.setVisible)
        self.plan = label(wrap=True)
        self.start = action_button(commands.start, "primary")
        self.start.setMinimumSize(150, 34)
        top = row(self._file, self._classes, self.to_answer, stretch=self._classes)
        top.setSpacing(10)
        lists = splitter("columns", [(self.classifiers, 600), (self.remedies, 601)])
        lists.setStretchFactor(0, 1)
        middle = row(lists, self._folded, stretch=lists)
        testing = help_button("cross-validation", "reading-results.md#cross-validation")
        self.start_row = row(testing, self.plan, self.repeats, self.unfold, self.start, stretch=self.plan)
        ready_made = row(label("Presets:", "muted"), *presets, None)
        layout = column(top, self.class_doubt, ready_made, middle, card_frame(self.start_row), stretch=middle)
        layout.setContentsMargins(10, 8, 10, 8)
        layout.setSpacing(6)
        self.setLayout(layout)
        Refresher(self, self._refresh, session.work_changed, runner.changed)

    def _apply(self, preset: Preset) -> None:
        if work := self._session.work:
            self._session.update(replace(work, draft=work.draft.with_preset(preset)))

    def _refresh(self) -> None:
        dataset, obstacle = self._session.dataset, self._commands.obstacle
        if dataset is None:
            return
        self._file.setText(dataset.name)
        classes = ", ".join(f"{rows:,} {name}" for name, rows in dataset.class_counts.items() if rows)
        self._classes.setText(counted(len(dataset), "row") + (f". {dataset.class_name}: {classes}" if classes else ""))
        doubt = class_doubt(dataset) if dataset.class_name else ""  # With no class, the plan says what to do.
        self.class_doubt.setText(f"{doubt} Choose or confirm it on the Preprocess tab.")
        self.class_doubt.setVisible(bool(doubt))
        self.tune.setChecked(self._session.draft.settings["tune"])
        self.to_answer.setVisible(self._session.results is not None)
        set_kind(self.plan, "warning" if obstacle else "muted")
        study = None if obstacle or self._runner.running else self._session.draft.study(dataset)
        self.repeats.offer_for(study)
        if self._runner.running:
            self.plan.setText(f"A study is running: {self._runner.status}")
        else:
            self.plan.setText(obstacle if study is None else self._plan_text(study))

    def _plan_text(self, study: Study) -> str:
        parts = [counted(len(study.classifiers), "classifier"), counted(len(study.remedies), "remedy", "remedies")]
        if len(study.datasets) > 1:
            parts.append(f"{len(study.datasets)} data sets")
        return f"{' × '.join(parts)}, {study.protocol}. Remedies never touch the tested rows. {time_text(study)}"
