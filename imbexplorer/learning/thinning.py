"""Weighted subsamples, which let slow learners take very large classes."""

import numpy as np

from ..core.arrays import Array
from .rows import Rows


def class_members(rows: Rows) -> list[Array]:
    """The row indices of each class that has any."""
    return [np.flatnonzero(rows.y == label) for label in np.flatnonzero(rows.counts)]


def thinned(rows: Rows, per_class: int, rng: np.random.Generator) -> Rows:
    """At most `per_class` rows of each class, reweighted so that the class shares stay as they were."""
    if rows.counts.max() <= per_class:
        return rows
    picks = [rng.choice(members, min(per_class, len(members)), replace=False) for members in class_members(rows)]
    sample = rows.take(np.sort(np.concatenate(picks)))
    return sample.reweighted(rows.counts[sample.y] / sample.counts[sample.y])
