"""What checking only the rows of highest score finds."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..study.results import Cell
from .comparison import BUDGET
from .row_test import score_interval


class BudgetYield(NamedTuple):
    """Means over repeats, by weight. The three figures are multiples of each other, and so are their intervals."""

    rows: float
    found: float
    precision: float
    lift: float  # Over picking as many rows at random.
    recall: float


def budget_yield(cell: Cell) -> tuple[BudgetYield, BudgetYield, BudgetYield]:
    """The estimate, and the ends of its 95% interval."""
    holdout, rows = cell.holdout, cell.holdout.reading.budget
    assert rows is not None
    of_interest = float(holdout.row_weights[holdout.is_of_interest].sum()) or np.nan

    def at(precision: float) -> BudgetYield:
        found = precision * rows
        return BudgetYield(rows, found, precision, precision * holdout.size / of_interest, found / of_interest)

    low, high = score_interval(cell, BUDGET) if rows < holdout.size else (BUDGET.pooled(cell),) * 2
    return at(BUDGET.pooled(cell)), at(low), at(min(high, of_interest / rows))
