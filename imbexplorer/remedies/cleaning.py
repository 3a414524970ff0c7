"""Removing rows that their neighbours contradict, or that add nothing. The data sets the amount."""

from collections.abc import Sequence

import numpy as np

from ..core import papers
from ..core.arrays import Array, blocks
from ..core.entries import Shape
from ..core.options import Option
from ..core.statements import Statement, When
from ..learning.contracts import Context
from ..learning.neighbours import distance_floor, nearest, nearest_others, search_seconds
from ..learning.rows import Origin, Rows
from .base import Remedy, Values, named, neighbours_option
from .synthesis import members_of

FAMILY = "Cleaning"
VOTERS = neighbours_option(3, "The nearest rows that judge a row.")
AGREE = Option(
    "agree",
    "choice",
    "all",
    "Neighbours that must agree",
    "all removes a row if any neighbour is of another class; most removes it only if they outvote its class.",
    choices=("all", "most"),
)
_CLEAN = Option(
    "clean",
    "choice",
    "larger",
    "Classes to clean",
    "larger spares the small class; all removes rows from every class.",
    choices=("larger", "all"),
)
AGREE_STATED = (
    When("one disagreeing neighbour enough to remove a row", {"agree": "all"}),
    When("a row removed only if outvoted", {"agree": "most"}),
)
STRICTER = When("The paper removes a row only if its neighbours outvote it.", {"agree": "all"})
_CLEAN_STATED = (When("the minority class spared", {"clean": "larger"}), When("every class cleaned", {"clean": "all"}))
_SCREENING_SAMPLE = 1024
_CONDENSING_BLOCK = 512
_SIBLING_BLOCK = 256
_SPARE_NEIGHBOURS = 7


def tomek(rows: Rows, values: Values, context: Context) -> Rows:
    kept = _without(rows, _linked(rows) & _cleanable(rows, values, context)[rows.y], context)
    return _noting_idle(rows, kept, "Tomek links", context)


def enn(rows: Rows, values: Values, context: Context) -> Rows:
    return _edited(rows, [values["k"]], values, context)


def repeated_enn(rows: Rows, values: Values, context: Context) -> Rows:
    return _edited(rows, [values["k"]] * values["passes"], values, context)


def all_knn(rows: Rows, values: Values, context: Context) -> Rows:
    return _edited(rows, range(1, values["k"] + 1), values, context)


def condensed(rows: Rows, values: Values, context: Context) -> Rows:
    removed = np.zeros(len(rows), bool)
    for label in np.flatnonzero(_cleanable(rows, values, context)).tolist():
        members = context.rng.permutation(members_of(rows, label))
        removed[members] = ~_consistent_subset(rows.view[members], _foreign_distance(rows, label)[members])
    return _noting_idle(rows, _without(rows, removed, context), "redundant rows", context)


def one_sided(rows: Rows, values: Values, context: Context) -> Rows:
    cleanable = _cleanable(rows, values, context)
    redundant = np.zeros(len(rows), bool)
    for label in np.flatnonzero(cleanable).tolist():
        members = context.rng.permutation(members_of(rows, label))
        seeds, rest = members[: values["seeds"]], members[values["seeds"] :]
        redundant[rest] = nearest(rows.view[rest], rows.view[seeds], 1)[0][:, 0] <= _foreign_distance(rows, label)[rest]
    kept = _without(rows, redundant, context)
    kept = _without(kept, _linked(kept) & cleanable[kept.y], context)
    return _noting_idle(rows, kept, "redundant rows or Tomek links", context)


def neighbourhood_cleaning(rows: Rows, values: Values, context: Context) -> Rows:
    cleanable = _cleanable(rows, values, context)
    removed = _contradicted(rows, cleanable, values["k"], "most", _Neighbours(rows, values["k"]))
    spared = np.flatnonzero(~cleanable[rows.y])
    neighbours = nearest_others(rows.view, spared, values["k"])[1]
    removed[neighbours[_outvoted(rows.y[spared], rows.y[neighbours])]] = True
    kept = _without(rows, removed & cleanable[rows.y], context)
    return _noting_idle(rows, kept, "rows that neighbours contradict", context)


def _cleanable(rows: Rows, values: Values, context: Context) -> Array:
    """For each class, whether it may lose rows. The small class is spared even after an oversampler has grown it."""
    cleanable: Array = rows.counts > 0
    cleanable[list(context.tiny)] = False
    if values.get("clean") != "all":
        cleanable[context.minority] = False
    return cleanable


