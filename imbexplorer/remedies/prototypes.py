"""Undersampling by a model of the large class: its clusters, or its easiest rows."""

from dataclasses import replace

import numpy as np

from ..classifiers.forest import fit_forest, forest_seconds
from ..core import papers
from ..core.arrays import Array
from ..core.entries import Shape
from ..core.options import Option
from ..core.statements import Statement, When
from ..learning.contracts import Context, FittedModel
from ..learning.rows import Origin, Rows
from .amounts import AMOUNTS, SHRINKAGE, SHRINKAGE_STATED, note_shortfall, reductions, shrunk
from .base import Remedy, Values
from .clusters import centres, cluster, clustering_seconds, totals
from .dummies import find_dummies
from .inner import INNER_FOLDS, held_out
from .synthesis import members_of
from .undersampling import FAMILY, drawn, keeping


def cluster_centroids(rows: Rows, values: Values, context: Context) -> Rows:
    numbers, codes, origin, parents = (a.copy() for a in (rows.numbers, rows.codes, rows.origin, rows.parents))
    weights = None if rows.weights is None else rows.weights.copy()
    chosen, dummies = {}, find_dummies(rows)
    for label, size in reductions(rows, values, context).items():
        members = members_of(rows, label)
        part = rows.take(members)
        assigned = cluster(part.view, size, context)
        chosen[label] = members[_most_central(part.view, assigned)]
        note_shortfall(rows, label, size, len(chosen[label]), "it has no more distinct rows", context)
        if values["keep"] == "centroid":
            # Each centroid takes the place of its cluster's most central row. A cluster of one stays that row.
            merged = np.bincount(assigned) > 1
            places = chosen[label][merged]
            means, modes = _means(part, assigned), _modes(part, assigned)
            if dummies:
                indicators = dummies.values(part, slice(None)).astype(np.float32)
                dummies.copy(part, _most_central(indicators, assigned), means, modes)
            numbers[places], codes[places] = means[merged], modes[merged]
            origin[places], parents[places] = Origin.SYNTHETIC, -1
            if weights is not None:
                weights[places] = centres(weights[members, None], assigned)[merged, 0]
    return keeping(replace(rows, numbers=numbers, codes=codes, origin=origin, parents=parents, weights=weights), chosen)


def instance_hardness(rows: Rows, values: Values, context: Context) -> Rows:
    def forest(training: Rows, inner: Context) -> FittedModel:
        return fit_forest(training, inner, trees=values["trees"], depth=None, leaf=1, features=None)

    sizes = reductions(rows, values, context)
    if not sizes:
        return rows
    # Every row needs a score, whatever made it.
    plain = replace(rows, origin=np.zeros_like(rows.origin))
    judged = held_out(forest, plain, values["folds"], context, as_given=True)
    if judged is None:
        context.note("There were too few rows for inner folds, so rows were removed at random.")
        return drawn(rows, sizes, context)
    ease = np.zeros(len(rows))
    ease[judged.index] = judged.prediction.scores[np.arange(len(judged.index)), rows.y[judged.index]]
    if rows.source.times is not None:  # No model precedes the earliest rows, so they take the scores of later ones.
        is_judged = np.isin(np.arange(len(rows)), judged.index)
        for members in (members_of(rows, label) for label in sizes):
            early, later = members[~is_judged[members]], members[is_judged[members]]
            ease[early] = context.rng.choice(ease[later], len(early)) if len(later) else 0
    shuffled = {label: context.rng.permutation(members_of(rows, label)) for label in sizes}  # Many scores are equal.
    return keeping(
        rows,
        {label: index[np.argsort(-ease[index], kind="stable")[: sizes[label]]] for label, index in shuffled.items()},
    )


def _most_central(points: Array, assigned: Array) -> Array:
    offsets = centres(points, assigned)[assigned]
    offsets -= points
    order = np.lexsort((np.einsum("ij,ij->i", offsets, offsets), assigned))
    return order[np.unique(assigned[order], return_index=True)[1]]


def _means(part: Rows, assigned: Array) -> Array:
    present = totals((~np.isnan(part.numbers)).astype(float), assigned)
    means: Array = totals(np.nan_to_num(part.numbers).astype(float), assigned) / np.where(present, present, np.nan)
    part.encoding.round_whole(means)
    return means


def _modes(part: Rows, assigned: Array) -> Array:
    modes = np.full((assigned.max() + 1, part.codes.shape[1]), -1, np.int32)
    for mode, codes, levels in zip(modes.T, part.codes.T, part.encoding.schema.levels, strict=True):
        pairs, support = np.unique((assigned * len(levels) + codes)[codes >= 0], return_counts=True)
        clusters, labels = np.divmod(pairs[np.argsort(-support, kind="stable")], max(1, len(levels)))
        known, commonest = np.unique(clusters, return_index=True)
        mode[known] = labels[commonest]
    return modes


def _hardness_seconds(shape: Shape, values: Values) -> float:
    growing = forest_seconds(values["trees"], shape.rows, shape)
    return float(values["folds"] * growing + 2e-7 * values["trees"] * shape.rows)


CLUSTER_CENTROIDS = Remedy(
    name="cluster-centroids",
    title="Cluster centroids",
    family=FAMILY,
    use_when="A random sample of the large class might miss some of its regions.",
    source=papers.LIN_2017,
    statement=Statement(
        "replaced each larger class by one row for each of its k-means clusters",
        (
            *SHRINKAGE_STATED,
            When("each cluster given by its mean numbers and commonest labels", {"keep": "centroid"}),
            When("each cluster given by the real row nearest its centre", {"keep": "nearest"}),
        ),
    ),
    method="Replaces each larger class by the centres of its k-means clusters: mean numbers, commonest labels.",
    options=(
        *SHRINKAGE,
        Option(
            "keep",
            "choice",
            "centroid",
            "Keep",
            "centroid makes a new row for each cluster; nearest keeps the real row nearest to its centre.",
            choices=("centroid", "nearest"),
        ),
    ),
    exclusive=AMOUNTS,
    sample=cluster_centroids,
    resized=shrunk,
    seconds=lambda shape, values: clustering_seconds(shape, max(1, shrunk(shape, values).rows - shape.minority_rows)),
    faster="random-under",
)
INSTANCE_HARDNESS = Remedy(
    name="instance-hardness",
    title="Instance hardness threshold",
    family=FAMILY,
    use_when="The classes overlap, and finding the small class matters more than false alarms.",
    source=papers.SMITH_2014,
    statement=Statement(
        "kept the rows of the larger classes that a cross-validated random forest was surest of",
        (*SHRINKAGE_STATED, "{folds} inner folds", "{trees:tree}"),
    ),
    departures=(
        (
            "Hardness comes from one random forest, and rows are removed to reach an amount; the paper averages "
            "over several kinds of classifier."
        ),
    ),
    method="Keeps the rows of the larger classes that a cross-validated random forest is surest of.",
    options=(*SHRINKAGE, INNER_FOLDS, Option("trees", "int", 30, "Trees", "Trees in the forest.", 1, 10_000)),
    exclusive=AMOUNTS,
    sample=instance_hardness,
    resized=shrunk,
    seconds=_hardness_seconds,
    faster="random-under",
)
