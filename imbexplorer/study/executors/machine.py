"""What this computer has."""

import os
from functools import cache
from importlib import metadata

import psutil

from ...core.version import __version__

_WORKER_BYTES = 400e6
_MOST_WORKERS = 16  # By default; beyond this, start-up outweighs what a study gains.


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def free_memory() -> float:
    return float(psutil.virtual_memory().available)


def default_workers() -> int:
    return max(1, min(cores(), _MOST_WORKERS, int(free_memory() / _WORKER_BYTES)))


@cache
def library_versions(*others: str) -> dict[str, str]:
    """Of what the catalogue's own methods depend on, and of `others`."""
    libraries = ("scikit-learn", *others, "numpy", "scipy")
    return {"imbexplorer": __version__} | {name: metadata.version(name) for name in libraries}
