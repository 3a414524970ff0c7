"""How many rows each class should have: as a percentage, a ratio or counts, worked out anew in each fold."""

import math
from fractions import Fraction

import numpy as np

from ..core.arrays import Array
from ..core.entries import Shape
from ..core.errors import SpecError
from ..core.options import Option
from ..core.statements import When
from ..learning.contracts import Context
from ..learning.costs import label_index
from ..learning.rows import Rows
from .base import Values, named

AMOUNTS = ("percent", "ratio", "counts")
_MOST_CELLS = 1.5e9  # 6 GB as float32.

RATIO = Option(
    "ratio",
    "float",
    None,
    "Target ratio",
    "Largest class to smallest, afterwards; 2 means 2:1. With no amount set, the classes are balanced.",
    minimum=1,
    maximum=1e9,
    suffix="{}:1",
    automatic="1 (balanced)",
)
COUNTS = Option("counts", "counts", None, "Rows per class", "The rows that each named class has afterwards.")
GROWTH = (
    Option(
        "percent",
        "float",
        None,
        "Percent added",
        "Rows added to the small class, as a percentage of its rows; 200 triples it.",
        minimum=0,
        maximum=1e7,
        suffix="{}%",
    ),
    RATIO,
    COUNTS,
    Option(
        "class",
        "label",
        None,
        "Only this class",
        "Add rows to this class and no other.",
        reads="class {} only",
        automatic="as the amount says",
    ),
)
SHRINKAGE = (
    Option(
        "percent",
        "float",
        None,
        "Percent removed",
        "Rows removed from the largest class.",
        minimum=0,
        maximum=100,
        suffix="by {}%",
    ),
    RATIO,
    COUNTS,
)


# How the amounts read in a methods text.
RATIO_STATED = ("a class ratio of at most {ratio}:1", When("classes of equal size", dict.fromkeys(AMOUNTS)))
SHRINKAGE_STATED = ("the largest class cut by {percent}%", *RATIO_STATED, "a target of {counts}")
GROWTH_STATED = (
    When("the minority class grown by {percent}%", {"class": None, "class-number": None}),
    "class '{class}' grown by {percent}%",
    "a target ratio of {ratio}:1 between the largest class and a smaller one",
    When("the size of the largest class as the target", dict.fromkeys(AMOUNTS)),
    "a target of {counts}",
    When("only class '{class}' grown", {"percent": None}),
)


def exact(number: float) -> Fraction:
    """The decimal that the user typed, so that 120% of 10 rows is 12 and not 11."""
    return Fraction(str(number))


def smallest(rows: Rows, ignoring: frozenset[int] = frozenset()) -> int:
    """The smallest class that has rows; of equals, the first."""
    present = np.flatnonzero(rows.counts).tolist()
    return int(min([label for label in present if label not in ignoring] or present, key=lambda c: rows.counts[c]))


def additions(rows: Rows, values: Values, context: Context) -> dict[int, int]:
    """Rows to add, for each class that gets any."""
    chosen = _chosen_class(rows, values)
    target = rows.counts.copy()
    if values["counts"] is not None:
        target = _named_counts(rows, values)
    elif values["percent"] is not None:
        label = context.minority if chosen is None else chosen
        target[label] += math.floor(int(target[label]) * exact(values["percent"]) / 100)
        if not rows.counts[label]:
            note_absent(rows, label, context)
        elif len(rows.labels) > 2 and values["class"] is None:
            context.note(f"The percentage was added to class {named(rows, label)} alone.")
    else:
        target = np.maximum(target, math.ceil(int(target.max()) / exact(values["ratio"] or 1)))
    added = {}
    for label in range(len(target)) if chosen is None else [chosen]:
        if target[label] < rows.counts[label]:
            context.note(f"Class {named(rows, label)} has more than the {target[label]} rows asked; none was removed.")
        elif target[label] and not rows.counts[label]:
            note_absent(rows, label, context)
        elif target[label] > rows.counts[label]:
            added[label] = int(target[label] - rows.counts[label])
    if not added:
        context.note("The amount asked for adds no rows.")
    check_size(rows, len(rows) + sum(added.values()))
    return added


def reductions(rows: Rows, values: Values, context: Context) -> dict[int, int]:
    """Rows to keep, for each class that loses any."""
    target = rows.counts.copy()
    if values["counts"] is not None:
        target = _named_counts(rows, values)
        for label in np.flatnonzero(target > rows.counts).tolist():
            context.note(f"Class {named(rows, label)} has fewer than the {target[label]} rows asked; none was added.")
    elif values["percent"] is not None:
        largest = max(range(len(target)), key=lambda label: (target[label], label != context.minority))
        target[largest] -= math.floor(int(target.max()) * exact(values["percent"]) / 100)
        if len(rows.labels) > 2:
            context.note(f"The percentage was removed from class {named(rows, largest)} alone.")
    else:
        target[:] = ceiling(rows, values["ratio"] or 1, context)
    return cuts(rows, target, context)


