"""One decision tree (CART)."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ..core import papers
from ..core.arrays import Array
from ..core.options import Option
from ..core.statements import FEW_ROWS, Statement, When
from ..core.wording import counted
from ..learning.contracts import Context, FittedModel, Prediction
from ..learning.encoding import Encoding
from ..learning.rows import Rows
from ..learning.state import stored
from .base import SAMPLE, SAMPLE_STATED, Classifier, prediction_over, sampled, sampled_rows
from .checks import (
    check_classes,
    check_floats,
    check_integers,
    check_tree,
    check_type,
)
from .description import IMPUTED, class_counts, value_text
from .outline import Condition, TreeNode, outline_of
from .small_tree import grow_small

# scikit-learn will not split values closer than 1e-7, which scaled ones beside a huge outlier are.
_MAGNIFY = 2**20
_LARGE_CELLS = 150_000  # From here on, sorting once repays the loading of a compiled loop.

DEPTH = Option(
    "depth",
    "int",
    None,
    "Maximum depth",
    "The most tests on the way to a leaf; unset is no limit.",
    1,
    1000,
    automatic="no limit",
)


def leaf_option(default: int) -> Option:
    return Option("leaf", "int", default, "Rows per leaf", "The fewest training rows that a leaf may hold.", 1, 10**9)


@stored("tree")
@dataclass(frozen=True, eq=False)
class Tree:
    """Each array but `classes` has an entry for every node. The root is first, and children follow their parent."""

    classes: Array
    columns: Array  # The column of the view that is tested; -1 at a leaf.
    thresholds: Array  # Values up to this go left.
    left: Array
    right: Array
    shares: Array  # (nodes, classes) of the node's weight.
    node_weights: Array
    node_rows: Array
    laplace: bool

    def predict(self, rows: Rows) -> Prediction:
        leaves = self._leaves(rows.view.astype(np.float32, copy=False))
        shares = self.shares[leaves]
        if self.laplace:
            held = self.node_rows[leaves][:, None]
            shares = (shares * held + 1) / (held + shares.shape[1])
        return prediction_over(rows, self.classes, shares, probabilities=True)

    def _leaves(self, view: Array) -> Array:
        """All rows go down a level at a time. Loading a compiled loop would take longer than most studies' trees."""
        reached, moving = np.zeros(len(view), np.intp), np.arange(len(view))
        while len(moving := moving[self.columns[reached[moving]] >= 0]):
            nodes = reached[moving]
            goes_left = view[moving, self.columns[nodes]] <= self.thresholds[nodes]
            reached[moving] = np.where(goes_left, self.left[nodes], self.right[nodes])
        return reached

    def check(self, encoding: Encoding) -> None:
        check_classes(self.classes, encoding)
        check_integers(self.columns, None, limit=len(encoding.view_columns), lowest=-1)
        nodes = len(self.columns)
        for children in (self.left, self.right):
            check_integers(children, nodes, limit=nodes, lowest=-1)
        check_tree(self.columns >= 0, self.left, self.right)
        check_floats(self.thresholds, nodes)
        check_floats(self.shares, nodes, len(self.classes))
        check_floats(self.node_weights, nodes)
        check_integers(self.node_rows, nodes, limit=2**62)
        check_type(self.laplace, bool)

    def describe(self, encoding: Encoding) -> str:
        lines = []
        for node in self.outline(encoding):
            line = "|   " * (node.depth - 1) + str(node.condition or "All rows")
            if node.is_leaf:
                counts = class_counts(encoding, self.classes, (node.counts[label] for label in self.classes))
                lines.append(f"{line} → {encoding.schema.labels[node.label]} ({counts})")
            elif node.condition:
                lines.append(line)
        nodes = len(self.columns)
        return (
            "Decision tree. Each leaf shows its largest class, and its training rows by weight, after any remedy.\n"
            f"{IMPUTED}\n\n" + "\n".join(lines) + f"\n\nLeaves: {(nodes + 1) // 2:,}\nSize: {counted(nodes, 'node')}"
        )

    def outline(self, encoding: Encoding) -> list[TreeNode]:
        counts = np.zeros((len(self.columns), len(encoding.schema.labels)))
        counts[:, self.classes] = np.round(self.shares * self.node_weights[:, None], 6)
        labels = self.classes[self.shares.argmax(axis=1)].tolist()
        return outline_of(counts, labels, lambda node: self._branches(node, encoding))

    def _branches(self, node: int, encoding: Encoding) -> list[tuple[Condition, int]]:
        """The node's test and then its opposite, each with the child that it leads to."""
        if self.columns[node] < 0:
            return []
        name, label = encoding.view_columns[self.columns[node]]
        if label is not None:
            return [(Condition(name, "=", label), self.right[node]), (Condition(name, "≠", label), self.left[node])]
        limit = value_text(encoding, self.columns[node], self.thresholds[node])
        return [(Condition(name, "≤", limit), self.left[node]), (Condition(name, ">", limit), self.right[node])]


