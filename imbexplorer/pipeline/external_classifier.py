"""Fitting a scikit-learn classifier or pipeline on a fold's rows."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..classifiers.base import prediction_over
from ..core.arrays import Array
from ..learning.contracts import Context, Prediction
from ..learning.encoding import Encoding
from ..learning.rows import Rows
from .external import (
    class_indices,
    class_numbers,
    class_values,
    failures_named,
    fresh_copy,
    library_of,
    one_line_repr,
    parts,
)
from .external_inputs import InputFormat


@dataclass(frozen=True, eq=False)
class ExternalModel:
    """A fitted object of another library, which no model file can hold."""

    estimator: Any
    inputs: InputFormat
    values: Array  # What the estimator calls each class.
    trained: Array  # The classes that had rows, in the order of its scores.

    def predict(self, rows: Rows) -> Prediction:
        estimator, inputs = self.estimator, self.inputs.of(rows)
        probabilities = hasattr(estimator, "predict_proba")
        with failures_named(estimator):
            # Its own answer, which a threshold of its own may move away from the highest score.
            predicted = class_indices(estimator.predict(inputs), self.values)
            if probabilities:
                scores = estimator.predict_proba(inputs)
            elif hasattr(estimator, "decision_function"):
                scores = estimator.decision_function(inputs)
            else:
                scores = predicted[:, None] == self.trained
            widened = prediction_over(rows, self.trained, np.asarray(scores, np.float64), probabilities)
        return Prediction(widened.scores, predicted, probabilities)

    def describe(self, encoding: Encoding) -> str:
        return f"{one_line_repr(self.estimator)}\nIt was fitted on {self.inputs.description}."


def fit_external(original: Any, rows: Rows, context: Context) -> ExternalModel:
    from sklearn.exceptions import ConvergenceWarning

    estimator = fresh_copy(original, context)
    name, inputs, weights = type(estimator).__name__, InputFormat.wanted_by(estimator), {}
    for part in parts(estimator):
        if getattr(part, "decision_function_shape", None) == "ovo":  # A score per pair of classes is of no use here.
            part.set_params(decision_function_shape="ovr")
    if inputs.form != "scaled":
        context.note(f"{name} was given {inputs.description}.")
    if rows.weights is not None and (keyword := _weights_keyword(estimator)):
        weights[keyword] = rows.weights.astype(np.float64)
    elif rows.weights is not None and np.ptp(rows.weights):
        context.note(f"{name} takes no weights, so its training rows were drawn in proportion to them.")
        rows = rows.take(_drawn_by_weight(rows.weights, context.rng))
    values = _class_values(estimator, rows, context)
    with failures_named(estimator, rows), warnings.catch_warnings(record=True, action="always") as warned:
        estimator.fit(inputs.of(rows), values[rows.y], **weights)
        if np.isnan(getattr(estimator, "best_score_", 0) if hasattr(estimator, "cv_results_") else 0):
            raise ValueError("Its scoring gave no number for any candidate. With text labels, give it a pos_label.")
        trained = class_indices(getattr(estimator, "classes_", np.unique(values[rows.y])), values)
    if any(issubclass(warning.category, ConvergenceWarning) for warning in warned):
        context.note(f"{name} stopped before it had converged.")
    if not hasattr(estimator, "predict_proba") and not hasattr(estimator, "decision_function"):
        context.note(f"{name} gives no scores, so curves and their areas rest on its predicted classes alone.")
    return ExternalModel(estimator, inputs, values, trained)


def _class_values(estimator: Any, rows: Rows, context: Context) -> Array:
    """The labels themselves, unless the estimator needs classes numbered from 0, or calls class 1 the positive."""
    values, every = class_values(rows.labels), parts(estimator)
    weighs_positive = any(part.get_params(deep=False).get("scale_pos_weight") is not None for part in every)
    is_text = values.dtype == object
    if not (weighs_positive and is_text) and all(library_of(part) != "xgboost" for part in every):
        return values
    return class_numbers(rows, context.positive if is_text else None)


def _weights_keyword(estimator: Any) -> str | None:
    """How its `fit` takes row weights, if it does."""
    from sklearn.pipeline import Pipeline
    from sklearn.utils.validation import has_fit_parameter

    if isinstance(estimator, Pipeline):
        if any(hasattr(step, "fit_resample") for _, step in estimator.steps):  # The weights would not follow the rows.
            return None
        name, last = estimator.steps[-1]
        return (keyword := _weights_keyword(last)) and f"{name}__{keyword}"
    if hasattr(estimator, "param_grid") or hasattr(estimator, "param_distributions"):
        return _weights_keyword(estimator.estimator)
    inner = [part for part in parts(estimator)[1:] if hasattr(part, "predict")]
    return "sample_weight" if all(has_fit_parameter(part, "sample_weight") for part in (estimator, *inner)) else None


def _drawn_by_weight(weights: Array, rng: np.random.Generator) -> Array:
    """As many rows again, each as often as its weight asks, to within one."""
    order = rng.permutation(len(weights))
    edges = np.cumsum(weights[order], dtype=np.float64)
    marks = (rng.random() + np.arange(len(weights))) * (edges[-1] / len(weights))
    return np.sort(order[edges[:-1].searchsorted(marks, side="right")])
