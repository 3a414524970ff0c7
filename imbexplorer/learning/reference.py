"""Neighbour searches that the folds of large data share.

Folds hold mostly the same rows, scaled a little differently. Distances under one reference scaling, among all the rows,
therefore give lower bounds that hold in every fold. The bounds only rule out pairs: what is found is measured in the
fold, among its own rows, and equals what a full search finds.
"""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from ..core.arrays import Array, blocks
from ..core.memo import remembered
from .encoding import LARGEST_SCALED, Encoding
from .matrix import Matrix
from .neighbours import distance_floor, nearest, nearest_others
from .preparation import Preparation
from .rows import Rows

_WORTH_PAIRS = 2e7
_SHORTLIST = 5  # Times the neighbours wanted.
_MOST_LISTED = 5_000_000
_LEAST_RATIO = 0.8  # Below it, the bounds rule out too little.
_ROUNDING = 1e-6  # Of a row's length, in float32.


@dataclass(eq=False)
class _Reference:
    encoding: Encoding
    rounding: Array  # For each row, how far rounding may have moved it.
    floors: dict[tuple[int, int], Array] = field(default_factory=dict)
    shortlists: dict[tuple[int, int], tuple[Array, Array]] = field(default_factory=dict)


def shared_floor(rows: Rows, index: Array, label: int, k: int) -> Array | None:
    """A lower bound on the mean distance from the rows at `index` to their `k` nearest of class `label`, or None."""
    if (found := _reference_for(rows, label)) is None:
        return None
    reference, ratio = found
    if (label, k) not in reference.floors:
        points, members = _points(reference.encoding, rows.source), rows.source.y == label
        floor = distance_floor(points, points[members], k)
        reference.floors[label, k] = np.maximum(floor - reference.rounding - reference.rounding[members].max(), 0)
    bound: Array = reference.floors[label, k][rows.places[index]] * ratio
    return bound


def nearest_rows(rows: Rows, index: Array, k: int) -> Array:
    """For rows of one class, their `k` nearest among all the other rows, as `nearest_others` finds them."""
    label, listed = int(rows.y[index[0]]), _SHORTLIST * (k + 1)
    found = _reference_for(rows, label) if len(index) * listed <= _MOST_LISTED else None
    if found is None or (rows.y[index] != label).any():
        return nearest_others(rows.view, index, k)[1]
    reference, ratio = found
    members = np.flatnonzero(rows.source.y == label)
    if (label, listed) not in reference.shortlists:
        points = _points(reference.encoding, rows.source)
        distances, places = nearest(points[members], points, listed)
        reach = distances[:, -1] - reference.rounding[members] - reference.rounding.max()
        reference.shortlists[label, listed] = np.sort(places, axis=1), reach
    places, reach = (each[members.searchsorted(rows.places[index])] for each in reference.shortlists[label, listed])
    in_fold = np.full(len(rows.source), -1)
    in_fold[rows.places] = np.arange(len(rows))
    candidates, squared = in_fold[places], np.empty(places.shape, np.float32)
    for block in blocks(len(index), listed * rows.view.shape[1]):
        gaps = (rows.view[index[block], None] - rows.view[candidates[block]]).reshape(-1, rows.view.shape[1])
        squared[block] = np.einsum("ij,ij->i", gaps, gaps).reshape(-1, listed)
    squared[(candidates < 0) | (candidates == index[:, None])] = np.inf
    order = squared.argsort(axis=1, kind="stable")[:, :k]
    neighbours = np.take_along_axis(candidates, order, axis=1)
    farthest = np.sqrt(np.take_along_axis(squared, order[:, -1:], axis=1)[:, 0])
    if len(unsure := np.flatnonzero(~(farthest < reach * ratio))):  # A row that is not listed might be nearer.
        neighbours[unsure] = nearest_others(rows.view, index[unsure], k)[1]
    return neighbours


def _reference_for(rows: Rows, label: int) -> tuple[_Reference, float] | None:
    """With the least ratio of a distance in this fold to that in the reference."""
    source, encoding = rows.source, rows.encoding
    is_plain = not (source.codes.size or source.schema.texts or encoding.preparation.select or rows.origin.any())
    is_fold = 0.75 * len(source) < len(rows) < len(source) and rows.counts[label] * len(rows) > _WORTH_PAIRS
    if not (is_plain and is_fold and rows.numbers.dtype == np.float32 and (np.diff(rows.places) > 0).all()):
        return None
    if (reference := _reference(source, encoding.preparation)) is None:
        return None
    ratios = reference.encoding.scale / encoding.scale
    shift = np.abs((reference.encoding.centre - encoding.centre) / encoding.scale).max()
    if ratios.min() < _LEAST_RATIO or ratios.max() > 1 / _LEAST_RATIO or shift > 1:
        return None
    return reference, float(ratios.min() * (1 - 1e-3))


@remembered
def _reference(source: Matrix, preparation: Preparation) -> _Reference | None:
    overall = Encoding.fit(source, np.arange(len(source)), preparation)
    points = _points(overall, source)
    lengths = np.sqrt(np.einsum("ij,ij->i", points, points))
    # A missing value is filled, and an extreme one capped, differently in each fold.
    is_linear = lengths.max() < _LEAST_RATIO * LARGEST_SCALED / 2
    return _Reference(overall, _ROUNDING * (lengths + 1)) if is_linear else None


def _points(encoding: Encoding, source: Matrix) -> Array:
    return encoding.rows(source, np.arange(len(source))).numbers