def _fit(
    rows: Rows,
    context: Context,
    *,
    depth: int | None,
    leaf: int,
    criterion: str,
    prune: float,
    laplace: bool,
    sample: int | None,
) -> FittedModel:
    rows = sampled(rows, sample, context)
    is_large = len(rows) * rows.encoding.width >= _LARGE_CELLS
    is_small = len(rows.source) <= FEW_ROWS and rows.weights is None
    if prune or not (is_large or is_small):
        return _fit_in_scikit_learn(rows, context, depth, leaf, criterion, prune, laplace)
    classes, y = np.unique(rows.y, return_inverse=True)
    entropy = criterion == "entropy"
    if is_large:
        from .sorted_tree import grow_sorted

        grown = grow_sorted(rows.view, y, rows.weights, depth, leaf, entropy, context.rng)
    else:
        grown = grow_small(rows.view, y, depth, leaf, entropy, context.random_state())
    columns, thresholds, left, right, totals, sizes = grown
    weights = totals.sum(axis=1)
    return Tree(classes, columns, thresholds, left, right, totals / weights[:, None], weights, sizes, laplace)


def _fit_in_scikit_learn(
    rows: Rows, context: Context, depth: int | None, leaf: int, criterion: str, prune: float, laplace: bool
) -> Tree:
    import sklearn
    from sklearn.tree import DecisionTreeClassifier

    estimator = DecisionTreeClassifier(
        criterion=criterion,
        max_depth=depth,
        min_samples_leaf=leaf,
        ccp_alpha=prune,
        random_state=context.random_state(),
    )
    # On small data the checks cost more than the tree, and options and inputs are already known to be sound.
    with sklearn.config_context(skip_parameter_validation=True):
        estimator.fit(np.multiply(rows.view, _MAGNIFY, dtype=np.float32), rows.y, rows.weights, check_input=False)
    nodes = estimator.tree_
    return Tree(
        estimator.classes_,
        np.maximum(nodes.feature, -1),
        nodes.threshold / _MAGNIFY,
        nodes.children_left.copy(),
        nodes.children_right.copy(),
        nodes.value[:, 0].copy(),
        nodes.weighted_n_node_samples.copy(),
        nodes.n_node_samples.copy(),
        laplace,
    )


def _seconds(rows: int, columns: float, prune: float) -> float:
    rate = 1.1e-9 if rows * columns >= _LARGE_CELLS and not prune else 3e-9
    return 4e-4 + rate * rows * columns * math.log2(rows + 1) ** 2


DEPTH_STATED = ("a depth of at most {depth}", When("no limit on depth", {"depth": None}))
TREE = Classifier(
    name="tree",
    title="Decision tree (CART)",
    short_title="Decision tree",
    family="Trees",
    use_when="You want rules that a person can read.",
    source=papers.BREIMAN_1984,
    statement=Statement(
        "was grown by CART",
        (
            When("splits judged by entropy", {"criterion": "entropy"}),
            When("splits judged by Gini impurity", {"criterion": "gini"}),
            "at least {leaf:row} per leaf",
            *DEPTH_STATED,
            When("cost-complexity pruning at {prune}", unless={"prune": 0}),
            When("no pruning", {"prune": 0}),
            When("Laplace smoothing", {"laplace": True}),
            SAMPLE_STATED,
        ),
        libraries=(
            When("scikit-learn", unless={"prune": 0}),
            When("scikit-learn", data="many rows"),
            When("scikit-learn", data="weights"),
        ),
    ),
    departures=(
        When(
            f"An unpruned tree on {_LARGE_CELLS:,} values or more is grown by imbexplorer's own exact CART, not by "
            "scikit-learn, and may take another of equally good splits.",
            {"prune": 0},
            data="large",
        ),
    ),
    options=(
        DEPTH,
        leaf_option(5),
        Option("criterion", "choice", "entropy", "Criterion", "How splits are judged.", choices=("entropy", "gini")),
        Option("prune", "float", 0, "Pruning", "Cost-complexity pruning; higher gives a smaller tree.", 0, 1),
        Option("laplace", "bool", False, "Laplace smoothing", "Add one to each class in a leaf, which ranks better."),
        SAMPLE,
    ),
    fit=_fit,
    search_space=lambda values: {"depth": (None, 3, 6), "leaf": (5, 1, 20)},
    single_tree=True,
    modules=("sklearn.tree",),
    seconds=lambda shape, values: _seconds(sampled_rows(shape, values["sample"]), shape.columns, values["prune"]),
    faster="boosted-trees",
)
