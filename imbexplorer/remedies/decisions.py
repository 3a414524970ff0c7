"""Remedies that leave the scores alone and change which class is predicted from them."""

from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from ..core import papers
from ..core.arrays import Array
from ..core.options import Option
from ..core.statements import Statement, When
from ..learning.contracts import Context, FittedModel, Learner, Prediction
from ..learning.encoding import Encoding
from ..learning.rows import Rows
from ..learning.state import check_indices, stored
from ..scoring.curves import Curve
from ..scoring.metrics import decision_metrics
from .base import Layer, Remedy, Values
from .calibration import FAMILY as THRESHOLDS
from .calibration import calibrated
from .inner import INNER_FOLDS, HeldOut, held_out, offered_held_out, splitting_seconds, weights_at
from .weighting import COSTS_STATED, OWN_COSTS, costs_of
from .weighting import FAMILY as WEIGHTS

_DEFAULT_RECALL = _DEFAULT_PRECISION = 0.8
_SPREAD_CUTS = 1000
_FEW_HITS = 100  # With fewer rows of the class, their risks are a steadier guide than their count.
_MOST_CELLS = 1 << 21  # In the stack of confusion matrices, one for each threshold tried.


@stored("thresholded")
@dataclass(frozen=True, eq=False)
class Thresholded:
    """Predicts the class of interest from `threshold` up, and otherwise the likeliest of the other classes."""

    inner: FittedModel
    positive: int
    threshold: float  # Infinite where the class is always or never predicted.

    def predict(self, rows: Rows) -> Prediction:
        prediction = self.inner.predict(rows)
        found = prediction.scores[:, self.positive] >= self.threshold
        return replace(prediction, predicted=np.where(found, self.positive, _best_other(prediction, self.positive)))

    def check(self, encoding: Encoding) -> None:
        check_indices(np.array(self.positive), len(encoding.schema.labels))
        if np.isnan(self.threshold):
            raise ValueError("the threshold is not a number")

    def describe(self, encoding: Encoding) -> str:
        others = list(encoding.schema.labels)
        label = others.pop(self.positive)
        otherwise = f"'{others[0]}'" if len(others) == 1 else "the likeliest of the other classes"
        if self.threshold == np.inf:
            rule = f"never predicts '{label}', whatever its score, but always {otherwise}"
        elif self.threshold == -np.inf:
            rule = f"always predicts '{label}', whatever its score"
        else:
            rule = f"predicts '{label}' where its score is at least {self.threshold:.6g}, and otherwise {otherwise}"
        return f"Tuned threshold: {rule}.\n\n{self.inner.describe(encoding)}"


@stored("least-cost")
@dataclass(frozen=True, eq=False)
class LeastCost:
    inner: FittedModel
    costs: Array  # (actual, predicted)

    def predict(self, rows: Rows) -> Prediction:
        prediction = self.inner.predict(rows)
        return replace(prediction, predicted=(prediction.scores @ self.costs).argmin(axis=1))

    def check(self, encoding: Encoding) -> None:
        if self.costs.shape != (len(encoding.schema.labels),) * 2 or not np.isfinite(self.costs).all():
            raise ValueError("the costs do not match the classes")

    def describe(self, encoding: Encoding) -> str:
        labels = encoding.schema.labels
        lines = ["Minimum expected cost: predicts the class that costs least, given the probabilities."]
        for (actual, predicted), cost in np.ndenumerate(self.costs):
            if actual != predicted or cost:
                lines.append(f"  Predicting '{labels[predicted]}' for a row of '{labels[actual]}' costs {cost:.6g}.")
        return "\n".join([*lines, "", self.inner.describe(encoding)])


