"""What a cell's out-of-fold scores would have decided at any other threshold."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from ..core.arrays import Array
from ..core.errors import StudyError
from ..scoring.curves import Curve
from ..scoring.metrics import decision_metrics
from ..study.results import Cell
from .measure import Measure

Counts = TypeVar("Counts", float, Array)

EXPLORATORY = (
    "Exploratory: a threshold picked on the tested rows looks better than it will be. "
    "For a number to report, run the threshold remedy."
)


@dataclass(frozen=True, eq=False)
class ThresholdSweep:
    """One class against the rest. A row is flagged if its score is at least the threshold."""

    cell: Cell
    label: int
    curve: Curve  # Of all repeats together.
    miss_cost: float
    alarm_cost: float

    @classmethod
    def of(cls, cell: Cell, label: str | None = None) -> ThresholdSweep:
        """Costs are the user's where given; else missing every row costs as much as flagging every row."""
        holdout, repeats = cell.holdout, len(cell.scores)
        index = Measure("recall", label).classes(holdout)[0]
        weights = None if holdout.weights is None else np.tile(holdout.weights, repeats)
        curve = Curve.of(np.tile(holdout.actual == index, repeats), cell.scores[:, :, index].ravel(), weights)
        if not (curve.positives and curve.negatives):
            raise StudyError(f"A threshold needs tested rows both of '{holdout.labels[index]}' and of other classes.")
        if holdout.costs is None:
            return cls(cell, index, curve, float(f"{curve.negatives / curve.positives:.3g}"), 1)
        others = np.bincount(holdout.actual, holdout.weights, len(holdout.labels)).astype(float)
        others[index] = 0
        miss, alarm = (np.average(costs, weights=others) for costs in (holdout.costs[index], holdout.costs[:, index]))
        return cls(cell, index, curve, float(miss), float(alarm))

    @property
    def name(self) -> str:
        return self.cell.holdout.labels[self.label]

    @property
    def rest_name(self) -> str:
        labels = self.cell.holdout.labels
        return labels[1 - self.label] if len(labels) == 2 else "other classes"

    @cached_property
    def span(self) -> tuple[float, float]:
        """The thresholds worth trying. Far outlying scores would squeeze the rest into a sliver."""
        if self.cell.probabilities:
            return 0.0, 1.0
        ranked, found = self.curve.thresholds, self.curve.true_positives
        high = ranked[min(found.searchsorted(found[-1] / 100), len(ranked) // 100)]
        low = ranked[max(found.searchsorted(found[-1] * 0.99), len(ranked) - 1 - len(ranked) // 100)]
        margin = (high - low) / 50 or 1
        return float(low - margin), float(high + margin)

    @property
    def start(self) -> float:
        """Where to begin: one half for probabilities, else the threshold that flags as many rows as the cell did."""
        if self.cell.probabilities:
            return 0.5
        flagged = self.cell.scores[:, :, self.label].size - np.count_nonzero(self.cell.predicted == self.label)
        scores = np.append(self.cell.scores[:, :, self.label], self.span[1])
        return float(np.clip(np.partition(scores, flagged)[flagged], *self.span))

    def confusions(self, thresholds: Array) -> Array:
        """(thresholds, actual, predicted), with the class first and the rest second; a mean over repeats."""
        curve = self.curve
        last = len(curve.thresholds) - 1 - self._ascending.searchsorted(thresholds)
        found, alarms = (
            np.where(last < 0, 0, counts[last]) for counts in (curve.true_positives, curve.false_positives)
        )
        counts = np.stack([found, curve.positives - found, alarms, curve.negatives - alarms], axis=-1)
        matrices: Array = counts.reshape(-1, 2, 2) / len(self.cell.scores)
        return matrices

    def metrics(self, thresholds: Array) -> dict[str, Array]:
        """One value for each threshold; per-class metrics are the class's."""
        costs = np.array([[0, self.miss_cost], [self.alarm_cost, 0]])
        values = decision_metrics(self.confusions(thresholds), costs)
        return {name: each[:, 0] if each.ndim > 1 else each for name, each in values.items()}

    def cost(self, misses: Counts, alarms: Counts) -> Counts:
        return misses * self.miss_cost + alarms * self.alarm_cost

    def cheapest(self) -> float:
        curve = self.curve
        costs = self.cost(curve.positives - curve.true_positives, curve.false_positives)
        if costs.min() > curve.positives * self.miss_cost:
            return float(np.nextafter(max(curve.thresholds[0], self.span[1]), np.inf))
        return float(curve.thresholds[costs.argmin()])

    def for_recall(self, recall: float) -> float:
        """The highest threshold that finds at least this share."""
        found = self.curve.true_positives
        return float(self.curve.thresholds[found.searchsorted(recall * found[-1] * (1 - 1e-12))])

    def for_precision(self, precision: float) -> float | None:
        """The one that finds most at this precision or better. None if none reaches it."""
        place = self.curve.most_found_at(precision)
        return None if place is None else float(self.curve.thresholds[place])

    def thresholds_to_draw(self, most: int = 1500) -> Array:
        return np.union1d(np.linspace(*self.span, most), self._ascending[:: 1 + len(self._ascending) // most])

    @cached_property
    def _ascending(self) -> Array:
        return np.ascontiguousarray(self.curve.thresholds[::-1])
