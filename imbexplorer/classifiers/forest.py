"""Random forests and extra trees."""

from __future__ import annotations

import math
from functools import partial

import numpy as np

from ..core import papers
from ..core.entries import Shape
from ..core.options import Option
from ..core.statements import Statement, When
from ..learning.contracts import Context, FittedModel
from ..learning.rows import Rows
from ..learning.subsamples import class_members, proportional_sizes
from .base import SAMPLE, SAMPLE_STATED, Classifier, sampled, sampled_rows
from .binned_tree import BinnedTree, Trees, level_seconds
from .binning import BINNED, BINS, Binning, Flags
from .tree import DEPTH, DEPTH_STATED, leaf_option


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
) -> FittedModel:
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
    grow = partial(BinnedTree.grow, depth=depth, leaf=leaf, tried=tried, entropy=entropy, flags=Flags.of(bins, tried))
    grown = []
    for _ in range(trees):
        drawn = np.concatenate([rng.choice(each, size) for each, size in zip(members, draws, strict=True)])
        times = np.bincount(drawn)
        index = np.flatnonzero(times > 0)
        weights = times[index] if rows.weights is None else times[index] * rows.weights[index]
        grown.append(grow(bins, rows, index, weights, rng))
    return Trees(binning, grown, [1.0] * trees)


def fit_extra_trees(
    rows: Rows, context: Context, *, trees: int, depth: int | None, leaf: int, features: int | None, sample: int | None
) -> FittedModel:
    """Every tree grows on all the rows; they differ by their random cuts."""
    rows = sampled(rows, sample, context)
    binning = Binning.fit(rows)
    bins, weights = binning.of(rows), np.ones(len(rows)) if rows.weights is None else rows.weights
    tried = features or math.isqrt(len(bins))
    grow = partial(BinnedTree.grow, depth=depth, leaf=leaf, tried=tried, flags=Flags.of(bins, tried))
    everyone, middles = np.arange(len(rows)), binning.middles()
    grown = [grow(bins, rows, everyone, weights, context.rng, middles=middles) for _ in range(trees)]
    return Trees(binning, grown, [1.0] * trees)


def forest_seconds(trees: int, rows: float, shape: Shape) -> float:
    """Each tree grows on so many `rows` of data of that shape."""
    level = level_seconds(rows, math.sqrt(shape.costly_columns))
    return trees * math.log2(rows + 1) * level * (2 + (shape.classes - 2) / 7)


FOREST_STATED = (
    "{trees:tree}",
    "at least {leaf:row} per leaf",
    *DEPTH_STATED,
    "{features:column} tried at each split",
    When("the square root of the columns tried at each split", {"features": None}),
)
FOREST_DEPARTURES = (
    "Unlike in the paper, the trees' class shares are averaged, and not their votes.",
    When("Splits are judged by entropy for two classes, not by Gini impurity.", data="two classes"),
    BINNED,
)
FOREST = Classifier(
    name="forest",
    title="Random forest",
    family="Trees",
    use_when="You want strong ranking on mixed data with nothing to tune.",
    source=papers.BREIMAN_2001,
    statement=Statement(
        "grew each tree on a bootstrap sample, drawn within each class", (*FOREST_STATED, SAMPLE_STATED)
    ),
    departures=FOREST_DEPARTURES,
    options=(
        Option("trees", "int", 100, "Trees", "How many trees vote.", 1, 10000),
        DEPTH,
        leaf_option(1),
        Option(
            "features",
            "int",
            None,
            "Columns per split",
            "Tried at each split; unset is the square root.",
            1,
            10**6,
            automatic=lambda shape: str(math.isqrt(shape.columns)),
        ),
        SAMPLE,
    ),
    fit=fit_forest,
    search_space=lambda values: {"leaf": (1, 3, 10), "features": (None, 16)},
    seconds=lambda shape, v: forest_seconds(v["trees"], sampled_rows(shape, v["sample"]), shape),
    modules=("imbexplorer.classifiers.tree_loops",),
    faster="boosted-trees",
)

EXTRA_TREES = Classifier(
    name="extra-trees",
    title="Extra trees",
    family="Trees",
    use_when="The small class has few rows: random cuts give smoother scores than a forest's.",
    source=papers.GEURTS_2006,
    statement=Statement("grew each tree on all rows, choosing among random cuts", (*FOREST_STATED, SAMPLE_STATED)),
    departures=(
        (
            "Unlike in the paper, cuts are judged by Gini impurity, the trees' class shares are averaged, and a "
            f"random cut moves to the edge of one of at most {BINS} bins."
        ),
    ),
    options=FOREST.options,
    fit=fit_extra_trees,
    search_space=FOREST.search_space,
    seconds=lambda shape, v: 1.5 * forest_seconds(v["trees"], sampled_rows(shape, v["sample"]), shape),
    modules=("imbexplorer.classifiers.tree_loops",),
    faster="boosted-trees",
)
