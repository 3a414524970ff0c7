"""What a worker and its parent send each other."""

import pickle
from multiprocessing.connection import Connection
from typing import Any

import cloudpickle

_CHUNK = 1 << 20


def taken_apart(message: Any) -> tuple[bytes, list[memoryview]]:
    """A pickle, and the large arrays that it leaves out, so that they are not copied.

    cloudpickle lets a task carry catalogue entries, and classes defined in a script or notebook.
    """
    buffers: list[memoryview] = []

    def stays_inside(buffer: pickle.PickleBuffer) -> bool:
        if not (small := buffer.raw().nbytes < _CHUNK):
            buffers.append(buffer.raw())
        return small

    return cloudpickle.dumps(message, 5, buffer_callback=stays_inside), buffers


def send(connection: Connection, message: Any) -> None:
    """In pieces, so that the window's thread keeps running."""
    head, buffers = taken_apart(message)
    connection.send((head, [buffer.nbytes for buffer in buffers]))
    for buffer in buffers:
        for start in range(0, buffer.nbytes, _CHUNK):
            connection.send_bytes(buffer[start : start + _CHUNK])


def receive(connection: Connection) -> Any:
    head, sizes = connection.recv()
    buffers = [bytearray(size) for size in sizes]
    for buffer in buffers:
        for start in range(0, len(buffer), _CHUNK):
            connection.recv_bytes_into(buffer, start)
    return pickle.loads(head, buffers=buffers)
