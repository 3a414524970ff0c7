"""Random forests. Each tree draws its own rows, so a huge class costs no more than a large one."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..learning.contracts import Context, Model, Prediction
from ..learning.rows import Rows
from ..learning.thinning import class_members
from ..options import Option
from .base import Classifier, sample_option, sampled_rows
from .tree import DEPTH, grow_tree, leaf_option, tree_inputs, tree_seconds

_ROWS_PER_CLASS = 5000


@dataclass(frozen=True, eq=False)
class Forest:
    trees: list[Any]

    def predict(self, rows: Rows) -> Prediction:
        inputs, shares = tree_inputs(rows), np.zeros((len(rows), len(rows.labels)))
        trained = self.trees[0].classes_
        shares[:, trained] = sum(tree.tree_.value[:, 0].take(tree.tree_.apply(inputs), axis=0) for tree in self.trees)
        return Prediction.highest(shares / len(self.trees))


def fit_forest(
    rows: Rows,
    context: Context,
    *,
    trees: int,
    depth: int | None,
    leaf: int,
    features: int | None,
    balanced: bool = False,
    sample: int = _ROWS_PER_CLASS,
) -> Model:
    """With `balanced`, each tree draws equally many rows of every class; otherwise a bootstrap within each class."""
    members = class_members(rows)
    draws = [min(len(of_class), sample) for of_class in members]
    if balanced:
        sizes = [size for size, of_class in zip(draws, members, strict=True) if rows.y[of_class[0]] not in context.tiny]
        draws = [min(sizes or draws)] * len(members)
    elif rows.counts.max() > sample:
        context.note(f"Each tree learned from its own weighted sample of {sample:,} rows per class (option sample).")
    factors = np.ones(len(rows.labels))
    if not balanced:
        factors[rows.counts > 0] = rows.counts[rows.counts > 0] / draws
    tried = "sqrt" if features is None else min(features, rows.encoding.width)
    # Small data is encoded once; of large data, only what a tree draws.
    inputs = tree_inputs(rows) if len(rows) <= 4 * sum(draws) else None
    # Entropy ranks a little better, but takes a logarithm for every class at every candidate split.
    criterion = "entropy" if len(members) == 2 else "gini"
    settings = {"max_depth": depth, "min_samples_leaf": leaf, "max_features": tried, "criterion": criterion}
    grown = []
    for _ in range(trees):
        drawn = np.concatenate([context.rng.choice(each, size) for each, size in zip(members, draws, strict=True)])
        index, times = np.unique(drawn, return_counts=True)
        y = rows.y[index]
        weights = times * factors[y] * (1 if rows.weights is None else rows.weights[index])
        seen = tree_inputs(rows.take(index)) if inputs is None else inputs.take(index, axis=0)
        grown.append(grow_tree(seen, y, weights, context.random_state(), **settings))
    return Forest(grown)


FOREST = Classifier(
    name="forest",
    title="Random forest",
    family="Trees",
    use_when="You want strong ranking on mixed data with nothing to tune.",
    paper="Breiman (2001), Random forests",
    options=(
        Option("trees", "int", 100, "Trees", "How many trees vote.", 1, 10000),
        DEPTH,
        leaf_option(1),
        Option(
            "features", "int", None, "Columns per split", "Tried at each split; unset is the square root.", 1, 10**6
        ),
        sample_option(_ROWS_PER_CLASS, " for each tree"),
    ),
    fit=fit_forest,
    seconds=lambda shape, v: v["trees"] * tree_seconds(sampled_rows(shape, v["sample"]), math.sqrt(shape.columns)),
    faster="boosted-trees",
)
