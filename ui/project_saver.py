"""Save project, and its questions: about newer work in the file, and about what the edits removed."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from imbexplorer.core.wording import counted
from imbexplorer.data.formats import PROJECT_SUFFIX
from imbexplorer.workspace.workspace import Workspace

from .session import Session
from .widgets.asking import ask, choose_target


@dataclass(frozen=True)
class _Answer:
    path: Path
    edits: tuple[str, ...]
    keep: bool
    lost_runs: int

    def covers(self, path: Path, edits: tuple[str, ...], lost_runs: int) -> bool:
        """An answer stands for its file until it would reveal or lose something more."""
        return path == self.path and (edits == self.edits if self.keep else lost_runs <= self.lost_runs)


class ProjectSaver:
    def __init__(self, window: QWidget, session: Session) -> None:
        self._window, self._session = window, session
        self._answer: _Answer | None = None
        session.opened.connect(self._forget)

    def save(self, *, rename: bool = False) -> None:
        session = self._session
        if session.work is None:
            return
        path, overwrite = self._target(session.work, rename)
        if path is None or (work := session.work) is None or (keep := self._keeps_removed(work, path)) is None:
            return
        revisions: list[str] = []

        def write(target: Path) -> None:
            revisions.append(work.save(target, keep_removed=keep, overwrite=overwrite))

        session.write(path, write, partial(self._on_saved, work, path, revisions))

    def _target(self, work: Workspace, rename: bool) -> tuple[Path | None, bool]:
        """Where to save, and whether the user has agreed to replace whatever is there."""
        path, name = work.project_path, work.dataset.name
        if path is not None and not rename:
            if not work.is_outdated(path):
                return path, False
            detail = "It was saved again after your version, perhaps in another window. Replacing it loses that work."
            answer = ask(self._window, f"{path.name} has changed on disk.", detail, "Save a copy…", "Replace")
            if answer != "Save a copy…":
                return (path if answer else None), True
            name = f"{path.stem}-copy"
        return choose_target(self._window, self._session, "Save project", name, [PROJECT_SUFFIX]), True

    def _keeps_removed(self, work: Workspace, path: Path) -> bool | None:
        """None if the user cancels."""
        reduced, last = work.without_removed(), self._answer
        lost_runs = len(work.runs) - len(reduced.runs)
        if not lost_runs and reduced.history.position == work.history.position:
            return False
        if last is not None and last.covers(path, work.dataset.edits, lost_runs):
            return last.keep
        detail = "If you leave it out, the saved project cannot undo these edits"
        detail += f", and goes without {counted(lost_runs, 'run')} made on the earlier data." if lost_runs else "."
        detail += " If you keep it, anyone who gets the file can see what you removed."
        answer = ask(self._window, "Leave out the data that your edits removed?", detail, "Leave it out", "Keep it")
        if answer is None:
            return None
        self._answer = _Answer(path, work.dataset.edits, answer == "Keep it", lost_runs)
        return self._answer.keep

    def _on_saved(self, saved: Workspace, path: Path, revisions: list[str]) -> None:
        session = self._session
        session.preferences.remember(path)
        if session.work is not None and session.work.history.states[0] is saved.history.states[0]:
            session.saved = replace(saved, project_path=path, revision=revisions[0])
            session.update(replace(session.work, project_path=path, revision=revisions[0]))

    def _forget(self) -> None:
        self._answer = None