def _without(rows: Rows, removed: Array, context: Context) -> Rows:
    erased = (np.bincount(rows.y[~removed], minlength=len(rows.labels)) == 0) & (rows.counts > 0)
    for label in np.flatnonzero(erased).tolist():
        context.note(f"Cleaning would have erased class {named(rows, label)}, so it was left as it was.")
    removed = removed & ~erased[rows.y]
    return rows.take(np.flatnonzero(~removed)) if removed.any() else rows


def _noting_idle(rows: Rows, kept: Rows, sought: str, context: Context) -> Rows:
    if len(kept) == len(rows):
        context.note(f"There were no {sought} to remove.")
    return kept


def _edited(rows: Rows, sizes: Sequence[int], values: Values, context: Context) -> Rows:
    """One pass of ENN for each neighbourhood size. A pass that makes a new smallest class is the last."""
    cleanable = _cleanable(rows, values, context)
    least = rows.counts[~cleanable].max(initial=0)
    kept, settled = rows, None
    neighbours = _Neighbours(rows, max(sizes) + (_SPARE_NEIGHBOURS if len(sizes) > 1 else 0))
    for turn, k in enumerate(sizes, 1):
        if k == settled:
            break
        removed = _contradicted(kept, cleanable, k, values["agree"], neighbours)
        left = np.bincount(kept.y[~removed], minlength=len(rows.labels))
        overturned = ((left < least) & (left < kept.counts)).any()
        edited = _without(kept, removed, context)
        neighbours.keep(~removed | (left == 0)[kept.y])
        kept, settled = edited, k if edited is kept else None
        if overturned and turn < len(sizes):
            context.note(f"Cleaning stopped after pass {turn}, which took a large class below the small one.")
            break
    for label in np.flatnonzero((kept.counts < least) & (kept.counts < rows.counts)).tolist():
        context.note(
            f"Cleaning left class {named(rows, label)} only {kept.counts[label]} of its {rows.counts[label]} rows."
        )
    return _noting_idle(rows, kept, "rows that neighbours contradict", context)


class _Neighbours:
    """Each row's nearest, kept from pass to pass. A row is searched for again only when too few of them are left."""

    def __init__(self, rows: Rows, listed: int) -> None:
        self._lists = np.full((len(rows), min(listed, len(rows) - 1)), -1, np.int32)

    def of(self, rows: Rows, index: Array, k: int) -> Array:
        k = min(k, len(rows) - 1)
        lacking = index[np.count_nonzero(self._lists[index] >= 0, axis=1) < k]
        found = nearest_others(rows.view, lacking, self._lists.shape[1])[1]
        self._lists[lacking] = -1
        self._lists[lacking, : found.shape[1]] = found
        lists = self._lists[index]
        nearest_left: Array = lists[(lists >= 0) & (np.cumsum(lists >= 0, axis=1) <= k)]
        return nearest_left.reshape(len(index), k)

    def keep(self, stays: Array) -> None:
        places = np.append(np.where(stays, np.cumsum(stays) - 1, -1), -1).astype(np.int32)
        self._lists = places[self._lists[stays]]


def _contradicted(rows: Rows, cleanable: Array, k: int, agree: str, neighbours: _Neighbours) -> Array:
    contradicted = np.zeros(len(rows), bool)
    for label in np.flatnonzero(cleanable).tolist():
        suspects = _suspects(rows, label, k)
        votes = rows.y[neighbours.of(rows, suspects, k)]
        contradicted[suspects] = (votes != label).any(axis=1) if agree == "all" else _outvoted(rows.y[suspects], votes)
    return contradicted


