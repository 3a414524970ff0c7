"""Random forests."""

from __future__ import annotations

import math

import numpy as np

from ..core.options import Option
from ..learning.contracts import Context, Model
from ..learning.rows import Rows
from ..learning.subsamples import class_members, proportional_sizes
from .base import SAMPLE, Classifier, sampled_rows
from .binned_tree import BinnedTree, Trees, level_seconds
from .binning import Binning
from .tree import DEPTH, leaf_option


def fit_forest(
    rows: Rows,
    context: Context,
    *,
    trees: int,
    depth: int | None,
    leaf: int,
    features: int | None,
    balanced: bool = False,
    sample: int | None = None,
) -> Model:
    """With `balanced`, each tree draws equally many rows of every class; otherwise a bootstrap within each class."""
    rows = rows.without_weightless()
    members = class_members(rows)
    draws = proportional_sizes(rows, sample).tolist()
    if balanced:
        sizes = [size for size, of_class in zip(draws, members, strict=True) if rows.y[of_class[0]] not in context.tiny]
        draws = [min(sizes or draws)] * len(members)
    elif sum(draws) < len(rows):
        context.note("Each tree learned from only its own random share of each class (option sample).")
    binning = Binning.fit(rows)
    bins, rng = binning.of(rows), context.rng
    tried = features or math.isqrt(len(bins))
    # Entropy ranks a little better, but takes a logarithm for every class at every candidate split.
    entropy = len(members) == 2
    grown = []
    for _ in range(trees):
        drawn = np.concatenate([rng.choice(each, size) for each, size in zip(members, draws, strict=True)])
        index, times = np.unique(drawn, return_counts=True)
        weights = times if rows.weights is None else times * rows.weights[index]
        grown.append(
            BinnedTree.grow(bins, rows, index, weights, rng, depth=depth, leaf=leaf, tried=tried, entropy=entropy)
        )
    return Trees(binning, grown, [1.0] * trees)


def forest_seconds(trees: int, rows: float, columns: int) -> float:
    return trees * 2 * math.log2(rows + 1) * level_seconds(rows, math.sqrt(columns))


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
        SAMPLE,
    ),
    fit=fit_forest,
    seconds=lambda shape, v: forest_seconds(v["trees"], sampled_rows(shape, v["sample"]), shape.columns),
    faster="boosted-trees",
)
