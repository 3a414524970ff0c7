"""Computing in the caller's process as a worker does: with the same numbers, and open to Ctrl+C."""

import atexit
import ctypes
import sys
import threading
import warnings
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import AbstractContextManager
from functools import lru_cache
from typing import Any, TypeVar

T = TypeVar("T")

_NAME = "imbexplorer computation"


def compute(work: Callable[[], T]) -> T:
    """Python notices Ctrl+C only between calls into compiled code, so the main thread waits while another works."""
    answer: Future[T] = Future()

    def perform() -> None:
        try:
            with one_thread(), warnings.catch_warnings(action="ignore"):  # What users need to know is said in notes.
                value = work()
            answer.set_result(value)
        except BaseException as error:
            answer.set_exception(error)

    thread = threading.Thread(target=perform, name=_NAME, daemon=True)
    thread.start()
    try:
        while not wait([answer], 0.1).done:  # On Windows, an endless wait cannot be interrupted.
            pass
    except KeyboardInterrupt:  # End the work too, as soon as its present call returns.
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit))
        atexit.register(_wait_at_exit, thread)
        raise
    return answer.result()


def _wait_at_exit(thread: threading.Thread) -> None:
    """An orderly exit frees memory that the fit still uses. After an uncaught Ctrl+C, Python exits without that."""
    if not isinstance(getattr(sys, "last_value", None), KeyboardInterrupt):
        thread.join()


def is_computing() -> bool:
    """Whether work that was interrupted is still inside a long call."""
    return any(thread.name == _NAME for thread in threading.enumerate())


def one_thread() -> AbstractContextManager[Any]:
    """Limits the thread pools that are loaded by now. Code that loads one of its own asks again."""
    import scipy.linalg  # noqa: F401

    limit: AbstractContextManager[Any] = _thread_pools(len(sys.modules)).limit(limits=1)
    return limit


@lru_cache(maxsize=1)
def _thread_pools(modules_loaded: int) -> Any:
    """Finding the pools is slow, and only an import can add one."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
