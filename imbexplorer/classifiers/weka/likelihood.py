"""Multinomial logistic regression by Newton's method.

WEKA's ridge is so light that the optimum of separable rows lies where errors are 1e-7 or less. So unlike
`newton.py`, this never samples the curvature, stops on a relative gain, and never takes a probability from 1.
"""

import numpy as np

from ...core.arrays import Array, blocks
from ..base import softmax
from .inputs import spanned_directions, with_constant

MOST_STEPS = 200
_TOLERANCE = 1e-9  # Expected gain of one more step, as a share of the loss.
_NO_LOSS = 1e-14


def fit_logits(values: Array, y: Array, weights: Array, ridge: float, outputs: int) -> tuple[Array, bool]:
    """Minimise the weighted negative log-likelihood plus ridge * |slopes|^2. Classes from `outputs` on have logit 0.

    Returns the coefficients (1 + columns, outputs), the constant first, and whether they converged.
    """
    directions = spanned_directions(values)
    design, truth = with_constant(values @ directions), np.eye(y.max() + 1, dtype=bool)[y]
    penalty = np.append(0, np.full(directions.shape[1], 2 * ridge))[:, None]

    def evaluate(coefficients: Array) -> tuple[float, Array]:
        logits = np.zeros(truth.shape, order="F")
        logits[:, :outputs] = design @ coefficients
        logits -= logits[np.arange(len(y)), y, None]
        losses = np.logaddexp.reduce(logits, axis=1)
        return float(weights @ losses + (penalty * coefficients**2).sum() / 2), softmax(logits)

    coefficients = np.zeros((design.shape[1], outputs))
    loss, shares = evaluate(coefficients)
    converged = False
    for _ in range(MOST_STEPS):
        shares, rest = shares[:, :outputs], shares @ (1 - np.eye(truth.shape[1], outputs))
        gradient = design.T @ (weights[:, None] * np.where(truth[:, :outputs], -rest, shares)) + penalty * coefficients
        hessian = _hessian(design, weights, shares, rest)
        hessian[np.diag_indices_from(hessian)] += np.tile(penalty[:, 0], outputs) + 1e-13 * hessian.diagonal() + 1e-30
        step = -np.linalg.solve(hessian, gradient.T.ravel()).reshape(outputs, -1).T
        gain = -float((gradient * step).sum())
        if converged := gain < _TOLERANCE * loss + _NO_LOSS:
            break
        for size in (0.5**halvings for halvings in range(60)):
            trial, shares = evaluate(coefficients + size * step)
            if trial < loss - 1e-4 * size * gain:
                break
        else:
            converged = True  # Rounding hides any further gain.
            break
        coefficients, loss = coefficients + size * step, trial
    return np.vstack([coefficients[0], directions @ coefficients[1:]]), converged


def _hessian(design: Array, weights: Array, shares: Array, rest: Array) -> Array:
    """Output by output. `rest` is 1 - shares."""
    width, outputs = design.shape[1], shares.shape[1]
    hessian = np.zeros((outputs * width, outputs * width))
    if outputs > 1:
        pulls = np.sqrt(weights)[:, None] * np.where(shares < 1e-100, 0, shares)  # Subnormal products are slow.
        for block in blocks(len(design), len(hessian), 1 << 22):
            root = (pulls[block, :, None] * design[block, None, :]).reshape(-1, len(hessian))
            hessian -= root.T @ root
    for output, curvature in enumerate((weights[:, None] * shares * rest).T):
        root = design * np.sqrt(np.where(curvature < 1e-200, 0, curvature))[:, None]
        own = slice(output * width, (output + 1) * width)
        hessian[own, own] = root.T @ root
    return hessian
