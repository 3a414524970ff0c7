"""Autosave. A copy belongs to the window that holds its lock; one that nobody holds is what a crash left behind."""

from __future__ import annotations

import json
import shutil
import threading
import uuid
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from filelock import FileLock

from ..core.errors import DataError
from ..core.files import atomic_write
from ..core.folders import user_folder
from .workspace import Workspace

_PROJECT, _LABEL = "work.imbx", "work.json"


class Claim:
    """The sole right to one copy's folder. The system ends it when the process ends, however that happens."""

    def __init__(self, folder: Path) -> None:
        """Raises OSError if another window has it."""
        self.folder = folder
        # Beside the folder, so that it can be held before the folder is made and until the folder is gone.
        self._lock = FileLock(f"{folder}.lock", blocking=False, thread_local=False)
        self._lock.acquire()

    def release(self) -> None:
        self._lock.release()

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.release()
        if not self.folder.exists():
            with suppress(OSError):
                Path(self._lock.lock_file).unlink()


class Autosave:
    """This window's copy of its unsaved work. It is private, so it keeps what edits removed, and full paths."""

    def __init__(self) -> None:
        self._claim: Claim | None = None
        self._writing = threading.Lock()
        self._closed = False

    def keep(self, work: Workspace | None) -> None:
        """Replace the copy. None removes it."""
        with self._writing:
            if work is not None and not self._closed:
                self._write(work)
            elif self._claim is not None:
                self._claim.discard()
                self._claim = None

    def _write(self, work: Workspace) -> None:
        from ..project import save_project

        try:
            _root().mkdir(mode=0o700, parents=True, exist_ok=True)
            self._claim = self._claim or Claim(_root() / uuid.uuid4().hex)
            self._claim.folder.mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise DataError(f"Cannot write {_root()}: {error.strerror}.") from error
        save_project(work.as_project(), self._claim.folder / _PROJECT, keep_removed=True, keep_paths=True)
        label = {"name": work.name, "project": str(work.project_path or ""), "revision": work.revision}
        with atomic_write(self._claim.folder / _LABEL) as stream:
            stream.write(json.dumps(label).encode())

    def close(self) -> None:
        self._closed = True
        self.keep(None)


@dataclass(frozen=True)
class Orphan:
    """Work that was autosaved by an app that did not close in order. No other window is offered it while claimed."""

    claim: Claim
    name: str
    project_path: Path | None
    revision: str | None
    saved: datetime

    def read(self) -> Workspace:
        work = Workspace.from_file(self.claim.folder / _PROJECT)
        return replace(work, project_path=self.project_path, revision=self.revision)


def orphans() -> list[Orphan]:
    """Newest first, each claimed for the caller. Folders that hold no finished copy are cleared away."""
    found = []
    for folder in _root().glob("*/"):
        try:
            claim = Claim(folder)
        except OSError:
            continue
        if not (folder / _PROJECT).exists():
            claim.discard()
            continue
        name, project, revision = "your data", "", None
        with suppress(OSError, ValueError, KeyError, TypeError):
            label = json.loads((folder / _LABEL).read_bytes())
            name, project, revision = label["name"], label["project"], label.get("revision")
        saved = datetime.fromtimestamp((folder / _PROJECT).stat().st_mtime)
        found.append(Orphan(claim, name, Path(project) if project else None, revision, saved))
    return sorted(found, key=lambda orphan: orphan.saved, reverse=True)


def _root() -> Path:
    return user_folder("state") / "autosave"
