"""A paired, stratified bootstrap of the tested rows. A row brings its predictions from every repeat.

Rows, or whole groups, are drawn with replacement within each class. A class with very many is first dealt at random
into bundles, which are drawn instead: the spread is the same, and the cost no longer grows with the rows.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array, blocks
from ..core.memo import remembered
from ..scoring.metrics import ScoreMetric
from ..scoring.scores import ResampledScores
from ..study.results import Cell, Holdout
from .measure import Measure, class_scores, confusion

RESAMPLES = 1000
_MOST_BUNDLES = 600  # In all classes together.
MOST_CURVES = 3  # Repeats whose curves are resampled. More would hardly narrow an interval.
_MOST_DOUBTED = 20  # Of many classes, one row matters most in the smallest.


class Draws(NamedTuple):
    bundle: Array  # Of each tested row.
    times: Array  # (RESAMPLES, bundles): how often each is drawn. All cells share them, which pairs the test.
    units: int  # Rows, or groups.
    of_interest: int  # Those of the class of interest.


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
        picked = max(1, size - 1)  # Drawing all would understate a small class's variance (Rao and Wu, 1988).
        times.append(rng.multinomial(picked, np.full(size, 1 / size), RESAMPLES) * size / picked)
        taken += size
    return Draws(bundle[unit], np.hstack(times), len(stratum), int(np.count_nonzero(stratum == holdout.positive)))


@remembered
def resampled_values(cell: Cell, measure: Measure) -> Array:
    """The measure on each resample of the test rows."""
    holdout = cell.holdout
    if not isinstance(measure.entry, ScoreMetric):
        return np.concatenate([measure.from_confusions(some, holdout) for some in _resampled_confusions(cell)])
    with np.errstate(divide="ignore", invalid="ignore"):
        values = [_from_scores(cell, measure.entry, label) for label in measure.classes(holdout)]
    return measure.combine(np.stack(values, axis=-1), _resampled_support(holdout))


@remembered
def _resampled_support(holdout: Holdout) -> Array:
    (bundle, times, *_), classes = draws(holdout), len(holdout.labels)
    support = np.bincount(bundle * classes + holdout.actual, holdout.weights, times.shape[1] * classes)
    return np.asarray(times @ support.reshape(-1, classes))


@remembered
def _class_rows(holdout: Holdout) -> Array:
    return np.bincount(holdout.actual, minlength=len(holdout.labels))


def _resampled_confusions(cell: Cell) -> Iterator[Array]:
    """Stacks of them."""
    times, classes, (filled, by_bundle) = draws(cell.holdout).times, len(cell.holdout.labels), _bundle_counts(cell)
    for block in blocks(len(times), classes**2, 1 << 20):
        confusions = np.zeros((classes**2, len(times[block])))  # With the resamples innermost, sums are quick.
        confusions[filled] = (times[block] @ by_bundle).T
        yield confusions.T.reshape(-1, classes, classes)


@remembered
def _bundle_counts(cell: Cell) -> tuple[Array, Array]:
    """The places in the confusion matrix that hold rows, which with many classes are few, and each bundle's counts."""
    holdout, classes = cell.holdout, len(cell.holdout.labels)
    bundle, times, *_ = draws(holdout)
    places = holdout.actual.astype(np.intp) * classes + cell.predicted
    is_filled = np.bincount(places.ravel(), minlength=classes**2) > 0
    filled, column = np.flatnonzero(is_filled), np.cumsum(is_filled) - 1
    size = times.shape[1] * len(filled)
    counts = sum(np.bincount(bundle * len(filled) + column[repeat], holdout.weights, size) for repeat in places)
    return filled, np.reshape(counts, (-1, len(filled))) / len(places)


def standard_error(resampled: Array, cell: Cell, measure: Measure) -> float:
    """Of a cell's value, or of its difference from another's, given that on each resample."""
    defined = resampled[~np.isnan(resampled)]
    if len(defined) < 0.95 * RESAMPLES:
        return np.nan
    return float(np.sqrt(defined.var(ddof=1) + _unseen_variance(cell, measure)))


@remembered
def _unseen_variance(cell: Cell, measure: Measure) -> float:
    """What one more error in each class would change. Resampling five hits out of five shows no doubt at all."""
    holdout, rows = cell.holdout, _class_rows(cell.holdout)
    if isinstance(measure.entry, ScoreMetric):
        if measure.entry.doubt:
            return measure.entry.doubt(class_scores(cell, holdout.positive)) ** 2
        return 0.0 if measure.entry.needs_probabilities else float(0.5 / rows[holdout.positive]) ** 2
    matrix = confusion(cell)
    present = np.flatnonzero(rows)
    smallest = np.union1d(present[np.argsort(rows[present])[:_MOST_DOUBTED]], [holdout.positive])
    changed = np.repeat(matrix[None], len(smallest), axis=0)
    for counts, label in zip(changed, smallest, strict=True):
        wrong = next(each for each in (holdout.majority, holdout.positive, *range(len(rows))) if each != label)
        source, target = (label, wrong) if matrix[label, label] else (matrix[label].argmax(), label)
        moved = min(matrix[label].sum() / rows[label], matrix[label, source])
        counts[label, source] -= moved
        counts[label, target] += moved
    return float(np.nansum((measure.from_confusions(changed, holdout) - measure.from_confusions(matrix, holdout)) ** 2))


def _from_scores(cell: Cell, metric: ScoreMetric, label: int) -> Array:
    bundle, times, *_ = draws(cell.holdout)
    repeats = [class_scores(cell, label, repeat) for repeat in range(min(len(cell.scores), MOST_CURVES))]
    if not repeats[0].truth.any() or (metric.needs_probabilities and not cell.probabilities):
        return np.full(RESAMPLES, np.nan)
    return np.asarray(np.mean([metric.resampled(ResampledScores(each, bundle, times)) for each in repeats], axis=0))
