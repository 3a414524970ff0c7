"""What is remembered from one run of the app to the next."""

import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from ..core.errors import DataError
from ..core.files import atomic_write
from ..core.folders import user_folder

MOST_RECENT_FILES = 8


@dataclass
class Preferences:
    workers: int = 0  # 0 follows the cores and the free memory.
    cluster: str = ""  # A Dask scheduler's address.
    theme: str = "system"
    figure_columns: int = 2  # Of a copied or saved figure; 0 keeps it as on screen.
    recent: list[str] = field(default_factory=list)
    folders: dict[str, str] = field(default_factory=dict)  # The last used, for "open" and for "save".
    layout: dict[str, str] = field(default_factory=dict)  # Geometry of the window and its splitters.

    @classmethod
    def load(cls) -> "Preferences":
        """A damaged file must not stop the app: what cannot be read keeps its default."""
        preferences = cls()
        with suppress(OSError, ValueError, AttributeError):
            saved = json.loads(_path().read_bytes())
            for name, default in asdict(preferences).items():
                if type(saved.get(name)) is type(default):
                    setattr(preferences, name, saved[name])
        return preferences

    def save(self) -> None:
        """On a full or read-only disk they last until the app closes."""
        with suppress(OSError, DataError):
            _path().parent.mkdir(parents=True, exist_ok=True)
            with atomic_write(_path()) as stream:
                stream.write(json.dumps(asdict(self), indent=1).encode())

    def remember(self, path: Path) -> None:
        self.recent = list(dict.fromkeys([os.path.abspath(path), *self.recent]))[:MOST_RECENT_FILES]


def _path() -> Path:
    return user_folder("config") / "preferences.json"


def log_path() -> Path:
    return user_folder("log") / "imbexplorer.log"
