"""Typed rows: what samplers take and return, and classifiers learn from."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..core.arrays import Array

if TYPE_CHECKING:
    from .encoding import Encoding
    from .matrix import Matrix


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
    source: Matrix | None = None  # What the rows were encoded from, until a sampler makes new ones.
    places: Array | None = None  # (n,) rows of the source.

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
            None if self.places is None else pick(self.places),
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
        assert self.source is not None and self.places is not None, "Only untouched rows can be prepared again."
        encoding = self.encoding.fit(self.source, self.places[train], self.encoding.preparation)
        return encoding.rows(self.source, self.places[train]), encoding.rows(self.source, self.places[held])
