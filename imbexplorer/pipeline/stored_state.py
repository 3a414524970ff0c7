"""Fitted state as JSON and arrays, and back. Reading builds only the classes that `learning.state` lists."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import fields
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..learning.state import STORED


class NotStorable(Exception):
    """Holds the object that is neither plain data nor of a stored class."""


def to_json(value: Any, store_array: Callable[[Array], str]) -> Any:
    """Lists and plain values stand for themselves. All else becomes an object whose first key says what it is."""
    names = {cls: name for name, cls in STORED.items()}

    def convert(value: Any) -> Any:
        match value:
            case np.ndarray() | np.generic() if value.dtype.kind in "biuf":
                return {"array" if isinstance(value, np.ndarray) else "scalar": store_array(np.asarray(value))}
            case float() if not math.isfinite(value):
                return {"number": str(value)}
            case None | bool() | int() | float() | str():
                return value
            case list():
                return list(map(convert, value))
            case tuple():
                return {"tuple": list(map(convert, value))}
            case frozenset():
                return {"set": list(map(convert, sorted(value)))}
            case dict():
                return {"map": [[convert(key), convert(item)] for key, item in value.items()]}
        if type(value) not in names:
            raise NotStorable(value)
        return {"object": names[type(value)], "fields": {name: convert(item) for name, item in _fields(value).items()}}

    return convert(value)


def from_json(stored: Any, load_array: Callable[[str], Array]) -> Any:
    """Raises an error of a built-in type if `stored` is not what `to_json` gives."""

    def convert(stored: Any) -> Any:
        match stored:
            case list():
                return list(map(convert, stored))
            case {"array": str(name)}:
                return load_array(name)
            case {"scalar": str(name)}:
                return load_array(name)[()]
            case {"number": str(text)}:
                return float(text)
            case {"tuple": list(items)}:
                return tuple(map(convert, items))
            case {"set": list(items)}:
                return frozenset(map(convert, items))
            case {"map": list(pairs)}:
                return {convert(key): convert(item) for key, item in pairs}
            case {"object": str(name), "fields": dict(given)} if name in STORED:
                return STORED[name](**{field: convert(item) for field, item in given.items()})
            case dict():
                raise ValueError(f"it holds a part of an unknown kind, {str(stored.get('object'))[:40]}")
        return stored

    return convert(stored)


def stored_objects(value: Any) -> Iterator[Any]:
    """Every object of a stored class within `value`, the innermost first."""
    if isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            if not isinstance(item, str | int | float):
                yield from stored_objects(item)
    elif type(value) in STORED.values():
        yield from stored_objects(_fields(value))
        yield value


def _fields(value: Any) -> dict[str, Any]:
    return {field.name: getattr(value, field.name) for field in fields(value)}
