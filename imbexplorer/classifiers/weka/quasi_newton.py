"""BFGS with the line search of Dennis and Schnabel (1983), Numerical Methods for Unconstrained Optimization, A6.3.1mod.

Where the classes are separable, WEKA's Logistic stops far from the optimum, so its answer depends on its path. This
takes the same path: the constants are those with which the steps equal WEKA's.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...core.arrays import Array

_STEPS_PER_ROUND = 200  # Then the curvature is forgotten.
_ROUNDS = 250
MOST_STEPS = _ROUNDS * _STEPS_PER_ROUND
_NEGLIGIBLE = math.sqrt(np.finfo(float).eps)
_DECREASE, _FLATTENING = 1e-4, 0.9  # Wolfe's two conditions.
_SHORTEST_STEP, _LONGEST_STEP = 1e-6, 100


class Point(NamedTuple):
    place: Array
    loss: float
    gradient: Array


Objective = Callable[[Array], Point]


def minimise(objective: Objective, start: Array) -> tuple[Array, bool]:
    """The last place, and whether the search ended there by itself."""
    point = objective(start)
    for _ in range(_ROUNDS):
        curvature, direction = _Curvature(len(start)), -point.gradient
        longest = _LONGEST_STEP * max(float(np.linalg.norm(direction)), len(start))
        for _ in range(_STEPS_PER_ROUND):
            length = float(np.linalg.norm(direction))
            direction = direction * longest / length if length > longest else direction
            old, point = point, _Line(objective, point, direction).search(longest / min(longest, length or longest))
            step, turn = point.place - old.place, point.gradient - old.gradient
            steepness = (np.abs(point.gradient) * np.maximum(np.abs(direction), 1)).max() / max(point.loss, 1)
            if min(_relative(step, point.place), steepness, step @ turn) < _NEGLIGIBLE:
                return point.place, True
            curvature.learn(step, turn)
            direction = -curvature.solve(point.gradient)
    return point.place, False


def _relative(step: Array, place: Array) -> float:
    return float((np.abs(step) / np.maximum(np.abs(place), 1)).max())


class _Curvature:
    """The BFGS matrix as its steps and the gradient's changes, so that wide data needs no square matrix.

    See Byrd, Nocedal and Schnabel (1994), Representations of quasi-Newton matrices.
    """

    def __init__(self, size: int) -> None:
        self._steps, self._turns = np.empty((2, _STEPS_PER_ROUND, size))
        self._inverse = np.zeros((_STEPS_PER_ROUND, _STEPS_PER_ROUND))  # Of the upper triangle of steps @ turns.T.
        self._known = 0

    def learn(self, step: Array, turn: Array) -> None:
        known, product = self._known, step @ turn
        self._inverse[:known, known] = -self._inverse[:known, :known] @ (self._steps[:known] @ turn) / product
        self._steps[known], self._turns[known], self._inverse[known, known] = step, turn, 1 / product
        self._known += 1

    def solve(self, gradient: Array) -> Array:
        known = slice(self._known)
        steps, turns, inverse = self._steps[known], self._turns[known], self._inverse[known, known]
        shares = inverse @ (steps @ gradient)
        rest = gradient - shares @ turns
        solution: Array = rest + ((shares / inverse.diagonal() - turns @ rest) @ inverse) @ steps
        return solution


class _Trial(NamedTuple):
    size: float
    point: Point
    slope: float
    lower: bool  # The loss fell enough.
    flatter: bool  # The slope rose enough.


class _Line:
    def __init__(self, objective: Objective, origin: Point, direction: Array) -> None:
        self._objective, self._origin, self._direction = objective, origin, direction
        self._slope = float(origin.gradient @ direction)

    def search(self, largest: float) -> Point:
        """A point that meets Wolfe's conditions, at most `largest` times the direction away; or else the origin."""
        reach = _relative(self._direction, self._origin.place)
        if min(-self._slope, reach) <= _NEGLIGIBLE:
            return self._origin
        smallest, low, high = _SHORTEST_STEP / reach, self._trial(1), None
        while not low.lower:
            if low.size < smallest:
                return self._origin
            low, high = self._trial(self._shorter(low, high)), low
        while high is None and not low.flatter and low.size < largest:
            longer = self._trial(min(2 * low.size, largest))
            low, high = (longer, None) if longer.lower else (low, longer)
        while high is not None and not low.flatter and (gap := high.size - low.size) >= smallest:
            bend = high.point.loss - low.point.loss - low.slope * gap
            between = self._trial(low.size + gap * min(1, max(0.2, -low.slope * gap / (2 * bend))))
            low, high = (between, high) if between.lower else (low, between)
        return low.point

    def _trial(self, size: float) -> _Trial:
        point = self._objective(self._origin.place + size * self._direction)
        slope = float(point.gradient @ self._direction)
        lower = point.loss <= self._origin.loss + _DECREASE * size * self._slope
        return _Trial(size, point, slope, lower, slope >= _FLATTENING * self._slope)

    def _shorter(self, last: _Trial, before: _Trial | None) -> float:
        """The minimum of the parabola through one failed trial, or of the cubic through two."""

        def bend(trial: _Trial) -> float:
            return (trial.point.loss - self._origin.loss - trial.size * self._slope) / trial.size**2

        if before is None:
            return max(-self._slope / (2 * bend(last)), 0.1 * last.size)
        cubic = (bend(last) - bend(before)) / (last.size - before.size)
        square = bend(last) - cubic * last.size
        divisor = square + math.sqrt(max(0, square**2 - 3 * cubic * self._slope))
        return min(0.5 * last.size, max(-self._slope / divisor if divisor > 0 else math.inf, 0.1 * last.size))
