"""Recall, false alarms and calibration within each subgroup of the tested rows."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array
from ..core.memo import remembered
from ..pipeline.risk import shifted_risks
from ..study.results import Cell, Holdout
from .amounts import risks_of

FEWEST_TO_JUDGE = 10  # Tested rows, of the class of interest and of the rest.
_Z = 1.959963984540054


class Rate(NamedTuple):
    """With Wilson's 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, part: float, whole: float, rows: float) -> Rate:
        if not whole:
            return cls(math.nan, math.nan, math.nan)
        share, spread = part / whole, _Z**2 / rows
        reach = math.sqrt(spread * (max(0, share * (1 - share)) + spread / 4))
        low, high = ((share + spread / 2 + side * reach) / (1 + spread) for side in (-1, 1))
        return cls(float(share), float(max(0, low)), float(min(1, high)))


class Subgroup(NamedTuple):
    name: str
    rows: int  # Tested, whatever their weight.
    of_interest: int
    found: float  # By weight, and a mean over repeats.
    false_alarms: float
    recall: Rate
    fp_rate: Rate
    mean_risk: float
    observed: Rate  # The share of the class of interest.

    @property
    def too_small(self) -> bool:
        return min(self.of_interest, self.rows - self.of_interest) < FEWEST_TO_JUDGE


@remembered
def subgroup_scores(cell: Cell) -> list[Subgroup]:
    holdout, groups = cell.holdout, cell.holdout.reading.subgroups
    assert groups is not None
    flagged, risks = (cell.predicted == holdout.positive).mean(axis=0), risks_of(cell).mean(axis=0)
    hit, weights, own_weights = holdout.is_of_interest, holdout.row_weights, holdout.as_tested.row_weights

    def rate(part: Array, rows: Array) -> Rate:
        own = own_weights[rows]
        return Rate.of(float(own @ part[rows]), own.sum(), _effective_rows(holdout, rows))

    found = []
    for code, name in enumerate(groups.categories):
        rows = np.flatnonzero(groups.codes == code)
        hits, others = rows[hit[rows]], rows[~hit[rows]]
        counts = (float(weights[side] @ flagged[side]) for side in (hits, others))
        mean_risk = float(weights[rows] @ risks[rows]) / (float(weights[rows].sum()) or math.nan)
        observed = Rate(*shifted_risks(np.array(rate(hit, rows)), holdout.reading.odds_factor).tolist())
        rates = rate(flagged, hits), rate(flagged, others)
        found.append(Subgroup(str(name), len(rows), len(hits), next(counts), next(counts), *rates, mean_risk, observed))
    return found


def _effective_rows(holdout: Holdout, rows: Array) -> float:
    """Kish's count. Rows of one person or case are taken as a single, heavier one."""
    weights = holdout.as_tested.row_weights[rows]
    if holdout.groups is not None:
        weights = np.bincount(np.unique(holdout.groups[rows], return_inverse=True)[1], weights)
    return float(weights.sum() ** 2 / (weights @ weights)) if weights.any() else 0.0
