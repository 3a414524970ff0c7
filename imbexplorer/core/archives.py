"""The limits on what a file may unpack to, and a reader of ZIP archives that keeps to them."""

import json
import os
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, TypeVar

from .errors import DataError

MAX_BYTES = 4 * 2**30
_ANY_ARCHIVE_MAY_HOLD = 128 * 2**20
_MAX_EXPANSION = 200
_BYTES_PER_JSON_VALUE = 80  # What Python needs for a parsed value, however short its text.
_PIECE = 1 << 22

Content = TypeVar("Content")


class LimitError(DataError):
    """A file is past a limit. The message is a clause, to follow the file's name."""


def size_problem(packed: int, unpacked: int) -> str | None:
    """Why a file of `packed` bytes may not unpack to `unpacked` bytes, if it may not."""
    if unpacked > MAX_BYTES:
        return f"it holds more than {MAX_BYTES // 2**30} GB, which is the limit."
    return expansion_problem(packed, unpacked)


def expansion_problem(packed: int, unpacked: int) -> str | None:
    """The same for a sum of parts, which may be of any size if the file is large enough."""
    if unpacked > max(_ANY_ARCHIVE_MAY_HOLD, _MAX_EXPANSION * packed):
        return f"it expands to more than {_MAX_EXPANSION} times its size, which is the limit for an archive."
    return None


class ArchiveReader:
    """Counts all that is read from an archive or built from it, so that many small members cannot add up either."""

    def __init__(self, stream: BinaryIO) -> None:
        self._packed = stream.seek(0, os.SEEK_END)
        self.zip_file = zipfile.ZipFile(stream)
        self._reserved = 0

    def reserve(self, size: int) -> None:
        """Call before taking `size` bytes of memory on the archive's word. Raises `LimitError`."""
        if size < 0:
            raise ValueError("it claims a negative size")
        self._reserved += size
        if problem := size_problem(self._packed, size) or expansion_problem(self._packed, self._reserved):
            raise LimitError(problem)

    def read(self, member: str) -> bytearray:
        """A member's bytes, checked against its checksum."""
        info = self.zip_file.getinfo(member)
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # The others unpack without bound.
            raise ValueError(f"{member} is packed by an unknown method")
        self.reserve(info.file_size)
        content = bytearray()
        with self.zip_file.open(info) as stream:
            while piece := stream.read(_PIECE):  # In pieces, so that the window's thread keeps running.
                content += piece
        return content

    def read_json(self, member: str) -> Any:
        content = self.read(member)
        self.reserve(4 * len(content) + _BYTES_PER_JSON_VALUE * sum(map(content.count, b",:[{")))
        return json.loads(content)


class ArchiveFormat(NamedTuple):
    noun: str
    name: str  # As its manifest gives it.
    version: int  # The newest that can be read.
    manifest: str
    signs_of_damage: tuple[type[Exception], ...]

    def read(self, path: str | Path, load: Callable[[ArchiveReader, dict[str, Any]], Content]) -> Content:
        """What `load` makes of the archive and its manifest, or a DataError that says why the file cannot be used."""
        try:
            stream = open(path, "rb")  # noqa: SIM115  An error here is about the path; a later one, about the content.
        except OSError as error:
            raise DataError(f"Cannot open {path}: {error.strerror}.") from error
        try:
            with stream:
                archive = ArchiveReader(stream)
                manifest = archive.read_json(self.manifest)
                if manifest["format"] != self.name:
                    raise ValueError("it is another kind of archive")
                if manifest["version"] <= self.version:
                    return load(archive, manifest)
        except LimitError as error:
            raise DataError(f"Cannot open {path}: {error}") from None
        except MemoryError:
            raise DataError(f"Cannot open {path}: there is not enough memory.") from None
        except self.signs_of_damage as error:
            raise DataError(f"{path} is damaged, or is not an imbexplorer {self.noun} ({error!s:.200}).") from error
        raise DataError(
            f"{path} was saved by a newer imbexplorer ({self.noun} format {manifest['version']}; this one reads up to "
            f"{self.version}). Upgrade to open it."
        )
