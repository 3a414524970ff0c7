"""WEKA's SMOTE: unscaled distances, a gap for each attribute, and labels by vote."""

import math
import re
from dataclasses import replace

import numpy as np

from ...core import papers
from ...core.arrays import Array, blocks
from ...core.entries import Shape
from ...core.options import Option
from ...core.statements import Statement, When
from ...learning.contracts import Context
from ...learning.java_random import JavaRandom
from ...learning.matrix import Matrix
from ...learning.rows import Origin, Rows
from ..amounts import check_size, grown, note_absent, numbered_class
from ..base import Values, named, usable_k
from ..oversampling import PARTNERS, writing_seconds
from ..synthesis import members_of, note_single_row
from .base import SEED, in_order, weka_filter

_NAMED_PLACES = {"first": 1, "last": -1}


def smote(rows: Rows, values: Values, context: Context) -> Rows:
    rows, random = in_order(rows), JavaRandom(values["seed"])
    label = numbered_class(rows, _NAMED_PLACES.get(values["class"]) or int(values["class"]))
    members = members_of(rows, label)
    if not len(members):
        note_absent(rows, label, context)
        return rows
    check_size(rows, len(rows) + int(len(members) * values["percent"] / 100))
    seeds = _seeds(len(members), values["percent"], random)
    if not len(seeds):
        context.note("The amount asked for adds no rows.")
        return rows
    if len(rows.labels) > 2 and values["class"] == "0":
        context.note(f"The percentage was added to class {named(rows, label)} alone.")
    if rows.weights is not None:
        context.note("SMOTE ignores row weights, and each new row weighs 1.")

    raw = rows.take(members).raw
    raw = replace(raw, codes=np.maximum(raw.codes, 0))  # WEKA reads a missing label as the first.
    if len(members) == 1:
        note_single_row(rows, label, context)
        neighbours = np.zeros((1, 1), np.intp)
    else:
        neighbours = _neighbours(raw, rows, usable_k(values["k"], len(members) - 1, rows, label, context))
    partners, numbers = _interpolated(raw.numbers, seeds, neighbours, random)
    return _with_new(rows, members[seeds], members[partners], numbers, _voted(raw.codes, neighbours)[seeds])


def _seeds(size: int, percent: float, random: JavaRandom) -> Array:
    """The member behind each new row. The rounding error is WEKA's: 120% of 10 rows is 11."""
    fraction, whole = math.modf(percent / 100)
    shares = np.full(size, int(whole))
    if extras := int(fraction * size):
        shares[random.shuffled(size)[:extras]] += 1
    return np.repeat(np.arange(size), shares)


def _neighbours(members: Matrix, rows: Rows, k: int) -> Array:
    from ...learning.weka_distances import nearest_by_value_difference

    schema, classes = members.schema, len(rows.labels)
    shares = [np.empty((0, classes))]  # For each label that a member has, the share of each class among all its rows.
    codes = np.empty(members.codes.T.shape, np.int32)
    for column, levels in enumerate(schema.levels):
        cells = np.maximum(rows.codes[:, column], 0).astype(np.intp) * classes + rows.y
        seen, codes[column] = np.unique(members.codes[:, column], return_inverse=True)
        tally = np.bincount(cells, minlength=max(1, len(levels)) * classes).reshape(-1, classes)[seen]
        shares.append(tally / tally.sum(axis=1, keepdims=True))
    starts = np.cumsum([len(table) for table in shares])
    units = [1000.0 if name in schema.dates else 1.0 for name in schema.numeric]  # WEKA's dates are milliseconds.
    numbers = np.ascontiguousarray((members.numbers * units).T)
    nearest: Array = nearest_by_value_difference(
        numbers, codes, np.concatenate(shares), starts, schema.columns_in_order, k
    )
    return nearest


def _interpolated(values: Array, seeds: Array, neighbours: Array, random: JavaRandom) -> tuple[Array, Array]:
    """Each new row's partner, and its numbers."""
    partners, numbers = np.empty_like(seeds), values[seeds]
    for block in blocks(len(seeds), values.shape[1] + 1):
        choices, gaps = random.ints_and_doubles(len(seeds[block]), neighbours.shape[1], values.shape[1])
        partners[block] = neighbours[seeds[block], choices]
        numbers[block] += gaps * (values[partners[block]] - numbers[block])
    return partners, numbers


