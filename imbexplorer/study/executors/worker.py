"""A worker process, and the messages it exchanges with its parent."""

import multiprocessing
import os
import pickle
import signal
import threading
from dataclasses import replace
from multiprocessing.connection import Connection, wait
from typing import Any

import cloudpickle

from .tasks import Shared, Task

_CHUNK = 1 << 20
_THREAD_SETTINGS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def send(connection: Connection, message: Any) -> None:
    """Arrays travel outside the pickle, in pieces: no second copy, and the window's thread keeps running.

    cloudpickle lets a task carry catalogue entries, and classes defined in a script or notebook.
    """
    buffers: list[pickle.PickleBuffer] = []

    def stays_inside(buffer: pickle.PickleBuffer) -> bool:
        if not (small := buffer.raw().nbytes < _CHUNK):
            buffers.append(buffer)
        return small

    head = cloudpickle.dumps(message, 5, buffer_callback=stays_inside)
    connection.send((head, [buffer.raw().nbytes for buffer in buffers]))
    for buffer in buffers:
        raw = buffer.raw()
        for start in range(0, raw.nbytes, _CHUNK):
            connection.send_bytes(raw[start : start + _CHUNK])


def receive(connection: Connection) -> Any:
    head, sizes = connection.recv()
    buffers = [bytearray(size) for size in sizes]
    for buffer in buffers:
        for start in range(0, len(buffer), _CHUNK):
            connection.recv_bytes_into(buffer, start)
    return pickle.loads(head, buffers=buffers)


def serve(connection: Connection) -> None:
    """Answer (task, key) messages. A task with a key but no shared data uses the data last sent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides what Ctrl+C means.
    # One thread each: workers fill the cores, and sums then add up in the same order everywhere.
    os.environ.update(dict.fromkeys(_THREAD_SETTINGS, "1"))
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    shared: Shared | None = None
    try:
        while True:
            task: Task
            task, key = receive(connection)
            shared = None if key is None else task.shared or shared
            send(connection, replace(task, shared=shared)())
    except (EOFError, OSError, MemoryError):  # The parent has gone, or will report this worker's death itself.
        os._exit(1)


def preload(modules: tuple[str, ...]) -> None:
    for module in modules:
        __import__(module)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        wait([parent.sentinel])
        os._exit(1)
