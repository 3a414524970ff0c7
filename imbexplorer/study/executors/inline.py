"""Running tasks in the calling process, for studies too small to be worth starting workers."""

from collections.abc import Iterable
from concurrent.futures import Future
from typing import Any

from ...learning.threads import compute
from .tasks import Task


class Inline:
    def warm(self, modules: Iterable[str] = ()) -> None:
        """Each fit loads what it needs."""

    def capacity(self) -> int:
        return 1

    def memory(self) -> float:
        return float("inf")

    def submit(self, task: Task) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(compute(task))
        return future

    def abort(self) -> None:
        """Nothing runs between calls."""

    close = abort
