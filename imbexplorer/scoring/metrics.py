"""Every metric, declared once. An undefined value is NaN here, `?` in tables and null in JSON."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..core.arrays import Array
from ..core.errors import SpecError
from ..core.options import suggestion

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
