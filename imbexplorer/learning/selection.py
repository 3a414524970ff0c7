"""Ranking attributes by information gain."""

import numpy as np

from ..core.arrays import Array
from .matrix import Matrix

_BINS = 10


def best_attributes(matrix: Matrix, train: Array, keep: int | None) -> tuple[Array, Array]:
    """The numeric and nominal columns of the `keep` attributes that tell most about the training rows' class."""
    numeric, nominal = matrix.numbers.shape[1], matrix.codes.shape[1]
    chosen = np.arange(numeric + nominal)
    if keep is not None and keep < len(chosen):
        y, weights = matrix.y[train], None if matrix.weights is None else matrix.weights[train]
        gains = [_gain(_binned(column[train]), y, weights) for column in matrix.numbers.T]
        gains += [_gain(column[train] + 1, y, weights) for column in matrix.codes.T]
        chosen = np.sort(np.argsort(-np.array(gains), kind="stable")[:keep])
    return chosen[chosen < numeric], chosen[chosen >= numeric] - numeric


def _binned(values: Array) -> Array:
    """Bins of equal frequency. A value on an edge gets its own, or a rare 1 among 0s would share theirs."""
    known = np.sort(values[~np.isnan(values)])
    edges = np.unique(known[np.arange(1, _BINS) * len(known) // _BINS]) if len(known) else known
    return np.where(np.isnan(values), 0, 1 + edges.searchsorted(values) + edges.searchsorted(values, "right"))


def _gain(bins: Array, y: Array, weights: Array | None) -> float:
    """Mutual information, less what chance alone gives an attribute with this many values."""
    classes = int(y.max()) + 1
    joint = np.bincount(bins * classes + y, weights, minlength=(bins.max() + 1) * classes).reshape(-1, classes)
    joint = joint / joint.sum()
    by_bin, by_class, filled = joint.sum(axis=1), joint.sum(axis=0), joint > 0
    information = joint[filled] @ np.log(joint[filled] / np.outer(by_bin, by_class)[filled])
    return float(information - (np.count_nonzero(by_bin) - 1) * (np.count_nonzero(by_class) - 1) / (2 * len(y)))
