"""Numeric and nominal attributes side by side in the data's order, in which the first of equally good ones wins."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...core.arrays import Array
from ...core.wording import count_text
from ...learning.matrix import Matrix, Schema
from ..description import date_text, significant


@dataclass(frozen=True)
class Attribute:
    name: str
    column: int  # Among the numeric attributes followed by the nominal ones.
    labels: tuple[str, ...] | None
    is_date: bool

    @property
    def levels(self) -> int:
        """0 for a numeric attribute."""
        return 0 if self.labels is None else max(1, len(self.labels))

    def values(self, matrix: Matrix) -> Array:
        """As float64, with NaN for missing. A label is its position."""
        if self.labels is None:
            return matrix.numbers[:, self.column]
        codes = matrix.codes[:, self.column - matrix.numbers.shape[1]]
        return np.where(codes < 0, np.nan, codes)

    def text(self, value: float, digits: int = 6) -> str:
        if self.labels is not None:
            return self.labels[int(value)]
        if self.is_date:
            return date_text(value)
        return significant(value) if 0 < abs(value) < 10 ** (1 - digits) else count_text(value, digits)


def attributes_of(schema: Schema) -> list[Attribute]:
    names, labels = (*schema.numeric, *schema.nominal), [None] * len(schema.numeric) + list(schema.levels)
    return [Attribute(names[j], j, labels[j], names[j] in schema.dates) for j in schema.columns_in_order.tolist()]


def values_and_levels(matrix: Matrix) -> tuple[Array, Array]:
    """A row of values for each attribute, and each one's number of labels."""
    attributes = attributes_of(matrix.schema)
    values = np.array([attribute.values(matrix) for attribute in attributes], np.float64)
    return values, np.array([attribute.levels for attribute in attributes], np.int64)
