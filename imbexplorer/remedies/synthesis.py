"""Making new rows. Oversamplers only say where rows should come from; `extended` writes them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array, blocks
from ..core.statements import When
from ..learning.contracts import Context
from ..learning.neighbours import nearest_others
from ..learning.rows import Origin, Rows
from .amounts import apportion
from .base import named, usable_k
from .dummies import Dummies, find_dummies

FROM_PARENTS = When("each nominal value taken at random from one of the two parent rows", data="nominal")
NEW_VALUES = (
    When(
        "Unlike in the paper, new values of whole-number attributes are rounded, and any dummy "
        "columns come from one row.",
        data="numeric",
    ),
    When("A new row lacks the values that the row it starts from lacks.", data="missing"),
)
_FEW_SEEDS = 0.2  # Of a class.


@dataclass(frozen=True, eq=False)
class Batch:
    """New rows, one for each entry of `seeds`, whose class, weight and group it takes. With only seeds, copies."""

    seeds: Array
    partners: Array | None = None
    gaps: Array | None = None  # 0 is at the seed and 1 at the partner; below 0 leads away from the partner.
    noise: Array | None = None  # A standard deviation for each numeric attribute.
    codes: Array | None = None  # Nominal values, where they are not to come from the parents.
    donors: Array | None = None  # The rows that give the dummy columns, where not the nearer parent.


def members_of(rows: Rows, label: int) -> Array:
    return np.flatnonzero(rows.y == label)


def evenly(seeds: Array, total: int, context: Context) -> Array:
    """Rows per seed: all seed equally often, and a random few once more."""
    return apportion(np.ones(len(seeds)), total, context.rng)


def class_neighbours(rows: Rows, members: Array, k: int, context: Context, of: Array | None = None) -> Array:
    """For `members` of one class (or just those in `of`), their nearest other members, as indices into `rows`."""
    label = rows.y[members[0]]
    of = members if of is None else of
    if len(members) == 1:
        note_single_row(rows, label, context)
        return np.empty((len(of), 0), np.intp)
    k = usable_k(k, len(members) - 1, rows, label, context)
    neighbours: Array = members[nearest_others(rows.take(members).view, members.searchsorted(of), k)[1]]
    return neighbours


def note_single_row(rows: Rows, label: int, context: Context) -> None:
    context.note(f"Class {named(rows, label)} has a single training row, which was duplicated.")


def between(seeds: Array, neighbours: Array, shares: Array, context: Context) -> Batch:
    """`shares[i]` rows between seed i and neighbours drawn from `neighbours[i]`; copies where there are none."""
    if not neighbours.shape[1]:
        return Batch(np.repeat(seeds, shares))
    slots = np.repeat(np.arange(len(seeds)) * neighbours.shape[1], shares)
    slots += context.rng.integers(neighbours.shape[1], size=len(slots))
    return Batch(np.repeat(seeds, shares), neighbours.take(slots), context.rng.random(len(slots), np.float32))


def class_spread(rows: Rows, members: Array, dummies: Dummies) -> Array:
    """The standard deviation of each numeric attribute among `members`, leaving out missing values and dummies."""
    spread: Array = np.ma.masked_invalid(rows.numbers[members]).std(axis=0, dtype=float).filled(0)
    spread[dummies.numeric] = 0
    return spread


def extended(rows: Rows, batches: Sequence[Batch], context: Context, dummies: Dummies | None = None) -> Rows:
    """`rows`, followed by the batches. `dummies` are looked for, unless the caller already has them."""
    batches = [batch for batch in batches if len(batch.seeds)]
    if not batches:
        return rows
    seeds = np.concatenate([batch.seeds for batch in batches])
    _note_few_seeds(rows, seeds, context)
    if dummies is None and any(batch.partners is not None or batch.noise is not None for batch in batches):
        dummies = find_dummies(rows)

    def inherited(values: Array) -> Array:
        return np.concatenate([values, values.take(seeds, axis=0)])

    numbers = np.empty((len(rows) + len(seeds), rows.numbers.shape[1]), rows.numbers.dtype)
    numbers[: len(rows)] = rows.numbers
    codes, origin, parents = inherited(rows.codes), inherited(rows.origin), inherited(rows.parents)
    start = len(rows)
    for batch in batches:
        new = slice(start, start + len(batch.seeds))
        start = new.stop
        _write_numbers(rows, batch, numbers[new], context.rng)
        _write_codes(rows, batch, codes[new], context.rng)
        if dummies:
            dummies.copy(rows, _donors(batch), numbers[new], codes[new])
        if batch.partners is None and (batch.noise is None or not batch.noise.any()):
            np.maximum(origin[new], Origin.COPY.value, out=origin[new])  # A copy of a synthetic row stays synthetic.
        else:
            origin[new] = Origin.SYNTHETIC
            parents[new, 1] = -1 if batch.partners is None else rows.parents[batch.partners, 0]
    weights, groups = (None if values is None else inherited(values) for values in (rows.weights, rows.groups))
    y, places = inherited(rows.y), inherited(rows.places)
    return Rows(rows.encoding, numbers, codes, y, weights, groups, origin, parents, rows.source, places, rows.ranks)


def _note_few_seeds(rows: Rows, seeds: Array, context: Context) -> None:
    uses = np.bincount(seeds, minlength=len(rows))
    added = np.bincount(rows.y, uses, len(rows.labels))
    for label in np.flatnonzero(2 * added > rows.counts).tolist():
        busiest = 1 + np.sort(uses[rows.y == label])[::-1].cumsum().searchsorted(0.9 * added[label])
        if busiest < _FEW_SEEDS * rows.counts[label]:
            context.note(
                f"Class {named(rows, label)}: at least 90% of the {added[label]:,.0f} new rows were seeded by only "
                f"{busiest:,} of its {rows.counts[label]:,} rows, so they cover only part of it."
            )


def _donors(batch: Batch) -> Array:
    if batch.donors is not None:
        return batch.donors
    if batch.partners is None or batch.gaps is None:
        return batch.seeds
    return np.where(batch.gaps > 0.5, batch.partners, batch.seeds)


def _write_numbers(rows: Rows, batch: Batch, out: Array, rng: np.random.Generator) -> None:
    """A value is missing where the seed's is, so new rows miss values as often as real ones."""
    if not out.size:
        return
    strays = batch.noise is not None or (batch.gaps is not None and batch.gaps.min() < 0)
    bounds = (np.fmin.reduce(rows.numbers), np.fmax.reduce(rows.numbers)) if strays else None
    for block in blocks(*out.shape):
        new = rows.numbers.take(batch.seeds[block], axis=0, out=out[block], mode="clip")
        if batch.partners is not None and batch.gaps is not None:
            step = rows.numbers.take(batch.partners[block], axis=0)
            step -= new
            if np.isnan(step.min()):
                np.putmask(step, np.isnan(step), 0)
            step *= batch.gaps[block, None]
            new += step
        if batch.noise is not None:
            new += rng.standard_normal(new.shape, np.float32) * batch.noise
        if bounds is not None:
            np.clip(new, *bounds, out=new)
        if batch.partners is not None or batch.noise is not None:
            rows.encoding.round_whole(new)


def _write_codes(rows: Rows, batch: Batch, out: Array, rng: np.random.Generator) -> None:
    """Each label is one parent's, and likelier the nearer one's, which keeps the class's shares of labels."""
    if batch.codes is not None:
        out[:] = batch.codes
    elif out.size and batch.partners is not None and batch.gaps is not None:
        for block in blocks(*out.shape):
            theirs = rows.codes.take(batch.partners[block], axis=0)
            taken = rng.random(theirs.shape, np.float32) < batch.gaps[block, None]
            out[block] = np.where(taken & (theirs >= 0) & (out[block] >= 0), theirs, out[block])
