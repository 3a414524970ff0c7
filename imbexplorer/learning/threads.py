"""Computing on one thread, as workers do, so that the numbers are the same everywhere."""

import sys
from contextlib import AbstractContextManager
from functools import lru_cache
from typing import Any


def one_thread() -> AbstractContextManager[Any]:
    import sklearn  # noqa: F401  Its thread pools, and SciPy's, must be loaded before they can be limited.

    limit: AbstractContextManager[Any] = _thread_pools(len(sys.modules)).limit(limits=1)
    return limit


@lru_cache(maxsize=1)
def _thread_pools(modules_loaded: int) -> Any:
    """Finding the pools is slow, and only an import can add one."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