def _voted(codes: Array, neighbours: Array) -> Array:
    """The commonest label of each member and its neighbours; of equals, the first declared."""
    voters = np.column_stack([np.arange(len(codes)), neighbours])
    winners = np.empty_like(codes)
    for column, labels in enumerate(codes.T):
        size = int(labels.max()) + 1
        for block in blocks(len(codes), size):
            ballots = labels[voters[block]]
            cells = (ballots + size * np.arange(len(ballots))[:, None]).ravel()
            winners[block, column] = np.bincount(cells, minlength=size * len(ballots)).reshape(-1, size).argmax(axis=1)
    return winners


def _with_new(rows: Rows, seeds: Array, partners: Array, numbers: Array, codes: Array) -> Rows:
    """The new rows join the source too, which is what keeps every digit of their numbers."""
    encoding, new = rows.encoding, slice(len(rows), None)
    grown = rows.take(np.concatenate([np.arange(len(rows)), seeds]))
    source = grown.raw
    source.numbers[new] = numbers
    places = np.arange(len(grown))
    grown.numbers[new] = encoding.rows(source, places[new], grown.numbers.dtype).numbers
    grown.codes[new] = codes
    grown.origin[new] = Origin.SYNTHETIC
    grown.parents[new, 1] = rows.parents[partners, 0]
    if grown.weights is not None:
        grown.weights[new] = 1
    return replace(grown, source=source, places=places)


def _conflict(values: Values) -> str:
    known = values["class"] in _NAMED_PLACES or re.fullmatch("[0-9]{1,9}", values["class"])
    return "" if known else f"-C must be 0, a class's number, first or last, not '{values['class']}'."


def _grown(shape: Shape, values: Values) -> Shape:
    return grown(shape, {"counts": None, **values})


def _seconds(shape: Shape, values: Values) -> float:
    return shape.minority_rows**2 * (4e-10 * shape.attributes + 1e-9) + 8 * writing_seconds(
        shape, {"counts": None, **values}
    )


WEKA_SMOTE = weka_filter(
    "SMOTE",
    use_when="You want the very rows that WEKA's SMOTE makes.",
    source=papers.CHAWLA_2002,
    statement=Statement(
        "added synthetic rows between a row and one of its nearest neighbours in the same class",
        (
            When("the smallest class grown by {percent}%", {"class": "0"}),
            When("the class at declared place {class} grown by {percent}%", unless={"class": "0"}),
            "k = {k:neighbour}",
            When("each nominal value the commonest among the row and its neighbours", data="nominal"),
            "seed {seed}",
        ),
        encoded="no",
    ),
    departures=(
        (
            "As in WEKA, distances are unscaled, each attribute gets a random gap of its own, and whole numbers "
            "and dummy columns become fractions."
        ),
        When("Nominal values are compared by the value difference metric.", data="nominal"),
        When(
            "A missing label counts as the first label, and a row with a missing number has no nearest rows, so "
            "the first rows of its class stand in.",
            data="missing",
        ),
    ),
    method="Adds rows to one class. Each number lies between a row's and a near neighbour's, and each label is the "
    "commonest among the row and all its neighbours.",
    options=(
        Option(
            "percent",
            "float",
            100,
            "Percent added",
            "Rows added to the class, as a percentage of its rows; 200 triples it.",
            minimum=0,
            maximum=1e7,
            suffix="{}%",
            flag="-P",
        ),
        replace(PARTNERS, flag="-K"),
        Option(
            "class",
            "text",
            "0",
            "Class number",
            "The class by its declared place: from 1, or first or last. 0 is the smallest class in the training rows.",
            reads="class number {}",
            flag="-C",
        ),
        SEED,
    ),
    sample=smote,
    raw_values=True,
    conflict=_conflict,
    resized=_grown,
    modules=("imbexplorer.learning.weka_distances",),
    seconds=_seconds,
    faster="smote",
)
