"""Checking only the rows of highest score. Rows that tie at the edge share the places that are left."""

import numpy as np

from ..core.arrays import Array
from .curves import Curve


def found_within(curve: Curve, rows: float | Array) -> Array:
    """The true positives among so many rows from the top."""
    checked = np.append(0, curve.true_positives + curve.false_positives)
    return np.asarray(np.interp(rows, checked, np.append(0, curve.true_positives)))


def checked_shares(scores: Array, weights: Array, rows: float) -> Array:
    """How much of each row is checked: 1 above the edge, 0 below it, and an equal part for those on it."""
    order = np.argsort(-scores)
    edge = scores[order[min(int(np.cumsum(weights[order]).searchsorted(rows)), len(order) - 1)]]
    above, tied = scores > edge, scores == edge
    return np.asarray(above + tied * np.clip((rows - weights[above].sum()) / weights[tied].sum(), 0, 1))
