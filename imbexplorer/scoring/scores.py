"""The scores for one class against the rest, as tested and in bootstrap samples."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.arrays import Array
from .curves import Curve

_MOST_CUTS = 256  # Points on a resampled curve.


@dataclass(frozen=True, eq=False)
class Scores:
    truth: Array  # Whether each row is of the class.
    values: Array
    weights: Array | None = None

    @cached_property
    def curve(self) -> Curve:
        return Curve.of(self.truth, self.values, self.weights)

    @property
    def errors(self) -> Array:
        return self.values - self.truth

    def mean(self, of_rows: Array) -> float:
        if not self.curve.positives + self.curve.negatives:
            return np.nan
        return float(np.average(of_rows, weights=self.weights))

    def untied_average_precision(self) -> float:
        """Expected if tied rows were put in random order (McSherry and Najork, 2008). Weights are ignored."""
        curve = Curve.of(self.truth, self.values)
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
        bundles = self.times.shape[1]
        weights = np.ones(len(of_rows)) if self.rows.weights is None else self.rows.weights
        sums = np.bincount(self.bundle, weights * of_rows, bundles)
        return np.asarray((self.times @ sums) / (self.times @ np.bincount(self.bundle, weights, bundles)))

    def roc_auc(self) -> Array:
        false, true = self._steps(with_ties=True)
        found, raised = true.cumsum(axis=1), false.cumsum(axis=1)
        return np.asarray((false * (found - true / 2)).sum(axis=1) / (found[:, -1] * raised[:, -1]))

    def average_precision(self) -> Array:
        false, true = self._steps(with_ties=False)
        found, raised = true.cumsum(axis=1), false.cumsum(axis=1)
        return np.asarray((true * found / np.maximum(found + raised, 1e-300)).sum(axis=1) / found[:, -1])

    def _steps(self, with_ties: bool) -> Array:
        """(2, samples, thresholds): the false and the true positives that each lower threshold adds."""
        rows, bundles = self.rows, self.times.shape[1]
        cuts = _cuts(rows.values[rows.truth], with_ties)
        steps = len(cuts) + 1
        places = (rows.truth * bundles + self.bundle) * steps + (
            len(cuts) - cuts.searchsorted(rows.values, side="right")
        )
        return self.times @ np.bincount(places, rows.weights, 2 * bundles * steps).reshape(2, bundles, steps)


def _cuts(hits: Array, with_ties: bool) -> Array:
    """Ascending thresholds. A curve bends only at the scores of the class's own rows."""
    ranked = np.sort(hits)
    cuts = np.unique(ranked[np.linspace(0, len(ranked) - 1, min(len(ranked), _MOST_CUTS)).round().astype(np.intp)])
    return np.union1d(cuts, np.nextafter(cuts, np.inf)) if with_ties else cuts
