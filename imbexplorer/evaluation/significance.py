"""Tests of whether a difference is more than noise."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from ..core.arrays import Array

ALPHA = 0.05
_ROUNDING = 1e-12


def t_test(difference: float, standard_error: float, degrees: int) -> float:
    """The two-sided p. Without any spread it is 1 for no difference and 0 otherwise, as in WEKA."""
    from scipy.special import stdtr

    if abs(difference) < _ROUNDING:
        return 1.0
    return 0.0 if standard_error < _ROUNDING else float(2 * stdtr(degrees, -abs(difference) / standard_error))


def corrected_t_test(differences: Array, test_to_train: float) -> float:
    """The p of paired per-fold differences, allowing for overlapping training sets (Nadeau and Bengio, 2003)."""
    variance = (1 / len(differences) + test_to_train) * differences.var(ddof=1)
    return t_test(float(differences.mean()), math.sqrt(variance), len(differences) - 1)


def holm(p_values: Sequence[float]) -> list[float]:
    """Each p adjusted for the whole family. NaN stays NaN and does not count."""
    adjusted = np.array(p_values, dtype=float)
    order = np.argsort(adjusted)[: np.count_nonzero(~np.isnan(adjusted))]
    adjusted[order] = np.minimum(1, np.maximum.accumulate(adjusted[order] * np.arange(len(order), 0, -1)))
    return [float(p) for p in adjusted]
