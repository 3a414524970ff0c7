"""How much each attribute moves a row's score, for any fitted pipeline.

Shapley values by sampling (Štrumbelj and Kononenko, 2014): start from a usual row, give it the row's own values one
attribute at a time, and average each attribute's step over random orders, each also run backwards.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array, blocks
from ..learning.encoding import Encoding
from ..learning.matrix import Matrix
from ..learning.state import stored

_BLOCK_CELLS = 1 << 21


@stored("usual")
@dataclass(frozen=True, eq=False)
class Usual:
    """Summaries of the training rows, for the attributes that the model sees. They hold no row."""

    medians: Array
    shares: tuple[Array, ...]  # Of each nominal attribute's labels.

    @classmethod
    def of(cls, matrix: Matrix, encoding: Encoding) -> Usual:
        measured = encoding.numeric_columns[encoding.numeric_columns < matrix.numbers.shape[1]]
        medians = np.zeros(len(encoding.numeric_columns))  # A usual row has no words, so reasons are words that occur.
        medians[: len(measured)] = [_median(matrix.numbers[:, j], matrix.weights) for j in measured]
        tallies = (
            np.bincount(matrix.codes[:, j] + 1, matrix.weights, len(matrix.schema.levels[j]) + 1)[1:]
            for j in encoding.nominal_columns
        )
        return cls(medians, tuple(tally / (tally.sum() or 1) for tally in tallies))

    def check(self, encoding: Encoding) -> None:
        expected = [(len(levels),) for levels in encoding.schema.levels]
        if self.medians.shape != (len(encoding.schema.numeric),) or [each.shape for each in self.shares] != expected:
            raise ValueError("the usual values do not fit the attributes")

    def rows(self, count: int, rng: np.random.Generator) -> Array:
        """Medians, then label codes that come as often as they do in training."""
        points = (np.arange(count) + 0.5) / count
        codes = [each.cumsum().searchsorted(points) if each.any() else np.full(count, -1) for each in self.shares]
        return np.column_stack([np.tile(self.medians, (count, 1)), *map(rng.permutation, codes)])


def shapley_values(score: Callable[[Array], Array], values: Array, usual: Usual, orders: int) -> Array:
    """A column for each attribute. `values` are numbers, then label codes; `score` takes rows of the same form.

    All rows get the same orders, so a row's answer does not depend on the others.
    """
    rng, attributes = np.random.default_rng(0), values.shape[1]
    starts = usual.rows(orders, rng)
    turns = [rng.permutation(attributes) for _ in range(orders // 2)]
    totals = np.zeros(values.shape)
    for start, at_start, order in zip(starts, score(starts), [*turns, *(turn[::-1] for turn in turns)], strict=True):
        differs = (values != start) & ~(np.isnan(values) & np.isnan(start))
        turn_of = np.argsort(order)
        for block in blocks(len(values), attributes * max(1, round(differs.sum() / len(values))), _BLOCK_CELLS):
            row, turn = np.nonzero(differs[block][:, order])  # An equal value moves nothing, so it takes no step.
            if len(row):
                after = score(np.where(turn_of <= turn[:, None], values[block][row], start))
                before = np.where(np.diff(row, prepend=-1) > 0, at_start, np.roll(after, 1))
                totals[block][row, order[turn]] += after - before
    return totals / orders


def _median(values: Array, weights: Array | None) -> float:
    known = ~np.isnan(values) if weights is None else ~np.isnan(values) & (weights > 0)
    if not known.any():
        return np.nan
    return float(
        np.quantile(values[known], 0.5, method="inverted_cdf", weights=None if weights is None else weights[known])
    )
