"""Every metric, declared once. An undefined value is NaN here, `?` in tables and null in JSON."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..errors import SpecError
from ..learning.arrays import Array
from ..options import suggestion
from .curves import Curve

Average = Literal["macro", "weighted"]


@dataclass(frozen=True)
class Metric:
    name: str
    title: str
    help: str
    per_class: bool = False
    higher_is_better: bool = True


METRICS = {
    metric.name: metric
    for metric in (
        Metric("balanced_accuracy", "Balanced accuracy", "The mean of the classes' recalls; every class counts alike."),
        Metric("recall", "Recall", "The share of the class's rows that are found; also called TP rate.", True),
        Metric("precision", "Precision", "The share of the rows predicted as the class that belong to it.", True),
        Metric("f1", "F-measure", "The harmonic mean of precision and recall; 0 when nothing is found.", True),
        Metric("g_mean", "G-mean", "The geometric mean of the classes' recalls; 0 if any class is never found."),
        Metric("roc_auc", "ROC AUC", "The chance that a row of the class outranks a row of another class.", True),
        Metric(
            "average_precision",
            "Average precision",
            "The area under the precision-recall curve; guessing scores the class's share of the rows.",
            True,
        ),
        Metric("mcc", "MCC", "The correlation of predictions with the truth; 0 for guessing or a constant answer."),
        Metric("kappa", "Kappa", "Agreement with the truth beyond what chance would give."),
        Metric("accuracy", "Accuracy", "The share of rows predicted correctly; it flatters on imbalanced data."),
        Metric("fp_rate", "FP rate", "The share of other classes' rows that are taken for this class.", True, False),
        Metric("class_mcc", "Class MCC", "MCC of this class against all the others together.", True),
        Metric(
            "brier",
            "Brier score",
            "The mean squared error of the class's predicted probability; lower is better.",
            True,
            False,
        ),
        Metric("cost", "Cost per row", "The mean cost of the predictions under your cost matrix.", False, False),
    )
}


def metric_named(name: str) -> Metric:
    if name not in METRICS:
        raise SpecError(f"There is no metric '{name}'. {suggestion(name, METRICS)}")
    return METRICS[name]


@dataclass(frozen=True, eq=False)
class Scores:
    """The metrics of one set of predictions."""

    confusion: Array  # (actual, predicted) row counts, or weight sums.
    values: dict[str, Array]  # A number per metric, or one per class.

    @classmethod
    def of(
        cls,
        actual: Array,
        predicted: Array,
        scores: Array,
        *,
        probabilities: bool,
        weights: Array | None = None,
        costs: Array | None = None,
    ) -> Scores:
        classes = scores.shape[1]
        confusion = confusion_matrix(actual, predicted, classes, weights)
        ranking = np.full((3, classes), np.nan)
        for label in range(classes):
            curve = Curve.of(actual == label, scores[:, label], weights)
            ranking[:2, label] = curve.roc_auc, curve.average_precision
            if probabilities and confusion.any():
                ranking[2, label] = np.average((scores[:, label] - (actual == label)) ** 2, weights=weights)
        ranked = dict(zip(("roc_auc", "average_precision", "brier"), ranking, strict=True))
        return cls(confusion, decision_metrics(confusion, costs) | ranked)

    @classmethod
    def mean(cls, repeats: Sequence[Scores]) -> Scores:
        values = {name: np.mean([scores.values[name] for scores in repeats], axis=0) for name in repeats[0].values}
        return cls(np.mean([scores.confusion for scores in repeats], axis=0), values)

    def value(self, metric: str, of: int | Average) -> float:
        """A metric; a per-class one for the class at index `of`, or averaged over the classes that have rows."""
        values = self.values[metric]
        if not METRICS[metric].per_class:
            return float(values)
        if not isinstance(of, str):
            return float(values[of])
        support = self.confusion.sum(axis=1)
        if not support.any():
            return np.nan
        return float(np.average(values[support > 0], weights=support[support > 0] if of == "weighted" else None))


def confusion_matrix(actual: Array, predicted: Array, classes: int, weights: Array | None = None) -> Array:
    cells = actual.astype(np.intp) * classes + predicted
    return np.bincount(cells, weights, minlength=classes**2).reshape(classes, classes).astype(float)


def decision_metrics(confusion: Array, costs: Array | None = None) -> dict[str, Array]:
    """All that follows from a confusion matrix, or from a stack of them in the last two axes."""
    tp = np.diagonal(confusion, axis1=-2, axis2=-1)
    actual, called = confusion.sum(axis=-1), confusion.sum(axis=-2)
    total, correct, present = actual.sum(axis=-1), tp.sum(axis=-1), actual > 0
    # Not from `total`: with one class called, the rest must be exactly 0 whatever the weights.
    not_actual, not_called = (margin.sum(axis=-1, keepdims=True) - margin for margin in (actual, called))
    chance = (actual * called).sum(axis=-1)
    with np.errstate(divide="ignore", invalid="ignore"):
        recall, classes = tp / actual, present.sum(axis=-1)
        class_spread = np.sqrt(actual * called * not_actual * not_called)
        spread = np.sqrt((actual * not_actual).sum(axis=-1) * (called * not_called).sum(axis=-1))
        return {
            "accuracy": correct / total,
            "balanced_accuracy": np.where(present, recall, 0).sum(axis=-1) / classes,
            "g_mean": (np.where(present, recall, 1) ** (1 / classes[..., None])).prod(axis=-1),
            "kappa": (correct * total - chance) / (total**2 - chance),
            "mcc": np.where(spread > 0, (correct * total - chance) / spread, 0.0),
            "cost": total * np.nan if costs is None else (confusion * costs).sum(axis=(-2, -1)) / total,
            "recall": recall,
            "precision": tp / called,
            "f1": 2 * tp / (actual + called),
            "fp_rate": (called - tp) / not_actual,
            "class_mcc": np.where(class_spread > 0, (tp * total[..., None] - actual * called) / class_spread, 0.0),
        }
