"""How much of the money is caught, under each way of choosing the rows to check."""

from __future__ import annotations

from typing import Literal, NamedTuple

import numpy as np

from ..core.arrays import Array
from ..core.memo import remembered
from ..pipeline.risk import shifted_risks
from ..remedies.calibration import SigmoidCurve
from ..scoring.budget import checked_shares
from ..scoring.scores import ResampledScores, Scores
from ..study.results import Cell, Holdout
from .bootstrap import MOST_CURVES, draws
from .measure import at_real_share
from .row_test import FEWEST_TO_BOOTSTRAP

Rule = Literal["flagged", "by_score", "by_expected_loss", "worth_checking"]

_PARTS = 3
_FEWEST_TO_CALIBRATE = 15  # Rows or groups, of the class of interest and of the rest.


class Catch(NamedTuple):
    """Means over repeats, by weight."""

    rows: float  # Checked.
    found: float
    caught: float
    share: float  # Of the amount at stake.
    low: float  # The share's 95% interval.
    high: float
    review_cost: float
    net: float


def risks_of(cell: Cell) -> Array:
    """(repeats, n): the probability of the class of interest, at its real share. NaN where scores only rank."""
    scores = at_real_share(cell)[:, :, cell.holdout.positive]
    return scores if cell.probabilities else scores * np.nan


@remembered
def can_calibrate(holdout: Holdout) -> bool:
    """Not in windows of time, where the other tested rows include a row's future."""
    units, of_interest = draws(holdout).units, draws(holdout).of_interest
    return holdout.reading.times is None and min(of_interest, units - of_interest) >= _FEWEST_TO_CALIBRATE


@remembered
def loss_risks(cell: Cell) -> Array:
    """(repeats, n): the risks behind expected loss. Like a saved model's, they are calibrated on other tested rows."""
    holdout = cell.holdout
    if not can_calibrate(holdout):
        return risks_of(cell)
    scores, hit, weights = cell.scores[:, :, holdout.positive], holdout.is_of_interest, holdout.as_tested.row_weights
    part, risks = draws(holdout).bundle % _PARTS, np.empty(scores.shape)
    for repeat, number in np.ndindex(len(scores), _PARTS):
        held = part == number
        curve = SigmoidCurve.fit(scores[repeat, ~held], hit[~held], weights[~held], cell.probabilities)
        risks[repeat, held] = curve.at(scores[repeat, held])
    return shifted_risks(risks, holdout.reading.odds_factor)


def amounts_of(holdout: Holdout) -> Array:
    assert holdout.reading.amounts is not None
    return np.nan_to_num(holdout.reading.amounts)


def at_stake(holdout: Holdout) -> float:
    """The amount in the rows of interest, by weight."""
    return float(holdout.row_weights @ (amounts_of(holdout) * holdout.is_of_interest))


@remembered
def catches(cell: Cell, review_cost: float | None) -> dict[Rule, Catch]:
    holdout, budget = cell.holdout, cell.holdout.reading.budget
    flagged = cell.predicted == holdout.positive
    places = flagged @ holdout.row_weights if budget is None else np.full(len(flagged), budget)
    found: dict[Rule, Catch] = {}
    if budget is None:
        found["flagged"] = _catch(holdout, flagged, None, review_cost)
    else:
        found["by_score"] = _catch(holdout, cell.scores[:, :, holdout.positive], places, review_cost)
    if cell.probabilities or can_calibrate(holdout):
        expected_loss = loss_risks(cell) * amounts_of(holdout)
        found["by_expected_loss"] = _catch(holdout, expected_loss, places, review_cost)
        if review_cost is not None:
            found["worth_checking"] = _catch(holdout, expected_loss > review_cost, None, review_cost)
    return found


def _catch(holdout: Holdout, ranked_by: Array, places: Array | None, review_cost: float | None) -> Catch:
    """In each repeat, so many `places` from the top are checked or, without any, the rows that are True."""
    weights, hit, parts = holdout.row_weights, holdout.is_of_interest, ranked_by
    if places is not None:
        parts = np.array([checked_shares(each, weights, rows) for each, rows in zip(ranked_by, places, strict=True)])
    checked = parts.mean(axis=0) * weights
    rows, found, caught = float(checked.sum()), float(checked @ hit), float(checked @ (amounts_of(holdout) * hit))
    share, spent = caught / (at_stake(holdout) or np.nan), rows * (np.nan if review_cost is None else review_cost)
    low, high = _interval(holdout, ranked_by, places)
    return Catch(rows, found, caught, share, min(low, share), max(high, share), spent, caught - spent)


def _interval(holdout: Holdout, ranked_by: Array, places: Array | None) -> tuple[float, float]:
    """By the bootstrap's percentiles, as a few large amounts skew it."""
    bundle, times, _, of_interest = draws(holdout)
    if of_interest < FEWEST_TO_BOOTSTRAP:
        return np.nan, np.nan
    stakes, caught = amounts_of(holdout) * holdout.is_of_interest, []
    for repeat, values in enumerate(ranked_by[:MOST_CURVES]):
        budget = np.nan if places is None else places[repeat] / holdout.size
        samples = ResampledScores(Scores(holdout.is_of_interest, values, holdout.weights, budget), bundle, times)
        caught.append(samples.total(stakes * values) if places is None else samples.total_in_budget(stakes))
    total = samples.total(stakes)
    if not (total > 0).any():
        return np.nan, np.nan
    low, high = np.quantile(np.mean(caught, axis=0)[total > 0] / total[total > 0], [0.025, 0.975])
    return float(low), float(high)
