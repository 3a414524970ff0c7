"""Runs a study behind the window, and turns its progress into changes of the session."""

from __future__ import annotations

import threading
import time
from contextlib import closing
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from imbexplorer.core.wording import counted
from imbexplorer.study.executors.local import LocalPool
from imbexplorer.study.results import Results, cell_name
from imbexplorer.study.study import Study
from imbexplorer.workspace.workspace import Run

from ..jobs import Job, activity, run_once
from ..session import Session

if TYPE_CHECKING:
    from imbexplorer.study.runner import Progress


class StudyRunner(QObject):
    started = Signal()
    changed = Signal()  # Started, made progress or ended.

    def __init__(self, parent: QObject, session: Session) -> None:
        super().__init__(parent)
        self._session = session
        self._job = Job(self)  # A new run waits here until a stopped one has let go of the workers.
        self._stop: threading.Event | None = None
        self._pool: LocalPool | None = None
        self._workers = 0
        self._closed = False
        self._started = 0.0
        self.done, self.status = 0.0, ""
        session.opened.connect(self._detach)
        session.draft_changed.connect(self._warm_for_draft)

    @property
    def running(self) -> bool:
        return self._stop is not None

    def warm(self) -> None:
        """Start the workers and load what is ticked, so that Start need not wait for either."""
        if not (self._job.busy or self._closed or self._session.preferences.cluster):
            draft = self._session.draft
            modules = [*draft.remedies.modules, *draft.classifiers.modules]
            run_once(self, partial(self._local_pool().warm, modules), lambda _: None)

    def start(self, study: Study) -> None:
        session = self._session
        if self.running or session.work is None:
            return
        self._stop, self._started = threading.Event(), time.monotonic()
        self.done, self.status = 0.0, "starting…"
        where = session.preferences.cluster or self._local_pool()
        self._job.run(partial(self._stream, study, where, session.results, self._stop), self._on_done, self._on_failed)
        session.forget_selection()
        session.log(f"Started {counted(len(study.cells), 'combination')}, {study.protocol}, seed {study.seed}.")
        session.update(session.work.starting(Run(Results(study), datetime.now())))
        self.started.emit()
        self.changed.emit()

    def stop(self) -> None:
        """Returns at once. The finished cells stay."""
        if self.running:
            self._finish("Stopped")

    def close(self) -> None:
        self._closed = True
        self._detach()
        if self._pool is not None:
            self._pool.close()

    def _warm_for_draft(self) -> None:
        if self._pool is not None:
            self.warm()

    def _local_pool(self) -> LocalPool:
        if self._pool is None or self._workers != self._session.preferences.workers:
            if self._pool is not None:
                run_once(self, self._pool.close, lambda _: None)
            self._workers = self._session.preferences.workers
            self._pool = LocalPool(max(self._workers, 0) or None)
        return self._pool

    def _stream(self, study: Study, where: LocalPool | str, previous: Results | None, stop: threading.Event) -> None:
        """On the job's thread. `where` is the local pool or a cluster's address."""
        from imbexplorer.study.executors.cluster import ClusterPool
        from imbexplorer.study.runner import stream_study

        executor = ClusterPool(where) if isinstance(where, str) else where
        try:
            with closing(stream_study(study, executor, previous=previous, stop=stop)) as stream:
                for progress in stream:
                    activity().post(partial(self._on_progress, stop, progress))
        finally:
            if executor is not where:
                executor.close()

    def _on_progress(self, stop: threading.Event, progress: Progress) -> None:
        from imbexplorer.study.estimates import duration_text

        work, results = self._session.work, progress.results
        if stop is not self._stop or work is None:
            return
        if results is not work.runs[-1].results:
            self._session.update(work.with_progress(results))
        left = f", about {duration_text(progress.seconds_left)} left" if progress.seconds_left else ""
        self.done, self.status = progress.done, f"{len(results.cells)} of {len(results.study.cells)} done{left}"
        self.changed.emit()

    def _on_done(self, _: None) -> None:
        self._finish("Finished")

    def _on_failed(self, error: Exception) -> None:
        self._finish("Failed")
        self._session.report_error(error)

    def _finish(self, how: str) -> None:
        self._detach()
        if (work := self._session.work) is None:
            return
        results = work.runs[-1].results
        failed = [cell for cell in results.cells if cell.error is not None]
        for cell in failed:
            self._session.log(f"{cell_name(cell)} on {cell.dataset} failed: {cell.error}")
        self._session.update(work.finishing())
        outcome = f"{len(results.succeeded)} of {counted(len(results.study.cells), 'combination')} done"
        failures = f", {len(failed)} failed" if failed else ""
        self._session.log(f"{how} after {time.monotonic() - self._started:.1f} s: {outcome}{failures}.")

    def _detach(self) -> None:
        """From here on, nothing that the run sends can reach the session."""
        if self._stop is not None:
            self._stop.set()
            self._stop, self.done, self.status = None, 0.0, ""
            self._job.cancel()
            self.changed.emit()
