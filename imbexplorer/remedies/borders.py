"""Variants of SMOTE that choose where new rows go: at the class border, or in safe clusters."""

import math
from dataclasses import replace

import numpy as np

from ..core import papers
from ..core.arrays import Array
from ..core.entries import Shape
from ..core.options import Option
from ..core.statements import Statement, When
from ..learning.contracts import Context
from ..learning.neighbours import nearest_others
from ..learning.rows import Rows
from .amounts import AMOUNTS, GROWTH, GROWTH_STATED, additions, apportion, grown
from .base import Remedy, Values, named, neighbours_option
from .clusters import cluster, clustering_seconds
from .oversampling import FAMILY, PARTNERS, border_seconds, foreign_share, smote_batch, smote_seconds
from .synthesis import FROM_PARENTS, NEW_VALUES, Batch, between, class_neighbours, evenly, extended, members_of

_BORDER_TEST = neighbours_option(
    10, "The nearest rows of any class that decide whether a row is safe, at the border or noise.", "m", "Border test"
)
_MOST_CLUSTERS = 100
_SPARSITY_SAMPLE = 500


def borderline_smote(rows: Rows, values: Values, context: Context) -> Rows:
    batches = []
    for label, total in additions(rows, values, context).items():
        members = members_of(rows, label)
        foreign = foreign_share(rows, members, values["m"])
        border = members[(foreign >= 0.5) & (foreign < 1)]
        if not len(border):
            batches.append(_plain(rows, members, total, values, "no border rows", context))
        elif values["version"] == 1:
            neighbours = class_neighbours(rows, members, values["k"], context, of=border)
            batches.append(between(border, neighbours, evenly(border, total, context), context))
        else:
            neighbours = nearest_others(rows.view, border, values["k"])[1]
            batch = between(border, neighbours, evenly(border, total, context), context)
            batches.append(_scaled_gaps(batch, np.where(rows.y[batch.partners] == label, 1, 0.5)))
    return extended(rows, batches, context)


def svm_smote(rows: Rows, values: Values, context: Context) -> Rows:
    added = additions(rows, values, context)
    support = _support_vectors(rows) if added else np.empty(0, np.intp)
    batches = []
    for label, total in added.items():
        members, seeds = members_of(rows, label), support[rows.y[support] == label]
        foreign = foreign_share(rows, seeds, values["m"])
        seeds, foreign = seeds[foreign < 1], foreign[foreign < 1]
        if not len(seeds):
            batches.append(_plain(rows, members, total, values, "no support vectors but noise", context))
            continue
        shares = evenly(seeds, total, context)
        batch = between(seeds, class_neighbours(rows, members, values["k"], context, of=seeds), shares, context)
        batches.append(_scaled_gaps(batch, np.repeat(np.where(foreign >= 0.5, 1, -values["step"]), shares)))
    return extended(rows, batches, context)


def kmeans_smote(rows: Rows, values: Values, context: Context) -> Rows:
    added = additions(rows, values, context)
    if not added:
        return rows
    assigned = cluster(rows.view, _cluster_count(len(rows), values), context)
    batches = []
    for label, total in added.items():
        members = members_of(rows, label)
        clusters = [
            members[assigned[members] == safe] for safe in _safe_clusters(rows, assigned, label, values, context)
        ]
        if not clusters:
            batches.append(_plain(rows, members, total, values, "no cluster of its own", context))
            continue
        shares = apportion(_sparsity(rows, clusters, context), total, context.rng)
        for own, share in zip(clusters, shares, strict=True):
            neighbours = class_neighbours(rows, own, values["k"], context)
            batches.append(between(own, neighbours, evenly(own, share, context), context))
    return extended(rows, batches, context)


def _plain(rows: Rows, members: Array, total: int, values: Values, lack: str, context: Context) -> Batch:
    context.note(f"Class {named(rows, rows.y[members[0]])} has {lack}, so all its rows seeded, as in plain SMOTE.")
    return smote_batch(rows, members, total, values, context)


def _scaled_gaps(batch: Batch, factors: Array) -> Batch:
    return batch if batch.gaps is None else replace(batch, gaps=batch.gaps * factors)


def _support_vectors(rows: Rows) -> Array:
    from sklearn.svm import SVC

    if np.count_nonzero(rows.counts) < 2:
        return np.empty(0, np.intp)
    return np.sort(SVC().fit(rows.view, rows.y).support_)


def _cluster_count(rows: int, values: Values) -> int:
    return int(values["clusters"] or min(_MOST_CLUSTERS, max(2, round(math.sqrt(rows)))))


def _safe_clusters(rows: Rows, assigned: Array, label: int, values: Values, context: Context) -> Array:
    sizes = np.bincount(assigned)
    own = np.bincount(assigned[rows.y == label], minlength=len(sizes))
    share = np.where(own > values["k"], own / np.maximum(sizes, 1), -1)
    if (share >= values["share"]).any():
        return np.flatnonzero(share >= values["share"])
    richer = np.flatnonzero(share > rows.counts[label] / len(rows))
    if len(richer):
        context.note(
            f"Class {named(rows, label)} makes up {values['share']:.0%} of no cluster with more than {values['k']} of "
            "its rows; unlike in the paper, the clusters where it is commoner than overall were used."
        )
    return richer


