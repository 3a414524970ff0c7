"""Two-class linear models by Newton's method.

Gradients use every row, so the optimum is exact. On large data the curvature, which costs the most, comes from the
rows that contribute most to it, and nominal attributes stay sparse.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from ..core.arrays import Array, blocks
from ..learning.contracts import Context
from ..learning.rows import Rows
from ..learning.subsamples import weighted_subsample

Loss = Callable[[Array], tuple[Array, Array, Array]]
"""Margins to each row's loss, minus its slope, and its curvature."""

_CURVATURE_ROWS = 6000
_ROWS_PER_COLUMN = 100
_GROUP = 16
_PART_CELLS = 1 << 19
_WIDEST_DIRECT = 600  # Beyond this many columns, steps are solved by rows, or by conjugate gradients.
_SPARSE_CELLS = 400_000  # From so many one-hot cells, sparse products pay.
_MOST_DUAL_ROWS = 2000
_TOLERANCE = 1e-7  # Expected gain of one more step, per row.
_MAX_STEPS = 100


def logistic_loss(margins: Array) -> tuple[Array, Array, Array]:
    small = np.exp(-np.minimum(np.abs(margins), 50))  # The cap avoids slow subnormal numbers.
    large_share = 1 / (1 + small)
    wrong = np.maximum(small, margins <= 0) * large_share
    return np.log1p(small) - np.minimum(margins, 0), wrong, small * large_share * large_share


def squared_hinge_loss(margins: Array) -> tuple[Array, Array, Array]:
    short = np.maximum(1 - margins, 0)
    return short * short, 2 * short, 2 * np.sign(short)


class Design:
    """The view with a last column of ones, without building it."""

    def __init__(self, rows: Rows, dtype: Any) -> None:
        self._rows, self.dtype, self.width = rows, dtype, rows.encoding.width + 1
        self._dense = rows.encoding.imputed(rows.numbers).astype(dtype, copy=False)
        self._hot = None
        if rows.codes.shape[1]:
            from scipy.sparse import csr_array

            columns, values = rows.encoding.hot_cells(rows.codes)
            starts = np.arange(len(rows) + 1) * columns.shape[1]
            cells = (values.ravel().astype(dtype, copy=False), columns.ravel(), starts.astype(columns.dtype))
            self._hot = csr_array(cells, shape=(len(rows), self.width))

    def parts(self) -> list[slice]:
        """Runs of rows that stay in the cache from one product to the next. Sparse cells are not worth cutting up."""
        return list(blocks(len(self._dense), self.width, _PART_CELLS)) if self._hot is None else [slice(None)]

    def times(self, coefficients: Array, part: slice = slice(None)) -> Array:
        coefficients = coefficients.astype(self.dtype)
        product: Array = self._dense[part] @ coefficients[: self._dense.shape[1]] + coefficients[-1]
        return product if self._hot is None else product + self._hot @ coefficients

    def transposed_times(self, values: Array, part: slice = slice(None)) -> Array:
        product = np.zeros(self.width) if self._hot is None else (self._hot.T @ values).astype(float)
        product[: self._dense.shape[1]] += values @ self._dense[part]
        product[-1] = values.sum(dtype=float)
        return product

    def root(self, index: Array, factors: Array) -> Array:
        """A matrix R such that R'R is `gram`."""
        rows = np.ones((len(index), self.width))
        rows[:, :-1] = self._rows.encoding.view(self._dense.take(index, axis=0), self._rows.codes.take(index, axis=0))
        rows *= np.sqrt(factors)[:, None]
        return rows

    def gram(self, index: Array, factors: Array) -> Array:
        """The sum of these rows' outer products, each times its factor."""
        numeric = self._dense.shape[1]
        if self._hot is None or len(index) * (self.width - 2 * numeric) < _SPARSE_CELLS:
            root = self.root(index, factors)
            return np.asarray(root.T @ root)
        dense = np.column_stack([self._dense.take(index, axis=0), np.ones(len(index))])
        hot, columns = self._hot[index], [*range(numeric), -1]
        weighted = hot.multiply(factors[:, None].astype(float)).tocsr().T
        gram: Array = (weighted @ hot).toarray()
        gram[:, columns] = across = weighted @ dense
        gram[columns] = across.T
        gram[np.ix_(columns, columns)] = dense.T @ (dense * factors[:, None])
        return gram

    def leverage(self) -> Array:
        """High for rows that are far out or hold a rare label."""
        leverage: Array = 1 + np.einsum("ij,ij->i", self._dense, self._dense)
        if self._hot is not None:
            rarity = len(leverage) / np.maximum(self._hot.T @ np.ones(len(leverage), self.dtype), 1)
            leverage += self._hot @ rarity
        return leverage


