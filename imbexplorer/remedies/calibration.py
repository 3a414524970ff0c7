"""Turning scores into probabilities that match the real class shares."""

from dataclasses import dataclass

import numpy as np

from ..core import papers
from ..core.arrays import Array
from ..core.options import Option
from ..core.statements import Statement, When
from ..core.wording import listed
from ..learning.contracts import Context, FittedModel, Learner, Prediction
from ..learning.encoding import Encoding
from ..learning.rows import Rows
from ..learning.state import stored
from .base import Layer, Remedy, Values
from .inner import INNER_FOLDS, HeldOut, held_out, offered_held_out, splitting_seconds, weights_at

FAMILY = "Thresholds and calibration"
_LEAST_SLOPE = 1e-3  # Calibration never reverses or flattens the ranking.
_FITTING_ROUNDS = 20


@stored("sigmoid-curve")
@dataclass(frozen=True, eq=False)
class SigmoidCurve:
    """Platt's method, on the log-odds where the scores are probabilities."""

    margin: float | None  # Added to both sides of the odds; None where the scores are used as they are.
    centre: float
    scale: float
    slope: float
    shift: float

    @classmethod
    def fit(cls, scores: Array, hit: Array, weights: Array, probabilities: bool) -> "SigmoidCurve":
        from scipy.optimize import minimize
        from scipy.special import expit

        margin = None
        if probabilities:  # Exact 0 and 1 count as a little beyond the most extreme other probability.
            extreme = np.minimum(scores, 1 - scores)[(scores > 0) & (scores < 1)].min(initial=1)
            margin = float(np.clip(extreme / 2, 1e-12, 0.1))
        x = _stretched(scores, margin)
        centre = float(np.median(x))
        scale = float(np.abs(x - centre).mean() or 1)
        x = (x - centre) / scale
        weights = weights / (weights.mean() or 1)
        hits, misses = weights[hit].sum(), weights[~hit].sum()
        target = np.where(hit, (hits + 1) / (hits + 2), 1 / (misses + 2))

        def loss(line: Array) -> tuple[float, Array]:
            odds = line[0] * x + line[1]
            error = weights * (expit(odds) - target)
            return weights @ (np.logaddexp(0, odds) - target * odds), np.array([error @ x, error.sum()])

        start, bounds = [_LEAST_SLOPE, np.log((hits + 1) / (misses + 1))], [(_LEAST_SLOPE, None), (None, None)]
        slope, shift = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x
        return cls(margin, centre, scale, float(slope), float(shift))

    def at(self, scores: Array) -> Array:
        from scipy.special import expit

        chances: Array = expit(self.slope * (_stretched(scores, self.margin) - self.centre) / self.scale + self.shift)
        return chances

    def check(self, encoding: Encoding) -> None:
        positive = [self.scale, self.slope, 1 if self.margin is None else self.margin]
        if not np.isfinite([*positive, self.centre, self.shift]).all() or min(positive) <= 0:
            raise ValueError("a calibration curve does not rise")

    def describe(self) -> str:
        slope = self.slope / self.scale
        shift = self.shift - slope * self.centre
        x = "score" if self.margin is None else "the score's log-odds"
        return f"a sigmoid curve, with log-odds = {slope:.4g} * {x} {'-' if shift < 0 else '+'} {abs(shift):.4g}"


@stored("isotonic-curve")
@dataclass(frozen=True, eq=False)
class IsotonicCurve:
    """Straight lines between breakpoints, and level beyond the outermost."""

    scores: Array
    probabilities: Array

    @classmethod
    def fit(cls, scores: Array, hit: Array, weights: Array) -> "IsotonicCurve":
        from sklearn.isotonic import IsotonicRegression

        fitted = IsotonicRegression().fit(scores, hit.astype(float), weights)
        return cls(fitted.X_thresholds_, fitted.y_thresholds_)

    def at(self, scores: Array) -> Array:
        chances: Array = np.interp(scores, self.scores, self.probabilities)
        return chances

    def check(self, encoding: Encoding) -> None:
        if self.scores.ndim != 1 or not self.scores.size or self.scores.shape != self.probabilities.shape:
            raise ValueError("a calibration curve's breakpoints do not pair up")
        if not np.isfinite([self.scores, self.probabilities]).all() or (np.diff(self.scores) < 0).any():
            raise ValueError("a calibration curve's breakpoints are not in order")

    def describe(self) -> str:
        low, high = (f"{self.probabilities[end]:.3g} at a score of {self.scores[end]:.3g}" for end in (0, -1))
        return f"an isotonic curve, from {low} to {high}"


Curves = tuple[SigmoidCurve | IsotonicCurve | None, ...]


