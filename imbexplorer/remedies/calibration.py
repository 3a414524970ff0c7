"""Turning scores into probabilities that match the real class shares."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..core.arrays import Array
from ..core.options import Option
from ..learning.contracts import Context, Learner, Model, Prediction
from ..learning.rows import Rows
from .base import Layer, Remedy, Values
from .inner import INNER_FOLDS, HeldOut, held_out, splitting_seconds, weights_at

FAMILY = "Thresholds and calibration"
_LEAST_SLOPE = 1e-3  # Calibration never reverses or flattens the ranking.
_FITTING_ROUNDS = 20
_Curve = Callable[[Array], Array]


@dataclass(frozen=True, eq=False)
class Calibrated:
    inner: Model
    curves: dict[int, _Curve]  # Of two classes, only one has a curve.
    factors: Array  # Curves fitted apart need not add up to 1; with these, normalising keeps the class shares.

    def predict(self, rows: Rows) -> Prediction:
        return Prediction.highest(_normalised(_chances(self.curves, self.inner.predict(rows).scores) * self.factors))


def calibrate(learn: Learner, rows: Rows, values: Values, context: Context) -> Model:
    return calibrated(learn(rows, context), learn, rows, values, context)


def calibrated(model: Model, learn: Learner, rows: Rows, values: Values, context: Context) -> Model:
    """`model`, which `learn` fitted on `rows`, with curves fitted to held-out scores."""
    judged = held_out(learn, rows, values["folds"], context)
    if judged is None:
        context.note("There were too few rows for inner folds, so scores were calibrated on the training rows.")
        judged = HeldOut(np.arange(len(rows)), model.predict(rows))
    fit = _isotonic if values.get("method") == "isotonic" else partial(_sigmoid, judged.prediction.probabilities)
    actual, weights = rows.y[judged.index], weights_at(rows, judged.index)
    labels = [context.positive] if len(rows.labels) == 2 else np.flatnonzero(rows.counts).tolist()
    curves = {label: fit(judged.prediction.scores[:, label], actual == label, weights) for label in labels}
    factors = np.ones(len(rows.labels))
    if len(rows.labels) > 2:
        chances, totals = _chances(curves, judged.prediction.scores), np.bincount(actual, weights, len(factors))
        for _ in range(_FITTING_ROUNDS):
            called = weights @ _normalised(chances * factors)
            factors *= np.divide(totals, called, out=np.ones(len(factors)), where=totals > 0)
    return Calibrated(model, curves, factors)


def _chances(curves: dict[int, _Curve], scores: Array) -> Array:
    chances = np.zeros_like(scores)
    for label, curve in curves.items():
        chances[:, label] = np.clip(curve(scores[:, label]), 1e-100, 1)
    if scores.shape[1] == 2:
        (label,) = curves
        chances[:, 1 - label] = 1 - chances[:, label]
    return chances


def _normalised(chances: Array) -> Array:
    shares: Array = chances / chances.sum(axis=1, keepdims=True)
    return shares


def _sigmoid(probabilities: bool, scores: Array, hit: Array, weights: Array) -> _Curve:
    """Platt's method, on the log-odds where the scores are probabilities."""
    from scipy.optimize import minimize
    from scipy.special import expit

    # Exact 0 and 1 count as a little beyond the most extreme other probability.
    margin = float(np.clip(np.minimum(scores, 1 - scores)[(scores > 0) & (scores < 1)].min(initial=1) / 2, 1e-12, 0.1))

    def stretched(values: Array) -> Array:
        if not probabilities:
            return values
        odds: Array = np.log((np.maximum(values, 0) + margin) / (np.maximum(1 - values, 0) + margin))
        return odds

    x = stretched(scores)
    centre = np.median(x)
    scale = np.abs(x - centre).mean() or 1
    x = (x - centre) / scale
    weights = weights / (weights.mean() or 1)
    hits, misses = weights[hit].sum(), weights[~hit].sum()
    target = np.where(hit, (hits + 1) / (hits + 2), 1 / (misses + 2))

    def loss(line: Array) -> tuple[float, Array]:
        odds = line[0] * x + line[1]
        error = weights * (expit(odds) - target)
        return weights @ (np.logaddexp(0, odds) - target * odds), np.array([error @ x, error.sum()])

    start = [_LEAST_SLOPE, np.log((hits + 1) / (misses + 1))]
    slope, shift = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=[(_LEAST_SLOPE, None), (None, None)]).x
    return lambda values: expit(slope * (stretched(values) - centre) / scale + shift)


def _isotonic(scores: Array, hit: Array, weights: Array) -> _Curve:
    from sklearn.isotonic import IsotonicRegression

    curve: _Curve = IsotonicRegression(out_of_bounds="clip").fit(scores, hit.astype(float), weights).predict
    return curve


CALIBRATE = Remedy(
    name="calibrate",
    title="Calibrated probabilities",
    family=FAMILY,
    use_when="You need true risks: after resampling or weighting, probabilities overstate the small class.",
    paper="Platt (1999), Probabilistic outputs for support vector machines and comparisons to regularized "
    "likelihood methods",
    method="Reruns the rest of the chain in inner folds, and fits a rising curve from its scores on real held-out "
    "rows to their classes. The likeliest class is predicted, so add threshold or min-cost to keep recall.",
    options=(
        Option(
            "method",
            "choice",
            "sigmoid",
            "Curve",
            "sigmoid needs few rows; isotonic fits any rising shape but needs hundreds in the small class.",
            choices=("sigmoid", "isotonic"),
        ),
        INNER_FOLDS,
    ),
    wrap=calibrate,
    layer=Layer.CALIBRATION,
    fits=lambda values: values["folds"],
    seconds=splitting_seconds,
)
