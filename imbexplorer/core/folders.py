"""Where the app keeps its own files."""

import os
from pathlib import Path
from typing import Literal

import platformdirs

HOME_VARIABLE = "IMBEXPLORER_HOME"  # Names one folder to use in place of the system's per-user folders.


def user_folder(kind: Literal["config", "state", "log"]) -> Path:
    if home := os.environ.get(HOME_VARIABLE):
        return Path(home) / kind
    return Path(getattr(platformdirs.PlatformDirs("imbexplorer", appauthor=False), f"user_{kind}_dir"))
