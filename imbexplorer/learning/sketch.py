"""A narrow stand-in for rows that are mostly zeros, such as one-hot ones, to speed up the neighbour search."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array, blocks

_SPARSE = 0.12  # A column with a smaller share of non-zero values is merged with others.
_GROUP_DENSITY = 0.2


@dataclass(frozen=True, eq=False)
class Sketch:
    """Replaces each group of sparse columns by its length. Rows keep their lengths and never move further apart."""

    dense: Array
    sparse: Array
    groups: Array  # (sparse columns, groups), with a single 1 in each row.

    @classmethod
    def fit(cls, sample: Array) -> Sketch:
        density = np.count_nonzero(sample, axis=0) / len(sample)
        sparse = np.flatnonzero(density < _SPARSE)
        count = max(1, math.ceil(density[sparse].sum() / _GROUP_DENSITY))
        # In turns, so that the labels of one attribute land in different groups.
        groups = np.eye(count, dtype=np.float32)[np.arange(len(sparse)) % count]
        return cls(np.flatnonzero(density >= _SPARSE), sparse, groups)

    @property
    def width(self) -> int:
        return len(self.dense) + int(self.groups.shape[1])

    def of(self, points: Array) -> Array:
        sketched = np.empty((len(points), self.width), np.float32)
        for block in blocks(*points.shape):
            sketched[block, : len(self.dense)] = points[block].take(self.dense, axis=1)
            sketched[block, len(self.dense) :] = np.sqrt(
                np.square(points[block].take(self.sparse, axis=1)) @ self.groups
            )
        return sketched
