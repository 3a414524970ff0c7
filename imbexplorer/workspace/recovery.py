"""Autosave. Each running app has a folder of its own; one whose process is gone is what a crash left behind."""

from __future__ import annotations

import json
import shutil
import threading
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

import psutil

from ..core.errors import DataError
from ..core.files import atomic_write
from ..core.folders import user_folder
from .workspace import Workspace

_PROJECT, _LABEL = "work.imbx", "work.json"


class Autosave:
    """This process's copy of its unsaved work."""

    def __init__(self) -> None:
        self.folder = _root() / _identity(psutil.Process())
        self._lock = threading.Lock()
        self._closed = False

    def keep(self, work: Workspace | None) -> None:
        """Replace the copy. None removes it."""
        with self._lock:
            if work is None or self._closed:
                shutil.rmtree(self.folder, ignore_errors=True)
                return
            try:
                self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            except OSError as error:
                raise DataError(f"Cannot write {self.folder}: {error.strerror}.") from error
            work.save(self.folder / _PROJECT)
            with atomic_write(self.folder / _LABEL) as stream:
                stream.write(json.dumps({"name": work.name, "project": str(work.project_path or "")}).encode())

    def close(self) -> None:
        self._closed = True
        self.keep(None)


@dataclass(frozen=True)
class Orphan:
    """Work that was autosaved by an app that did not close in order."""

    folder: Path
    name: str
    project_path: Path | None
    saved: datetime

    def read(self) -> Workspace:
        return replace(Workspace.from_file(self.folder / _PROJECT), project_path=self.project_path)

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def orphans() -> list[Orphan]:
    """Newest first. Folders that hold no finished copy are cleared away."""
    found = []
    for folder in _root().glob("*-*"):
        if _is_in_use(folder):
            continue
        if not (folder / _PROJECT).exists():
            shutil.rmtree(folder, ignore_errors=True)
            continue
        name, project = "your data", ""
        with suppress(OSError, ValueError, KeyError):
            label = json.loads((folder / _LABEL).read_bytes())
            name, project = label["name"], label["project"]
        saved = datetime.fromtimestamp((folder / _PROJECT).stat().st_mtime)
        found.append(Orphan(folder, name, Path(project) if project else None, saved))
    return sorted(found, key=lambda orphan: orphan.saved, reverse=True)


def _root() -> Path:
    return user_folder("state") / "autosave"


def _identity(process: psutil.Process) -> str:
    """Process numbers are reused; with the start time they are not."""
    return f"{process.pid}-{round(process.create_time())}"


def _is_in_use(folder: Path) -> bool:
    try:
        process = psutil.Process(int(folder.name.partition("-")[0]))
        return _identity(process) == folder.name and process.status() != psutil.STATUS_ZOMBIE
    except (psutil.Error, ValueError):
        return False
