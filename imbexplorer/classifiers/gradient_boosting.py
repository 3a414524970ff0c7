"""Gradient-boosted trees. scikit-learn grows them on our bins."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array
from ..core.wording import counted
from ..learning.contracts import Context, Prediction
from ..learning.encoding import Encoding
from ..learning.rows import Rows
from ..learning.state import stored
from ..learning.threads import one_thread
from .base import output_count, prediction_over, probabilities_from, sampled
from .binned_tree import BinnedTree, check_trees, describe_trees
from .binning import Binning
from .checks import (
    check_classes,
    check_floats,
    require,
)

_SMALL_TREE = 128  # Nodes.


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


def fit_gradient_boosting(
    rows: Rows, context: Context, *, trees: int, rate: float, leaves: int, leaf: int, sample: int | None
) -> GradientBoosting:
    from sklearn.ensemble import HistGradientBoostingClassifier

    rows = sampled(rows, sample, context)
    estimator = HistGradientBoostingClassifier(
        max_iter=trees,
        learning_rate=rate,
        max_leaf_nodes=leaves,
        min_samples_leaf=max(1, min(leaf, len(rows) // 8)),  # Or a small training set could never be split.
        l2_regularization=1.0,  # Without it, leaves of a rare class take wild steps.
        early_stopping=False,  # Its validation rows would include synthetic ones.
        random_state=context.random_state(),
    )
    binning = Binning.fit(rows)  # scikit-learn's weighted binning takes ten times as long as the boosting.
    with one_thread():
        estimator.fit(binning.of(rows).T.astype(float), rows.y, sample_weight=rows.weights)
    # scikit-learn has no public way to read these trees.
    grown = [_binned_tree(tree.nodes) for each_round in estimator._predictors for tree in each_round]
    return GradientBoosting(estimator.classes_, binning, estimator._baseline_prediction.ravel(), grown)


def _binned_tree(nodes: Array) -> BinnedTree:
    """From scikit-learn's records, renumbered so that siblings are neighbours."""
    inner = nodes["is_leaf"] == 0
    splits = np.full((len(nodes), 3), -1, np.int32)
    left = 1 + 2 * np.arange(np.count_nonzero(inner))
    splits[inner] = np.column_stack([nodes["feature_idx"][inner], np.floor(nodes["num_threshold"][inner]), left])
    order = np.append(0, np.column_stack([nodes["left"][inner], nodes["right"][inner]]))
    return BinnedTree(splits[order], nodes["value"][order, None])
