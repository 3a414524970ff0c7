"""Reading a command's file while its libraries load, which keeps only one core busy."""

import os
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from ..formats import format_of

_WORTHWHILE = range(10**7, 10**9)  # Bytes.
_started: dict[Path, Future[bytes]] = {}


def read_ahead(path: Path) -> None:
    is_plain_text = format_of(path) in ("arff", "delimited") and path.suffix.lower() != ".gz"
    if is_plain_text and os.path.isfile(path) and os.path.getsize(path) in _WORTHWHILE:
        _started[path] = ThreadPoolExecutor(1).submit(path.read_bytes)


def file_bytes(path: Path) -> bytes:
    return _started.pop(path).result() if path in _started else path.read_bytes()
