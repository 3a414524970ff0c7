"""WEKA's IBk: nearest neighbours on attributes scaled to their ranges, where ties all vote."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ...core import papers
from ...core.arrays import Array
from ...core.options import Option
from ...core.statements import Statement, When
from ...core.wording import counted
from ...learning.contracts import Context, FittedModel, Prediction
from ...learning.encoding import Encoding
from ...learning.matrix import Matrix
from ...learning.rows import Rows
from ...learning.state import stored
from ..checks import check_floats, check_integers, check_number, check_type, require
from ..description import class_counts
from .attributes import attributes_of, values_and_levels
from .base import weka_classifier


@stored("ibk")
@dataclass(frozen=True, eq=False)
class Instances:
    holds_rows: ClassVar[bool] = True

    values: Array  # (rows, attributes) in their own units.
    missing: Array  # Flat indices of the values that are missing.
    y: Array
    weights: Array
    k: int
    inverse: bool
    similarity: bool

    def predict(self, rows: Rows) -> Prediction:
        from ...learning.weka_distances import TILE, add_votes

        queries, levels = values_and_levels(rows.raw_in_order)
        nominal, trained = levels > 0, self.values.copy()
        trained.put(self.missing, np.nan)
        low, high = (_running(extreme, trained.T, queries) for extreme in (np.fmin, np.fmax))
        low[nominal], high[nominal] = 0, 1
        queries = np.ascontiguousarray(_scaled(queries, low, high).T)
        widened = np.ones(low.shape, bool)
        widened[:, 1:] = (low[:, 1:] != low[:, :-1]) | (high[:, 1:] != high[:, :-1])

        padded = np.pad(trained.T, ((0, 0), (0, -len(self.y) % TILE)), mode="edge")
        padded = padded.reshape(len(padded), -1, TILE)
        tiles = np.empty((padded.shape[1], len(padded), TILE))
        tally = np.full((len(rows), len(rows.labels)), 1 / len(self.y))
        starts = np.flatnonzero(widened.any(axis=0)).tolist()
        for start, stop in zip(starts, [*starts[1:], len(rows)], strict=False):  # Each run has the same ranges.
            for column in np.flatnonzero(widened[:, start]).tolist():
                tiles[:, column] = _scaled(padded[column], low[column, start], high[column, start])
            rule = self.k, self.inverse, self.similarity
            add_votes(tiles, queries[start:stop], nominal, self.y, self.weights, *rule, tally[start:stop])
        scores = np.empty_like(tally)
        scores[rows.order] = tally / tally.sum(axis=1, keepdims=True)
        return Prediction.highest(scores)

    def check(self, encoding: Encoding) -> None:
        check_integers(self.y, None, limit=len(encoding.schema.labels))
        check_floats(self.values, len(self.y), len(attributes_of(encoding.schema)))
        check_integers(self.missing, None, limit=self.values.size)
        check_floats(self.weights, len(self.y))
        require((self.weights > 0).all(), "a row's weight is not above 0")
        require(self.y.dtype == np.int32 and self.weights.dtype == np.float64, "an array has the wrong type")
        check_number(self.k, int, 1, len(self.y))
        check_type(self.inverse, bool)
        check_type(self.similarity, bool)

    def describe(self, encoding: Encoding) -> str:
        counts = class_counts(encoding, *np.unique(self.y, return_counts=True))
        lines = [
            f"IBk: the vote of the {self.k:,} nearest among {counted(len(self.y), 'training row')} ({counts}), "
            "and of any that are as near.",
            "Distances are Euclidean. Each number is scaled to its range, and labels that differ are 1 apart.",
            "A missing value is as far away as a value could be.",
            "A range widens to take in each new row, so a prediction can depend on the rows before it.",
        ]
        if self.inverse or self.similarity:
            lines.append(f"Each vote is {'divided by' if self.inverse else 'multiplied by 1 minus'} its distance.")
        if (self.weights != 1).any():
            lines.append("Each vote is multiplied by its row's weight.")
        return "\n".join(lines)


def _running(extreme: np.ufunc, trained: Array, queries: Array) -> Array:
    """(attributes, queries): the extreme of the training rows and of the queries so far; 0 until one is known."""
    running: Array = extreme(extreme.accumulate(queries, axis=1), extreme.reduce(trained, axis=1, keepdims=True))
    return np.nan_to_num(running, copy=False)


def _scaled(values: Array, low: Array, high: Array) -> Array:
    scaled: Array = (values - low) / np.where(high > low, high - low, np.inf)
    return scaled


def _fit(matrix: Matrix, context: Context, *, k: int, inverse: bool, similarity: bool) -> FittedModel:
    if k > len(matrix):
        context.note(f"IBk used -K {len(matrix)}: there were only that many training rows.")
    if k == 1 and matrix.weights is not None:
        context.note("IBk has one neighbour, so weights move its scores but hardly any decision.")
    values, y = values_and_levels(matrix)[0].T, matrix.y.astype(np.int32)
    missing = np.flatnonzero(np.isnan(values))
    return Instances(np.nan_to_num(values), missing, y, matrix.row_weights, min(k, len(matrix)), inverse, similarity)


IBK = weka_classifier(
    "weka.classifiers.lazy.IBk",
    fixed={"-W": "0", "-A": 'weka.core.neighboursearch.LinearNNSearch -A "weka.core.EuclideanDistance -R first-last"'},
    title="WEKA's IBk",
    use_when="You want WEKA's nearest neighbours, with its results.",
    source=papers.AHA_1991,
    statement=Statement(
        "took the vote of the nearest training rows by Euclidean distance on attributes scaled to their range",
        (
            "k = {k}",
            When("equal votes", {"inverse": False, "similarity": False}),
            When("votes weighted by 1 / distance", {"inverse": True}),
            When("votes weighted by 1 − distance", {"similarity": True}),
        ),
        encoded="no",
    ),
    departures=(
        (
            "As in WEKA, all rows that tie with the last neighbour vote, and the ranges that scale the attributes "
            "widen with each test row, so a prediction can depend on the attribute values of the test rows before it."
        ),
    ),
    options=(
        Option("k", "int", 1, "Neighbours", "How many of the nearest rows vote.", 1, 10000, reads="k = {}", flag="-K"),
        Option("inverse", "bool", False, "Weight by 1 / distance", "Nearer rows count far more.", flag="-I"),
        Option("similarity", "bool", False, "Weight by 1 - distance", "Nearer rows count a little more.", flag="-F"),
    ),
    exclusive=("inverse", "similarity"),
    raw_values=True,
    fit=_fit,
    search_space=lambda values: {"k": (1, 3, 5, 9, 15, 25)},
    modules=("imbexplorer.learning.weka_distances",),
    seconds=lambda shape, values: (
        0.002 + shape.rows * (8e-8 * shape.attributes + shape.rows / 9 * (2e-10 * shape.attributes + 1e-9))
    ),
    faster="knn",
)
