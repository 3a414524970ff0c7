"""A worker process."""

import gc
import multiprocessing
import os
import signal
import threading
from dataclasses import replace
from multiprocessing.connection import Connection, wait

from .mapped import receive_mapped
from .messages import receive, send
from .tasks import Shared, Task

_THREAD_SETTINGS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def serve(connection: Connection) -> None:
    """Answer (task, key) messages. The key names the task's shared data, which follows if the key is new."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides what Ctrl+C means.
    # One thread each: workers fill the cores, and sums then add up in the same order everywhere.
    os.environ.update(dict.fromkeys(_THREAD_SETTINGS, "1"))
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    shared: Shared | None = None
    try:
        connection.send(None)  # It has started.
        while True:
            task: Task
            task, key = receive(connection)
            if key is None:
                shared = None
            elif shared is None or shared.key != key:
                shared = receive_mapped(connection)
            send(connection, replace(task, shared=shared)())
    except (EOFError, OSError, MemoryError):  # The parent has gone, or will report this worker's death itself.
        os._exit(1)


def preload(modules: tuple[str, ...]) -> None:
    if not modules:
        return
    gc.disable()  # What an import makes lasts, so no collection need visit it.
    try:
        for module in modules:
            __import__(module)
    finally:
        gc.freeze()
        gc.enable()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        wait([parent.sentinel])
        os._exit(1)
