"""The Classify tab has two pages: the set-up before Start, and the answer after it."""

from PySide6.QtWidgets import QStackedWidget

from ..session import Session
from .answer.page import AnswerPage
from .commands import StudyCommands
from .runner import StudyRunner
from .set_up.page import SetUpPage


class ClassifyTab(QStackedWidget):
    def __init__(self, session: Session, runner: StudyRunner, commands: StudyCommands) -> None:
        super().__init__()
        self._session = session
        self.set_up = SetUpPage(session, runner, commands, self.show_answer)
        self.answer = AnswerPage(session, runner, commands, self.show_set_up)
        self.addWidget(self.set_up)
        self.addWidget(self.answer)
        self.classifiers, self.remedies = self.set_up.classifiers, self.set_up.remedies
        self.options, self.start, self.stop = self.set_up.options, self.set_up.start, self.answer.stop
        self.overview, self.details = self.answer.overview, self.answer.details
        runner.started.connect(self._on_started)
        session.opened.connect(self.show_answer)
        session.results_changed.connect(self._leave_empty_answer)
        self.show_answer()

    @property
    def help_page(self) -> str:
        return (self.answer if self.currentWidget() is self.answer else self.set_up).help_page

    def show_answer(self) -> None:
        self.setCurrentWidget(self.answer)
        self._leave_empty_answer()

    def show_set_up(self) -> None:
        self.setCurrentWidget(self.set_up)

    def _on_started(self) -> None:
        self.show_answer()
        self.answer.back.setFocus()

    def _leave_empty_answer(self) -> None:
        if self._session.results is None:
            self.show_set_up()