@stored("calibrated")
@dataclass(frozen=True, eq=False)
class Calibrated:
    inner: FittedModel
    curves: Curves  # By class. One without rows has none, and of two classes only one has a curve.
    factors: Array  # Curves fitted apart need not add up to 1; with these, normalising keeps the class shares.

    def predict(self, rows: Rows) -> Prediction:
        return Prediction.highest(risks(self.curves, self.factors, self.inner.predict(rows).scores))

    def check(self, encoding: Encoding) -> None:
        classes = len(encoding.schema.labels)
        if len(self.curves) != classes or self.factors.shape != (classes,) or not any(self.curves):
            raise ValueError("the calibration curves do not match the classes")
        if not np.isfinite(self.factors).all() or self.factors.min() <= 0:
            raise ValueError("a calibration factor is not a positive number")

    def describe(self, encoding: Encoding) -> str:
        curves = dict(zip(encoding.schema.labels, self.curves, strict=True))
        lines = ["Calibrated: the scores of the model below are turned into probabilities."]
        lines += [f"  '{label}': {curve.describe()}." for label, curve in curves.items() if curve]
        if len(curves) == 2:
            lines += [f"  '{label}': the rest." for label, curve in curves.items() if not curve]
        else:
            factors = [f"{factor:.3g} for '{label}'" for label, factor in zip(curves, self.factors, strict=True)]
            lines.append(f"These are multiplied by {listed(factors, len(factors))}, and scaled to add up to 1.")
        return "\n".join([*lines, "", self.inner.describe(encoding)])


def calibrate(learn: Learner, rows: Rows, values: Values, context: Context) -> FittedModel:
    return calibrated(learn(rows, context), learn, rows, values, context)


def calibrated(model: FittedModel, learn: Learner, rows: Rows, values: Values, context: Context) -> FittedModel:
    """`model`, which `learn` fitted on `rows`, with curves fitted to held-out scores."""
    judged = offered_held_out(model, rows, context) or held_out(learn, rows, values["folds"], context)
    if judged is None:
        context.note("There were too few rows for inner folds, so scores were calibrated on the training rows.")
        judged = HeldOut(np.arange(len(rows)), model.predict(rows))
    return Calibrated(model, *fit_curves(judged, rows, context, isotonic=values.get("method") == "isotonic"))


def fit_curves(judged: HeldOut, rows: Rows, context: Context, *, isotonic: bool = False) -> tuple[Curves, Array]:
    """The curves and factors of `Calibrated`."""
    actual, weights = rows.y[judged.index], weights_at(rows, judged.index)

    def curve(label: int) -> SigmoidCurve | IsotonicCurve:
        scores, hit = judged.prediction.scores[:, label], actual == label
        if isotonic:
            return IsotonicCurve.fit(scores, hit, weights)
        return SigmoidCurve.fit(scores, hit, weights, judged.prediction.probabilities)

    fitted = [context.minority] if len(rows.labels) == 2 else np.flatnonzero(rows.counts).tolist()
    curves = tuple(curve(label) if label in fitted else None for label in range(len(rows.labels)))
    factors = np.ones(len(rows.labels))
    if len(rows.labels) > 2:
        chances, totals = _chances(curves, judged.prediction.scores), np.bincount(actual, weights, len(factors))
        for _ in range(_FITTING_ROUNDS):
            called = weights @ _normalised(chances * factors)
            factors *= np.divide(totals, called, out=np.ones(len(factors)), where=totals > 0)
    return curves, factors


def risks(curves: Curves, factors: Array, scores: Array) -> Array:
    return _normalised(_chances(curves, scores) * factors)


def _chances(curves: Curves, scores: Array) -> Array:
    chances = np.zeros_like(scores)
    for label, curve in enumerate(curves):
        if curve is not None:
            chances[:, label] = np.clip(curve.at(scores[:, label]), 1e-100, 1)
            if len(curves) == 2:
                chances[:, 1 - label] = 1 - chances[:, label]
    return chances


def _normalised(chances: Array) -> Array:
    shares: Array = chances / chances.sum(axis=1, keepdims=True)
    return shares


def _stretched(scores: Array, margin: float | None) -> Array:
    if margin is None:
        return scores
    odds: Array = np.log((np.maximum(scores, 0) + margin) / (np.maximum(1 - scores, 0) + margin))
    return odds


CALIBRATE = Remedy(
    name="calibrate",
    title="Calibrated probabilities",
    family=FAMILY,
    use_when="You need true risks: after resampling or weighting, probabilities overstate the small class.",
    source=papers.PLATT_1999,
    statement=Statement(
        "mapped scores to probabilities by a curve fitted to real rows held out in inner folds of the training set",
        (
            When("a sigmoid curve", {"method": "sigmoid"}),
            When(
                "an isotonic curve in place of the paper's sigmoid", {"method": "isotonic"}, cites=papers.ZADROZNY_2002
            ),
            When("one curve per class", data="more classes"),
            "{folds} inner folds",
        ),
        libraries=(When("scikit-learn", {"method": "isotonic"}),),
        encoded="no",
    ),
    departures=(
        When(
            "Unlike in the paper, scores that are already probabilities enter the sigmoid as log-odds, and its "
            "slope is kept positive.",
            {"method": "sigmoid"},
        ),
    ),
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
