"""The trees of forests and AdaBoost. On bins a split needs a tally, not a sort, which is several times faster."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array
from ..learning.contracts import Prediction
from ..learning.rows import Rows
from .binning import Binning


@dataclass(frozen=True, eq=False)
class BinnedTree:
    splits: Array  # (nodes, 3): the column or -1 at a leaf, the last bin that goes left, and the left child.
    shares: Array  # (nodes, classes)

    @classmethod
    def grow(
        cls,
        bins: Array,
        rows: Rows,
        index: Array,
        weights: Array,
        rng: np.random.Generator,
        *,
        depth: int | None = None,
        leaf: int = 1,
        tried: int | None = None,
        entropy: bool = False,
    ) -> BinnedTree:
        """CART on the rows at `index`, whose `weights` are above 0. Each split tries `tried` random columns, or all."""
        from .tree_loops import grow  # Loading numba takes a moment, which other classifiers need not wait for.

        splits, totals = np.full((2 * len(index), 3), -1, np.int32), np.zeros((2 * len(index), len(rows.labels)))
        sample = index.astype(np.uint32), rows.y[index].astype(np.uint32), weights.astype(float)
        nodes = grow(bins, *sample, splits, totals, depth or len(index), leaf, tried or len(bins), entropy, rng)
        return cls(splits[:nodes].copy(), totals[:nodes] / totals[:nodes].sum(axis=1, keepdims=True))

    def scores(self, bins: Array) -> Array:
        """The class shares in each row's leaf."""
        from .tree_loops import descend

        leaves = np.empty(bins.shape[1], np.int32)
        descend(bins, self.splits, leaves)
        return self.shares.take(leaves, axis=0)


@dataclass(frozen=True, eq=False)
class Trees:
    """The weighted mean of the trees' class shares."""

    binning: Binning
    trees: list[BinnedTree]
    says: list[float]

    def predict(self, rows: Rows) -> Prediction:
        bins, shares = self.binning.of(rows), np.zeros((len(rows), len(rows.labels)))
        for tree, say in zip(self.trees, self.says, strict=True):
            shares += say * tree.scores(bins)
        return Prediction.highest(np.minimum(shares / sum(self.says), 1))


def level_seconds(rows: float, columns: float) -> float:
    """Roughly what one level of a tree takes."""
    return 2e-5 + 3e-9 * (rows + 500) * columns
