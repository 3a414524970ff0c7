"""Running tasks in the calling process, for studies too small to be worth starting workers."""

import sys
from concurrent.futures import Future
from contextlib import AbstractContextManager
from functools import lru_cache
from typing import Any

from .tasks import Task


class Inline:
    def capacity(self) -> int:
        return 1

    def memory(self) -> float:
        return float("inf")

    def submit(self, task: Task) -> Future[Any]:
        future: Future[Any] = Future()
        with one_thread():
            future.set_result(task())
        return future

    def abort(self) -> None:
        """Nothing runs between calls."""

    close = abort


def one_thread() -> AbstractContextManager[Any]:
    """Compute as a worker does, so that the numbers are the same."""
    import sklearn  # noqa: F401  Its thread pools, and SciPy's, must be loaded before they can be limited.

    limit: AbstractContextManager[Any] = _thread_pools(len(sys.modules)).limit(limits=1)
    return limit


@lru_cache(maxsize=1)
def _thread_pools(modules_loaded: int) -> Any:
    """Finding the pools is slow, and only an import can add one."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
