"""From a model's score for the class of interest to the share of such rows that really are of it."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import Array
from ..learning.state import stored
from ..remedies.calibration import IsotonicCurve, SigmoidCurve

_FOLDS = 5
_BLENDS = (0.0, 0.5, 1.0)  # Shares of the isotonic curve.
_LEAST_ROWS = 10  # Behind a step of the isotonic curve, and behind the highest and the lowest risk.
_KNOTS = 200


@stored("risk-scale")
@dataclass(frozen=True, eq=False)
class RiskScale:
    """Platt's sigmoid, isotonic regression or their mean: whichever has the least log loss on rows left out of it."""

    curve: IsotonicCurve  # Tabulated, so it is level beyond the scores that were seen.
    margin: float | None  # As a SigmoidCurve's.

    @classmethod
    def fit(cls, scores: Array, hit: Array, weights: Array, probabilities: bool) -> RiskScale | None:
        """From held-out rows, which no remedy has touched. None if they are all on one side."""
        order = np.argsort(scores, kind="stable")
        order = order[weights[order] > 0]
        scores, hit, weights = scores[order], hit[order], weights[order]
        if hit.all() or not hit.any():
            return None
        weights = weights / weights.mean()
        knots = _knots(scores)
        margin, curves = _candidates(scores, hit, weights, probabilities, knots)
        return cls(IsotonicCurve(knots, curves[_best(scores, hit, weights, probabilities, knots)]), margin)

    def at(self, scores: Array) -> Array:
        return self.curve.at(scores)

    def shifted(self, odds_factor: float) -> RiskScale:
        curve = self.curve
        return replace(self, curve=replace(curve, probabilities=shifted_risks(curve.probabilities, odds_factor)))

    def check(self, encoding: object) -> None:
        risks = self.curve.probabilities
        if not ((risks > 0) & (risks < 1)).all() or (self.margin is not None and not self.margin > 0):
            raise ValueError("a risk is not between 0 and 1")


def shifted_risks(risks: Array, odds_factor: float) -> Array:
    """Where the class's odds are so many times those among the rows that the risks came from (Elkan, 2001)."""
    return risks if odds_factor == 1 else risks * odds_factor / (risks * odds_factor + (1 - risks))


def risk_text(risk: float) -> str:
    """No more digits than a calibration can vouch for, and never 0% or 100%."""
    if risk > 0.99:
        return ">99%"
    return "<0.1%" if risk < 0.001 else f"{risk:.1%}" if risk < 0.0095 else f"{risk:.0%}"


def _knots(scores: Array) -> Array:
    """Spread evenly over the ascending scores, and more closely at the top, where a rare class is."""
    from_top = np.concatenate([np.linspace(1, len(scores), _KNOTS), np.geomspace(1, len(scores), _KNOTS)])
    knots: Array = np.unique(scores[-from_top.round().astype(int)])
    return knots


def _best(scores: Array, hit: Array, weights: Array, probabilities: bool, knots: Array) -> int:
    if min(hit.sum(), (~hit).sum()) < _FOLDS:
        return 0
    fold = np.where(hit, hit.cumsum(), (~hit).cumsum()) % _FOLDS
    losses = np.zeros(len(_BLENDS))
    for held in (fold == number for number in range(_FOLDS)):
        for place, curve in enumerate(_candidates(scores[~held], hit[~held], weights[~held], probabilities, knots)[1]):
            risks = np.interp(scores[held], knots, curve)
            losses[place] -= weights[held] @ np.log(np.where(hit[held], risks, 1 - risks))
    return int(losses.argmin())


def _candidates(
    scores: Array, hit: Array, weights: Array, probabilities: bool, knots: Array
) -> tuple[float | None, list[Array]]:
    """The sigmoid's margin, and each blend's risks at the knots."""
    sigmoid = SigmoidCurve.fit(scores, hit, weights, probabilities)
    lowest, highest = 1 - _highest_share(scores, ~hit, weights), _highest_share(scores[::-1], hit[::-1], weights[::-1])
    smooth, steps = sigmoid.at(knots), _isotonic(scores, hit, weights, knots)
    return sigmoid.margin, [np.clip((1 - b) * smooth + b * steps, min(lowest, highest), highest) for b in _BLENDS]


def _highest_share(scores: Array, hit: Array, weights: Array) -> float:
    """The highest share of hits in any first rows, by Laplace's rule of succession: 10 of 10 vouch for 11 in 12."""
    ends = np.append(np.flatnonzero(np.diff(scores)), len(scores) - 1)
    ends = ends[ends >= min(_LEAST_ROWS, len(scores)) - 1]
    return float((((weights * hit).cumsum()[ends] + 1) / (weights.cumsum()[ends] + 2)).max())


def _isotonic(scores: Array, hit: Array, weights: Array, knots: Array) -> Array:
    """Centred (Oron and Flournoy, 2017): straight lines join the middles of the steps, by rank."""
    from scipy.optimize import isotonic_regression

    def ranks_of(values: Array) -> Array:
        middle: Array = (scores.searchsorted(values) + scores.searchsorted(values, "right")) / 2
        return middle

    ranks = ranks_of(scores)
    bins = np.unique(-((len(scores) - ranks) // _LEAST_ROWS), return_inverse=True)[1]
    totals, hits, rank_sums = (np.bincount(bins, weights * each) for each in (1, hit, ranks))
    starts = isotonic_regression(hits / totals, weights=totals).blocks[:-1]
    totals, hits, rank_sums = (np.add.reduceat(each, starts) for each in (totals, hits, rank_sums))
    risks: Array = np.interp(ranks_of(knots), rank_sums / totals, hits / totals)
    return risks
