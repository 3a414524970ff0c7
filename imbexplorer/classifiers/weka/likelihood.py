"""Multinomial logistic regression with a ridge, for Logistic and for SMO's probabilities."""

import numpy as np

from ...core.arrays import Array
from .inputs import with_constant
from .quasi_newton import Point, minimise

RIDGE = 1e-8


def fit_logits(values: Array, y: Array, weights: Array, ridge: float, classes: int) -> tuple[Array, bool]:
    """Minimise the weighted negative log-likelihood plus ridge * |slopes|^2.

    Returns the log odds against the last class (1 + columns, classes - 1), the constant first, and whether the search
    ended by itself.
    """
    design, truth = np.asfortranarray(with_constant(values)), (y, np.arange(len(y)))
    penalty = np.append(0, np.full(values.shape[1], ridge))

    def objective(place: Array) -> Point:
        coefficients, logits = place.reshape(classes - 1, -1), np.zeros((classes, len(y)))
        logits[:-1] = coefficients @ design.T
        logits -= logits.max(axis=0)
        odds = np.exp(np.maximum(logits, -300))  # Products of subnormal numbers are slow.
        totals = odds.sum(axis=0)
        loss = weights @ (np.log(totals) - logits[truth]) + (penalty * coefficients**2).sum()
        errors = odds * (weights / totals)
        errors[truth] -= weights
        return Point(place, float(loss), (errors[:-1] @ design + 2 * penalty * coefficients).ravel())

    start, log_counts = np.zeros((classes - 1, design.shape[1])), np.log(np.bincount(y, minlength=classes) + 1)
    start[:, 0] = log_counts[:-1] - log_counts[-1]
    place, ended = minimise(objective, start.ravel())
    return place.reshape(start.shape).T.copy(), ended
