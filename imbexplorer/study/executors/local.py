"""A pool of spawned worker processes that can be killed in the middle of a task."""

from __future__ import annotations

import multiprocessing
import sys
import threading
import types
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import replace
from multiprocessing import connection
from typing import Any, TypeVar, cast

from ...core.errors import ImbexplorerError
from .machine import default_workers, free_memory
from .mapped import Mapped
from .messages import receive, send
from .tasks import WORKER_DIED, Failure, Stopped, Task
from .worker import preload, serve

T = TypeVar("T")

_CORE_MODULE = "imbexplorer.study.fold_task"

_spawning = threading.Lock()


class _Worker:
    """A process, and the thread that talks to it. Its tasks run in the order given."""

    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._connection, theirs = context.Pipe()
        self.process = context.Process(target=serve, args=(theirs,), daemon=True)
        with _spawning:
            # A spawned process reruns the main script, unless it finds none. Users' scripts then need no guard.
            main, sys.modules["__main__"] = sys.modules["__main__"], types.ModuleType("__main__")
            try:
                self.process.start()
            finally:
                sys.modules["__main__"] = main
        theirs.close()
        self._thread = ThreadPoolExecutor(1)
        self.holds: str | None = None
        self.loaded: set[str] = set()
        self.dead = False
        self.latest: Future[Any] | None = None
        self._has_started = False

    @property
    def busy(self) -> bool:
        return self.latest is not None and not self.latest.done()

    @property
    def ready(self) -> bool:
        # In this order: a death sets `dead` before it ends `busy`, so it cannot slip between the two readings.
        return not self.busy and not self.dead

    def give(self, task: Task, data: Mapped | None = None) -> Future[Any]:
        key = None if task.shared is None else task.shared.key
        is_new, self.holds = key != self.holds, key
        return self._thread.submit(self._exchange, (replace(task, shared=None), key), data if is_new else None)

    def _exchange(self, message: tuple[Task, str | None], data: Mapped | None) -> Any:
        try:
            self._await_start()
            send(self._connection, message)
            if data is not None:
                data.send(self._connection, self.process.pid or 0)
            return receive(self._connection)
        except (EOFError, OSError):
            self.dead = True
            return WORKER_DIED

    def _await_start(self) -> None:
        """On Windows, the pipe of a worker that dies while starting stays open, and would be waited on for ever."""
        if not self._has_started:
            if self._connection not in connection.wait([self._connection, self.process.sentinel]):
                raise EOFError
            self._connection.recv()
            self._has_started = True

    def kill(self) -> None:
        self.process.kill()
        self.process.join()
        self._thread.shutdown()
        self._connection.close()


class LocalPool:
    def __init__(self, workers: int | None = None) -> None:
        self._size = workers or default_workers()
        self._workers: list[_Worker] = []
        self._modules: tuple[str, ...] | None = None
        self._data: dict[str, Mapped] = {}
        self._lock = threading.RLock()
        self._closed = False

    def warm(self, modules: Iterable[str] = ()) -> None:
        with self._lock:
            self._modules = tuple(dict.fromkeys((_CORE_MODULE, *modules)))
            while not self._closed and len(self._workers) < self._size:
                self._workers.append(_Worker())
            for worker in self._workers:
                if missing := tuple(module for module in self._modules if module not in worker.loaded):
                    worker.loaded.update(missing)
                    worker.give(Task(preload, (missing,)))

    def capacity(self) -> int:
        return self._size

    def memory(self) -> float:
        return free_memory()

    def submit(self, task: Task) -> Future[Any]:
        data = None
        if task.shared is not None:  # Outside the lock, since closing the window must not wait for the writing.
            data = self._data[task.shared.key] = self._data.get(task.shared.key) or Mapped(task.shared)
        with self._lock:
            if self._closed:
                raise Stopped
            self._discard(lambda worker: worker.dead or not worker.process.is_alive())
            worker = next((worker for worker in self._workers if worker.ready), None)
            if worker is None:
                self._workers.append(worker := _Worker())
            worker.latest = worker.give(task, data)
            return worker.latest

    def call(self, function: Callable[..., T], *arguments: Any, stop: threading.Event | None = None) -> T:
        """Run one function in a worker and wait. Setting `stop` kills it."""
        future = self.submit(Task(function, arguments))
        while not wait([future], 0.05).done:
            if stop is not None and stop.is_set():
                self.abort()
                raise Stopped
        answer = future.result()
        if isinstance(answer, Failure):
            raise RuntimeError(answer.details) if answer.details else ImbexplorerError(answer.reason)
        return cast(T, answer)

    def abort(self) -> None:
        with self._lock:
            self._discard(lambda worker: not worker.ready)
            for worker in self._workers:
                if worker.holds is not None:
                    worker.give(Task(preload, ((),)))  # A task without shared data makes the worker drop its copy.
            self._drop_data()
            if self._modules is not None:
                self.warm(self._modules)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._discard(lambda worker: True)
            self._drop_data()

    def _drop_data(self) -> None:
        while self._data:
            self._data.popitem()[1].close()

    def _discard(self, unwanted: Callable[[_Worker], bool]) -> None:
        for worker in list(filter(unwanted, self._workers)):
            self._workers.remove(worker)
            worker.kill()
