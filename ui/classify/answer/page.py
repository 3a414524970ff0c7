"""The Classify tab after Start: the verdict, the comparison and the selected result."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QProgressBar, QWidget

from ...session import Session
from ...widgets.actions import action_button, menu_button
from ...widgets.basics import ElidedLabel, Refresher, button, card_frame, column, label, named, panel, row, show_text
from ..commands import StudyCommands
from ..questions import QuestionsButton
from ..repeats import RepeatsButton
from ..runner import StudyRunner
from .details import Details
from .overview import Overview
from .result_list import ResultChooser, RunChooser

_DETAILS_WIDTH = 325
_MARGINS = 46  # Across the page, around the table and the details.


class AnswerPage(QWidget):
    help_page = "reading-results.md"

    def __init__(
        self, session: Session, runner: StudyRunner, commands: StudyCommands, show_set_up: Callable[[], None]
    ) -> None:
        super().__init__()
        self._session, self._runner = session, runner
        self._wanted: bool | None = None  # Whether the user wants the details; None leaves it to the room.
        self.back = button("‹ Set-up", show_set_up, "Change the classifiers, remedies or test options")
        self.runs, self.result = RunChooser(session, runner), ResultChooser(session)
        self._heading = ElidedLabel(kind="muted")
        self.progress = named(QProgressBar(maximum=1000, textVisible=False), "Progress of the study")
        self.progress.setFixedWidth(140)
        self.stop, self.again = action_button(commands.stop), action_button(commands.start, "primary")
        self.again.setText("Start again")
        self.stale = label("", "warning", wrap=True)
        self.overview, self.details = Overview(session, runner), Details(session)
        self.repeats = RepeatsButton(self._repeat)
        self.overview.verdict.top.insertWidget(1, self.repeats, alignment=Qt.AlignmentFlag.AlignTop)
        self.show_details = button("Details", self._on_details_clicked, "Show the selected result beside the table")
        self.show_details.setCheckable(True)
        self.enlarge = button("Enlarge", self._arrange, "Give the details the whole tab, or take it back", "quiet")
        self.enlarge.setCheckable(True)
        self._use = panel(row(action_button(commands.predict), action_button(commands.save_model)))
        self._side = card_frame(
            column(row(self.result, self.enlarge, stretch=self.result), self.details, self._use, stretch=self.details)
        )
        self.questions = QuestionsButton(session)
        run = menu_button("Run", commands.rename, self.runs.reapply, self.runs.remove)
        export = menu_button("Export", *commands.exports, None, *commands.copies)
        top = row(
            self.back,
            self.runs,
            self._heading,
            self.progress,
            self.stop,
            self.again,
            self.questions,
            self.show_details,
            run,
            export,
            stretch=self._heading,
        )
        self._body = row(self.overview, self._side, stretch=self.overview)
        self._body.setSpacing(8)
        layout = column(top, self.stale, self._body, stretch=self._body)
        layout.setContentsMargins(10, 8, 10, 8)
        self.setLayout(layout)
        self.overview.pane.shown.connect(self._arrange)
        self.details.tabs.currentChanged.connect(self._arrange)
        self.overview.view.activated.connect(self._forget_wish)
        runner.started.connect(self._forget_wish)
        session.opened.connect(self._forget_wish)
        Refresher(self, self._refresh, session.work_changed, runner.changed, self.overview.judged)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _repeat(self, repeats: int) -> None:
        self._session.change(repeats=repeats)
        self.again.click()

    def _on_details_clicked(self) -> None:
        self._wanted = self.show_details.isChecked()
        self.enlarge.setChecked(False)
        self._arrange()

    def _forget_wish(self) -> None:
        self._wanted = None
        self.enlarge.setChecked(False)
        self._arrange()

    def _arrange(self) -> None:
        """The details give way to a table that needs their room."""
        enlarged = self.enlarge.isChecked()
        spare = self.width() - self.overview.pane.view.needed_width - _MARGINS
        fits = spare >= _DETAILS_WIDTH
        shown = enlarged or (fits if self._wanted is None else self._wanted)
        self.overview.setVisible(not enlarged)
        is_model = self.details.tabs.currentWidget() is self.details.model  # Trees and rules are wide.
        widest = min(spare, self.width() // 2) if is_model else 0
        self._side.setMinimumWidth(_DETAILS_WIDTH)
        self._side.setMaximumWidth(self.maximumWidth() if enlarged else max(_DETAILS_WIDTH, self.width() // 4, widest))
        self._body.setStretchFactor(self._side, 2 if is_model else 0)
        self._side.setVisible(shown)
        self.show_details.setChecked(shown)
        self.enlarge.setText("Shrink" if enlarged else "Enlarge")

    def _refresh(self) -> None:
        work, running = self._session.work, self._runner.running
        if work is None or not work.runs:
            return
        self.progress.setValue(round(1000 * self._runner.done))
        self.progress.setVisible(running)
        self.stop.setVisible(running)
        self.questions.setVisible(not running)
        differs = work.set_up_differs
        self.again.setVisible(not running and differs)
        in_doubt = self.overview.outcome == "unclear" and not running and not differs
        self.repeats.offer_for(work.runs[work.shown].results.study if in_doubt else None)
        self._heading.setText(self._runner.status.capitalize() if running else work.runs[work.shown].heading)
        show_text(self.stale, self._session.stale_note)
