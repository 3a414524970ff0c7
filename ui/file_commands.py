"""The File menu: opening, saving and closing, none of which may lose work unasked."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEventLoop, QObject
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from imbexplorer.data.formats import PROJECT_SUFFIX, READABLE, WRITABLE
from imbexplorer.data.samples import SAMPLES, Sample
from imbexplorer.workspace.workspace import Workspace

from .classify.runner import StudyRunner
from .project_saver import ProjectSaver
from .session import Session
from .widgets.actions import action, menu
from .widgets.asking import ask, choose_files, save_as
from .widgets.basics import disable_because, literal

Key = QKeySequence.StandardKey


class FileCommands(QObject):
    def __init__(self, window: QWidget, session: Session, runner: StudyRunner) -> None:
        super().__init__(window)
        self._window, self._session, self._runner = window, session, runner
        self._saver = ProjectSaver(window, session)
        self.open = action(self, "&Open…", self._choose_and_open, Key.Open)
        self.recent = menu(window, "Open &recent")
        self.recent.aboutToShow.connect(self._list_recent)
        samples = (action(self, each.title, partial(self.open_sample, each), help=each.description) for each in SAMPLES)
        self.samples = menu(window, "Open sa&mple", *samples)
        self.close = action(self, "&Close", self._close, "Ctrl+W")
        self.save = action(self, "&Save project", self._save_project, Key.Save, "Data, edits, study and results")
        self.save_as = action(self, "Save project &as…", partial(self._save_project, rename=True), "Ctrl+Shift+S")
        self.save_data = action(self, "Save &data as…", self._save_data, help="The data as edited")
        session.may_discard = self.may_discard
        session.opened.connect(self._enable)
        self._enable()

    def open_sample(self, sample: Sample) -> None:
        self._session.load(partial(Workspace.from_sample, sample), sample.title, tab="Classify")

    def open_all(self, paths: list[Path]) -> None:
        """One file is opened; several, or a folder, become the data sets of one study."""
        if len(paths) == 1 and not paths[0].is_dir():
            self._session.open(paths[0])
        else:
            self._session.load(partial(Workspace.from_files, paths), "the files", tab="Classify")

    def may_discard(self) -> bool:
        """Whether what is open may go: it is saved, or the user says so."""
        self.finish_writing()
        work = self._session.work
        if work is None or not self._session.unsaved:
            return True
        detail = "A project file keeps the data, your edits, the study and its results."
        if self._runner.running:
            detail = f"The study that is running will be stopped. {detail}"
        answer = ask(self._window, f"Save your work on {work.name}?", detail, "Save", "Don't save")
        if answer != "Save":
            return answer is not None
        before = self._session.saved
        self._save_project()
        self.finish_writing()
        return self._session.saved is not before

    def finish_writing(self) -> None:
        """Wait, still painting, for the files that are being written."""
        flags = QEventLoop.ProcessEventsFlag
        while self._session.writes_under_way:
            QCoreApplication.processEvents(flags.ExcludeUserInputEvents | flags.WaitForMoreEvents)

    def _choose_and_open(self) -> None:
        for path in choose_files(self._window, self._session, "Open", (*READABLE, PROJECT_SUFFIX)):
            self._session.open(path)

    def _close(self) -> None:
        if self.may_discard():
            self._session.adopt(None)

    def _save_project(self, *, rename: bool = False) -> None:
        self.finish_writing()  # Two saves of one file must end in the order in which they were asked for.
        self._saver.save(rename=rename)

    def _save_data(self) -> None:
        from imbexplorer.data.io.writing import write

        if (dataset := self._session.dataset) is not None:
            name = f"{dataset.name}-edited" if dataset.edits else dataset.name
            save_as(self._window, self._session, "Save data", name, WRITABLE, partial(write, dataset))

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in self._session.preferences.recent:
            opening = partial(self._session.open, path)
            self.recent.addAction(action(self.recent, literal(Path(path).name), opening, help=path))
        self.recent.addSeparator()
        clear = action(self.recent, "Clear this list", self._session.preferences.recent.clear)
        disable_because(clear, "" if self._session.preferences.recent else "No file has been opened yet.")
        self.recent.addAction(clear)

    def _enable(self) -> None:
        for command in (self.close, self.save, self.save_as, self.save_data):
            disable_because(command, "" if self._session.work else "Open a file first.")
