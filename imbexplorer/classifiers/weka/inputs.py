"""Attributes as the columns of numbers that WEKA's Logistic, SMO and MultilayerPerceptron learn from."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ...core.arrays import Array
from ...learning.encoding import Encoding
from ...learning.matrix import Matrix, Schema
from ...learning.state import stored
from ..checks import check_floats, check_integers, require
from ..description import SECONDS_PER_DAY

IMPUTED = "A missing value counts as the mean, or the commonest label, of the training rows."
_LARGEST = 1e12  # Of a scaled value, so that no kernel overflows on a wild test row.


@stored("weka-inputs")
@dataclass(frozen=True, eq=False)
class Inputs:
    """A column for each number and each declared label, in the data's order; of two labels only the second has one."""

    attributes: Array  # Each column's attribute, among the numeric ones followed by the nominal ones.
    codes: Array  # The label that it marks with 1, or -1 for a number.
    fill: Array  # What stands in for a missing value, before scaling.
    centre: Array
    scale: Array  # input = (value - centre) / scale, or 0 where the scale is 0.

    def __len__(self) -> int:
        return len(self.attributes)

    def of(self, data: Matrix) -> Array:
        values = _columns(data, self.attributes, self.codes)
        np.copyto(values, self.fill, where=np.isnan(values))
        values -= self.centre
        values /= self._divisors
        return np.clip(values, -_LARGEST, _LARGEST, out=values)

    def take(self, columns: Array) -> Inputs:
        return Inputs(*(each[columns] for each in (self.attributes, self.codes, self.fill, self.centre, self.scale)))

    def names(self, schema: Schema) -> list[str]:
        names = []
        for attribute, code in zip(self.attributes, self.codes, strict=True):
            name = (*schema.numeric, *schema.nominal)[attribute]
            if code >= 0:
                name = f"{name} = {(schema.levels[attribute - len(schema.numeric)] or '?')[code]}"
            elif name in schema.dates:
                name = f"{name} (days since 1970)"
            names.append(name)
        return names

    def in_own_units(self, weights: Array, schema: Schema) -> Array:
        """Weights (1 + columns, outputs), the constant first, that give the same sums from unscaled values."""
        slopes = weights[1:] / self._divisors[:, None]
        constant = weights[0] - self.centre @ slopes
        dates = [column for column, name in enumerate(schema.numeric) if name in schema.dates]
        slopes[np.isin(self.attributes, dates)] *= SECONDS_PER_DAY
        return np.vstack([constant, slopes])

    def check(self, encoding: Encoding) -> None:
        schema = encoding.schema
        limits = np.array([0] * len(schema.numeric) + [max(1, len(levels)) for levels in schema.levels])
        check_integers(self.attributes, None, limit=len(limits))
        check_integers(self.codes, len(self), limit=limits.max(initial=0), lowest=-1)
        limits = limits[self.attributes]
        require(((self.codes < limits) & ((self.codes < 0) == (limits == 0))).all(), "an input marks no label")
        for values in (self.fill, self.centre, self.scale):
            check_floats(values, len(self))

    @property
    def _divisors(self) -> Array:
        return np.where(self.scale == 0, np.inf, self.scale)


def around_midrange(data: Matrix) -> Inputs:
    """From -1 to 1, with 0 for a missing value. A constant column stays, unscaled."""
    attributes, codes = _layout(data.schema)
    values = _columns(data, attributes, codes)
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    centre, scale = np.nan_to_num(high / 2 + low / 2), np.nan_to_num(np.where(high == low, 1, high / 2 - low / 2))
    return Inputs(attributes, codes, centre, centre, scale)


def normalised(data: Matrix) -> Inputs:
    """Imputed, and from 0 to 1."""
    inputs, values = _imputed(data)
    return replace(inputs, centre=values.min(axis=0), scale=np.ptp(values, axis=0))


def standardised(data: Matrix) -> Inputs:
    """Imputed, with weighted mean 0 and standard deviation 1."""
    inputs, values = _imputed(data)
    weights, span = data.row_weights, np.ptp(values, axis=0)
    centre = weights @ values / weights.sum()
    squares = weights @ ((values - centre) / span) ** 2  # Over the span, so that no square overflows.
    degrees = weights.sum() - 1 if weights.sum() > 1 else weights.sum()
    return replace(inputs, centre=centre, scale=span * np.sqrt(squares / degrees))


def with_constant(values: Array) -> Array:
    return np.column_stack([np.ones(len(values)), values])


def weighted_sums(values: Array, weights: Array) -> Array:
    """For weights with the constant first. A matrix product might round equal rows differently, and break their tie."""
    sums: Array = weights[0] + np.einsum("ij,kj->ik", values, np.ascontiguousarray(weights[1:].T))
    return sums


def spanned_directions(values: Array) -> Array:
    """Orthonormal columns that span the rows. Penalised weights lie among them, so fewer need to be solved for."""
    wide = len(values) < values.shape[1]
    squares, directions = np.linalg.eigh(values @ values.T if wide else values.T @ values)
    kept = squares > 1e-14 * squares.max(initial=0)
    spanning: Array = values.T @ directions[:, kept] / np.sqrt(squares[kept]) if wide else directions[:, kept]
    return spanning


def _imputed(data: Matrix) -> tuple[Inputs, Array]:
    """The columns that vary, unscaled, and their values."""
    attributes, codes = _layout(data.schema)
    values, weights = _columns(data, attributes, codes), data.row_weights
    missing = np.isnan(values)
    varies = np.fmin.reduce(values) < np.fmax.reduce(values)
    values[missing] = 0
    fill = weights @ values / np.where(varies, weights @ ~missing, 1)
    modes = np.array([np.bincount(column + 1, weights, minlength=2)[1:].argmax() for column in data.codes.T], int)
    fill[codes >= 0] = modes[attributes[codes >= 0] - len(data.schema.numeric)] == codes[codes >= 0]
    np.copyto(values, fill, where=missing)
    return Inputs(attributes, codes, fill, np.zeros(len(fill)), np.ones(len(fill))).take(varies), values[:, varies]


def _layout(schema: Schema) -> tuple[Array, Array]:
    marked = [[-1]] * len(schema.numeric)
    marked += [[1] if len(levels) == 2 else list(range(max(1, len(levels)))) for levels in schema.levels]
    columns = [(attribute, code) for attribute in schema.columns_in_order for code in marked[attribute]]
    attributes, codes = np.array(columns, np.intp).reshape(-1, 2).T.copy()
    return attributes, codes


def _columns(data: Matrix, attributes: Array, codes: Array) -> Array:
    """Unscaled, with NaN for a missing value."""
    values: Array = np.hstack([data.numbers, np.where(data.codes < 0, np.nan, data.codes)]).take(attributes, axis=1)
    np.copyto(values, values == codes, where=(codes >= 0) & ~np.isnan(values))
    return values