def _sparsity(rows: Rows, clusters: list[Array], context: Context) -> Array:
    """Each cluster's volume per row, up to a common factor."""
    from scipy.spatial.distance import pdist

    samples = (rows.view[context.rng.permutation(own)[:_SPARSITY_SAMPLE]] for own in clusters)
    distances = np.array([max(pdist(sample).mean(), 1e-12) for sample in samples])
    # The paper's exponent, the column count, gives one cluster nearly everything; this one grows slowly.
    exponent = math.ceil(0.16 * math.log(rows.encoding.width, 1.6) ** 1.8)
    sparsity: Array = (distances / distances.max()) ** exponent / [len(own) for own in clusters]
    return sparsity


def _svm_seconds(shape: Shape, values: Values) -> float:
    support = min(shape.rows, 3 * shape.minority_rows * (shape.classes - 1) + shape.rows / 100)
    return 1e-9 * shape.rows * support * (shape.columns + 20) + border_seconds(shape, values)


BORDERLINE_SMOTE = Remedy(
    name="borderline-smote",
    title="Borderline-SMOTE",
    family=FAMILY,
    use_when="Errors lie along a clear class border, and lone rows of the small class are probably noise.",
    source=papers.HAN_2005,
    statement=Statement(
        "added synthetic rows as SMOTE does, but only from rows with at least half, and not all, of their m "
        "neighbours in other classes",
        (*GROWTH_STATED, "k = {k:neighbour}", "m = {m}", FROM_PARENTS, "the paper's version {version}"),
    ),
    departures=(
        When(
            "Partners are drawn from the k nearest rows of any class; the paper adds the nearest row of the large "
            "class to those of the small one.",
            {"version": 2},
        ),
        *NEW_VALUES,
    ),
    method="Only rows with at least half, but not all, of their neighbours in other classes seed new rows.",
    options=(
        *GROWTH,
        PARTNERS,
        _BORDER_TEST,
        Option(
            "version",
            "int",
            1,
            "Version",
            "1 stays between rows of the class; 2 also goes up to halfway towards neighbours of other classes.",
            minimum=1,
            maximum=2,
        ),
    ),
    exclusive=AMOUNTS,
    sample=borderline_smote,
    resized=grown,
    seconds=border_seconds,
    faster="smote",
)
SVM_SMOTE = Remedy(
    name="svm-smote",
    title="SVM-SMOTE",
    family=FAMILY,
    use_when="The small class should grow outwards where there is room, and the data is not large.",
    source=papers.NGUYEN_2011,
    statement=Statement(
        "added synthetic rows from the support vectors of an RBF SVM (C = 1), towards a neighbour where at "
        "least half of the m nearest rows were of other classes and otherwise away from it",
        (*GROWTH_STATED, "k = {k:neighbour}", "m = {m}", FROM_PARENTS, "outward steps of up to {step} of the distance"),
        libraries=("scikit-learn",),
    ),
    departures=(
        (
            "Unlike in the paper, support vectors wholly surrounded by other classes seed nothing, and partners "
            "are drawn at random."
        ),
        When("Outward steps go half as far as the paper's.", {"step": 0.5}),
        *NEW_VALUES,
    ),
    method="The support vectors of an RBF SVM seed new rows: inwards where other classes crowd them, else outwards.",
    options=(
        *GROWTH,
        PARTNERS,
        _BORDER_TEST,
        Option("step", "float", 0.5, "Outward step", "At most this share of the way to a neighbour.", 0, 10),
    ),
    exclusive=AMOUNTS,
    sample=svm_smote,
    resized=grown,
    seconds=_svm_seconds,
    faster="borderline-smote",
)
KMEANS_SMOTE = Remedy(
    name="kmeans-smote",
    title="k-means SMOTE",
    family=FAMILY,
    use_when="The small class falls into separate groups, and rows between the groups would be wrong.",
    source=papers.DOUZAS_2018,
    statement=Statement(
        "clustered the rows by k-means and ran SMOTE within the clusters that a class dominated",
        (
            *GROWTH_STATED,
            "k = {k:neighbour}",
            "{clusters:cluster}",
            When("as many clusters as the square root of the rows, up to 100", {"clusters": None}),
            FROM_PARENTS,
            "a share of at least {share} counting as dominant",
        ),
    ),
    departures=(
        (
            "Unlike in the paper, a cluster needs more than k rows of the class, and where the class dominates no "
            "such cluster, those where it is commoner than overall are used. The exponent of sparsity grows with "
            "the logarithm of the number of columns; the paper's is that number itself."
        ),
        *NEW_VALUES,
    ),
    method="Clusters all rows, and runs SMOTE inside the clusters that the class dominates; sparse ones get more rows.",
    options=(
        *GROWTH,
        PARTNERS,
        Option(
            "clusters",
            "int",
            None,
            "Clusters",
            "If not set, the square root of the rows, at most 100.",
            1,
            10_000,
            automatic=lambda shape: f"about {_cluster_count(shape.rows, {'clusters': None})}",
        ),
        Option("share", "float", 0.5, "Least share", "The part of a cluster that the class must make up.", 0, 1),
    ),
    exclusive=AMOUNTS,
    sample=kmeans_smote,
    resized=grown,
    seconds=lambda shape, values: (
        clustering_seconds(shape, _cluster_count(shape.rows, values)) + smote_seconds(shape, values)
    ),
    faster="smote",
)
