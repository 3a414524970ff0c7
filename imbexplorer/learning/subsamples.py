"""Random subsamples of rows, class by class."""

import numpy as np

from ..core.arrays import Array
from .rows import Rows


def class_members(rows: Rows) -> list[Array]:
    """The row indices of each class that has any."""
    return [np.flatnonzero(rows.y == label) for label in np.flatnonzero(rows.counts)]


def proportional_sizes(rows: Rows, largest: int | None) -> Array:
    """The same share of each class that has rows, but at least one row, so that none has more than `largest`."""
    counts = rows.counts[rows.counts > 0]
    if largest is None or largest >= counts.max():
        return counts
    sizes: Array = np.maximum(np.rint(counts * (largest / counts.max())), 1).astype(int)
    return sizes


def subsample(rows: Rows, sizes: Array, rng: np.random.Generator) -> Rows:
    """So many rows of each class that has any."""
    picks = [rng.choice(each, size, replace=False) for each, size in zip(class_members(rows), sizes, strict=True)]
    return rows.take(np.sort(np.concatenate(picks)))


def weighted_subsample(rows: Rows, per_class: int, rng: np.random.Generator) -> Rows:
    """At most `per_class` rows of each class, weighted back to the class shares.

    This estimates sums over the rows. A model that can isolate single rows would ignore the weights.
    """
    if rows.counts.max() <= per_class:
        return rows
    sample = subsample(rows, np.minimum(rows.counts[rows.counts > 0], per_class), rng)
    return sample.reweighted(rows.counts[sample.y] / sample.counts[sample.y])
