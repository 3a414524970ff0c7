"""Intervals and tests from the bootstrap of the tested rows. `benchmarks/verdicts.py` measures how well they hold."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array
from ..core.memo import remembered
from ..scoring.metrics import ScoreMetric
from ..scoring.scores import Scores
from ..study.results import Cell, Holdout
from .bootstrap import draws, resampled_values, standard_error
from .measure import Measure, class_scores, confusion
from .significance import ALPHA, Evidence, critical_t, t_test

FEWEST_TO_BOOTSTRAP = 5
# Resampling predictions leaves the models as they were. Set by simulation, this widens an error for their own luck.
TRAINING_LUCK = 1.15


class Pair(NamedTuple):
    cell: Cell
    reference: Cell

    def difference(self, measure: Measure) -> float:
        return measure.pooled(self.cell) - measure.pooled(self.reference)

    def resampled(self, measure: Measure) -> Array:
        return np.asarray(resampled_values(self.cell, measure) - resampled_values(self.reference, measure))

    def error(self, measure: Measure) -> float:
        resampled, metric = self.resampled(measure), measure.entry
        doubted = self if isinstance(metric, ScoreMetric) and metric.doubt else (self.cell,)
        return max(standard_error(resampled, cell, measure) for cell in doubted)


def row_test(pairs: Sequence[Pair], measure: Measure) -> list[Evidence]:
    """A difference must stand out alone, and from the largest that luck gives among all the pairs.

    Its interval is the wider of those two, so it excludes zero exactly when the adjusted p is at most ALPHA.
    """
    errors = [math.nan if _too_few(pair.cell.holdout) else pair.error(measure) for pair in pairs]
    reasons = [_obstacle(pair, measure, error) for pair, error in zip(pairs, errors, strict=True)]
    chances = _independent_chances([p.resampled(measure) for p, why in zip(pairs, reasons, strict=True) if not why])
    return [
        Evidence(untested=reason) if reason else _evidence(pair, measure, error, chances)
        for pair, error, reason in zip(pairs, errors, reasons, strict=True)
    ]


def score_interval(cell: Cell, measure: Measure) -> tuple[float, float]:
    """The 95% interval of a cell's own value; NaN where there is none."""
    value = measure.pooled(cell)
    if math.isnan(value) or _too_few(cell.holdout):
        return math.nan, math.nan
    reach = _own_reach(cell.holdout) * standard_error(resampled_values(cell, measure), cell, measure)
    low, high = np.clip([value - reach, value + reach], *measure.entry.bounds)
    return float(low), float(high)


def _obstacle(pair: Pair, measure: Measure, error: float) -> str:
    if math.isnan(pair.difference(measure)):
        return "the value is undefined"
    if lacking := _too_few(pair.cell.holdout):
        return lacking
    return "the value is undefined in many resamples of the tested rows" if math.isnan(error) else ""


def _too_few(holdout: Holdout) -> str:
    if draws(holdout).of_interest < FEWEST_TO_BOOTSTRAP:
        noun = "rows of" if holdout.groups is None else "groups with"
        return f"fewer than {FEWEST_TO_BOOTSTRAP} {noun} '{holdout.minority}' are tested"
    return "only one class is tested" if (holdout.actual == holdout.positive).all() else ""


def _own_reach(holdout: Holdout) -> float:
    """Half the width of a single 95% interval, in standard errors."""
    return TRAINING_LUCK * critical_t(ALPHA / 2, draws(holdout).of_interest - 1)


def _independent_chances(resampled: Sequence[Array]) -> float:
    """How many independent comparisons would give as large a maximum statistic as these correlated ones do."""
    from scipy.special import ndtr

    varying = [np.nan_to_num((one - np.nanmean(one)) / sd) for one in resampled if (sd := np.nanstd(one)) > 1e-12]
    if len(varying) < 2:
        return 1.0
    largest = np.quantile([np.max(varying, axis=0), -np.min(varying, axis=0)], 1 - ALPHA)
    return float(np.clip(math.log1p(-ALPHA) / math.log1p(-ndtr(-largest)), 1, len(varying)))


def _evidence(pair: Pair, measure: Measure, error: float, chances: float) -> Evidence:
    holdout, metric = pair.cell.holdout, measure.entry
    views = [pair.difference(measure)]
    if isinstance(metric, ScoreMetric) and metric.untied and holdout.weights is None:
        views.append(_untied(pair.cell, measure, metric.untied) - _untied(pair.reference, measure, metric.untied))
    least = max(0, min(views), -max(views))
    degrees, spread = draws(holdout).units - 1, float(np.nanstd(pair.resampled(measure)))
    alone = t_test(least, TRAINING_LUCK * error, draws(holdout).of_interest - 1)
    among_all = 1 - (1 - t_test(least, spread, degrees) / 2) ** chances  # Gains and harms each get the whole of ALPHA.
    reach = max(error * _own_reach(holdout), spread * critical_t(1 - (1 - ALPHA) ** (1 / chances), degrees))
    return Evidence(min(views) - reach, max(views) + reach, alone, max(alone, among_all))


@remembered
def _untied(cell: Cell, measure: Measure, value: Callable[[Scores], float]) -> float:
    """The value with ties broken at random. A random order scores above a tie, and must not pass for a gain."""
    labels, repeats = measure.classes(cell.holdout), range(len(cell.scores))
    values = np.array([[value(class_scores(cell, label, repeat)) for label in labels] for repeat in repeats])
    return float(measure.combine(values.mean(axis=0), confusion(cell).sum(axis=1)))
