"""The trees of forests and AdaBoost. On bins a split needs a tally, not a sort, which is several times faster."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array
from ..core.wording import counted
from ..learning.contracts import Prediction
from ..learning.encoding import Encoding
from ..learning.rows import Rows
from ..learning.state import stored
from .binning import BINS, Binning, Flags
from .checks import (
    check_floats,
    check_integers,
    check_list,
    check_number,
    check_tree,
    check_type,
    require,
)


@stored("binned-tree")
@dataclass(frozen=True, eq=False)
class BinnedTree:
    # (nodes, 3): the column or -1 at a leaf, the last bin that goes left, and the left child, which the right follows.
    splits: Array
    values: Array  # (nodes, outputs): the share of each label or, in gradient boosting, the step.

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
        middles: Array | None = None,
        flags: Flags | None = None,
    ) -> BinnedTree:
        """CART on the rows at `index`, whose `weights` are above 0. Each split tries `tried` random columns, or all.

        With the `middles` of the bins, each of those columns is cut at random, as in extra trees. `flags` only
        save time.
        """
        from .tree_loops import grow  # Loading numba takes a moment, which other classifiers need not wait for.

        splits, totals = np.empty((2 * len(index), 3), np.int32), np.empty((2 * len(index), len(rows.labels)))
        sample = index.astype(np.uint32), rows.y[index].astype(np.uint32), weights.astype(float)
        limits = depth or len(index), leaf, tried or len(bins)
        middles = np.empty((0, 0)) if middles is None else middles
        flags, seed = flags or Flags.none(len(bins)), rng.integers(2**64, dtype=np.uint64)
        nodes = grow(bins, *flags, *sample, splits, totals, *limits, entropy, middles, seed)
        return cls(splits[:nodes].copy(), totals[:nodes].copy())

    def scores(self, bins: Array) -> Array:
        """The values in each row's leaf."""
        from .tree_loops import descend

        leaves = np.zeros(bins.shape[1], np.uint32)
        descend(bins, np.ascontiguousarray(self.splits, np.int32), leaves)
        return self.values.take(leaves, axis=0)

    def check(self, encoding: Encoding) -> None:
        """The compiled descent tests no bounds, and trusts this."""
        check_integers(self.splits, None, 3, limit=2**31 - 1, lowest=-1)
        columns, last_bins, left = self.splits.T
        check_integers(columns, None, limit=encoding.width, lowest=-1)
        check_integers(last_bins[columns >= 0], None, limit=BINS)
        check_tree(columns >= 0, left, left + 1)
        check_floats(self.values, len(self.splits), None)


@stored("tree-ensemble")
@dataclass(frozen=True, eq=False)
class Trees:
    """The weighted mean of the trees' class shares."""

    binning: Binning
    trees: list[BinnedTree]
    weights: list[float]

    def predict(self, rows: Rows) -> Prediction:
        bins, shares = self.binning.of(rows), np.zeros((len(rows), len(rows.labels)))
        for tree, weight in zip(self.trees, self.weights, strict=True):
            shares += weight * tree.scores(bins)
        return Prediction.highest(np.minimum(shares / sum(self.weights), 1))

    def check(self, encoding: Encoding) -> None:
        check_trees(self.binning, self.trees, len(encoding.schema.labels), encoding)
        check_type(self.weights, list, tuple)
        for weight in self.weights:
            check_number(weight, float, 0)
        require(len(self.weights) == len(self.trees) and sum(self.weights) > 0, "the trees' weights do not fit them")

    def describe(self, encoding: Encoding) -> str:
        mean = "mean" if len(set(self.weights)) == 1 else "weighted mean"
        return f"The {mean} of the class shares in {describe_trees(self.trees)}"


def check_trees(binning: Binning, trees: list[BinnedTree], outputs: int, encoding: Encoding) -> None:
    check_type(binning, Binning)
    binning.check(encoding)
    check_list(trees, BinnedTree)
    for tree in trees:
        tree.check(encoding)
        require(tree.values.shape[1] == outputs, "a tree's leaves are for other classes")


def describe_trees(trees: list[BinnedTree]) -> str:
    leaves = [(len(tree.splits) + 1) // 2 for tree in trees]
    size = counted(max(leaves), "leaf", "leaves")
    if min(leaves) < max(leaves):
        size = f"{min(leaves):,} to {size}"
    return f"{counted(len(trees), 'tree')} of {size}."


def level_seconds(rows: float, columns: float) -> float:
    """Roughly what one level of a tree takes."""
    return 2e-5 + 3e-9 * (rows + 500) * columns
