"""What an executor is given and what it answers. Nothing here imports NumPy, so workers can start early."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, Protocol

from ...core.errors import ImbexplorerError


class Stopped(Exception):
    """The caller asked for the work to stop."""


class Shared(Protocol):
    """Large data that goes to each worker once."""

    @property
    def key(self) -> str: ...


@dataclass(frozen=True)
class Task:
    """`function(shared, *arguments)`, or `function(*arguments)` where nothing is shared."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    shared: Shared | None = None

    def __call__(self) -> Any:
        try:
            return self.function(*(() if self.shared is None else (self.shared,)), *self.arguments)
        except Exception as error:
            return Failure.of(error)


@dataclass(frozen=True)
class Failure:
    """The answer of a task that did not succeed. `details` is the traceback of an unexpected error."""

    reason: str
    details: str = ""
    worker_died: bool = False

    @classmethod
    def of(cls, error: Exception) -> Failure:
        if isinstance(error, ImbexplorerError):
            return cls(str(error))
        if isinstance(error, MemoryError):
            return cls("There is not enough memory. Undersample, or use fewer rows or attributes.")
        summary = next(iter(str(error).strip().splitlines()), "")
        return cls(f"{type(error).__name__}: {summary}", "".join(traceback.format_exception(error)))


WORKER_DIED = Failure("The worker process died, most likely because memory ran out.", worker_died=True)


class Executor(Protocol):
    def warm(self, modules: Iterable[str] = ()) -> None:
        """Keep the workers started, with these modules loaded, if that can be done ahead. Returns at once."""

    def capacity(self) -> int:
        """How many tasks to keep submitted."""

    def memory(self) -> float:
        """Bytes that the submitted tasks may use together."""

    def submit(self, task: Task) -> Future[Any]:
        """The future gives the task's value, or a `Failure`."""

    def abort(self) -> None:
        """End a run: drop its unfinished tasks and its shared data. The executor stays usable."""

    def close(self) -> None: ...
