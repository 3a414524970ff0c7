"""Boosted trees and AdaBoost."""

from functools import partial

import numpy as np

from ..learning.arrays import Array
from ..learning.contracts import Context, Model
from ..learning.rows import Rows
from ..learning.thinning import class_members
from ..options import Option
from .base import NEVER, Classifier, Constant, Estimator, sample_option, sampled, sampled_rows
from .tree import leaf_option, tree_inputs

_BINS = 128
_EDGE_ROWS = 20000


def _fit_boosted_trees(
    rows: Rows, context: Context, *, trees: int, rate: float, leaves: int, leaf: int, sample: int
) -> Model:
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
    binned = partial(_binned, _bin_edges(rows))
    return Estimator(estimator.fit(binned(rows), rows.y, sample_weight=rows.weights), binned)


def _bin_edges(rows: Rows) -> list[Array]:
    """Our own, since scikit-learn's weighted binning takes ten times as long as the boosting.

    Each class gets an equal say, so the bins are fine where a rare class lives too.
    """
    members = class_members(rows)
    picks = [
        each[np.arange(_EDGE_ROWS // len(members)) * len(each) // (_EDGE_ROWS // len(members))] for each in members
    ]
    edges = []
    for column in np.sort(rows.view.take(np.concatenate(picks), axis=0).T, axis=1):
        steps = np.flatnonzero(column[1:] > column[:-1])
        if len(steps) >= _BINS:
            evenly = np.arange(1, _BINS) * len(column) // _BINS
            steps = steps[np.unique(np.minimum(steps.searchsorted(evenly), len(steps) - 1))]
        edges.append((column[steps].astype(float) + column[steps + 1]) / 2)
    return edges


def _binned(edges: list[Array], rows: Rows) -> Array:
    return np.array([cuts.searchsorted(column) for cuts, column in zip(edges, rows.view.T, strict=True)], float).T


def _fit_adaboost(rows: Rows, context: Context, *, rounds: int, depth: int, rate: float, sample: int) -> Model:
    from sklearn.ensemble import AdaBoostClassifier
    from sklearn.tree import DecisionTreeClassifier

    rows = sampled(rows, sample, context)
    estimator = AdaBoostClassifier(
        DecisionTreeClassifier(max_depth=depth),
        n_estimators=rounds,
        learning_rate=rate,
        random_state=context.random_state(),
    )
    try:
        estimator.fit(tree_inputs(rows), rows.y, rows.weights)
    except ValueError as error:
        if "worse than random" not in str(error):
            raise
        context.note("No tree did better than chance, so AdaBoost scores all rows alike.")
        return Constant(np.where(rows.counts > 0, 0.0, NEVER), probabilities=False)
    return Estimator(estimator, tree_inputs, probabilities=False)


def _rate(default: float) -> Option:
    return Option("rate", "float", default, "Learning rate", "How much each tree may correct.", 1e-4, 2)


BOOSTED_TREES = Classifier(
    name="boosted-trees",
    title="Gradient-boosted trees",
    family="Trees",
    use_when="You want the best ranking on large tables, quickly.",
    paper="Friedman (2001), Greedy function approximation: a gradient boosting machine",
    options=(
        Option("trees", "int", 100, "Trees", "How many rounds of boosting there are.", 1, 10000),
        _rate(0.1),
        Option("leaves", "int", 15, "Leaves", "The most leaves in a tree.", 2, 1024),
        leaf_option(20),
        sample_option(50000),
    ),
    fit=_fit_boosted_trees,
    seconds=lambda shape, v: (
        v["trees"]
        * (1 if shape.classes == 2 else shape.classes)
        * (6e-4 + 1e-5 * shape.columns + 3e-9 * sampled_rows(shape, v["sample"]) * shape.columns)
    ),
    faster="logistic",
)

ADABOOST = Classifier(
    name="adaboost",
    title="AdaBoost",
    family="Trees",
    use_when="You want the classic booster of small trees, for comparison with published work.",
    paper="Freund and Schapire (1997), A decision-theoretic generalization of on-line learning",
    options=(
        Option("rounds", "int", 50, "Rounds", "How many small trees are fitted.", 1, 10000),
        Option("depth", "int", 1, "Depth", "The depth of each tree; 1 is a stump.", 1, 30),
        _rate(1),
        sample_option(20000),
    ),
    fit=_fit_adaboost,
    probabilities=False,
    seconds=lambda shape, v: (
        v["rounds"] * (1e-3 + 6e-8 * v["depth"] * sampled_rows(shape, v["sample"]) * shape.columns)
    ),
    faster="boosted-trees",
)
