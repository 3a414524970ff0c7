"""A study's data, written once to a nameless temporary file that every worker maps."""

import mmap
import os
import pickle
import sys
import tempfile
from multiprocessing import reduction
from multiprocessing.connection import Connection
from typing import Any

from ...core.errors import StudyError
from .messages import taken_apart

_ALIGNMENT = 64


class Mapped:
    def __init__(self, content: Any) -> None:
        self._head, buffers = taken_apart(content)
        self._spans: list[tuple[int, int]] = []
        if not buffers:
            return
        try:
            self._file = tempfile.TemporaryFile()  # noqa: SIM115  It lasts for the run.
            for buffer in buffers:
                start = self._file.tell()
                self._spans.append((start, start + self._file.write(buffer)))
                self._file.write(bytes(-buffer.nbytes % _ALIGNMENT))
            self._file.flush()
        except OSError as error:
            folder = tempfile.gettempdir()
            raise StudyError(f"The workers' copy of the data cannot be put in {folder}: {error.strerror}.") from None

    def send(self, connection: Connection, worker_id: int) -> None:
        connection.send((self._head, self._spans))
        if not self._spans:
            return
        if sys.platform == "win32":  # There, `send_handle` grants no right to read.
            import _winapi
            import msvcrt

            handle = msvcrt.get_osfhandle(self._file.fileno())
            connection.send(reduction.DupHandle(handle, _winapi.FILE_GENERIC_READ, worker_id))
        else:
            reduction.send_handle(connection, self._file.fileno(), worker_id)

    def close(self) -> None:
        if self._spans:
            self._file.close()


def receive_mapped(connection: Connection) -> Any:
    head, spans = connection.recv()
    if not spans:
        return pickle.loads(head)
    handle = reduction.recv_handle(connection)
    if sys.platform == "win32":
        import msvcrt

        handle = msvcrt.open_osfhandle(handle, os.O_RDONLY)
    with open(handle, "rb") as file:
        # Copy on write keeps the arrays writable, as some compiled code demands.
        content = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY))
    return pickle.loads(head, buffers=[content[start:end] for start, end in spans])
