"""What an output of `imbx` or Python may replace: our own earlier output of its kind, so that scripts can rerun.

A CSV file has no room for a mark, so each user has a record of the path, kind and digest of what was written.
"""

import hashlib
import json
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from .errors import DataError
from .files import atomic_write, file_digest, same_file, why_unwritable
from .folders import user_folder

OutputKind = Literal["results", "predictions", "labelled rows", "resampled data", "data", "model", "figures"]


@dataclass(frozen=True)
class Output:
    """A file to write. Call `check` before the work starts; `write` checks again."""

    path: Path
    kind: OutputKind
    inputs: Sequence[Path] = ()  # The files that the content was made from.
    overwrite: bool = False
    switch: str = "overwrite=True"  # How this user sets `overwrite`.

    def check(self) -> None:
        if problem := why_unwritable(self.path):
            raise DataError(f"Cannot save {self.path}: {problem}.")
        if self.path.exists() and not self.overwrite and (reason := self._why_keep()):
            raise DataError(f"{self.path} {reason}. Choose another name, or add {self.switch} to replace it.")

    def write(self, save: Callable[[Path], object]) -> None:
        """Call `save(path)`, and remember the file as ours."""
        self.check()
        save(self.path)
        with suppress(OSError, DataError):  # Without a record, the next run asks for `overwrite`.
            _remember(self.path, self.kind)

    def _why_keep(self) -> str | None:
        if any(same_file(self.path, each) for each in self.inputs):
            return "is an input of this work"
        if self.path.is_file() and self.path.stat().st_size == 0:  # Nothing to lose, as in a fresh temporary file.
            return None
        record = _read_record(_record_path(self.path))
        if not record:
            return "already exists, and is not known as an earlier output of imbexplorer"
        if record.get("digest") != file_digest(self.path):
            return "has changed since imbexplorer saved it"
        if record.get("kind") != self.kind:
            return f"holds an earlier output of another kind ({record.get('kind')}, not {self.kind})"
        return None


def _remember(path: Path, kind: OutputKind) -> None:
    target = _record_path(path)
    (user_folder("state") / "outputs").mkdir(mode=0o700, parents=True, exist_ok=True)
    target.parent.mkdir(exist_ok=True)
    with atomic_write(target) as stream:
        stream.write(json.dumps({"path": os.path.realpath(path), "kind": kind, "digest": file_digest(path)}).encode())
    for other in target.parent.glob("*.json"):
        output = Path(_read_record(other).get("path", ""))
        if output.parent.is_dir() and not output.exists():  # A missing folder may be on a drive that comes back.
            other.unlink(missing_ok=True)


def _record_path(path: Path) -> Path:
    """One file for each output, so that runs side by side need no lock, in 256 folders that stay quick to tidy."""
    key = hashlib.sha256(os.fsencode(os.path.normcase(os.path.realpath(path)))).hexdigest()
    return user_folder("state") / "outputs" / key[:2] / f"{key[2:]}.json"


def _read_record(path: Path) -> dict[str, str]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}
