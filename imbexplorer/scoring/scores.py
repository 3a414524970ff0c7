"""The scores for one class against the rest, as tested and in bootstrap samples."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.arrays import Array
from .budget import found_within
from .curves import Curve

_MOST_CUTS = 256  # Points on a resampled curve.


@dataclass(frozen=True, eq=False)
class Scores:
    truth: Array  # Whether each row is of the class.
    values: Array
    weights: Array | None = None
    budget: float = np.nan  # The share of the rows that can be checked.
    risks: Array | None = None  # The probabilities to judge, where those are not the values.

    @cached_property
    def curve(self) -> Curve:
        return Curve.of(self.truth, self.values, self.weights)

    @property
    def errors(self) -> Array:
        return (self.values if self.risks is None else self.risks) - self.truth

    def mean(self, of_rows: Array) -> float:
        if not self.curve.positives + self.curve.negatives:
            return np.nan
        return float(np.average(of_rows, weights=self.weights))

    @property
    def budget_rows(self) -> float:
        return self.budget * (self.curve.positives + self.curve.negatives)

    def budget_precision(self) -> float:
        return float(found_within(self.curve, rows) / rows) if (rows := self.budget_rows) > 0 else np.nan

    def budget_doubt(self) -> float:
        """What one more row of either side would change. No resample shows a false alarm that was never drawn.

        Such a false alarm is taken to spread over the budget or, if that is longer, over the hits that lead the list.
        """
        curve, rows, hits = self.curve, self.budget_rows, np.count_nonzero(self.truth)
        hit, alarm = curve.positives / hits, curve.negatives / (len(self.truth) - hits)
        leading_hits = curve.true_positives[curve.false_positives == 0].max(initial=0)
        places_taken = rows * alarm / (alarm + max(rows, leading_hits))
        pushed_out = found_within(curve, rows) - found_within(curve, rows - places_taken)
        return max(min(rows, hit) / 2, float(pushed_out)) / rows

    def untied_average_precision(self) -> float:
        """Expected if tied rows were put in random order (McSherry and Najork, 2008). Weights are ignored."""
        curve = self.curve if self.weights is None else Curve.of(self.truth, self.values)
        if not curve.positives:
            return np.nan
        harmonic = np.append(0, np.cumsum(1 / np.arange(1, len(self.truth) + 1)))
        found = np.append(0, curve.true_positives)
        seen = np.append(0, curve.true_positives + curve.false_positives).astype(np.intp)
        ties = np.flatnonzero(np.diff(found))
        hits, size, before = found[ties + 1] - found[ties], seen[ties + 1] - seen[ties], seen[ties]
        reciprocals = harmonic[before + size] - harmonic[before]
        among_tied = (hits - 1) / np.maximum(size - 1, 1) * (size - (before + 1) * reciprocals)
        return float((hits / size * ((found[ties] + 1) * reciprocals + among_tied)).sum() / curve.positives)


@dataclass(frozen=True, eq=False)
class ResampledScores:
    """Each method gives one value for each sample."""

    rows: Scores
    bundle: Array  # Of each row. A bundle's rows are drawn together.
    times: Array  # (samples, bundles): how often each is drawn.

    def mean(self, of_rows: Array) -> Array:
        return self.total(of_rows) / self.total(np.ones(1))

    def roc_auc(self) -> Array:
        false, true = self._steps(_cuts(self.rows.values[self.rows.truth], with_ties=True))
        found, raised = true.cumsum(axis=1), false.cumsum(axis=1)
        return np.asarray((false * (found - true / 2)).sum(axis=1) / (found[:, -1] * raised[:, -1]))

    def average_precision(self) -> Array:
        false, true = self._steps(_cuts(self.rows.values[self.rows.truth], with_ties=False))
        found, raised = true.cumsum(axis=1), false.cumsum(axis=1)
        return np.asarray((true * found / np.maximum(found + raised, 1e-300)).sum(axis=1) / found[:, -1])

    def total(self, of_rows: Array) -> Array:
        """By weight."""
        return np.asarray(self.times @ np.bincount(self.bundle, self._weights * of_rows, self.times.shape[1]))

    def total_in_budget(self, of_rows: Array) -> Array:
        """Over each sample's own top rows."""
        rows, bundles = self.rows, self.times.shape[1]
        checked = rows.curve.true_positives + rows.curve.false_positives
        # A sample's edge lies near that of the tested rows, so the cuts are closest there.
        near = rows.curve.thresholds[: 2 * checked.searchsorted(rows.budget_rows) + _MOST_CUTS]
        cuts = np.union1d(_cuts(near, with_ties=True), _cuts(rows.values[rows.truth], with_ties=False))
        steps = len(cuts) + 1
        places = self.bundle * steps + len(cuts) - cuts.searchsorted(rows.values, side="right")
        sizes, totals = (
            self.times @ np.bincount(places, each, bundles * steps).reshape(bundles, steps)
            for each in (self._weights, self._weights * of_rows)
        )
        left = rows.budget * sizes.sum(axis=1, keepdims=True) - (sizes.cumsum(axis=1) - sizes)
        return np.asarray((totals * np.clip(left, 0, sizes) / np.maximum(sizes, 1e-300)).sum(axis=1))

    def budget_precision(self) -> Array:
        if np.isnan(self.rows.budget):
            return np.full(len(self.times), np.nan)
        return self.total_in_budget(self.rows.truth) / (self.rows.budget * self.total(np.ones(1)))

    @property
    def _weights(self) -> Array:
        return np.ones(len(self.bundle)) if self.rows.weights is None else self.rows.weights

    def _steps(self, cuts: Array) -> Array:
        """(2, samples, thresholds): the false and the true positives that each lower threshold adds."""
        rows, bundles = self.rows, self.times.shape[1]
        steps = len(cuts) + 1
        places = (rows.truth * bundles + self.bundle) * steps + (
            len(cuts) - cuts.searchsorted(rows.values, side="right")
        )
        tallies = np.bincount(places, rows.weights, 2 * bundles * steps).reshape(2, bundles, steps)
        added = np.zeros((2, steps, len(self.times)))
        for side, tally in zip(added, tallies, strict=True):  # Most bundles are of one side, and most ties are empty.
            held, reached = tally.any(axis=1), tally.any(axis=0)
            side[reached] = tally[held][:, reached].T @ self.times[:, held].T
        return added.transpose(0, 2, 1)


def _cuts(hits: Array, with_ties: bool) -> Array:
    """Ascending thresholds. A curve bends only at the scores of the class's own rows."""
    ranked = np.sort(hits)
    cuts = np.unique(ranked[np.linspace(0, len(ranked) - 1, min(len(ranked), _MOST_CUTS)).round().astype(np.intp)])
    return np.union1d(cuts, np.nextafter(cuts, np.inf)) if with_ties else cuts
