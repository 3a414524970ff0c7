"""A data set as the plain arrays that workers receive."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.arrays import Array
from .state import stored


@stored("schema")
@dataclass(frozen=True)
class Schema:
    """Names of what a matrix holds."""

    numeric: tuple[str, ...]
    nominal: tuple[str, ...]
    levels: tuple[tuple[str, ...], ...]  # The labels of each nominal attribute.
    labels: tuple[str, ...]  # The classes that have rows, in declared order.
    dates: frozenset[str] = frozenset()  # Numeric attributes that hold seconds since 1970.
    declared: tuple[str, ...] = ()  # All class labels, with or without rows, as WEKA numbers them.
    order: tuple[str, ...] = ()  # All the attributes, selected or not, in the data's order.


@dataclass(frozen=True, eq=False)
class Matrix:
    """The used attributes of the rows that have a class. Nothing in it is learned from data."""

    schema: Schema
    numbers: Array  # (n, numeric) float64 in the data's own units; NaN is missing.
    codes: Array  # (n, nominal) int32; -1 is missing.
    y: Array  # (n,) int32 index into schema.labels.
    positions: Array  # (n,) where each row stands in its data set.
    weights: Array | None = None
    groups: Array | None = None

    def __len__(self) -> int:
        return len(self.y)

    @cached_property
    def counts(self) -> Array:
        return np.bincount(self.y[self.y >= 0], minlength=len(self.schema.labels))
