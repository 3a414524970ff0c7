"""ROC and precision-recall curves of one class against the rest."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array


@dataclass(frozen=True, eq=False)
class Curve:
    """What is found and falsely raised when `score >= threshold` means positive, for each distinct score."""

    thresholds: Array  # Descending.
    true_positives: Array
    false_positives: Array

    @classmethod
    def of(cls, is_positive: Array, scores: Array, weights: Array | None = None) -> Curve:
        if weights is None:  # Sorting values is several times faster than sorting indices.
            ranked = np.sort(scores)[::-1]
            last = _last_of_ties(ranked)
            is_common = 2 * np.count_nonzero(is_positive) > len(scores)
            fewer = np.sort(scores[is_positive != is_common])
            found = len(fewer) - fewer.searchsorted(ranked[last])
            found = last + 1 - found if is_common else found
            return cls(ranked[last], found.astype(float), (last + 1 - found).astype(float))
        order = np.flatnonzero(weights > 0)
        order = order[np.argsort(-scores[order])]
        last = _last_of_ties(scores[order])
        hit, weight = is_positive[order], weights[order]
        return cls(scores[order][last], np.cumsum(weight * hit)[last], np.cumsum(weight * ~hit)[last])

    @property
    def positives(self) -> float:
        return float(self.true_positives[-1]) if len(self.thresholds) else 0.0

    @property
    def negatives(self) -> float:
        return float(self.false_positives[-1]) if len(self.thresholds) else 0.0

    @property
    def precision(self) -> Array:
        precision: Array = self.true_positives / (self.true_positives + self.false_positives)
        return precision

    def most_found_at(self, precision: float) -> int | None:
        """The place of the highest threshold that finds most, among those of at least this precision."""
        enough = np.flatnonzero(self.precision >= precision * (1 - 1e-12))
        return int(enough[self.true_positives[enough].argmax()]) if len(enough) else None

    @property
    def roc_auc(self) -> float:
        if not (self.positives and self.negatives):
            return np.nan
        heights = self.true_positives - np.diff(self.true_positives, prepend=0) / 2
        return float((np.diff(self.false_positives, prepend=0) * heights).sum() / (self.positives * self.negatives))

    @property
    def average_precision(self) -> float:
        if not self.positives:
            return np.nan
        return float((np.diff(self.true_positives, prepend=0) * self.precision).sum() / self.positives)


def _last_of_ties(ranked: Array) -> Array:
    return np.flatnonzero(np.append(ranked[1:] != ranked[:-1], True)[: len(ranked)])
