"""Gradient-boosted trees on bins, by the rules of scikit-learn's HistGradientBoostingClassifier."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array, blocks
from ..core.wording import counted
from ..learning.contracts import Context, Prediction
from ..learning.encoding import Encoding
from ..learning.rows import Rows
from ..learning.state import stored
from .base import class_totals, output_count, prediction_over, probabilities_from, sampled, softmax
from .binned_tree import BinnedTree, check_trees, describe_trees
from .binning import Binning
from .checks import (
    check_classes,
    check_floats,
    require,
)

_SMALL_TREE = 128  # Nodes.
_STRIP_CELLS = 12  # Of a row. Columns are tallied a strip at a time, so that their bins stay in the cache.


@stored("gradient-boosting")
@dataclass(frozen=True, eq=False)
class GradientBoosting:
    classes: Array
    binning: Binning
    baseline: Array  # (outputs,) the logits before any tree.
    trees: list[BinnedTree]  # Round by round, one for each output.

    def predict(self, rows: Rows) -> Prediction:
        bins, logits = self.binning.of(rows), np.tile(self.baseline[:, None], len(rows))
        for place, tree in enumerate(self.trees):
            logits[place % len(logits)] += _steps(tree, bins)
        return prediction_over(rows, self.classes, probabilities_from(logits.T), probabilities=True)

    def check(self, encoding: Encoding) -> None:
        check_classes(self.classes, encoding)
        check_floats(self.baseline, output_count(self.classes))
        check_trees(self.binning, self.trees, 1, encoding)
        require(len(self.trees) % len(self.baseline) == 0, "a round of boosting lacks a tree")

    def describe(self, encoding: Encoding) -> str:
        rounds = counted(len(self.trees) // len(self.baseline), "round")
        return f"Gradient boosting in {rounds}: the log odds are summed over {describe_trees(self.trees)}"


def _steps(tree: BinnedTree, bins: Array) -> Array:
    """A small tree makes each test on all rows at once, which is as quick and spares loading numba."""
    if len(tree.splits) > _SMALL_TREE:
        return tree.scores(bins)[:, 0]
    reached = np.zeros(bins.shape[1], np.uint8)
    for node, (column, last_bin, left) in enumerate(tree.splits.tolist()):
        if column >= 0:
            reached += (reached == node) * ((bins[column] > last_bin) + np.uint8(left - node))
    return tree.values[:, 0].take(reached)


class Cells(NamedTuple):
    """Row by row, the cells outside their column's commonest bin. Sparse and one-hot columns have few."""

    bounds: Array  # (columns + 1,) where each column's bins begin among those of all columns.
    usual: Array  # (columns,) the commonest bin.
    starts: Array  # (strips x rows + 1,) where a row's cells in a strip of columns begin in `slots`.
    slots: Array  # Each cell's place in a histogram, which has room for four sums in every bin.

    @classmethod
    def of(cls, bins: Array) -> "Cells":
        counts = [np.bincount(column) for column in bins]
        bounds, usual = np.cumsum([0, *map(len, counts)]), np.array([each.argmax() for each in counts])
        listed_so_far = np.cumsum([each.sum() - each.max() for each in counts])
        cuts = 1 + np.flatnonzero(np.diff(listed_so_far // (_STRIP_CELLS * bins.shape[1])))
        sizes, slots = [np.zeros(1, np.intp)], []
        for strip in np.split(np.arange(len(bins)), cuts):
            for block in blocks(bins.shape[1], len(strip), 1 << 20):
                by_row = np.ascontiguousarray(bins[strip, block].T)
                listed = by_row != usual[strip].astype(np.uint8)
                sizes.append(np.count_nonzero(listed, axis=1))
                slots.append(4 * (by_row + bounds[strip].astype(np.uint32))[listed])
        return cls(bounds, usual, np.concatenate(sizes).cumsum(dtype=np.uint64), np.concatenate(slots))


def fit_gradient_boosting(
    rows: Rows, context: Context, *, trees: int, rate: float, leaves: int, leaf: int, sample: int | None
) -> GradientBoosting:
    from .gradient_loops import grow  # Loading numba takes a moment, which other classifiers need not wait for.

    rows = sampled(rows, sample, context)
    leaf = max(1, min(leaf, len(rows) // 8))  # Or a small training set could never be split.
    leaves = min(leaves, len(rows) // leaf)
    binning, classes = Binning.fit(rows), np.flatnonzero(rows.counts)
    bins, weights = binning.of(rows), np.ones(len(rows)) if rows.weights is None else rows.weights
    cells, is_class = Cells.of(bins), rows.y == classes[-output_count(classes) :, None]
    logs = np.log(class_totals(rows)[classes])
    baseline = logs[1:] - logs[0] if len(classes) == 2 else logs - logs.mean()
    logits, histograms = np.tile(baseline[:, None], len(rows)), _aligned(leaves, 4 * cells.bounds[-1])
    grown = []
    for _ in range(trees):
        for output, chances in enumerate(_chances(logits)):
            slopes = (chances - is_class[output]) * weights, chances * (1 - chances) * weights
            splits, steps = np.empty((2 * leaves - 1, 3), np.int32), np.empty(2 * leaves - 1)
            nodes = grow(bins, *cells, *slopes, leaf, rate, histograms, splits, steps, logits[output])
            grown.append(BinnedTree(splits[:nodes], steps[:nodes, None]))
    return GradientBoosting(classes, binning, baseline, grown)


def _aligned(rows: int, columns: int) -> Array:
    """An empty table in which no bin's sums straddle two lines of the cache."""
    room = np.empty(rows * columns + 4)
    return room[-room.ctypes.data % 32 // 8 :][: rows * columns].reshape(rows, columns)


def _chances(logits: Array) -> Array:
    """(outputs, rows), as the logits are."""
    if len(logits) > 1:
        return softmax(logits.T).T
    chances: Array = 1 / (1 + np.exp(np.minimum(-logits, 700)))
    return chances
