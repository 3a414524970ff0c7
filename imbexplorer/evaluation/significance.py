"""Tests of whether a difference is more than noise."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array

ALPHA = 0.05
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Evidence:
    """What a test says of one difference."""

    low: float = math.nan  # Of the 95% interval, which allows for the family that it was tested in.
    high: float = math.nan
    p: float = math.nan  # Two-sided, if it were the only comparison.
    adjusted_p: float = math.nan  # For the family.
    untested: str = ""  # Why there are none of these.


def critical_t(tail: float, degrees: int) -> float:
    """The value that Student's t exceeds with this chance."""
    from scipy.special import stdtrit

    return -float(stdtrit(degrees, tail))


def t_test(difference: float, standard_error: float, degrees: int) -> float:
    """The two-sided p. Without any spread it is 1 for no difference and 0 otherwise, as in WEKA."""
    from scipy.special import stdtr

    if abs(difference) < _ROUNDING:
        return 1.0
    return 0.0 if standard_error < _ROUNDING else float(2 * stdtr(degrees, -abs(difference) / standard_error))


def corrected_t_test(differences: Array, test_to_train: float) -> float:
    """The p of paired per-fold differences, allowing for overlapping training sets (Nadeau and Bengio, 2003)."""
    return t_test(float(differences.mean()), corrected_error(differences, test_to_train), len(differences) - 1)


def corrected_error(differences: Array, test_to_train: float) -> float:
    return math.sqrt((1 / len(differences) + test_to_train) * differences.var(ddof=1))


def signed_rank_test(differences: Array) -> float:
    """Wilcoxon's two-sided p. Differences of zero are left out."""
    from scipy.stats import wilcoxon

    return float(wilcoxon(differences[differences != 0]).pvalue) if np.count_nonzero(differences) > 1 else 1.0


def holm(p_values: Sequence[float]) -> list[float]:
    """Each p adjusted for the whole family. NaN stays NaN and does not count."""
    adjusted = np.array(p_values, dtype=float)
    order = np.argsort(adjusted)[: np.count_nonzero(~np.isnan(adjusted))]
    adjusted[order] = np.minimum(1, np.maximum.accumulate(adjusted[order] * np.arange(len(order), 0, -1)))
    return [float(p) for p in adjusted]
