"""Tests of a model read from a file. Each raises ValueError, so that damaged state never reaches `predict`."""

from typing import Any

import numpy as np

from ..core.arrays import Array
from ..learning.encoding import Encoding
from ..learning.state import check_indices


def require(holds: Any, fault: str) -> None:
    if not holds:
        raise ValueError(fault)


def check_type(value: object, *kinds: type) -> None:
    require(isinstance(value, kinds), "a part of the model is of the wrong kind")


def check_floats(values: Array, *shape: int | None) -> None:
    """A size of None may be anything."""
    _check_shape(values, shape)
    require(values.dtype in (np.float32, np.float64), "an array has the wrong type")
    require(np.isfinite(values).all(), "an array holds a value that is not a number")


def check_integers(values: Array, *shape: int | None, limit: int, lowest: int = 0) -> None:
    _check_shape(values, shape)
    require(values.dtype.kind == "i", "an array has the wrong type")
    check_indices(values, limit, lowest)


def check_number(value: float, kind: type, lowest: float = -np.inf, highest: float = np.inf) -> None:
    check_type(value, int, kind)
    require(lowest <= value <= highest and abs(value) < 1e300, "a number is out of bounds")


def check_list(items: Any, kind: type) -> None:
    check_type(items, list, tuple)
    require(items, "a part of the model is missing")
    for item in items:
        check_type(item, kind)


def check_classes(classes: Array, encoding: Encoding) -> None:
    check_integers(classes, None, limit=len(encoding.schema.labels))
    require(len(classes) > 1 and (np.diff(classes) > 0).all(), "the classes are not two or more, in order")


def check_tree(inner: Array, left: Array, right: Array) -> None:
    """Every node but the first has one parent, which comes before it. So every descent ends in a leaf."""
    parents, children = np.tile(np.flatnonzero(inner), 2), np.concatenate([left[inner], right[inner]])
    whole = len(inner) and np.array_equal(np.sort(children), np.arange(1, len(inner)))
    require(whole and (children > parents).all(), "the nodes do not form a tree")


def _check_shape(values: Array, shape: tuple[int | None, ...]) -> None:
    check_type(values, np.ndarray)
    fits = values.ndim == len(shape) and all(want in (None, has) for want, has in zip(shape, values.shape, strict=True))
    require(fits, "an array has the wrong shape")