def fit_linear(rows: Rows, label: int, loss: Loss, c: float, context: Context) -> Array:
    """Coefficients, intercept last, that minimise c * loss + |w|^2 / 2 for `label` against the rest."""
    exact = len(rows) <= 2 * _curvature_rows(rows)
    design = Design(rows, np.float64 if exact else np.float32)
    sign = np.where(rows.y == label, 1, -1).astype(design.dtype)
    weights = np.ones(len(rows), design.dtype) if rows.weights is None else rows.weights.astype(design.dtype)
    ridge = np.append(np.full(design.width - 1, 1 / c), 1e-9)
    leverage = None if exact else design.leverage()

    def evaluate(coefficients: Array) -> tuple[float, Array, Array]:
        """The objective, its gradient, and each row's curvature."""
        value, gradient, curvature = ridge @ coefficients**2 / 2, ridge * coefficients, np.empty_like(weights)
        for part in design.parts():
            losses, pull, curvature[part] = loss(design.times(coefficients, part) * sign[part])
            value += (losses * weights[part]).sum(dtype=float)
            gradient -= design.transposed_times(pull * sign[part] * weights[part], part)
        return float(value), gradient, curvature

    coefficients = np.zeros(design.width)
    start = rows if exact else weighted_subsample(rows, 2 * _CURVATURE_ROWS // len(rows.labels) + 1, context.rng)
    if len(start) < len(rows) / 2:
        coefficients = fit_linear(start, label, loss, c, context)
    value, gradient, curvature = evaluate(coefficients)
    tolerance = _TOLERANCE * float(weights.sum())
    for _ in range(_MAX_STEPS):
        step = _solve(design, *_curving(curvature * weights, leverage, _curvature_rows(rows)), ridge, -gradient)
        gain = -float(gradient @ step)
        if gain < tolerance:
            return coefficients + step if exact else coefficients
        for size in (0.5**halvings for halvings in range(40)):
            trial, gradient, curvature = evaluate(coefficients + size * step)
            if trial < value - 0.1 * size * gain:
                break
        else:
            return coefficients  # Rounding hides any further gain.
        coefficients, value = coefficients + size * step, trial
    context.note(f"The fit had not fully converged after {_MAX_STEPS} steps.")
    return coefficients


def _curvature_rows(rows: Rows) -> int:
    return max(_CURVATURE_ROWS, _ROWS_PER_COLUMN * min(rows.encoding.width, _WIDEST_DIRECT))


def _curving(curvature: Array, leverage: Array | None, wanted: int) -> tuple[Array, Array]:
    """Rows and factors whose `gram` is the loss's Hessian, or an unbiased estimate of it."""
    if leverage is None:
        index = np.flatnonzero(curvature)
        return index, curvature[index]
    # Evenly spaced draws along the rows' importance; the most important are always taken.
    # A running sum is slow, so it goes over groups of rows, and then only within the groups that are drawn.
    importance = np.pad(curvature * leverage, (0, -len(leverage) % _GROUP)).reshape(-1, _GROUP)
    ends = np.append(0, np.einsum("ij->i", importance, dtype=float).cumsum())
    spacing = ends[-1] / wanted
    marks = (np.arange(wanted) + 0.5) * spacing
    groups = ends[1:].searchsorted(marks)
    within = importance[groups].astype(float) @ np.tri(_GROUP)[:-1].T < (marks - ends[groups])[:, None]
    index, draws = np.unique(np.minimum(groups * _GROUP + within.sum(axis=1), len(leverage) - 1), return_counts=True)
    return index, draws * spacing / leverage[index]


def _solve(design: Design, index: Array, factors: Array, ridge: Array, target: Array) -> Array:
    if len(ridge) <= _WIDEST_DIRECT:
        hessian = design.gram(index, factors)
        hessian[np.diag_indices_from(hessian)] += ridge + 1e-12 * hessian.diagonal()
        return np.linalg.solve(hessian, target)
    root = design.root(index, factors)
    if len(root) <= min(len(ridge), _MOST_DUAL_ROWS):
        return _solve_by_rows(root, ridge[0], target)
    from scipy.sparse import diags_array
    from scipy.sparse.linalg import LinearOperator, cg

    operator = LinearOperator((len(ridge),) * 2, lambda v: root.T @ (root @ v) + ridge * v, dtype=float)
    scaling = diags_array(1 / (np.einsum("ij,ij->j", root, root) + ridge))
    step: Array = cg(operator, target, rtol=0.1, maxiter=30, M=scaling)[0]
    return step


def _solve_by_rows(root: Array, ridge: float, target: Array) -> Array:
    """With fewer rows than columns, Woodbury's identity needs only a rows-by-rows system."""
    inverse_ridge = np.append(np.full(root.shape[1] - 1, 1 / ridge), 1e3 / ridge)  # The intercept is all but free.
    scaled = root * np.sqrt(inverse_ridge)
    through_rows = np.linalg.solve(scaled @ scaled.T + np.eye(len(root)), root @ (inverse_ridge * target))
    step: Array = inverse_ridge * (target - root.T @ through_rows)
    return step
