"""Work off the GUI thread. Every job ends as done, failed or cancelled, and its callbacks run on the GUI thread."""

from __future__ import annotations

import gc
import importlib
import sys
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache, partial
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import QCoreApplication, QObject, Qt, QTimer, Signal
from shiboken6 import isValid

from imbexplorer.core.errors import ImbexplorerError

if TYPE_CHECKING:
    from imbexplorer.study.executors.local import LocalPool

T = TypeVar("T")
Failed = Callable[[Exception], object]

DRAWING = threading.RLock()  # matplotlib is not thread-safe: hold this while building or saving a figure.
_IMPORTING = threading.Lock()  # Two threads that import one large package at once can see it half loaded.
_GRACE_SECONDS = 1.5  # Letting outdated work finish is cheaper than starting a new process, up to about this long.


@dataclass(eq=False)
class _Request:
    work: Callable[[], Any]
    done: Callable[[Any], object]
    failed: Failed | None
    message: str
    stop: threading.Event = field(default_factory=threading.Event)
    wanted: bool = True


class Activity(QObject):
    """All the work that is under way. There is one, `activity()`."""

    changed = Signal()
    failed = Signal(object)  # An error of a job that has no `failed` callback of its own.
    _posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.requests: list[_Request] = []
        self.pools: list[LocalPool] = []
        self._posted.connect(self._on_posted, Qt.ConnectionType.QueuedConnection)

    @property
    def messages(self) -> list[str]:
        return [request.message for request in self.requests if request.wanted and request.message]

    def post(self, call: Callable[[], object]) -> None:
        """From any thread: run `call` on the GUI thread."""
        self._posted.emit(call)

    def shut_down(self) -> None:
        """Drop every result that is still to come, and end the worker processes of all WorkerJobs."""
        for request in self.requests:
            request.wanted = False
            request.stop.set()
        while self.pools:
            self.pools.pop().close()

    def _on_posted(self, call: Callable[[], object]) -> None:
        call()


@cache
def activity() -> Activity:
    return Activity()


def report_if_bug(error: Exception) -> None:
    """For a pane that shows its own errors: one that is not the user's to fix also gets the error dialog."""
    if not isinstance(error, ImbexplorerError):
        activity().failed.emit(error)


class Job(QObject):
    """One kind of work, on a thread. The latest request wins: an earlier one's callbacks are never called.

    `work` must not touch a widget: read what it needs first, and bind that with a lambda or `partial`.
    """

    busy_changed = Signal(bool)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._running: _Request | None = None
        self._next: _Request | None = None

    @property
    def busy(self) -> bool:
        return self._next is not None or (self._running is not None and self._running.wanted)

    def run(
        self, work: Callable[[], T], done: Callable[[T], object], failed: Failed | None = None, message: str = ""
    ) -> None:
        """Call `done(work())`, or `failed(error)` (by default the error dialog). The status bar shows `message`."""
        self._submit(_Request(work, done, failed, message))

    def cancel(self) -> None:
        self._abandon()
        self.busy_changed.emit(False)
        activity().changed.emit()

    def _submit(self, request: _Request) -> None:
        self._abandon()
        self._next = request
        self.busy_changed.emit(True)
        self._start_next()

    def _abandon(self) -> None:
        self._next = None
        if self._running is not None:
            self._running.wanted = False

    def _start_next(self) -> None:
        if self._running is None and self._next is not None:
            self._running, self._next = self._next, None
            activity().requests.append(self._running)
            threading.Thread(target=self._perform, args=(self._running,), daemon=True).start()
        activity().changed.emit()

    def _perform(self, request: _Request) -> None:
        with _IMPORTING:
            pass
        outcome: Callable[[], object]
        try:
            outcome = partial(request.done, request.work())
        except Exception as error:
            outcome = partial(request.failed or activity().failed.emit, error)
        activity().post(partial(self._finish, request, outcome))

    def _finish(self, request: _Request, outcome: Callable[[], object]) -> None:
        activity().requests.remove(request)
        self._running = None
        if not isValid(self):
            activity().changed.emit()
            return
        self._start_next()
        if request.wanted:
            self.busy_changed.emit(False)
            outcome()


class WorkerJob(Job):
    """A Job whose work runs in a process of its own, so that cancelling really stops it. For anything that fits."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._pool: LocalPool | None = None

    def call(
        self, work: Callable[[], T], done: Callable[[T], object], failed: Failed | None = None, message: str = ""
    ) -> None:
        """As `run`. `work` is pickled: give a `functools.partial` of a function of the model."""
        from imbexplorer.study.executors.local import LocalPool

        if self._pool is None:
            self._pool = LocalPool(1)
            activity().pools.append(self._pool)
        stop = threading.Event()
        self._submit(_Request(partial(self._pool.call, work, stop=stop), done, failed, message, stop))

    def cancel(self) -> None:
        if self._running is not None:
            self._running.stop.set()
        super().cancel()

    def release(self) -> None:
        """Cancel, and end the process. A later call starts another."""
        self.cancel()
        if self._pool is not None and self._pool in activity().pools:
            activity().pools.remove(self._pool)
            run_once(activity(), self._pool.close, lambda _: None)
        self._pool = None

    def _abandon(self) -> None:
        if self._running is not None:
            QTimer.singleShot(round(_GRACE_SECONDS * 1000), self._running.stop.set)
        super()._abandon()


def run_once(
    parent: QObject, work: Callable[[], T], done: Callable[[T], object], failed: Failed | None = None, message: str = ""
) -> None:
    """Work that no later request replaces, such as writing a file."""
    job = Job(parent)
    job.run(work, done, failed, message)
    job.busy_changed.connect(job.deleteLater)


def import_modules(names: Iterable[str]) -> None:
    """For a job to call. Jobs that start meanwhile wait for it."""
    with _IMPORTING:
        for name in names:
            importlib.import_module(name)


@cache
def protect_gui_thread() -> None:
    """Keep the GUI thread responsive and safe beside busy Python threads."""
    # Painting a table calls Python hundreds of times, and each call waits for a turn with the interpreter lock.
    sys.setswitchinterval(0.0002)
    # The collector runs on whichever thread happens to allocate, and a Qt object freed there crashes the app.
    gc.disable()
    timer = QTimer(QCoreApplication.instance(), interval=500)
    timer.timeout.connect(_collect_garbage)
    timer.start()


def _collect_garbage() -> None:
    due = [generation for generation in range(3) if gc.get_count()[generation] > gc.get_threshold()[generation]]
    if due:
        gc.collect(max(due))
