"""`auto`: unlike models, each calibrated and weighted in inner folds."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ..classifiers.base import Classifier, class_totals
from ..core.entries import Shape
from ..core.statements import Statement
from ..learning.contracts import Context, FittedModel, Prediction
from ..learning.rows import Origin, Rows
from ..remedies.calibration import Calibrated, fit_curves, risks
from ..remedies.inner import (
    HeldOut,
    folds_for,
    held_out_each,
    inner_folds,
    inner_shape,
    offer_held_out,
    weights_at,
    with_offspring,
)
from .auto_members import PLAIN_MEMBERS, members_for
from .blend import Blend, blend_weights, mixed

_LARGE_ROWS = 30_000
_ENOUGH_HELD_OUT = 100  # Rows of the small class. Large data runs only as many inner folds as hold out so many.


def fit_auto(rows: Rows, context: Context) -> FittedModel:
    shape = Shape(
        len(rows), rows.encoding.width, int(np.count_nonzero(rows.counts)), int(rows.counts[context.minority])
    )
    splits = inner_folds(rows, folds_for(len(rows)), context)[-_folds_run(shape) :]
    quiet = replace(context, notes=[])  # The members' notes would speak of options that the user never set.
    if not splits:
        context.note("There were too few real rows for inner folds, so auto averaged two models without calibration.")
        models = [member.learner(rows.counts)(rows, quiet) for member in PLAIN_MEMBERS]
        return Blend([member.title for member in PLAIN_MEMBERS], models, np.full(len(models), 1 / len(models)))
    members = members_for(shape, rows.numbers.shape[1])
    learners = [member.learner(rows.counts) for member in members]

    def learn_each(training: Rows, inner: Context) -> Iterator[FittedModel]:
        return (learn(training, inner) for learn in learners)

    judged = held_out_each(learn_each, rows, with_offspring(rows, splits), context, as_given=bool(rows.origin.any()))
    index, standing_in = judged[0].index, _with_given_shares(rows)
    curves = [fit_curves(each, standing_in, context) for each in judged]
    held_risks = [risks(*curve, each.prediction.scores) for curve, each in zip(curves, judged, strict=True)]
    likelihoods = np.column_stack([each[np.arange(len(index)), rows.y[index]] for each in held_risks])
    weights = blend_weights(likelihoods, weights_at(standing_in, index))
    kept = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
    calibrated: list[FittedModel] = [Calibrated(learners[place](rows, quiet), *curves[place]) for place in kept]
    blend = Blend([members[place].title for place in kept], calibrated, weights[kept])
    # A mean of true risks is too cautious, so it is calibrated once more.
    together = HeldOut(index, mixed(held_risks, weights))
    model = Calibrated(blend, *fit_curves(together, standing_in, context))
    final_risks = risks(model.curves, model.factors, together.prediction.scores)
    offer_held_out(model, rows, HeldOut(index, Prediction.highest(final_risks), calibrated=True), context)
    return model


def _with_given_shares(rows: Rows) -> Rows:
    """Real rows weighted to stand for those that a sampler added too. Otherwise calibration would undo the remedy."""
    if not rows.origin.any():
        return rows
    real = class_totals(rows.take(rows.origin == Origin.ORIGINAL.value))
    return rows.reweighted((class_totals(rows) / np.where(real > 0, real, 1))[rows.y])


def _folds_run(shape: Shape) -> int:
    folds = folds_for(shape.rows)
    needed = math.ceil(folds * _ENOUGH_HELD_OUT / max(1, shape.minority_rows))
    return min(folds, needed) if shape.rows > _LARGE_ROWS else folds


def _seconds(shape: Shape, values: Mapping[str, Any]) -> float:
    inner, members = inner_shape(shape, folds_for(shape.rows)), members_for(shape, shape.columns)
    return sum(member.seconds(shape) + _folds_run(shape) * member.seconds(inner) for member in members)


AUTO = Classifier(
    name="auto",
    title="Auto blend",
    family="Blends",
    use_when="You want the best ranking and true risks, and can wait. Add the remedy threshold to raise recall.",
    statement=Statement(
        "combined extra trees, a balanced random forest, gradient-boosted trees, logistic regression, a "
        "multilayer perceptron and, unless the data was large, three RBF SVMs. Their settings are "
        "imbexplorer's, by the size of the data, and some saw whitened attributes. Each was calibrated by a "
        "sigmoid and weighted by its likelihood in inner folds of the training set, and the blend was "
        "calibrated once more",
        libraries=("scikit-learn",),
    ),
    fit=fit_auto,
    offers_held_out=True,
    modules=(
        "imbexplorer.classifiers.tree_loops",
        "imbexplorer.classifiers.gradient_loops",
        "imbexplorer.classifiers.mlp_training",
        "sklearn.svm",
    ),
    seconds=_seconds,
    faster="boosted-trees",
)
