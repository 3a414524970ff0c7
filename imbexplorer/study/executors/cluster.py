"""Sending tasks to a dask.distributed scheduler."""

from __future__ import annotations

import logging
import time
import warnings
from collections.abc import Iterable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ...core.errors import StudyError
from ...learning.threads import one_thread
from .machine import library_versions
from .tasks import WORKER_DIED, Shared, Task

_CONNECT_SECONDS = 3
_WORKER_WAIT_SECONDS = 60  # How long a run waits for a cluster that has lost all its workers.
# Evaluated on each worker, since it must answer even where imbexplorer is not installed.
_VERSION_QUERY = "{d.name.lower(): d.version for d in __import__('importlib.metadata').metadata.distributions()}"


class ClusterPool:
    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise StudyError(
                "Clusters need the 'cluster' extra: run pip install \".[cluster]\" in the source."
            ) from None
        self._address = address
        self._data: dict[str, Any] = {}
        self._pending: set[Any] = set()
        self._checked = self._staffed = time.monotonic()
        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # Its troubles are reported in our own words.
        try:
            with warnings.catch_warnings(action="ignore"):
                self._client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise StudyError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
        try:
            self._threads = self._check_workers()
        except BaseException:
            self.close()
            raise

    def _check_workers(self) -> int:
        threads: int = sum(self._client.nthreads().values())
        if not threads:
            raise StudyError(f"The Dask scheduler at {self._address} has no workers.")
        for worker, installed in self._client.run(eval, _VERSION_QUERY, {}).items():
            for name, ours in library_versions("imbalanced-learn").items():
                if installed.get(name) != ours:
                    theirs = f"{name} {installed[name]}" if name in installed else f"no {name}"
                    raise StudyError(f"Version mismatch: worker {worker} has {theirs}, but this computer has {ours}.")
        return threads

    def warm(self, modules: Iterable[str] = ()) -> None:
        """The cluster's workers outlive a study, and keep what they have loaded."""

    def capacity(self) -> int:
        now = time.monotonic()
        if now - self._checked > 1:
            self._checked = now
            if self._client.status != "running":
                raise self._lost()
            with suppress(OSError):
                self._threads = sum(self._client.nthreads().values())
            if self._threads:
                self._staffed = now
            elif now - self._staffed > _WORKER_WAIT_SECONDS:
                raise StudyError(f"The Dask scheduler at {self._address} has lost all its workers.")
        return 2 * self._threads  # A task in reserve hides the round trip.

    def memory(self) -> float:
        return float("inf")  # The cluster manages its own.

    def submit(self, task: Task) -> Future[Any]:
        try:
            shared = None if task.shared is None else self._on_cluster(task.shared)
            remote = self._client.submit(_run, _Sealed(replace(task, shared=None)), shared, pure=False)
        except Exception as error:
            raise self._lost() from error
        self._pending.add(remote)
        future: Future[Any] = Future()
        remote.add_done_callback(lambda done: self._deliver(done, future))
        return future

    def _on_cluster(self, shared: Shared) -> Any:
        known = self._data.get(shared.key)
        if known is None or known.status != "finished":
            # A copy on every worker, so that losing one loses no data.
            (self._data[shared.key],) = self._client.scatter([_Sealed(shared)], broadcast=True, hash=False)
        return self._data[shared.key]

    def _deliver(self, remote: Any, future: Future[Any]) -> None:
        try:
            answer = remote.result()
        except BaseException:  # Tasks answer their own errors, so this is a lost worker or a cancellation.
            answer = WORKER_DIED
        self._pending.discard(remote)
        with suppress(InvalidStateError):
            future.set_result(answer)

    def _lost(self) -> StudyError:
        return StudyError(f"The connection to the Dask scheduler at {self._address} was lost.")

    def abort(self) -> None:
        if self._client.status == "running":
            self._client.cancel([*self._pending.copy(), *self._data.values()])
        self._data.clear()

    def close(self) -> None:
        with suppress(OSError):
            self._client.close(timeout=_CONNECT_SECONDS)


class _Sealed:
    """Keeps Dask from taking dataclasses apart in search of futures."""

    def __init__(self, content: Any) -> None:
        self.content = content


def _run(task: _Sealed, shared: _Sealed | None) -> Any:
    one_thread()  # Never undone: other threads of this worker may be in the middle of a task.
    return replace(task.content, shared=None if shared is None else shared.content)()
