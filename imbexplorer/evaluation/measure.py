"""One number per cell, pooled or fold by fold, at no more cost than that number needs."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array
from ..core.memo import remembered
from ..learning.costs import label_index
from ..scoring.metrics import METRICS, Average, Metric, decision_metrics, metric_named, score_metrics
from ..scoring.scores import Scores
from ..study.results import Cell, Holdout

AVERAGES: tuple[Average, ...] = ("macro", "weighted")


@dataclass(frozen=True)
class Measure:
    """A metric and, if it is per class, whose: `label`'s, an `average`, or else the class of interest's."""

    metric: str = "balanced_accuracy"
    label: str | None = None
    average: Average | None = None

    def __post_init__(self) -> None:
        if not metric_named(self.metric).per_class:
            object.__setattr__(self, "label", None)
            object.__setattr__(self, "average", None)

    @classmethod
    def of(cls, metric: str | Measure) -> Measure:
        return metric if isinstance(metric, Measure) else cls(metric)

    @property
    def entry(self) -> Metric:
        return METRICS[self.metric]

    @property
    def sign(self) -> int:
        """1 where higher is better, else -1."""
        return 1 if self.entry.higher_is_better else -1

    def title(self, minority: str = "minority") -> str:
        metric = self.entry
        whose = f"{self.average} average" if self.average else minority if self.label is None else self.label
        return f"{metric.title} ({whose})" if metric.per_class else metric.title

    def noun(self, minority: str) -> str:
        """The title inside a sentence."""
        whose = f"the {self.average} average" if self.average else f"'{self.label or minority}'"
        return f"{self.entry.noun} for {whose}" if self.entry.per_class else self.entry.noun

    def classes(self, holdout: Holdout) -> list[int]:
        """The classes whose values it takes."""
        if self.average:
            return list(range(len(holdout.labels)))
        return [holdout.positive if self.label is None else label_index(self.label, holdout.labels)]

    def combine(self, values: Array, support: Array) -> Array:
        """From the values of `classes`, in the last axis, to one. Classes without rows are skipped."""
        if not self.average:
            return values[..., 0]
        weights = support if self.average == "weighted" else support > 0
        combined: Array = (np.where(support > 0, values, 0) * weights).sum(axis=-1) / weights.sum(axis=-1)
        return combined

    def from_confusions(self, confusions: Array, holdout: Holdout) -> Array:
        decided = decision_metrics(confusions, holdout.costs, [self.metric])
        return self._picked(decided, confusions.sum(axis=-1), holdout)

    def pooled(self, cell: Cell) -> float:
        """Pooled over folds, then averaged over repeats."""
        return float(self._values(cell, False).mean())

    def by_fold(self, cell: Cell) -> Array:
        """One value for each fold of each repeat."""
        return self._values(cell, True)

    def spread(self, cell: Cell) -> float:
        """The SD over folds."""
        return float(self.by_fold(cell).std(ddof=1)) if cell.holdout.train_sizes.size > 1 else np.nan

    def best(self, cells: Iterable[Cell]) -> Cell | None:
        """The first of the best cells, among those with a defined value."""
        defined = [cell for cell in cells if not np.isnan(self.pooled(cell))]
        return max(defined, key=lambda cell: round(self.sign * self.pooled(cell), 12), default=None)

    def _values(self, cell: Cell, by_fold: bool) -> Array:
        decided, support = _decision_metrics(cell, by_fold)
        if self.metric in decided:
            return self._picked(decided, support, cell.holdout)
        values = [_score_metrics(cell, label, by_fold)[self.metric] for label in self.classes(cell.holdout)]
        return self.combine(np.stack(values, axis=-1), support)

    def _picked(self, decided: dict[str, Array], support: Array, holdout: Holdout) -> Array:
        values = decided[self.metric]
        return self.combine(values[..., self.classes(holdout)], support) if self.entry.per_class else values


def pooled(cell: Cell, metric: str, of: int | Average | None = None) -> float:
    """A per-class metric is that of the class at index `of`, an average, or else the class of interest's."""
    if isinstance(of, str):
        return Measure(metric, average=of).pooled(cell)
    return Measure(metric, None if of is None else cell.holdout.labels[of]).pooled(cell)


@remembered
def fold_confusions(cell: Cell) -> Array:
    """(repeats, folds, actual, predicted)."""
    holdout = cell.holdout
    folds, classes = holdout.train_sizes.shape[1], len(holdout.labels)
    places = (holdout.fold.astype(np.intp) * classes + holdout.actual) * classes + cell.predicted
    counts = [np.bincount(repeat, holdout.weights, folds * classes**2) for repeat in places]
    return np.array(counts, dtype=float).reshape(-1, folds, classes, classes)


def confusion(cell: Cell) -> Array:
    """Pooled over folds, then averaged over repeats."""
    matrix: Array = fold_confusions(cell).sum(axis=1).mean(axis=0)
    return matrix


@remembered
def fold_rows(holdout: Holdout) -> list[tuple[int, Array]]:
    """The repeat and the tested rows of each fold."""
    return [(r, np.flatnonzero(holdout.fold[r] == fold)) for r, fold in np.ndindex(holdout.train_sizes.shape)]


def class_scores(cell: Cell, label: int, repeat: int = 0, rows: Array | slice = slice(None)) -> Scores:
    holdout = cell.holdout
    weights = None if holdout.weights is None else holdout.weights[rows]
    budget = np.nan if holdout.reading.budget is None else holdout.reading.budget / holdout.size
    values, risks = (each[repeat, :, label][rows] for each in (cell.scores, at_real_share(cell)))
    return Scores(holdout.actual[rows] == label, values, weights, budget, risks)


@remembered
def at_real_share(cell: Cell) -> Array:
    """The scores, with any probabilities moved to the real share of the class of interest (Elkan, 2001)."""
    holdout = cell.holdout
    if holdout.reading.odds_factor == 1 or not cell.probabilities:
        return cell.scores
    moved = cell.scores * np.where(np.arange(len(holdout.labels)) == holdout.positive, holdout.reading.odds_factor, 1)
    return np.asarray(moved / np.maximum(moved.sum(axis=-1, keepdims=True), 1e-300))


@remembered
def _decision_metrics(cell: Cell, by_fold: bool) -> tuple[dict[str, Array], Array]:
    """The metrics and the class sizes of each fold, or of each repeat."""
    confusions = fold_confusions(cell)
    confusions = confusions.reshape(-1, *confusions.shape[2:]) if by_fold else confusions.sum(axis=1)
    return decision_metrics(confusions, cell.holdout.costs), confusions.sum(axis=-1)


@remembered
def _score_metrics(cell: Cell, label: int, by_fold: bool) -> dict[str, Array]:
    """The metrics of each fold, or of each repeat."""
    whole = [(repeat, slice(None)) for repeat in range(len(cell.predicted))]
    parts = fold_rows(cell.holdout) if by_fold else whole
    values = [score_metrics(class_scores(cell, label, repeat, rows), cell.probabilities) for repeat, rows in parts]
    return {name: np.array([each[name] for each in values]) for name in values[0]}
