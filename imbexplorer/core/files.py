"""Writing a file whole or not at all, and telling files apart."""

import hashlib
import os
import shutil
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from .errors import DataError


@contextmanager
def atomic_write(path: str | Path) -> Iterator[BinaryIO]:
    """Yield a stream whose content replaces `path` only if the block ends without an error."""
    target = Path(os.path.realpath(path))
    partial = target.with_name(f".{uuid.uuid4().hex[:12]}.imbx-partial")
    try:
        if target.exists() and not os.access(target, os.W_OK):  # Replacing a file would ignore its protection.
            raise DataError(f"Cannot write {path}: it is read-only.")
        with _new_file(partial) as descriptor:
            with open(os.dup(descriptor), "wb") as stream:
                yield stream
            os.fsync(descriptor)
        if target.exists():
            with suppress(OSError):  # Some file systems have no modes.
                shutil.copymode(target, partial)
        os.replace(partial, target)
    except OSError as error:
        raise DataError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            partial.unlink()


@contextmanager
def _new_file(path: Path) -> Iterator[int]:
    """Where the system can, the file gets its name only when complete, so even a killed app leaves nothing behind."""
    nameless = None
    if sys.platform == "linux" and os.path.isdir("/proc/self/fd"):
        with suppress(OSError):
            nameless = os.open(path.parent, os.O_TMPFILE | os.O_WRONLY, 0o666)
    named_flags = os.O_CREAT | os.O_EXCL | os.O_WRONLY | getattr(os, "O_BINARY", 0)
    descriptor = os.open(path, named_flags, 0o666) if nameless is None else nameless
    try:
        yield descriptor
        if nameless is not None:  # Any src_dir_fd makes Python use linkat, which follows the link.
            os.link(f"/proc/self/fd/{descriptor}", path, src_dir_fd=descriptor)
    finally:
        os.close(descriptor)


def file_digest(path: Path) -> str | None:
    """Identifies the content. None if there is no such regular file, or it cannot be read."""
    with suppress(OSError):
        if path.is_file():
            with open(path, "rb") as stream:
                return hashlib.file_digest(stream, "sha256").hexdigest()
    return None


def same_file(one: Path, other: Path) -> bool:
    """Whether both exist and are one file, under whatever names."""
    try:
        return one.samefile(other)
    except (OSError, ValueError):
        return False
