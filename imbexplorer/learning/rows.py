"""Typed rows: what samplers take and return, and classifiers learn from."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..core.arrays import Array
from .matrix import Matrix

if TYPE_CHECKING:
    from .encoding import Encoding


class Origin(IntEnum):
    ORIGINAL = 0
    COPY = 1
    SYNTHETIC = 2


@dataclass(frozen=True, eq=False)
class Rows:
    """Rows under one fold's encoding. The arrays are shared between cells, so never write into them."""

    encoding: Encoding
    numbers: Array  # (n, numeric) scaled, float32 in a study; NaN is missing.
    codes: Array  # (n, nominal) int32; -1 is missing.
    y: Array  # (n,) int32 index into the labels.
    weights: Array | None
    groups: Array | None
    origin: Array  # (n,) int8 Origin.
    parents: Array  # (n, 2) int32 positions in the data set, -1 for none. An original row's first is itself.
    source: Matrix  # What the rows were encoded from.
    places: Array  # (n,) rows of the source. A new row has that of the row that it was made from.
    ranks: Callable[[], Array] | None = None  # Each source row's turn in WEKA's cross-validation, worked out on demand.

    def __len__(self) -> int:
        return len(self.y)

    @property
    def labels(self) -> tuple[str, ...]:
        return self.encoding.schema.labels

    @cached_property
    def counts(self) -> Array:
        """Rows per class; a class may have none in a fold."""
        return np.bincount(self.y, minlength=len(self.labels))

    @cached_property
    def view(self) -> Array:
        """The imputed, scaled, one-hot rows, for distances and for most classifiers."""
        return self.encoding.view(self.numbers, self.codes)

    @cached_property
    def raw(self) -> Matrix:
        """The same rows in their own units: unscaled float64, exactly as in the data set, with nothing imputed."""
        numbers = self.encoding.exact(self.numbers, self.source, self.places)
        return Matrix(self.encoding.schema, numbers, self.codes, self.y, self.parents[:, 0], self.weights, self.groups)

    @cached_property
    def order(self) -> Array:
        """Indices that put the rows as WEKA would meet them. Rows that our own samplers added come last."""
        if self.ranks is None:
            return np.arange(len(self))
        return np.lexsort((self.ranks()[self.places], self.origin != Origin.ORIGINAL.value))

    @cached_property
    def raw_in_order(self) -> Matrix:
        return self.raw if self.ranks is None else self.raw.take(self.order)

    def take(self, index: Array | slice) -> Rows:
        def pick(values: Array) -> Array:
            return values[index] if isinstance(index, slice) or index.dtype == bool else values.take(index, axis=0)

        return Rows(
            self.encoding,
            pick(self.numbers),
            pick(self.codes),
            pick(self.y),
            None if self.weights is None else pick(self.weights),
            None if self.groups is None else pick(self.groups),
            pick(self.origin),
            pick(self.parents),
            self.source,
            pick(self.places),
            self.ranks,
        )

    def without_weightless(self) -> Rows:
        return self if self.weights is None or self.weights.all() else self.take(self.weights > 0)

    def reweighted(self, factors: Array) -> Rows:
        """The same rows with each weight multiplied by its factor."""
        rows = replace(self, weights=factors if self.weights is None else self.weights * factors)
        if "view" in self.__dict__:
            rows.__dict__["view"] = self.view
        return rows

    def prepared_anew(self, train: Array, held: Array) -> tuple[Rows, Rows]:
        """The rows at `train` and at `held`, under a preparation that has seen only the former."""
        assert not self.origin.any(), "Only untouched rows can be prepared again."
        encoding = self.encoding.fit(self.source, self.places[train], self.encoding.preparation)
        training, judged = (encoding.rows(self.source, self.places[index]) for index in (train, held))
        return replace(training, ranks=self.ranks), replace(judged, ranks=self.ranks)
