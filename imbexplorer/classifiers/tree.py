"""One decision tree (CART)."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.options import Option
from ..learning.contracts import Context, Model, Prediction
from ..learning.rows import Rows
from .base import Classifier, prediction_over, sample_option, sampled, sampled_rows

# scikit-learn will not split values closer than 1e-7, which scaled ones beside a huge outlier are.
MAGNIFY = np.float32(2**20)

DEPTH = Option(
    "depth", "int", None, "Maximum depth", "The most tests on the way to a leaf; unset is no limit.", 1, 1000
)


def leaf_option(default: int) -> Option:
    return Option("leaf", "int", default, "Rows per leaf", "The fewest training rows that a leaf may hold.", 1, 10**9)


def _magnified(rows: Rows) -> Array:
    return np.multiply(rows.view, MAGNIFY, dtype=np.float32)


@dataclass(frozen=True, eq=False)
class Tree:
    estimator: Any
    laplace: bool

    def predict(self, rows: Rows) -> Prediction:
        nodes = self.estimator.tree_
        leaves = nodes.apply(_magnified(rows))
        shares = nodes.value[leaves, 0]
        if self.laplace:
            held = nodes.n_node_samples[leaves][:, None]
            shares = (shares * held + 1) / (held + shares.shape[1])
        return prediction_over(rows, self.estimator.classes_, shares, probabilities=True)


def _fit(
    rows: Rows,
    context: Context,
    *,
    depth: int | None,
    leaf: int,
    criterion: str,
    prune: float,
    laplace: bool,
    sample: int,
) -> Model:
    import sklearn
    from sklearn.tree import DecisionTreeClassifier

    rows = sampled(rows, sample, context)
    estimator = DecisionTreeClassifier(
        criterion=criterion,
        max_depth=depth,
        min_samples_leaf=leaf,
        ccp_alpha=prune,
        random_state=context.random_state(),
    )
    # On small data the checks cost more than the tree, and options and inputs are already known to be sound.
    with sklearn.config_context(skip_parameter_validation=True):
        return Tree(estimator.fit(_magnified(rows), rows.y, rows.weights, check_input=False), laplace)


def _seconds(rows: int, columns: float) -> float:
    return 4e-4 + 3e-9 * rows * columns * math.log2(rows + 1) ** 2


TREE = Classifier(
    name="tree",
    title="Decision tree (CART)",
    family="Trees",
    use_when="You want rules that a person can read.",
    paper="Breiman, Friedman, Olshen and Stone (1984), Classification and Regression Trees",
    options=(
        DEPTH,
        leaf_option(5),
        Option("criterion", "choice", "entropy", "Criterion", "How splits are judged.", choices=("entropy", "gini")),
        Option("prune", "float", 0, "Pruning", "Cost-complexity pruning; higher gives a smaller tree.", 0, 1),
        Option("laplace", "bool", False, "Laplace smoothing", "Add one to each class in a leaf, which ranks better."),
        sample_option(100000),
    ),
    fit=_fit,
    single_tree=True,
    seconds=lambda shape, values: _seconds(sampled_rows(shape, values["sample"]), shape.columns),
    faster="boosted-trees",
)
