"""A data set as the plain arrays that workers receive."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.arrays import Array
from .state import stored
from .words import WordCounts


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
    texts: tuple[str, ...] = ()  # Attributes that are used as words. An encoding turns them into the next.
    words: int = 0  # How many of the numeric attributes, at their end, are weights of words.

    @property
    def columns_in_order(self) -> Array:
        """The attributes in the data's order, as indices into the numeric ones followed by the nominal ones."""
        columns = {name: column for column, name in enumerate((*self.numeric, *self.nominal))}
        return np.array([columns[name] for name in self.order or columns if name in columns], np.intp)

    @property
    def all_labels(self) -> tuple[str, ...]:
        """The classes that WEKA counts: the declared ones, then any that only a test file has."""
        return tuple(dict.fromkeys((*self.declared, *self.labels)))

    @property
    def label_places(self) -> Array:
        """Where each of `labels` stands in `all_labels`."""
        places = {label: place for place, label in enumerate(self.all_labels)}
        return np.array([places[label] for label in self.labels], np.int32)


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
    texts: Array | None = None  # (n, texts) objects; a missing text is empty.
    times: Array | None = None  # (n,) float64, where rows are split by time; NaN is missing.

    def __len__(self) -> int:
        return len(self.y)

    @cached_property
    def counts(self) -> Array:
        return np.bincount(self.y[self.y >= 0], minlength=len(self.schema.labels))

    @cached_property
    def word_counts(self) -> tuple[WordCounts, ...]:
        return () if self.texts is None else tuple(map(WordCounts.of, self.texts.T))

    @property
    def row_weights(self) -> Array:
        """A float64 weight for every row, also where there are none."""
        return np.ones(len(self)) if self.weights is None else self.weights.astype(np.float64)

    def take(self, index: Array) -> Matrix:
        arrays = self.numbers, self.codes, self.y, self.positions
        optional = self.weights, self.groups, self.texts, self.times
        weights, groups, texts, times = (None if values is None else values[index] for values in optional)
        numbers, codes, y, positions = (values.take(index, axis=0) for values in arrays)
        return Matrix(self.schema, numbers, codes, y, positions, weights, groups, texts, times)
