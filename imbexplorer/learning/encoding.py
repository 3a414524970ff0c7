"""Words, selection, scaling, imputation and one-hot coding, fitted on training rows only."""

from __future__ import annotations

import warnings
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..core.arrays import CACHE_CELLS, Array, blocks
from .matrix import Matrix, Schema
from .preparation import Preparation
from .rows import Rows
from .selection import best_attributes
from .state import check_indices, stored
from .words import Vocabulary

MAX_ONE_HOT = 200  # Per attribute; rarer labels share the all-zero code.
_CENTRE_SAMPLE = 512
_WORD_CELLS = 1 << 21  # Each call for the weights of words has a cost of its own.
LARGEST_SCALED = 1e12  # Keeps squared distances finite in float32.
_TWO_LABEL_STEP = np.sqrt(2)  # So that any two labels are equally far apart, with one column or many.


@stored("encoding")
@dataclass(frozen=True, eq=False)
class Encoding:
    """scaled = (value - centre) / scale. `schema` names only the selected attributes."""

    preparation: Preparation
    schema: Schema
    numeric_columns: Array  # Where the selected attributes stand in the matrix, whose words follow its numbers.
    nominal_columns: Array
    centre: Array
    scale: Array
    fill: Array  # Scaled stand-ins for missing numbers.
    whole: Array  # True where every training value is a whole number.
    modes: Array  # Stand-ins for missing codes.
    hot_codes: tuple[Array, ...]  # For each nominal attribute, the codes that get a column in the view.
    hot_values: Array  # For each nominal attribute, what its columns hold in place of 1.
    vocabularies: tuple[Vocabulary, ...] = ()

    @classmethod
    def fit(cls, matrix: Matrix, train: Array, preparation: Preparation) -> Encoding:
        vocabularies = tuple(
            Vocabulary.fit(name, counted, train, preparation.vocabulary)
            for name, counted in zip(matrix.schema.texts, matrix.word_counts, strict=True)
        )
        every = _with_words(matrix.schema, vocabularies)
        numeric, nominal = _selected(matrix, train, preparation.select, every, vocabularies)
        measured = numeric[numeric < len(every.numeric) - every.words]
        schema = replace(
            every,
            numeric=tuple(every.numeric[j] for j in numeric),
            words=len(numeric) - len(measured),
            nominal=tuple(matrix.schema.nominal[j] for j in nominal),
            levels=tuple(matrix.schema.levels[j] for j in nominal),
        )
        weights = None if matrix.weights is None else matrix.weights[train]
        # Words are not scaled: a text already has length 1, and scaling would make its rarest words count most.
        centre, scale, fill, whole = (
            np.append(fitted, np.full(schema.words, unscaled, fitted.dtype))
            for fitted, unscaled in zip(
                _fit_numbers(matrix, train, measured, preparation, weights), (0, 1, 0, 0), strict=True
            )
        )
        codes = _gather(matrix.codes, train, nominal)
        tallies = [np.bincount(column + 1, weights, minlength=2)[1:] for column in codes.T]
        modes = np.array([tally.argmax() for tally in tallies], dtype=np.int32)
        seen = [np.sort(np.argsort(-t, kind="stable")[: min(np.count_nonzero(t), MAX_ONE_HOT)]) for t in tallies]
        hot_codes = tuple(labels if len(labels) > 2 else labels[1:] for labels in seen)
        hot_values = np.array([1.0 if len(labels) > 2 else _TWO_LABEL_STEP for labels in seen])
        return cls(
            preparation,
            schema,
            numeric,
            nominal,
            centre,
            scale,
            fill,
            whole,
            modes,
            hot_codes,
            hot_values,
            vocabularies,
        )

    def check(self, encoding: Encoding) -> None:
        per_number = self.numeric_columns, self.centre, self.scale, self.fill, self.whole
        if {each.shape for each in per_number} != {(len(self.schema.numeric),)} or not (self.scale > 0).all():
            raise ValueError("the scaling does not fit the attributes")
        for codes, mode, levels in zip(self.hot_codes, self.modes, self.schema.levels, strict=True):
            check_indices(np.append(codes, mode), max(1, len(levels)))
            if len(codes) > 1 and (mode not in codes or (np.diff(codes) <= 0).any()):
                raise ValueError("the one-hot columns do not fit the labels")

    def rows(self, matrix: Matrix, index: Array, dtype: Any = np.float32) -> Rows:
        """Encode the matrix rows at `index`."""
        numbers = np.empty((len(index), len(self.centre)), dtype)
        for block in blocks(len(index), len(self.centre), _WORD_CELLS if matrix.schema.texts else CACHE_CELLS):
            self._scale(self._numbers(matrix, index[block]), out=numbers[block])
        parents = np.full((len(index), 2), -1, np.int32)
        parents[:, 0] = matrix.positions[index]
        return Rows(
            self,
            numbers,
            _gather(matrix.codes, index, self.nominal_columns),
            matrix.y[index],
            None if matrix.weights is None else matrix.weights[index],
            None if matrix.groups is None else matrix.groups[index],
            np.zeros(len(index), np.int8),
            parents,
            matrix,
            index,
        )

    def _numbers(self, matrix: Matrix, index: Array) -> Array:
        if matrix.texts is None:
            return _gather(matrix.numbers, index, self.numeric_columns)
        return _numbers_and_words(matrix, index, self.vocabularies).take(self.numeric_columns, axis=1)

    def _scale(self, values: Array, out: Array) -> Array:
        """`values` is overwritten."""
        values -= self.centre
        values *= 1 / self.scale
        return np.clip(values, -LARGEST_SCALED, LARGEST_SCALED, out=out)

    def exact(self, numbers: Array, matrix: Matrix, index: Array) -> Array:
        """Scaled numbers in the data's own units. Those that still are what `matrix` has at `index` come from there."""
        values = self._numbers(matrix, index)
        for block in blocks(*numbers.shape):
            scaled = numbers[block]
            changed = self._scale(values[block].copy(), out=np.empty_like(scaled)) != scaled
            if changed.any():
                np.copyto(values[block], self.unscale(scaled), where=changed)
        return values

    def unscale(self, numbers: Array) -> Array:
        """Scaled numbers in the data's own units, as float64."""
        values: Array = numbers * self.scale + self.centre
        values[:, self.whole] = np.rint(values[:, self.whole])
        return values

    def round_whole(self, numbers: Array) -> None:
        """Move new rows' values in whole-number attributes to the nearest whole number, in place."""
        if self.whole.any():
            centre, scale = self.centre[self.whole], self.scale[self.whole]
            numbers[:, self.whole] = (np.rint(numbers[:, self.whole] * scale + centre) - centre) * (1 / scale)

    def imputed(self, numbers: Array) -> Array:
        if not numbers.size or not np.isnan(numbers.min()):
            return numbers
        return np.where(np.isnan(numbers), self.fill.astype(numbers.dtype), numbers)

    def view(self, numbers: Array, codes: Array) -> Array:
        """The numeric attributes, imputed, followed by the one-hot columns."""
        if self.width == numbers.shape[1] > 0:
            return self.imputed(numbers)
        view = np.zeros((len(numbers), self.width), numbers.dtype)
        for block in blocks(len(view), self.width, 1 << 19):
            view[block, : numbers.shape[1]] = self.imputed(numbers[block])
            columns, values = self.hot_cells(codes[block])
            view[block].reshape(-1)[(columns + self.width * np.arange(len(columns))[:, None])[values > 0]] = values[
                values > 0
            ]
        return view

    def hot_cells(self, codes: Array) -> tuple[Array, Array]:
        """For each code, its column in the view and the value there, which is 0 for a label without a column."""
        starts, columns, values = self._lookup
        slots = codes + starts
        return columns.take(slots), values.take(slots)

    @cached_property
    def width(self) -> int:
        """Columns in the view. With nothing to show it has one of zeros, which every estimator accepts."""
        return max(1, len(self.centre) + sum(map(len, self.hot_codes)))

    @cached_property
    def view_columns(self) -> tuple[tuple[str, str | None], ...]:
        """The attribute behind each view column, with its label if it is nominal."""
        nominal = zip(self.schema.nominal, self.schema.levels, self.hot_codes, strict=True)
        hot = [(name, levels[code]) for name, levels, codes in nominal for code in codes]
        return (*((name, None) for name in self.schema.numeric), *hot)

    @cached_property
    def _lookup(self) -> tuple[Array, Array, Array]:
        sizes = np.array([max(1, len(levels)) + 1 for levels in self.schema.levels], dtype=np.intp)
        starts = np.cumsum(sizes) - sizes + 1  # The slot before each start serves the missing code.
        columns, values = np.zeros(sizes.sum(), np.int32), np.zeros(sizes.sum(), np.float32)
        first = len(self.centre)
        for start, codes, value, mode in zip(starts, self.hot_codes, self.hot_values, self.modes, strict=True):
            columns[start + codes] = first + np.arange(len(codes))
            values[start + codes] = value
            columns[start - 1], values[start - 1] = columns[start + mode], values[start + mode]
            first += len(codes)
        return starts, columns, values


