"""Undersampling to a chosen amount."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..core import papers
from ..core.arrays import Array, blocks
from ..core.entries import Shape
from ..core.options import Option
from ..core.statements import Statement, When
from ..learning.contracts import Context
from ..learning.neighbours import distance_floor, farthest, nearest, search_seconds
from ..learning.reference import shared_floor
from ..learning.rows import Origin, Rows
from .amounts import (
    AMOUNTS,
    RATIO,
    SHRINKAGE,
    SHRINKAGE_STATED,
    ceiling,
    cuts,
    exact,
    note_shortfall,
    reductions,
    shrunk,
    smallest,
)
from .base import Remedy, Values, neighbours_option, usable_k
from .synthesis import members_of

FAMILY = "Undersampling"


def keeping(rows: Rows, chosen: Mapping[int, Array]) -> Rows:
    """The rows in their order, but of each class in `chosen` only those listed. A repeat is marked as a copy."""
    if not chosen:
        return rows
    untouched = np.ones(len(rows.labels), bool)
    untouched[list(chosen)] = False
    index = np.sort(np.concatenate([np.flatnonzero(untouched.take(rows.y)), *chosen.values()]))
    kept = rows.take(index)
    repeats = np.diff(index, prepend=-1) == 0
    return replace(kept, origin=np.where(repeats, np.maximum(kept.origin, Origin.COPY.value), kept.origin))


def drawn(rows: Rows, sizes: Mapping[int, int], context: Context, *, repeats: bool = False) -> Rows:
    """A random sample of the given size from each class in `sizes`."""
    rng = context.rng
    return keeping(rows, {label: rng.choice(members_of(rows, label), size, repeats) for label, size in sizes.items()})


def random_under(rows: Rows, values: Values, context: Context) -> Rows:
    return drawn(rows, reductions(rows, values, context), context, repeats=values["replace"])


def spread(rows: Rows, values: Values, context: Context) -> Rows:
    target = np.full(len(rows.labels), values["max"] or len(rows))
    if multiple := values["multiple"]:
        least = smallest(rows)
        limited = np.arange(len(target)) != least
        target[limited] = np.minimum(target[limited], math.floor(int(rows.counts[least]) * exact(multiple)))
    elif values["ratio"] or (multiple is None and values["max"] is None):
        target = np.minimum(target, ceiling(rows, values["ratio"] or 1, context))
    kept = drawn(rows, cuts(rows, target, context), context)
    return with_totals_of(rows, kept) if values["keep-weight"] else kept


def with_totals_of(rows: Rows, kept: Rows) -> Rows:
    """`kept`, reweighted so that each class has the total weight that it has in `rows`."""
    before, after = (np.bincount(part.y, part.weights, len(rows.labels)) for part in (rows, kept))
    return kept.reweighted(np.divide(before, after, out=np.ones(len(before)), where=after > 0)[kept.y])


def nearmiss(rows: Rows, values: Values, context: Context) -> Rows:
    sizes = reductions(rows, values, context)
    chosen = {}
    for label, size in sizes.items():
        others = [other for other in np.flatnonzero(rows.counts).tolist() if other != label]
        if not others:
            context.note("There was only one class to train on, so rows were removed at random.")
            return drawn(rows, sizes, context)
        spared = context.minority in others and context.minority not in sizes
        minority = context.minority if spared else smallest(rows, context.tiny | {label})
        minority = others[0] if minority == label else minority
        targets = rows.take(members_of(rows, minority)).view
        k = usable_k(values["k"], len(targets), rows, minority, context)
        members = members_of(rows, label)
        if values["version"] == 3:
            members = members[np.unique(nearest(targets, rows.take(members).view, values["shortlist"])[1])]
            note_shortfall(rows, label, size, len(members), "NearMiss-3 keeps only rows on its shortlist", context)
            score = -_mean_distance(rows, members, targets, k)
        elif values["version"] == 2:
            score = _mean_distance(rows, members, targets, k, far=True)
        else:
            score = _mean_distance_of_nearest(rows, members, minority, targets, k, size)
        measured = np.flatnonzero(score < np.inf)
        chosen[label] = members[measured[np.argsort(score[measured], kind="stable")[:size]]]
    return keeping(rows, chosen)


def _mean_distance(rows: Rows, index: Array, targets: Array, k: int, *, far: bool = False) -> Array:
    """In blocks, so that the large class is never held as a second one-hot view."""
    search = farthest if far else nearest
    parts = blocks(len(index), targets.shape[1], 1 << 22)
    return np.concatenate([search(rows.take(index[part]).view, targets, k)[0].mean(axis=1) for part in parts])


def _mean_distance_of_nearest(rows: Rows, members: Array, label: int, targets: Array, k: int, size: int) -> Array:
    """Infinite for members that cannot be among the `size` nearest, as a cheap lower bound shows."""
    if 4 * size > len(members):
        return _mean_distance(rows, members, targets, k)
    if (floor := shared_floor(rows, members, label, k)) is None:
        parts = blocks(len(members), targets.shape[1], 1 << 20)
        floor = np.concatenate([distance_floor(rows.take(members[part]).view, targets, k) for part in parts])
    distances = np.full(len(members), np.inf, np.float32)
    likely = np.argpartition(floor, size + size // 4)[: size + size // 4]
    distances[likely] = _mean_distance(rows, members[likely], targets, k)
    limit = np.partition(distances[likely], size - 1)[size - 1]
    if len(possible := np.flatnonzero((floor <= limit) & np.isinf(distances))):
        distances[possible] = _mean_distance(rows, members[possible], targets, k)
    return distances


def _spread_shape(shape: Shape, values: Values) -> Shape:
    ratio = values["ratio"] or values["multiple"] or (1 if values["multiple"] is values["max"] is None else shape.rows)
    rows = shrunk(shape, {"ratio": ratio}).rows
    return shape._replace(rows=min(rows, (values["max"] or rows) * shape.classes))


def drawing_seconds(shape: Shape, values: Values) -> float:
    return 2e-8 * shape.rows


RANDOM_UNDER = Remedy(
    name="random-under",
    title="Random undersampling",
    family=FAMILY,
    use_when="There are rows to spare; it is the fastest remedy and speeds up every classifier.",
    source=papers.DRUMMOND_2003,
    statement=Statement(
        "kept a random sample of the larger classes",
        (
            *SHRINKAGE_STATED,
            When("draws with replacement", {"replace": True}),
            When("draws without replacement", {"replace": False}),
        ),
        encoded="no",
    ),
    method="Keeps a random sample of the larger classes.",
    options=(*SHRINKAGE, Option("replace", "bool", False, "With replacement", "A row may be drawn more than once.")),
    exclusive=AMOUNTS,
    sample=random_under,
    resized=shrunk,
    seconds=drawing_seconds,
)
SPREAD = Remedy(
    name="spread",
    title="Spread subsample",
    family=FAMILY,
    use_when="You want a cap on the ratio or on the size of every class, as with WEKA's SpreadSubsample.",
    source=papers.WEKA,
    statement=Statement(
        "removed random rows from every class above a cap",
        (
            "a class ratio of at most {ratio}:1",
            When("a class ratio of at most 1:1", {"ratio": None, "max": None, "multiple": None}),
            "at most {max:row} per class",
            "a cap of {multiple} times the smallest class (0 is no cap)",
            When("each class reweighted to its former total", {"keep-weight": True}),
        ),
        encoded="no",
    ),
    departures=("It follows the rule of WEKA's SpreadSubsample but draws other rows.",),
    method="Removes random rows from every class that exceeds a cap.",
    options=(
        replace(RATIO, title="Maximum ratio", automatic="1, unless a count is set"),
        Option(
            "max",
            "int",
            None,
            "Maximum count",
            "No class keeps more rows than this.",
            minimum=1,
            maximum=1e9,
            automatic="no limit",
        ),
        Option("keep-weight", "bool", False, "Keep class weights", "Reweight so that each class keeps its total."),
        Option(
            "multiple",
            "float",
            None,
            "WEKA's spread",
            "WEKA's -M: a cap as a multiple of the very smallest class, however small it is; 0 is no cap.",
            minimum=0,
            maximum=1e9,
            in_form=False,
        ),
    ),
    exclusive=("ratio", "multiple"),
    sample=spread,
    resized=_spread_shape,
    seconds=drawing_seconds,
)
NEARMISS = Remedy(
    name="nearmiss",
    title="NearMiss",
    family=FAMILY,
    use_when="Only the large class's rows near the small class matter, and labels are clean.",
    source=papers.ZHANG_2003,
    statement=Statement(
        "kept rows of the larger classes by their mean Euclidean distance to k rows of the minority class",
        (
            *SHRINKAGE_STATED,
            "k = {k}",
            When("version 1, which keeps those closest to their nearest", {"version": 1}),
            When("version 2, which keeps those closest to their farthest", {"version": 2}),
            When("version 3, which keeps the most distant of a shortlist", {"version": 3}),
            When("{shortlist:row} shortlisted around each minority row", {"version": 3}),
        ),
    ),
    method="Keeps the rows of the larger classes by their mean distance to rows of the small class.",
    options=(
        Option(
            "version",
            "int",
            1,
            "Version",
            "1 keeps rows closest to their nearest minority rows; 2 those closest to their farthest; 3 shortlists "
            "each minority row's neighbours and keeps the most distant of them.",
            minimum=1,
            maximum=3,
        ),
        *SHRINKAGE,
        neighbours_option(3, "The minority rows that the mean distance is taken over."),
        neighbours_option(3, "Version 3: the rows shortlisted around each minority row.", "shortlist", "Shortlist"),
    ),
    exclusive=AMOUNTS,
    sample=nearmiss,
    resized=shrunk,
    seconds=lambda shape, values: search_seconds(shape.rows, shape.minority_rows, shape.columns),
    faster="random-under",
)