def ceiling(rows: Rows, ratio: float, context: Context) -> int:
    """The most rows that a class may have at this ratio. Classes too small for the folds do not set it."""
    floor = smallest(rows, context.tiny)
    for label in sorted(context.tiny):
        if 0 < rows.counts[label] < rows.counts[floor]:
            context.note(f"Class {named(rows, label)} is too small to cut the others down to; it was kept whole.")
    return math.floor(int(rows.counts[floor]) * exact(ratio))


def cuts(rows: Rows, target: Array, context: Context) -> dict[int, int]:
    """The targets that lie below a class's size."""
    target = at_least_one(rows, target, context)
    kept = {int(label): int(target[label]) for label in np.flatnonzero(target < rows.counts)}
    if not kept:
        context.note("The amount asked for removes no rows.")
    return kept


def at_least_one(rows: Rows, target: Array, context: Context) -> Array:
    erased = (target < 1) & (rows.counts > 0)
    for label in np.flatnonzero(erased).tolist():
        context.note(f"The amount asked for would erase class {named(rows, label)}; one row was kept.")
    return np.where(erased, 1, target)


def note_shortfall(rows: Rows, label: int, asked: int, achieved: int, why: str, context: Context) -> None:
    if achieved < asked:
        context.note(f"Class {named(rows, label)}: {asked} rows asked, {achieved} achieved, because {why}.")


def check_size(rows: Rows, total: int) -> None:
    if total > len(rows) and total * (rows.encoding.width + 8) > _MOST_CELLS:
        raise SpecError(f"That amount makes {total:,} rows, too many to hold in memory. Ask for fewer, or undersample.")


def apportion(weights: Array, total: int, rng: np.random.Generator) -> Array:
    """Whole shares in proportion to `weights` that add up to exactly `total`; equal remainders draw lots."""
    quota = weights * (total / weights.sum(dtype=float))
    shares: Array = np.floor(quota).astype(np.intp)
    shares[np.lexsort((rng.random(len(quota)), shares - quota))[: total - shares.sum()]] += 1
    return shares


def largest_rows(shape: Shape) -> int:
    """A guess at the largest class, which a shape does not state."""
    others = shape.rows - shape.minority_rows
    return max(1, others if shape.classes <= 2 else min(others, 2 * others // (shape.classes - 1)))


def grown(shape: Shape, values: Values) -> Shape:
    if values["counts"] is not None:
        minority = max([shape.minority_rows, *values["counts"].values()])
    elif values["percent"] is not None:
        minority = int(shape.minority_rows * (1 + values["percent"] / 100))
    else:
        minority = max(shape.minority_rows, int(largest_rows(shape) / (values["ratio"] or 1)))
        return shape._replace(
            rows=max(shape.rows, largest_rows(shape) + minority * (shape.classes - 1)), minority_rows=minority
        )
    return shape._replace(rows=shape.rows + minority - shape.minority_rows, minority_rows=minority)


def shrunk(shape: Shape, values: Values) -> Shape:
    if values.get("counts"):
        rows = shape.minority_rows + sum(values["counts"].values())
    elif values.get("percent") is not None:
        rows = shape.rows - largest_rows(shape) * values["percent"] / 100
    else:
        rows = shape.minority_rows * (1 + (values.get("ratio") or 1) * (shape.classes - 1))
    return shape._replace(rows=min(shape.rows, int(rows)))


def _named_counts(rows: Rows, values: Values) -> Array:
    target = rows.counts.copy()
    for label, count in values["counts"].items():
        target[label_index(label, rows.labels)] = count
    return target


def _chosen_class(rows: Rows, values: Values) -> int | None:
    if values["class"] is not None:
        return label_index(values["class"], rows.labels)
    return None if (number := values.get("class-number")) is None else numbered_class(rows, number)


def numbered_class(rows: Rows, number: int) -> int:
    """The class at this declared place, from 1. 0 is the smallest, and -1 the last."""
    if number == 0:
        return smallest(rows)
    declared = rows.encoding.schema.declared or rows.labels
    if number > len(declared):
        raise SpecError(f"There is no class number {number}; the data declares {len(declared)} classes.")
    return label_index(declared[number - 1 if number > 0 else -1], rows.labels)


def note_absent(rows: Rows, label: int, context: Context) -> None:
    context.note(f"Class {named(rows, label)} had no training rows to make new ones from.")