def _with_words(schema: Schema, vocabularies: tuple[Vocabulary, ...]) -> Schema:
    if not vocabularies:
        return schema
    columns = {each.attribute: each.column_names for each in vocabularies}
    words = [name for names in columns.values() for name in names]
    order = tuple(name for attribute in schema.order for name in columns.get(attribute, [attribute]))
    return replace(schema, numeric=(*schema.numeric, *words), order=order, texts=(), words=len(words))


def _numbers_and_words(matrix: Matrix, index: Array, vocabularies: tuple[Vocabulary, ...]) -> Array:
    words = (each.weights(counted, index) for each, counted in zip(vocabularies, matrix.word_counts, strict=True))
    return np.hstack([matrix.numbers[index], *words])


def _selected(
    matrix: Matrix, train: Array, keep: int | None, every: Schema, vocabularies: tuple[Vocabulary, ...]
) -> tuple[Array, Array]:
    """Each word counts as an attribute."""
    if keep is None:
        return np.arange(len(every.numeric)), np.arange(len(every.nominal))
    if vocabularies:
        numbers = _numbers_and_words(matrix, train, vocabularies)
        matrix, train = replace(matrix.take(train), schema=every, numbers=numbers, texts=None), np.arange(len(train))
    return best_attributes(matrix, train, keep)


