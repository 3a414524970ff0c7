"""Fitting the network by SciPy's L-BFGS.

The start, the objective and its rounding are those of scikit-learn's MLPClassifier, so the weights are too. Its checks
cost nearly as much as the arithmetic, and loading it more than a small study.
"""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from ..core.arrays import Array
from .base import softmax
from .mlp import forward

_FLAT_GRADIENT = 1e-4


def train(
    inputs: Array, y: Array, row_weights: Array | None, units: Sequence[int], decay: float, steps: int, seed: int
) -> tuple[list[Array], list[Array]]:
    """Each layer's weights and biases. `y` counts from 0, and `units` ends with the outputs."""
    links = list(pairwise([inputs.shape[1], *units]))
    shapes = [*links, *((size,) for size in units)]
    spans = list(pairwise(accumulate(map(math.prod, shapes), initial=0)))

    def layers_of(flat: Array) -> tuple[list[Array], list[Array]]:
        parts = [flat[start:end].reshape(shape) for (start, end), shape in zip(spans, shapes, strict=True)]
        return parts[: len(links)], parts[len(links) :]

    start, random = np.empty(spans[-1][1], inputs.dtype), np.random.RandomState(seed)
    for link, *parts in zip(links, *layers_of(start), strict=True):
        reach = math.sqrt(6 / sum(link))  # Glorot and Bengio (2010).
        for part in parts:
            part[:] = random.uniform(-reach, reach, part.shape)
    targets = (y[:, None] == (1 if units[-1] == 1 else np.arange(units[-1]))).astype(inputs.dtype)
    total = len(y) if row_weights is None else row_weights.sum()

    def objective(flat: Array) -> tuple[float, Array]:
        weights, biases = layers_of(flat)
        *signals, logits = inputs, *forward(inputs, weights, biases)
        loss, errors = _log_loss(logits, targets, row_weights)
        slopes, bias_slopes = [], []
        for layer in reversed(range(len(links))):
            slope = signals[layer].T @ errors + decay * weights[layer]
            slope /= total
            slopes.append(slope.ravel())
            bias_slopes.append(errors.sum(axis=0) / total)
            if layer:
                errors = errors.dot(weights[layer].T)
                errors *= signals[layer] > 0
        penalty = 0.5 * decay * sum(np.vdot(each, each) for each in weights)
        return loss / total + penalty / total, np.concatenate(slopes[::-1] + bias_slopes[::-1])

    found = minimize(objective, start, method="L-BFGS-B", jac=True, options={"maxiter": steps, "gtol": _FLAT_GRADIENT})
    return layers_of(found.x)


def _log_loss(logits: Array, targets: Array, row_weights: Array | None) -> tuple[float, Array]:
    """Its sum over the rows, and its slope at each logit."""
    outputs, least = expit(logits) if logits.shape[1] == 1 else softmax(logits), np.finfo(logits.dtype).eps
    bounded = outputs.clip(least, 1 - least)
    of_truth = np.abs(1 - targets - bounded)[:, 0] if logits.shape[1] == 1 else (bounded * targets).sum(axis=1)
    logs, errors = np.log(of_truth, dtype=float), outputs - targets
    if row_weights is None:
        return -logs.sum(), errors
    errors *= row_weights[:, None]
    return -logs @ row_weights, errors