def _suspects(rows: Rows, label: int, k: int) -> Array:
    """The rows of a class that may have another class among their `k` nearest.

    Most rows of a dominant class already find `k` fellows nearer than any stranger in a small sample of the class,
    which spares them the search through all rows.
    """
    suspects = members = members_of(rows, label)
    strangers = np.flatnonzero(rows.y != label)
    size = max(_SCREENING_SAMPLE, k * len(strangers))
    if not len(strangers) or 4 * size > len(members):
        return _without_sheltered(rows, members, strangers, k)
    reach = distance_floor(rows.view, rows.view[strangers])
    while 4 * size <= len(members):
        fellows = rows.view[members[:: len(members) // size]]
        parts = blocks(len(suspects), fellows.shape[1], 1 << 22)
        # One more than k, as a row may meet itself in the sample.
        radii = [nearest(rows.view[suspects[part]], fellows, k + 1)[0][:, -1] for part in parts]
        suspects = suspects[np.concatenate(radii) >= reach[suspects]] if radii else suspects
        size *= 6
    return suspects


def _without_sheltered(rows: Rows, members: Array, strangers: Array, k: int) -> Array:
    """Synthetic rows lie close to those made just before and after. Often `k` of them are nearer than any stranger."""
    made = np.flatnonzero(rows.origin[members] == Origin.SYNTHETIC.value)
    if not len(strangers) or len(made) < 4 * _SCREENING_SAMPLE or len(strangers) > 2 * len(members):
        return members
    points, radii = rows.view[members[made]], np.full(len(made), np.inf)
    for block in blocks(len(made), 1, _SIBLING_BLOCK):
        if len(points[block]) > k:
            radii[block] = nearest(points[block], points[block], k + 1)[0][:, -1]
    return np.delete(members, made[radii < distance_floor(points, rows.view[strangers])])


def _outvoted(own: Array, votes: Array) -> Array:
    """Whether some other class has more votes than the row's own."""
    support = (votes == own[:, None]).sum(axis=1)
    outvoted = np.zeros(len(own), bool)
    for label in np.unique(votes):
        outvoted |= (votes == label).sum(axis=1) > support
    return outvoted


def _linked(rows: Rows) -> Array:
    """Rows whose nearest neighbour is of another class and has them as its nearest in turn."""
    linked = np.zeros(len(rows), bool)
    if len(rows) > 1:
        near = np.flatnonzero(rows.y != rows.counts.argmax())  # Every link has an end outside the largest class.
        far = nearest_others(rows.view, near, 1)[1][:, 0]
        crossing = rows.y[near] != rows.y[far]
        near, far = near[crossing], far[crossing]
        mutual = nearest_others(rows.view, far, 1)[1][:, 0] == near
        linked[near[mutual]] = linked[far[mutual]] = True
    return linked


def _foreign_distance(rows: Rows, label: int) -> Array:
    """Each row's distance to the nearest row outside the class."""
    distances: Array = nearest(rows.view, rows.view[rows.y != label], 1)[0].min(axis=1, initial=np.inf)
    return distances


def _consistent_subset(points: Array, reach: Array) -> Array:
    """Hart's rule: in turn, keep each point that has no kept point within its reach."""
    kept = np.zeros(len(points), bool)
    for block in blocks(len(points), 1, _CONDENSING_BLOCK):
        near = nearest(points[block], points[kept], 1)[0].min(axis=1, initial=np.finfo(np.float32).max)
        waiting = block.start + np.flatnonzero(near > np.minimum(reach[block], 1e38))
        while len(waiting):
            kept[waiting[0]] = True
            distances = np.linalg.norm(points[waiting[1:]] - points[waiting[0]], axis=1)
            waiting = waiting[1:][distances > reach[waiting[1:]]]
    return kept


def _condensing_seconds(shape: Shape) -> float:
    """Beyond the searches. With many classes, most rows are kept, a few at a time."""
    return 6e-6 * shape.rows * max(0, shape.classes - 2)


def link_seconds(shape: Shape, values: Values) -> float:
    queries = min(shape.rows, 1.5 * shape.minority_rows) if shape.classes <= 2 else 3 * shape.rows
    return search_seconds(queries, shape.rows, shape.costly_columns)


def enn_seconds(shape: Shape, values: Values) -> float:
    references = min(shape.rows, 3 * _SCREENING_SAMPLE + 25 * shape.minority_rows) if shape.classes <= 2 else shape.rows
    return search_seconds(shape.rows, references, shape.columns)


TOMEK = Remedy(
    name="tomek",
    title="Tomek links",
    proper_name=True,
    family=FAMILY,
    use_when="The border needs only a light tidying; it removes few rows.",
    source=papers.TOMEK_1976_LINKS,
    statement=Statement(
        "removed rows that formed a pair of mutual nearest neighbours with a row of another class", _CLEAN_STATED
    ),
    method="Where two rows of different classes are each other's nearest, removes that of the larger class.",
    options=(_CLEAN,),
    sample=tomek,
    seconds=link_seconds,
    faster="random-under",
)
ENN = Remedy(
    name="enn",
    title="Edited nearest neighbours",
    family=FAMILY,
    use_when="Stray rows of the large class sit among the small class.",
    source=papers.WILSON_1972,
    statement=Statement(
        "removed rows whose nearest neighbours disagreed with their class",
        ("k = {k:neighbour}", *AGREE_STATED, *_CLEAN_STATED),
    ),
    departures=(STRICTER, When("The paper edits every class.", {"clean": "larger"})),
    method="Removes the rows whose nearest neighbours disagree with their class.",
    options=(VOTERS, AGREE, _CLEAN),
    sample=enn,
    seconds=enn_seconds,
    faster="random-under",
)
REPEATED_ENN = Remedy(
    name="repeated-enn",
    title="Repeated ENN",
    family=FAMILY,
    use_when="One pass of ENN leaves too much overlap.",
    source=papers.TOMEK_1976_EDITING,
    statement=Statement(
        "removed rows whose nearest neighbours disagreed with their class, pass after pass until none was left",
        ("k = {k:neighbour}", *AGREE_STATED, "a limit on passes of {passes}"),
    ),
    departures=(
        (
            "Unlike in the paper, only the larger classes are edited, and editing stops once a large class is "
            "below the small one."
        ),
        STRICTER,
    ),
    method="Repeats ENN until it removes nothing, or has made a large class smaller than the small one.",
    options=(VOTERS, AGREE, Option("passes", "int", 100, "Most passes", "ENN runs at most this often.", 1, 1000)),
    sample=repeated_enn,
    seconds=lambda shape, values: min(1.7, values["passes"]) * enn_seconds(shape, values),
    faster="enn",
)
ALL_KNN = Remedy(
    name="all-knn",
    title="AllKNN",
    family=FAMILY,
    use_when="You want more cleaning than ENN gives, but less than repeated ENN.",
    source=papers.TOMEK_1976_EDITING,
    statement=Statement(
        "removed rows whose nearest neighbours disagreed with their class, in a pass for each number of "
        "neighbours from 1 to k",
        ("k = {k}", *AGREE_STATED),
    ),
    departures=(
        (
            "Only the larger classes are edited, and each pass sees what the last one left; the paper judges "
            "every k on all the rows."
        ),
        STRICTER,
    ),
    method="Runs ENN with one neighbour, then two, and so on up to k, or until a large class is the smallest.",
    options=(VOTERS, AGREE),
    sample=all_knn,
    seconds=lambda shape, values: min(2, values["k"]) * enn_seconds(shape, values),
    faster="enn",
)
CONDENSED = Remedy(
    name="condensed-nn",
    title="Condensed nearest neighbour",
    family=FAMILY,
    use_when="Most of the large class lies far from the border, and labels are clean.",
    source=papers.HART_1968,
    statement=Statement(
        "went through each larger class in random order and kept the rows that the nearest neighbour among "
        "those kept so far would misclassify"
    ),
    departures=(
        (
            "The small class is kept whole, and each larger class is condensed in one pass against all rows of "
            "the other classes; the paper condenses all classes together, and repeats until nothing changes."
        ),
    ),
    method="Keeps a small part of each larger class from which the nearest neighbour still labels all of it correctly.",
    sample=condensed,
    resized=lambda shape, values: shape._replace(rows=min(shape.rows, 4 * shape.minority_rows * shape.classes)),
    seconds=lambda shape, values: (
        search_seconds(shape.rows, min(shape.rows, 8 * shape.minority_rows), shape.columns) + _condensing_seconds(shape)
    ),
    faster="random-under",
)
ONE_SIDED = Remedy(
    name="one-sided",
    title="One-sided selection",
    family=FAMILY,
    use_when="The large class has both redundant rows and noise at the border.",
    source=papers.KUBAT_1997,
    statement=Statement(
        "removed the rows of each larger class that its random starting rows already classified correctly, "
        "and then those in Tomek links",
        ("{seeds:starting row}",),
    ),
    departures=(
        When(
            "The paper has two classes; with more, each larger class is set against all the others, not the small "
            "one alone.",
            data="more classes",
        ),
    ),
    method="Drops the rows that a few random rows of their class already account for, then removes Tomek links.",
    options=(
        Option("seeds", "int", 1, "Starting rows", "The random rows that each larger class starts from.", 1, 1e6),
    ),
    sample=one_sided,
    seconds=lambda shape, values: 4 * link_seconds(shape, values) + _condensing_seconds(shape),
    faster="random-under",
)
NEIGHBOURHOOD_CLEANING = Remedy(
    name="neighbourhood-cleaning",
    title="Neighbourhood cleaning",
    family=FAMILY,
    use_when="Rows of the large class crowd the small class's rows and get them misclassified.",
    source=papers.LAURIKKALA_2001,
    statement=Statement(
        "removed rows of the larger classes that their neighbours outvoted, or that were neighbours of an "
        "outvoted minority row",
        ("k = {k:neighbour}",),
    ),
    method="Removes larger-class rows that their neighbours outvote, and those that help to outvote a small-class row.",
    options=(VOTERS,),
    sample=neighbourhood_cleaning,
    seconds=lambda shape, values: enn_seconds(shape, values) + link_seconds(shape, values),
    faster="random-under",
)
