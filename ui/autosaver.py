"""Keeps the autosave up to date, and offers back what a crash left."""

import time
from functools import partial

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from imbexplorer.workspace.recovery import Autosave, Orphan, orphans
from imbexplorer.workspace.workspace import Workspace

from .jobs import Job, run_once
from .session import Session
from .widgets.asking import ask

_LEAST_DELAY_MS = 1500
_REST_FACTOR = 10  # Large data is saved less often, so that saving takes at most a tenth of the time.


class Autosaver(QObject):
    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        self._autosave = Autosave()
        self._job = Job(self)
        self._started = 0.0
        self._warned = False
        self._recovered: Orphan | None = None
        self._timer = QTimer(self, singleShot=True, interval=_LEAST_DELAY_MS)
        self._timer.timeout.connect(self._save)
        session.work_changed.connect(self._on_work_changed)

    def offer_recovery(self) -> bool:
        """Whether the user chose to have earlier work back."""
        chosen = None
        for orphan in orphans():
            answer = None if chosen else self._ask_about(orphan)
            if answer == "Recover":
                chosen = orphan
            elif answer == "Discard":
                orphan.claim.discard()
            else:
                orphan.claim.release()
        if chosen:
            recovered, failed = partial(self._on_recovered, chosen), partial(self._on_not_recovered, chosen)
            run_once(self, chosen.read, recovered, failed, "Recovering…")
        return chosen is not None

    def close(self) -> None:
        self._timer.stop()
        self._autosave.close()
        self._on_saved(None)

    def _ask_about(self, orphan: Orphan) -> str | None:
        detail = f"imbexplorer did not close in order. It last saved a copy on {orphan.saved:%d %B at %H:%M}."
        return ask(self._window, f"Recover your work on {orphan.name}?", detail, "Recover", "Discard", cancel="Later")

    def _on_not_recovered(self, orphan: Orphan, error: Exception) -> None:
        orphan.claim.release()
        self._session.report_error(error)

    def _on_recovered(self, orphan: Orphan, work: Workspace) -> None:
        if self._session.may_discard():
            self._session.adopt(work, saved=False)
            self._session.log(f"Recovered your work on {orphan.name}. Save it as a project to keep it.")
            self._job.cancel()
            self._recovered = orphan
            self._save()
        else:
            orphan.claim.release()

    def _on_work_changed(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _save(self) -> None:
        if self._job.busy:
            self._timer.start()
            return
        self._started = time.monotonic()
        work = self._session.work if self._session.unsaved else None
        self._job.run(partial(self._autosave.keep, work), self._on_saved, self._on_failed)

    def _on_saved(self, _: None) -> None:
        self._timer.setInterval(max(_LEAST_DELAY_MS, round((time.monotonic() - self._started) * 1000 * _REST_FACTOR)))
        self._warned = False
        if self._recovered is not None:  # Only now is there another copy.
            self._recovered.claim.discard()
            self._recovered = None

    def _on_failed(self, error: Exception) -> None:
        if not self._warned:
            self._session.log(f"Autosave failed, so save your work yourself. {error}")
        self._warned = True
