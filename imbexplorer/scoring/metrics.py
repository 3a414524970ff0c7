"""Every metric, declared once. An undefined value is NaN here, `?` in tables and null in JSON."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..core.arrays import Array
from ..core.errors import SpecError
from ..core.options import suggestion
from .scores import ResampledScores, Scores

Average = Literal["macro", "weighted"]


class Counts:
    """The margins of a confusion matrix, or of a stack of them in the last two axes."""

    def __init__(self, confusion: Array, costs: Array | None) -> None:
        self.confusion, self.costs = confusion, costs
        self.tp: Array = np.diagonal(confusion, axis1=-2, axis2=-1)
        self.actual: Array = confusion.sum(axis=-1)
        self.called: Array = confusion.sum(axis=-2)
        self.total: Array = self.actual.sum(axis=-1)
        self.correct: Array = self.tp.sum(axis=-1)
        # Not from `total`: with one class called, the rest must be exactly 0 whatever the weights.
        self.not_actual: Array = self.actual.sum(axis=-1, keepdims=True) - self.actual
        self.not_called: Array = self.called.sum(axis=-1, keepdims=True) - self.called
        self.chance: Array = (self.actual * self.called).sum(axis=-1)
        self.present: Array = self.actual > 0


@dataclass(frozen=True, kw_only=True)
class Metric:
    name: str
    title: str
    help: str
    per_class: bool = False
    higher_is_better: bool = True
    needs_costs: bool = False
    needs_budget: bool = False
    needs_classes: bool = True  # A fold's value means little unless it tests the class and another.
    undefined_when: str = ""  # Why a fold can have no value.
    rises_on_noise: bool = False  # Predicting the class more often raises it, whatever the data.
    beside_majority: bool = False  # Shown with the accuracy of always predicting the largest class.
    bounds: tuple[float, float] = (0, 1)
    gain_that_matters: Callable[[float], float] = lambda before: 0.02  # Given the best value with no remedy.

    @property
    def noun(self) -> str:
        """The title inside a sentence."""
        return self.title[0].lower() + self.title[1:] if self.title[1].islower() else self.title


@dataclass(frozen=True, kw_only=True)
class DecisionMetric(Metric):
    """Follows from the confusion matrix. If it is per class, the classes are the last axis of its value."""

    value: Callable[[Counts], Array]


@dataclass(frozen=True, kw_only=True)
class ScoreMetric(Metric):
    """Follows from the scores for one class."""

    value: Callable[[Scores], float]
    resampled: Callable[[ResampledScores], Array]  # Its value on each bootstrap sample.
    untied: Callable[[Scores], float] | None = None  # Its expected value with ties broken at random, if that differs.
    doubt: Callable[[Scores], float] | None = None  # The error that no resample shows, if not half a row of the class.
    needs_probabilities: bool = False  # Otherwise only the order of the scores counts.
    per_class: bool = True


def _balanced_accuracy(c: Counts) -> Array:
    return np.asarray(np.where(c.present, c.tp / c.actual, 0).sum(axis=-1) / c.present.sum(axis=-1))


def _g_mean(c: Counts) -> Array:
    roots = np.where(c.present, c.tp / c.actual, 1) ** (1 / c.present.sum(axis=-1)[..., None])
    return np.asarray(roots.prod(axis=-1))


def _mcc(c: Counts) -> Array:
    spread = np.sqrt((c.actual * c.not_actual).sum(axis=-1) * (c.called * c.not_called).sum(axis=-1))
    return np.where(spread > 0, (c.correct * c.total - c.chance) / spread, 0.0)


def _class_mcc(c: Counts) -> Array:
    spread = np.sqrt(c.actual * c.called * c.not_actual * c.not_called)
    return np.where(spread > 0, (c.tp * c.total[..., None] - c.actual * c.called) / spread, 0.0)


def _cost(c: Counts) -> Array:
    return c.total * np.nan if c.costs is None else (c.confusion * c.costs).sum(axis=(-2, -1)) / c.total


METRICS: dict[str, Metric] = {
    metric.name: metric
    for metric in (
        DecisionMetric(
            name="balanced_accuracy",
            title="Balanced accuracy",
            help="The mean of the classes' recalls; every class counts alike.",
            value=_balanced_accuracy,
        ),
        DecisionMetric(
            name="recall",
            title="Recall",
            help="The share of the class's rows that are found; also called TP rate.",
            value=lambda c: c.tp / c.actual,
            per_class=True,
            rises_on_noise=True,
        ),
        DecisionMetric(
            name="precision",
            title="Precision",
            help="The share of the rows predicted as the class that belong to it.",
            value=lambda c: c.tp / c.called,
            per_class=True,
            undefined_when="the class is never predicted there",
        ),
        DecisionMetric(
            name="f1",
            title="F-measure",
            help="The harmonic mean of precision and recall; 0 when nothing is found.",
            value=lambda c: 2 * c.tp / (c.actual + c.called),
            per_class=True,
            rises_on_noise=True,
        ),
        DecisionMetric(
            name="g_mean",
            title="G-mean",
            help="The geometric mean of the classes' recalls; 0 if any class is never found.",
            value=_g_mean,
            rises_on_noise=True,
        ),
        ScoreMetric(
            name="roc_auc",
            title="ROC AUC",
            help="The chance that a row of the class outranks a row of another class.",
            value=lambda scores: scores.curve.roc_auc,
            resampled=ResampledScores.roc_auc,
        ),
        ScoreMetric(
            name="average_precision",
            title="Average precision",
            help="The area under the precision-recall curve; guessing scores the class's share of the rows.",
            value=lambda scores: scores.curve.average_precision,
            resampled=ResampledScores.average_precision,
            untied=Scores.untied_average_precision,
        ),
        DecisionMetric(
            name="mcc",
            title="MCC",
            help="The correlation of predictions with the truth; 0 for guessing or a constant answer.",
            value=_mcc,
            bounds=(-1, 1),
        ),
        DecisionMetric(
            name="kappa",
            title="Kappa",
            help="Agreement with the truth beyond what chance would give.",
            value=lambda c: (c.correct * c.total - c.chance) / (c.total**2 - c.chance),
            bounds=(-1, 1),
        ),
        DecisionMetric(
            name="accuracy",
            title="Accuracy",
            help="The share of rows predicted correctly; it flatters on imbalanced data.",
            value=lambda c: c.correct / c.total,
            needs_classes=False,
            beside_majority=True,
        ),
        DecisionMetric(
            name="fp_rate",
            title="FP rate",
            help="The share of other classes' rows that are taken for this class.",
            value=lambda c: (c.called - c.tp) / c.not_actual,
            per_class=True,
            higher_is_better=False,
        ),
        DecisionMetric(
            name="class_mcc",
            title="One-vs-rest MCC",
            help="MCC of this class against all the others together.",
            value=_class_mcc,
            per_class=True,
            bounds=(-1, 1),
        ),
        DecisionMetric(
            name="class_balanced_accuracy",
            title="One-vs-rest balanced accuracy",
            help="The mean of two shares: the class's rows that are found, and the other rows that raise no alarm.",
            value=lambda c: (c.tp / c.actual + 1 - (c.called - c.tp) / c.not_actual) / 2,
            per_class=True,
        ),
        ScoreMetric(
            name="brier",
            title="Brier score",
            help="The mean squared error of the class's predicted probability; lower is better.",
            value=lambda scores: scores.mean(scores.errors**2),
            resampled=lambda samples: samples.mean(samples.rows.errors**2),
            needs_probabilities=True,
            higher_is_better=False,
        ),
        DecisionMetric(
            name="cost",
            title="Cost per row",
            help="The mean cost of the predictions under your cost matrix.",
            value=_cost,
            higher_is_better=False,
            needs_costs=True,
            needs_classes=False,
            bounds=(-np.inf, np.inf),
            gain_that_matters=lambda before: 0.05 * abs(before),
        ),
        ScoreMetric(
            name="budget_precision",
            title="Precision in the budget",
            help="The share of the class among as many rows of highest score as can be checked.",
            value=Scores.budget_precision,
            resampled=ResampledScores.budget_precision,
            doubt=Scores.budget_doubt,
            needs_budget=True,
            gain_that_matters=lambda before: 0.05 * before,
        ),
    )
}


def available_metrics(has_costs: bool, has_budget: bool = False) -> list[Metric]:
    return [m for m in METRICS.values() if (has_costs or not m.needs_costs) and (has_budget or not m.needs_budget)]


def deciding_metric(has_costs: bool, one_of_several: bool) -> str:
    """What decisions are judged by. `one_of_several` is where the user chose one of three or more classes."""
    return "cost" if has_costs else "class_balanced_accuracy" if one_of_several else "balanced_accuracy"


def per_class_metrics() -> list[str]:
    """Those of decisions first."""
    metrics = sorted(available_metrics(has_costs=True), key=lambda metric: isinstance(metric, ScoreMetric))
    return [metric.name for metric in metrics if metric.per_class]


def overall_metrics() -> list[str]:
    return [metric.name for metric in METRICS.values() if not metric.per_class]


def metric_named(name: str) -> Metric:
    if name not in METRICS:
        raise SpecError(f"There is no metric '{name}'. {suggestion(name, METRICS)}")
    return METRICS[name]


def confusion_matrix(actual: Array, predicted: Array, classes: int, weights: Array | None = None) -> Array:
    cells = actual.astype(np.intp) * classes + predicted
    return np.bincount(cells, weights, minlength=classes**2).reshape(classes, classes).astype(float)


def decision_metrics(confusion: Array, costs: Array | None = None, names: Iterable[str] = METRICS) -> dict[str, Array]:
    """All that follows from a confusion matrix, or from a stack of them in the last two axes."""
    counts, metrics = Counts(confusion, costs), (METRICS[name] for name in names)
    with np.errstate(divide="ignore", invalid="ignore"):
        return {metric.name: metric.value(counts) for metric in metrics if isinstance(metric, DecisionMetric)}


def score_metrics(scores: Scores, probabilities: bool) -> dict[str, float]:
    return {
        name: metric.value(scores) if probabilities or not metric.needs_probabilities else np.nan
        for name, metric in METRICS.items()
        if isinstance(metric, ScoreMetric)
    }
