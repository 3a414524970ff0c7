"""Fitted state that a model file can hold.

A stored class is a frozen dataclass whose fields hold only arrays, numbers, text, None, other stored objects, and
lists, tuples or dicts of these. Its stored name and its fields' names are part of the file format.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from ..core.arrays import Array

T = TypeVar("T")

STORED: dict[str, type[Any]] = {}


def stored(name: str) -> Callable[[type[T]], type[T]]:
    """Let model files hold this class.

    It may define `check(encoding)`, which raises ValueError if state read from a file does not fit together, and
    `holds_rows = True` if training rows can be read from it.
    """

    def register(cls: type[T]) -> type[T]:
        STORED[name] = cls
        return cls

    return register


def check_indices(indices: Array, limit: int, lowest: int = 0) -> None:
    if indices.dtype.kind not in "iu" or (indices.size and not lowest <= indices.min() <= indices.max() < limit):
        raise ValueError("an index points outside its array")