def _gather(values: Array, index: Array, columns: Array) -> Array:
    picked = values.take(index, axis=0)
    return picked if len(columns) == values.shape[1] else picked.take(columns, axis=1)


def _fit_numbers(
    matrix: Matrix, train: Array, columns: Array, preparation: Preparation, weights: Array | None
) -> tuple[Array, Array, Array, Array]:
    centre = _typical(matrix, train, columns)
    total, first, second = np.zeros((3, len(columns)))
    whole = np.ones(len(columns), bool)
    for block in blocks(len(train), len(columns)):
        values = _gather(matrix.numbers, train[block], columns)
        weight = np.ones(len(values)) if weights is None else weights[block]
        whole[whole] = ~(np.abs(values[:, whole] - np.rint(values[:, whole])) > 0).any(axis=0)
        values -= centre
        total += weight.sum()
        if (missing := np.isnan(values)).any():
            values[missing] = 0
            total -= weight @ missing
        first += weight @ values
        second += weight @ np.square(values, out=values)
    total[total <= 0] = np.inf
    fill = first / total
    scale = np.sqrt(np.maximum(second / total - fill**2, 0))
    if (preparation.impute, preparation.scale) != ("mean", "standard"):
        low, lower, median, upper, high = _quantiles(_gather(matrix.numbers, train, columns) - centre)
        fill = median if preparation.impute == "median" else fill
        spread = {"standard": scale, "range": high - low, "robust": upper - lower}[preparation.scale]
        scale = np.where(spread > 0, spread, scale)
    scale[scale == 0] = 1
    return centre, scale, fill / scale, whole


def _typical(matrix: Matrix, train: Array, columns: Array) -> Array:
    """A middle value of each column. Unlike the mean, it keeps float32 precise beside huge outliers."""
    centre = _middle(_gather(matrix.numbers, train[:: max(1, len(train) // _CENTRE_SAMPLE)], columns))
    if (unseen := np.isnan(centre)).any():
        centre[unseen] = _middle(matrix.numbers[np.ix_(train, columns[unseen])])
    return np.nan_to_num(centre)


def _middle(values: Array) -> Array:
    values.sort(axis=0)
    middle: Array = values[np.count_nonzero(~np.isnan(values), axis=0) // 2, np.arange(values.shape[1])]
    return middle


def _quantiles(values: Array) -> Array:
    if not values.size:
        return np.zeros((5, values.shape[1]))
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # A column may be wholly missing.
        quantiles: Array = np.nanquantile(values, [0, 0.25, 0.5, 0.75, 1], axis=0)
    return np.nan_to_num(quantiles)