def threshold(learn: Learner, rows: Rows, values: Values, context: Context) -> FittedModel:
    model = learn(rows, context)
    judged = offered_held_out(model, rows, context) or held_out(learn, rows, values["folds"], context, context.positive)
    if judged is None:
        context.note("There were too few rows for inner folds, so the threshold was not tuned.")
        return model
    actual, weights = rows.y[judged.index], weights_at(rows, judged.index)
    scores, hit = judged.prediction.scores[:, context.positive], actual == context.positive
    cuts = np.unique(scores[hit])  # Of two classes, lowering the threshold pays only where it finds another row.
    if (goal := goal_of(values)) == "recall":
        found = np.cumsum(np.bincount(cuts.searchsorted(scores[hit]), weights[hit])[::-1])
        cut = cuts[::-1][found.searchsorted((values["recall"] or _DEFAULT_RECALL) * found[-1] * (1 - 1e-12))]
    elif goal == "precision":
        cut = _cut_for_precision(Curve.of(hit, scores, weights), values["precision"] or _DEFAULT_PRECISION, context)
    else:
        by_risks = judged.calibrated and np.count_nonzero(hit) < _FEW_HITS
        if by_risks or len(rows.labels) > 2:
            cuts = np.union1d(cuts, np.sort(scores)[:: 1 + len(scores) // _SPREAD_CUTS])
        cuts = np.append(cuts[:: 1 + len(cuts) * len(rows.labels) ** 2 // _MOST_CELLS], np.inf)
        if by_risks:
            confusions = _expected_confusions(judged, weights, cuts, context.positive)
        else:
            confusions = _confusions(judged.prediction, actual, weights, cuts, context.positive)
        cut = cuts[_best(decision_metrics(confusions, costs_of(rows, values, context)), goal, context.positive)]
    return Thresholded(model, context.positive, _midway_below(float(cut), scores))


def _cut_for_precision(curve: Curve, precision: float, context: Context) -> float:
    if (place := curve.most_found_at(precision)) is None:
        context.note(f"No threshold reached a precision of {precision:g} in inner folds, so the most precise was used.")
        place = curve.most_found_at(float(curve.precision.max()))
    return float(curve.thresholds[place])


def min_cost(learn: Learner, rows: Rows, values: Values, context: Context) -> FittedModel:
    model = learn(rows, context)
    if not model.predict(rows.take(slice(1))).probabilities:
        context.note("This classifier gives only scores, so they were calibrated within the training rows.")
        model = calibrated(model, learn, rows, values, context)
    return LeastCost(model, costs_of(rows, values, context))


def goal_of(values: Values) -> str:
    """A required recall or precision, or a cost matrix, names the goal by itself."""
    required = next((goal for goal in ("recall", "precision") if values[goal]), None)
    return str(required or ("cost" if values["costs"] is not None else values["goal"]))


def _goal_conflict(values: Values) -> str:
    if values["goal"] in ("g-mean", goal_of(values)):
        return ""
    return f"goal={values['goal']} does not go with {'costs' if values['costs'] else goal_of(values)}."


def _midway_below(cut: float, scores: Array) -> float:
    """Any threshold down to the next lower score decides the judged rows alike; the middle is safest for new ones."""
    below = float(scores[scores < cut].max(initial=-np.inf))
    if cut == np.inf or below == -np.inf:
        return cut if cut == np.inf else below
    return max((cut + below) / 2, float(np.nextafter(below, cut)))


def _best_other(prediction: Prediction, positive: int) -> Array:
    others = np.delete(np.arange(prediction.scores.shape[1]), positive)
    best: Array = others[prediction.scores[:, others].argmax(axis=1)]
    return best


def _confusions(prediction: Prediction, actual: Array, weights: Array, cuts: Array, positive: int) -> Array:
    """The confusion matrix at each of the ascending `cuts`."""
    classes = prediction.scores.shape[1]
    passed = cuts.searchsorted(prediction.scores[:, positive], side="right")
    cells = (passed * classes + actual) * classes + _best_other(prediction, positive)
    by_passed = np.bincount(cells, weights, (len(cuts) + 1) * classes**2).reshape(-1, classes, classes)
    confusions: Array = by_passed.cumsum(axis=0)[:-1]
    confusions[:, :, positive] = by_passed.sum(axis=2)[::-1].cumsum(axis=0)[::-1][1:]
    return confusions


def _expected_confusions(judged: HeldOut, weights: Array, cuts: Array, positive: int) -> Array:
    """Each row counts for every class, by its risk of that class."""
    by_class = (
        _confusions(judged.prediction, np.full(len(weights), label), weights * risks, cuts, positive)
        for label, risks in enumerate(judged.prediction.scores.T)
    )
    return reduce(np.add, by_class)


def _best(metrics: dict[str, Array], goal: str, positive: int) -> int:
    merit = {"g-mean": metrics["g_mean"], "f1": metrics["f1"][:, positive], "cost": -metrics["cost"]}[goal]
    # G-mean is 0 at every threshold once a third class is never found; balanced accuracy then decides.
    return int(np.lexsort((np.nan_to_num(metrics["balanced_accuracy"]), np.nan_to_num(merit)))[-1])


THRESHOLD = Remedy(
    name="threshold",
    title="Tuned threshold",
    family=THRESHOLDS,
    use_when="The classifier ranks well but rarely predicts the small class; often as good as any resampling.",
    source=papers.SHENG_2006,
    statement=Statement(
        "chose the score from which the class of interest is predicted, on real rows held out in inner folds "
        "of the training set",
        (
            When(
                "the highest G-mean as its goal", {"goal": "g-mean", "recall": None, "precision": None, "costs": None}
            ),
            When("the highest F-measure as its goal", {"goal": "f1"}),
            "a recall of {recall} as its goal",
            When("a recall of 0.8 as its goal", {"goal": "recall", "recall": None}),
            "a precision of {precision} as its goal",
            When("a precision of 0.8 as its goal", {"goal": "precision", "precision": None}),
            When("the lowest cost as its goal", {"goal": "cost", "costs": None}),
            When("the inverse of each class's share as its cost", {"goal": "cost", "costs": None}, data="no costs"),
            "the lowest cost as its goal (costs of {costs})",
            "{folds} inner folds",
        ),
        encoded="no",
    ),
    departures=(
        When("The paper minimises cost instead.", {"goal": ("g-mean", "f1", "recall", "precision"), "costs": None}),
    ),
    method="Reruns the rest of the chain in inner folds, and finds on real held-out rows the score from which the "
    "class of interest is best predicted. Scores, and so ROC AUC, do not change.",
    options=(
        Option(
            "goal",
            "choice",
            "g-mean",
            "Tune for",
            "f1 is the F-measure of the class of interest. A required recall or precision, or costs, become the goal.",
            choices=("g-mean", "f1", "cost", "recall", "precision"),
        ),
        Option("recall", "float", None, "Required recall", "The share of the class to find; 0.8 if not set.", 0.001, 1),
        Option(
            "precision",
            "float",
            None,
            "Required precision",
            "The share of the flagged rows that must be of the class, as the file has it; 0.8 if not set.",
            0.001,
            1,
        ),
        OWN_COSTS,
        INNER_FOLDS,
    ),
    exclusive=("recall", "precision", "costs"),
    conflict=_goal_conflict,
    wrap=threshold,
    layer=Layer.DECISION,
    fits=lambda values: values["folds"],
    seconds=splitting_seconds,
)
MIN_COST = Remedy(
    name="min-cost",
    title="Costs, by minimum expected cost",
    family=WEIGHTS,
    use_when="You know what each error costs, and the classifier's probabilities are sound.",
    source=papers.ELKAN_2001,
    statement=Statement(
        "predicted the class of least expected cost",
        (*COSTS_STATED, "scores that are not probabilities first calibrated by a sigmoid in {folds} inner folds"),
        encoded="no",
    ),
    method="Predicts the class with the least expected cost. Scores that are not probabilities are calibrated in "
    "inner folds first. After resampling, add calibrate, or the small class is favoured twice.",
    options=(OWN_COSTS, INNER_FOLDS),
    wrap=min_cost,
    layer=Layer.DECISION,
)
