"""Writing a file whole or not at all, finding files, and telling them apart."""

import glob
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

_SHARING_VIOLATION = 32  # Windows' code for a file that another program holds open.
_HELD_OPEN = "it is open in another program, such as Excel. Close it there and try again"


@contextmanager
def atomic_write(path: str | Path) -> Iterator[BinaryIO]:
    """Yield a stream whose content replaces `path` only if the block ends without an error."""
    target = Path(os.path.realpath(path))
    partial = _partial_path(target.parent)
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
        raise DataError(f"Cannot write {path}: {failure_reason(error, target)}.") from error
    finally:
        with suppress(OSError):
            partial.unlink()


def why_unwritable(path: Path) -> str | None:
    """What would stop `atomic_write`. It tries the folder, since Windows calls every folder writable."""
    target = Path(os.path.realpath(path))
    if target.is_dir():
        return "it is a folder"
    if not target.parent.is_dir():
        return "its folder does not exist"
    trial = _partial_path(target.parent)
    try:
        trial.touch()
        trial.unlink()
    except PermissionError:
        return "its folder is read-only"
    except OSError as error:
        return error.strerror
    if target.exists() and not os.access(target, os.W_OK):
        return "it is read-only"
    return _HELD_OPEN if _is_held_open(target) else None


def failure_reason(error: OSError, path: Path) -> str:
    """Why `path` could not be read or written. Of a file that Excel holds, Windows says only that access is denied."""
    if isinstance(error, PermissionError) and _is_held_open(path):
        return _HELD_OPEN
    return error.strerror or str(error)


def _is_held_open(path: Path) -> bool:
    if os.name != "nt" or not os.path.isfile(path):
        return False
    try:
        os.rename(path, path)  # Changes nothing, and unlike `open` it gives Windows' own code.
    except OSError as error:
        return getattr(error, "winerror", None) == _SHARING_VIOLATION
    return False


def _partial_path(folder: Path) -> Path:
    return folder / f".{uuid.uuid4().hex[:12]}.imbx-partial"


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


def matching_files(pattern: str) -> list[Path]:
    """Expand * and ?, which the shells of Windows leave to the program. Any other name stands for itself."""
    if os.path.exists(pattern) or not {"*", "?"} & set(pattern):
        return [Path(pattern)]
    found = map(Path, glob.glob(pattern.replace("[", "[[]")))
    paths = sorted((path for path in found if not path.name.startswith("~$")), key=str)  # ~$ marks Excel's lock files.
    if not paths:
        raise DataError(f"No file matches {pattern}.")
    return paths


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
