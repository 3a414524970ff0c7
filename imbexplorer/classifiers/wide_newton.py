"""Newton's method for fewer rows than columns.

The best weights are a sum of the rows, so the steps need only the products of rows with each other, made once.
"""

import numpy as np

from ..core.arrays import Array
from ..learning.contracts import Context
from ..learning.rows import Rows
from .newton import Loss

_FEWEST_COLUMNS, _MOST_ROWS = 600, 3000
_TOLERANCE = 1e-7  # Expected gain of one more step, as a share of the objective.
_MAX_STEPS = 100
_SIZES = 2 ** np.arange(3, -30, -0.5)  # Wide data is separable, and there a longer step often beats a whole one.


def is_wide(rows: int, columns: int) -> bool:
    return columns >= _FEWEST_COLUMNS and rows <= min(columns, _MOST_ROWS)


def fit_wide(rows: Rows, labels: Array, loss: Loss, c: float, context: Context) -> Array:
    """What `fit_linear` gives, for each of the `labels`."""
    view = rows.view.astype(float)
    products, weights = view @ view.T, np.ones(len(rows)) if rows.weights is None else rows.weights
    fitted = [_fit(products, np.where(rows.y == label, 1, -1), weights, loss, 1 / c, context) for label in labels]
    return np.array([np.append(shares @ view, intercept) for shares, intercept in fitted])


def _fit(
    products: Array, sign: Array, weights: Array, loss: Loss, ridge: float, context: Context
) -> tuple[Array, float]:
    """Each row's share in the weights, and the intercept."""
    shares, sums, intercept = np.zeros(len(sign)), np.zeros(len(sign)), 0.0
    for _ in range(_MAX_STEPS):
        losses, pull, curvature = loss((sums + intercept) * sign)
        value, pull = losses @ weights + ridge * shares @ sums / 2, pull * sign * weights
        aim, aimed_intercept = _newton_point(products, sums + intercept, pull, curvature * weights, ridge)
        step, shift = aim - shares, aimed_intercept - intercept
        moved = products @ step
        if pull @ (moved + shift) - ridge * shares @ moved < _TOLERANCE * value:
            return shares, intercept
        best, best_size = value, 0.0
        for size in _SIZES:
            tried = sums + size * moved
            penalty = ridge * (shares + size * step) @ tried / 2
            if (trial := loss((tried + intercept + size * shift) * sign)[0] @ weights + penalty) < best:
                best, best_size = trial, size
            elif best_size:
                break
        if not best_size:
            return shares, intercept  # Rounding hides any further gain.
        shares, sums, intercept = shares + best_size * step, sums + best_size * moved, intercept + best_size * shift
    context.note(f"The fit had not fully converged after {_MAX_STEPS} steps.")
    return shares, intercept


def _newton_point(products: Array, outputs: Array, pull: Array, curvature: Array, ridge: float) -> tuple[Array, float]:
    """The least point of the objective's parabola: a weighted ridge regression, on the rows that have curvature."""
    from scipy.linalg import cho_factor, cho_solve

    active = np.flatnonzero(curvature)
    root = np.sqrt(curvature[active])
    system = products.copy() if len(active) == len(products) else products[np.ix_(active, active)]
    system *= root
    system *= root[:, None]
    system[np.diag_indices_from(system)] += ridge + 1e-12 * system.diagonal()
    factor = cho_factor(system.T, lower=True, overwrite_a=True, check_finite=False)
    targets = np.column_stack([root * outputs[active] + pull[active] / root, root])
    free, per_intercept = cho_solve(factor, targets, check_finite=False).T * root
    intercept = float(free.sum() / per_intercept.sum()) if len(active) else 0.0
    shares = np.zeros(len(products))
    shares[active] = free - intercept * per_intercept
    return shares, intercept
