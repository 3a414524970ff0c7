"""WEKA's corrected resampled t-test on the folds' values, with Holm's correction."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ..core.arrays import Array
from ..core.memo import remembered
from ..scoring.metrics import ScoreMetric
from ..scoring.scores import Scores
from ..study.results import Cell
from .measure import Measure, class_scores, fold_confusions, fold_rows
from .row_test import Pair, row_test
from .significance import ALPHA, Evidence, corrected_error, corrected_t_test, critical_t, holm

ENOUGH_FOLDS = 10


def fold_test(pairs: Sequence[Pair], measure: Measure) -> list[Evidence]:
    """Holm's method has no intervals, so these are Bonferroni's."""
    reasons = [_obstacle(pair, measure) for pair in pairs]
    tail = ALPHA / 2 / max(1, reasons.count(""))
    found = [
        Evidence(untested=reason) if reason else _evidence(pair, measure, tail)
        for pair, reason in zip(pairs, reasons, strict=True)
    ]
    return [replace(each, adjusted_p=p) for each, p in zip(found, holm([each.p for each in found]), strict=True)]


def _obstacle(pair: Pair, measure: Measure) -> str:
    metric = measure.entry
    if math.isnan(pair.difference(measure)):
        return "the value is undefined"
    if metric.needs_classes and (lacking := _folds_lack(pair.cell, measure)):
        return lacking
    if np.isnan(measure.by_fold(pair.cell) - measure.by_fold(pair.reference)).any():
        cause = f" ({metric.undefined_when})" if metric.undefined_when else ""
        return f"the value is undefined in some folds{cause}"
    return ""


def _evidence(pair: Pair, measure: Measure, tail: float) -> Evidence:
    (cell, reference), metric, difference = pair, measure.entry, pair.difference(measure)
    views = [measure.by_fold(cell) - measure.by_fold(reference)]
    if isinstance(metric, ScoreMetric) and metric.untied:
        views.append(_untied(cell, measure, metric.untied) - _untied(reference, measure, metric.untied))
    test_to_train = cell.holdout.fold.size / cell.holdout.train_sizes.sum()
    # A mark stands beside the pooled difference, so the folds must point the same way.
    p = max(corrected_t_test(view, test_to_train) if view.mean() * difference > 0 else 1.0 for view in views)
    reach = critical_t(tail, len(views[0]) - 1) * corrected_error(views[0], test_to_train)
    # A few folds can agree by luck on a difference of a few rows, so it must stand out from the rows' own noise too.
    if p == 0 or reach == 0 or (p <= ALPHA and len(views[0]) < ENOUGH_FOLDS):
        (by_rows,) = row_test([pair], measure)
        p, reach = float(np.fmax(p, by_rows.p)), float(np.fmax(reach, by_rows.high - difference))
    return Evidence(difference - reach, difference + reach, p)


def _folds_lack(cell: Cell, measure: Measure) -> str:
    holdout = cell.holdout
    support = fold_confusions(cell).sum(axis=-1)
    label = holdout.positive if measure.average else measure.classes(holdout)[0]
    if not support[..., label].all():
        return f"some folds test no row of '{holdout.labels[label]}'; use fewer folds"
    return "some folds test only one class; use fewer folds" if ((support > 0).sum(axis=-1) < 2).any() else ""


@remembered
def _untied(cell: Cell, measure: Measure, value: Callable[[Scores], float]) -> Array:
    """Each fold's value with its ties broken at random.

    In a small fold a random order can score well above a tie, so merely having fewer ties would pass for a gain.
    """
    labels, folds = measure.classes(cell.holdout), fold_rows(cell.holdout)
    values = np.array([[value(class_scores(cell, label, *fold)) for label in labels] for fold in folds])
    return measure.combine(values, fold_confusions(cell).sum(axis=-1).reshape(len(folds), -1))
