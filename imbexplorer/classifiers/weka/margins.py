"""The linear support vector machine with hinge loss, by Mehrotra's interior-point method.

It reaches the optimum that sequential minimal optimisation approaches, in some 20 steps whose cost grows with the rows
and not with their square. See Ferris and Munson (2002), Interior-point methods for massive support vector machines.
"""

import numpy as np

from ...core.arrays import Array
from .inputs import spanned_directions, with_constant

_MOST_STEPS = 200
_TOLERANCE = 1e-9  # The duality gap, as a share of the objective.
_TO_BOUNDARY = 0.995


def fit_hinge(values: Array, signs: Array, costs: Array) -> tuple[Array, bool]:
    """Minimise |slopes|^2 / 2 + costs @ max(0, 1 - signs * margins).

    Returns the weights, the constant first, and whether they converged.
    """
    if len(values) < values.shape[1]:
        directions = spanned_directions(values)
        slopes, converged = _slopes(values @ directions, signs, costs)
        slopes = directions @ slopes
    else:
        slopes, converged = _slopes(values, signs, costs)
    return np.append(_constant(values @ slopes, signs, costs), slopes), converged


def _slopes(values: Array, signs: Array, costs: Array) -> tuple[Array, bool]:
    design = np.asfortranarray(with_constant(values) * signs[:, None])
    penalty, weights = np.append(0.0, np.ones(values.shape[1])), np.zeros(design.shape[1])
    # Each row's multiplier and its room below the cost; its margin's surplus and shortfall. Their products go to 0.
    duals, slacks = np.array([costs, costs]) / 2, np.ones((2, len(costs)))
    for _ in range(_MOST_STEPS):
        imbalance = design.T @ duals[0] - penalty * weights
        misfit = 1 + slacks[0] - slacks[1] - design @ weights
        gap = np.vdot(duals, slacks)
        if gap < _TOLERANCE * duals[0].sum() and np.abs(misfit).max() < 1e-6:
            return weights[1:], True
        system = _System(design, penalty, duals, slacks, imbalance, misfit)
        _, dual_step, slack_step, size = system.step(-slacks)
        aim = (np.vdot(duals + size * dual_step, slacks + size * slack_step) / gap) ** 3 * gap / duals.size
        step, dual_step, slack_step, size = system.step((aim - dual_step * slack_step) / duals - slacks)
        weights, duals, slacks = weights + size * step, duals + size * dual_step, slacks + size * slack_step
    return weights[1:], False


class _System:
    """Newton's equations at one point, reduced to one for each weight."""

    def __init__(
        self, design: Array, penalty: Array, duals: Array, slacks: Array, imbalance: Array, misfit: Array
    ) -> None:
        self._design, self._duals, self._slacks, self._imbalance, self._misfit = (
            design,
            duals,
            slacks,
            imbalance,
            misfit,
        )
        self._ratios = slacks / duals
        self._freedom = 1 / (self._ratios[0] + self._ratios[1])
        root = design * np.sqrt(self._freedom)[:, None]
        self._matrix = root.T @ root
        self._matrix.flat[:: len(penalty) + 1] += penalty + 1e-15 * self._matrix.diagonal()

    def step(self, wanted: Array) -> tuple[Array, Array, Array, float]:
        """For weights, duals and slacks, and how much of it keeps the last two positive.

        `wanted` is the slacks' change if the duals stood still.
        """
        pull = self._freedom * (self._misfit + wanted[0] - wanted[1])
        step = np.linalg.solve(self._matrix, self._imbalance + pull @ self._design)
        rise = pull - self._freedom * (self._design @ step)
        dual_step = np.array([rise, -rise])
        slack_step = wanted - self._ratios * dual_step
        steepest = min((dual_step / self._duals).min(), (slack_step / self._slacks).min())
        return step, dual_step, slack_step, _TO_BOUNDARY / max(_TO_BOUNDARY, -steepest)


def _constant(sums: Array, signs: Array, costs: Array) -> float:
    """The best one for these slopes. Where a whole range is as good, its middle, as in SMO."""
    kinks = signs - sums
    order = np.argsort(kinks)
    gradients = np.cumsum(costs[order]) - costs[signs > 0].sum()  # Of the loss, just above each kink.
    flat = 1e-9 * costs.min()
    ends = np.minimum(np.searchsorted(gradients, [-flat, flat]), len(order) - 1)
    return float(kinks[order[ends]].mean())
