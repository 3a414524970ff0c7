"""WEKA's filters that draw or reweight rows and make no new values."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...classifiers.base import class_totals
from ...core import papers
from ...core.arrays import Array
from ...core.entries import Shape
from ...core.errors import SpecError
from ...core.options import Option
from ...core.statements import Statement, When
from ...learning.contracts import Context
from ...learning.java_random import JavaRandom
from ...learning.rows import Origin, Rows
from ..amounts import check_size, note_shortfall, smallest
from ..base import Values, named
from ..combined import RESAMPLE, RESAMPLE_STATED
from ..synthesis import members_of
from ..undersampling import SPREAD, drawing_seconds, with_totals_of
from .base import SEED, in_order, weka_filter
from .reseeding import RESEED, generator

_SEED_STATED = (
    When("seed {seed}", {"reseed": None}),
    "a seed derived from the training rows and {reseed}, as in FilteredClassifier",
)


def spread_subsample(rows: Rows, values: Values, context: Context) -> Rows:
    rows = in_order(rows)
    random = generator(rows, values)
    sizes, least = rows.counts.copy(), smallest(rows)
    if values["ratio"]:
        sizes = np.minimum(sizes, int(sizes[least] * values["ratio"]))
        sizes[least] = rows.counts[least]
    if most := int(values["max"]):
        sizes = np.minimum(sizes, most)
    if sizes.sum() == len(rows):
        context.note("The amount asked for removes no rows.")
    chosen = [
        members_of(rows, label)[_distinct_draws(random, rows.counts[label], sizes[label])]
        for label in np.flatnonzero(sizes).tolist()
    ]
    kept = _selected(rows, chosen, context)
    return with_totals_of(rows, kept) if values["keep-weight"] else kept


def _distinct_draws(random: JavaRandom, bound: int, size: int) -> Array:
    """Draws below `bound`, with each repeat drawn again, until there are `size`."""
    start, draws, firsts = random.state.copy(), np.empty(0, np.int64), np.empty(0, np.intp)
    while len(firsts) < size:
        draws = np.concatenate([draws, random.ints(np.full(max(2 * size, len(draws)), bound))])
        firsts = np.sort(np.unique(draws, return_index=True)[1])[:size]
    random.state[:] = start  # The next class must start straight after the last draw that was needed.
    distinct: Array = random.ints(np.full(firsts[-1] + 1, bound))[firsts]
    return distinct


def resample(rows: Rows, values: Values, context: Context) -> Rows:
    rows = in_order(rows)
    random = generator(rows, values)
    present, bias, chosen = np.flatnonzero(rows.counts).tolist(), values["bias"], []
    check_size(rows, int(len(rows) * values["size"] / 100))
    for label in present:
        members = members_of(rows, label)
        count = len(members)
        size = int(values["size"] / 100 * ((1 - bias) * count + bias * len(rows) / len(present)))
        if values["replace"]:
            chosen.append(members[random.ints(np.full(size, count))])
        else:
            note_shortfall(rows, label, size, count, "no row may be drawn twice", context)
            size = min(size, count)
            left, drawn = np.split(members[random.shuffled(count, size)], [count - size])
            chosen.append(left if values["invert"] else drawn)
    return _selected(rows, chosen, context)


def _selected(rows: Rows, chosen: Sequence[Array], context: Context) -> Rows:
    """The chosen rows in that order. A repeat is marked as a copy."""
    index = np.concatenate(chosen)
    if not len(index):
        raise SpecError("The amount asked for leaves no rows.")
    kept = rows.take(index)
    for label in np.flatnonzero((rows.counts > 0) & (kept.counts == 0)).tolist():
        context.note(f"The amount asked for leaves class {named(rows, label)} no rows, as it does in WEKA.")
    if rows.weights is not None:
        context.note("Rows were drawn without regard to their weights, which they keep.")
    repeats = np.ones(len(index), bool)
    repeats[np.unique(index, return_index=True)[1]] = False
    return replace(kept, origin=np.where(repeats, np.maximum(kept.origin, Origin.COPY.value), kept.origin))


def class_balancer(rows: Rows, values: Values, context: Context) -> Rows:
    totals = class_totals(rows)
    share = totals.sum() / len(rows.encoding.schema.all_labels)  # A declared class without rows takes its share too.
    return rows.reweighted((share / np.where(totals > 0, totals, np.inf))[rows.y])


def _spread_shape(shape: Shape, values: Values) -> Shape:
    return SPREAD.resized(shape, {"ratio": None, "multiple": values["ratio"], "max": int(values["max"]) or None})


def _resample_conflict(values: Values) -> str:
    if values["invert"] and values["replace"]:
        return "-V needs -no-replacement."
    return "-Z above 100 needs replacement." if values["size"] > 100 and not values["replace"] else ""


SPREAD_SUBSAMPLE = weka_filter(
    "SpreadSubsample",
    use_when="You want the very rows that WEKA's SpreadSubsample keeps.",
    source=papers.WEKA,
    statement=Statement(
        "kept random rows of each class up to a cap",
        (
            When("a class ratio of at most {ratio}:1", unless={"ratio": 0}),
            When("at most {max} rows per class", unless={"max": 0}),
            When("no cap set", {"ratio": 0, "max": 0}),
            When("each class reweighted to its former total", {"keep-weight": True}),
            *_SEED_STATED,
        ),
        encoded="no",
    ),
    method="Keeps random rows of each class, up to a cap, and puts them in the order of their classes. "
    "The rows are those of WEKA 3.9; 3.6 draws others.",
    options=(
        Option(
            "ratio",
            "float",
            0,
            "Maximum spread",
            "A cap on every other class, as a multiple of the very smallest; 1 balances, and 0 is no cap.",
            minimum=0,
            maximum=1e9,
            reads="spread {}",
            flag="-M",
        ),
        Option(
            "max", "float", 0, "Maximum count", "No class keeps more rows than this; 0 is no cap.", 0, 1e9, flag="-X"
        ),
        replace(SPREAD.option("keep-weight"), flag="-W"),
        SEED,
        RESEED,
    ),
    exclusive=("seed", "reseed"),
    sample=spread_subsample,
    resized=_spread_shape,
    seconds=lambda shape, values: 200 * drawing_seconds(shape, values),
)
WEKA_RESAMPLE = weka_filter(
    "Resample",
    use_when="You want the very rows that WEKA's supervised Resample draws.",
    source=papers.WEKA,
    statement=Statement("drew a new random sample of each class", (*RESAMPLE_STATED, *_SEED_STATED), encoded="no"),
    method=f"{RESAMPLE.method} The rows are those of WEKA 3.9; in 3.6 even the class counts are random.",
    options=(
        replace(RESAMPLE.option("bias"), default=0, flag="-B"),
        replace(RESAMPLE.option("size"), flag="-Z"),
        replace(
            RESAMPLE.option("replace"),
            help="With this switch it is off, and no class can grow.",
            flag="-no-replacement",
        ),
        replace(RESAMPLE.option("invert"), flag="-V"),
        SEED,
        RESEED,
    ),
    exclusive=("seed", "reseed"),
    sample=resample,
    resized=RESAMPLE.resized,
    seconds=RESAMPLE.seconds,
    conflict=_resample_conflict,
)
CLASS_BALANCER = weka_filter(
    "ClassBalancer",
    inert=("-num-intervals",),
    use_when="You want the very weights that WEKA's ClassBalancer gives.",
    source=papers.WEKA,
    statement=Statement("reweighted the rows so that every class had the same total weight", encoded="no"),
    method="Shares the total weight equally among the declared classes. The share of a class without rows is lost.",
    reweigh=class_balancer,
)
