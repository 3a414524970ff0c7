"""A paired, stratified bootstrap of the tested rows; with repeats, of the first one's predictions.

Rows, or whole groups, are drawn with replacement within each class. A class with very many is first dealt at random
into bundles, which are drawn instead: the spread is the same, and the cost no longer grows with the rows.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array, blocks
from ..scoring.metrics import ScoreMetric
from ..scoring.scores import ResampledScores
from ..study.results import Cell, Holdout
from .measure import Measure, class_scores, confusion, remembered

RESAMPLES = 1000
_MOST_BUNDLES = 600  # In all classes together.
_MOST_DOUBTED = 20  # Of many classes, one row matters most in the smallest.


class Draws(NamedTuple):
    bundle: Array  # Of each tested row.
    times: Array  # (RESAMPLES, bundles): how often each is drawn. All cells share them, which pairs the test.
    of_interest: int  # Rows, or groups, of the class of interest.


@remembered
def draws(holdout: Holdout) -> Draws:
    unit, stratum = np.arange(len(holdout.actual)), holdout.actual
    if holdout.groups is not None:
        _, first, unit = np.unique(holdout.groups, return_index=True, return_inverse=True)
        stratum = holdout.actual[first]
        stratum[unit[holdout.actual == holdout.positive]] = holdout.positive
    rng = np.random.default_rng(0)
    present = np.flatnonzero(np.bincount(stratum))
    bundle, times, taken = np.empty(len(stratum), np.intp), [], 0
    for label in present:
        members = rng.permutation(np.flatnonzero(stratum == label))
        size = min(len(members), max(20, _MOST_BUNDLES // len(present)))
        bundle[members] = taken + np.arange(len(members)) % size
        picks = rng.integers(size, size=(RESAMPLES, size)) + size * np.arange(RESAMPLES)[:, None]
        times.append(np.bincount(picks.ravel(), minlength=picks.size).reshape(picks.shape))
        taken += size
    return Draws(bundle[unit], np.hstack(times).astype(float), int(np.count_nonzero(stratum == holdout.positive)))


@remembered
def resampled_values(cell: Cell, measure: Measure) -> Array:
    """The measure on each resample of the test rows."""
    holdout = cell.holdout
    bundle, times, _ = draws(holdout)
    if not isinstance(measure.entry, ScoreMetric):
        return np.concatenate([measure.from_confusions(some, holdout) for some in _resampled_confusions(cell)])
    with np.errstate(divide="ignore", invalid="ignore"):
        values = [_from_scores(cell, measure.entry, label) for label in measure.classes(holdout)]
    classes = len(holdout.labels)
    support = np.bincount(bundle * classes + holdout.actual, holdout.weights, times.shape[1] * classes)
    return measure.combine(np.stack(values, axis=-1), times @ support.reshape(-1, classes))


def _resampled_confusions(cell: Cell) -> Iterator[Array]:
    """Stacks of them. With many classes a bundle touches few counts, and only those are summed."""
    holdout, classes = cell.holdout, len(cell.holdout.labels)
    bundle, times, _ = draws(holdout)
    places = holdout.actual.astype(np.intp) * classes + cell.predicted[0]
    pairs, pair = np.unique(places * times.shape[1] + bundle, return_inverse=True)
    counts, (places, bundles) = np.bincount(pair, holdout.weights), np.divmod(pairs, times.shape[1])
    filled, starts = np.unique(places, return_index=True)
    for block in blocks(len(times), max(len(pairs), classes**2), 1 << 20):
        confusions = np.zeros((len(times[block]), classes**2))
        confusions[:, filled] = np.add.reduceat(times[block][:, bundles] * counts, starts, axis=1)
        yield confusions.reshape(-1, classes, classes)


def standard_error(cell: Cell, reference: Cell, measure: Measure) -> float:
    """Of the difference between two cells."""
    differences = resampled_values(cell, measure) - resampled_values(reference, measure)
    defined = differences[~np.isnan(differences)]
    if len(defined) < 0.95 * RESAMPLES:
        return np.nan
    return float(np.sqrt(defined.var(ddof=1) + _unseen_variance(cell, measure)))


def _unseen_variance(cell: Cell, measure: Measure) -> float:
    """What one more error in each class would change. Resampling five hits out of five shows no doubt at all."""
    holdout = cell.holdout
    rows = np.bincount(holdout.actual, minlength=len(holdout.labels))
    if isinstance(measure.entry, ScoreMetric):
        return 0.0 if measure.entry.needs_probabilities else float(0.5 / rows[holdout.positive]) ** 2
    matrix = confusion(cell)
    present = np.flatnonzero(rows)
    smallest = np.union1d(present[np.argsort(rows[present])[:_MOST_DOUBTED]], [holdout.positive])
    changed = np.repeat(matrix[None], len(smallest), axis=0)
    for counts, label in zip(changed, smallest, strict=True):
        wrong = holdout.positive if label == holdout.majority else holdout.majority
        source, target = (label, wrong) if matrix[label, label] else (matrix[label].argmax(), label)
        moved = min(matrix[label].sum() / rows[label], matrix[label, source])
        counts[label, source] -= moved
        counts[label, target] += moved
    return float(np.nansum((measure.from_confusions(changed, holdout) - measure.from_confusions(matrix, holdout)) ** 2))


def _from_scores(cell: Cell, metric: ScoreMetric, label: int) -> Array:
    bundle, times, _ = draws(cell.holdout)
    scores = class_scores(cell, label)
    if not scores.truth.any() or (metric.needs_probabilities and not cell.probabilities):
        return np.full(RESAMPLES, np.nan)
    return metric.resampled(ResampledScores(scores, bundle, times))
