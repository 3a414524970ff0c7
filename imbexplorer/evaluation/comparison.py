"""Remedied cells against their baselines."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import Array
from ..scoring.metrics import ScoreMetric, deciding_metric
from ..scoring.scores import Scores
from ..study.results import Cell, Holdout, Results
from . import bootstrap
from .measure import Measure, class_scores, fold_confusions, fold_rows, remembered
from .significance import ALPHA, corrected_t_test, holm, t_test

FEWEST_TO_BOOTSTRAP = 5
_ENOUGH_FOLDS = 10


@dataclass(frozen=True)
class Comparison:
    cell: Cell
    reference: Cell
    measure: Measure
    difference: float  # Of the pooled values.
    p: float = math.nan
    adjusted_p: float = math.nan  # For the family that it was tested in.
    untested: str = ""  # Why there is no p.

    @property
    def better(self) -> bool:
        return self.adjusted_p <= ALPHA and self.measure.sign * self.difference > 0

    @property
    def worse(self) -> bool:
        return self.adjusted_p <= ALPHA and self.measure.sign * self.difference < 0

    @property
    def mark(self) -> str:
        return "▲" if self.better else "▼" if self.worse else ""


def dataset_name(results: Results, dataset: str | None) -> str:
    return next(iter(results.study.by_name)) if dataset is None else dataset


def cells_of(results: Results, dataset: str | None = None) -> list[Cell]:
    """The cells that succeeded on one data set, by default the first."""
    name = dataset_name(results, dataset)
    return [cell for cell in results.succeeded if cell.dataset == name]


def decision_measure(results: Results, dataset: str | None = None) -> Measure:
    """What decisions are judged by: the user's cost if there is one, else balanced accuracy."""
    has_costs = any(cell.holdout.costs is not None for cell in cells_of(results, dataset))
    return Measure(deciding_metric(has_costs))


def against_baseline(results: Results, measures: Sequence[Measure], dataset: str | None = None) -> list[Comparison]:
    """Each remedied cell against `none` with the same classifier, all corrected as one family.

    A remedy that brings its own learner is held against the best `none` cell.
    """
    cells = cells_of(results, dataset)
    plain = {cell.classifier: cell for cell in cells if cell.remedy == results.study.baseline}
    comparisons = []
    for measure in measures:
        references = plain | {None: measure.best(plain.values())}
        for cell in cells:
            if cell.remedy != results.study.baseline and (reference := references.get(cell.classifier)):
                comparisons.append(compare(cell, reference, measure))
    return corrected(comparisons)


def corrected(family: Sequence[Comparison]) -> list[Comparison]:
    adjusted = holm([comparison.p for comparison in family])
    return [replace(comparison, adjusted_p=p) for comparison, p in zip(family, adjusted, strict=True)]


def compare(cell: Cell, reference: Cell, measure: Measure) -> Comparison:
    """Two cells that tested the same rows."""
    difference = measure.pooled(cell) - measure.pooled(reference)
    p, untested = math.nan, "the value is undefined"
    if not math.isnan(difference):
        test = _over_folds if has_folds(cell.holdout) else _over_resamples
        p, untested = test(cell, reference, measure, difference)
    return Comparison(cell, reference, measure, difference, p, p, untested)


def has_folds(holdout: Holdout) -> bool:
    return holdout.train_sizes.size > 1


def method_name(holdout: Holdout) -> str:
    if has_folds(holdout):
        return "corrected resampled t-test"
    return f"paired stratified bootstrap of the test {'rows' if holdout.groups is None else 'groups'}"


def _over_folds(cell: Cell, reference: Cell, measure: Measure, difference: float) -> tuple[float, str]:
    holdout, metric = cell.holdout, measure.entry
    if metric.needs_classes and (lacking := _folds_lack(cell, measure)):
        return math.nan, lacking
    views = [measure.by_fold(cell) - measure.by_fold(reference)]
    if np.isnan(views[0]).any():
        cause = f" ({metric.undefined_when})" if metric.undefined_when else ""
        return math.nan, f"the value is undefined in some folds{cause}"
    if isinstance(metric, ScoreMetric) and metric.untied:
        views.append(_untied(cell, measure, metric.untied) - _untied(reference, measure, metric.untied))
    test_to_train = holdout.fold.size / holdout.train_sizes.sum()
    # A mark stands beside the pooled difference, so the folds must point the same way.
    p = max(corrected_t_test(view, test_to_train) if view.mean() * difference > 0 else 1.0 for view in views)
    # A few folds can agree by luck on a difference of a few rows, so it must stand out from the rows' own noise too.
    if p == 0 or (p <= ALPHA and len(views[0]) < _ENOUGH_FOLDS):
        p = float(np.fmax(p, _bootstrap_p(cell, reference, measure, difference)))
    return p, ""


def _folds_lack(cell: Cell, measure: Measure) -> str:
    holdout = cell.holdout
    support = fold_confusions(cell).sum(axis=-1)
    label = holdout.positive if measure.average else measure.classes(holdout)[0]
    if not support[..., label].all():
        return f"some folds test no row of '{holdout.labels[label]}'; use fewer folds"
    return "some folds test only one class; use fewer folds" if ((support > 0).sum(axis=-1) < 2).any() else ""


def _over_resamples(cell: Cell, reference: Cell, measure: Measure, difference: float) -> tuple[float, str]:
    holdout = cell.holdout
    units = bootstrap.draws(holdout).of_interest
    if units < FEWEST_TO_BOOTSTRAP:
        noun = "rows of" if holdout.groups is None else "groups with"
        return math.nan, f"fewer than {FEWEST_TO_BOOTSTRAP} {noun} '{holdout.minority}' are tested"
    if (holdout.actual == holdout.positive).all():
        return math.nan, "only one class is tested"
    p = _bootstrap_p(cell, reference, measure, difference)
    return p, "the value is undefined in many resamples of the test rows" if math.isnan(p) else ""


def _bootstrap_p(cell: Cell, reference: Cell, measure: Measure, difference: float) -> float:
    error = bootstrap.standard_error(cell, reference, measure)
    degrees = max(1, bootstrap.draws(cell.holdout).of_interest - 1)
    return math.nan if math.isnan(error) else t_test(difference, error, degrees)


@remembered
def _untied(cell: Cell, measure: Measure, value: Callable[[Scores], float]) -> Array:
    """Each fold's value with its ties broken at random.

    In a small fold a random order can score well above a tie, so merely having fewer ties would pass for a gain.
    """
    labels, folds = measure.classes(cell.holdout), fold_rows(cell.holdout)
    values = np.array([[value(class_scores(cell, label, *fold)) for label in labels] for fold in folds])
    return measure.combine(values, fold_confusions(cell).sum(axis=-1).reshape(len(folds), -1))
