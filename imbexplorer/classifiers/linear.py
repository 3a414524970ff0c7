"""Logistic regression and support vector machines."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.options import Option
from ..core.specs import Shape
from ..learning.contracts import Context, Model, Prediction
from ..learning.rows import Rows
from .base import Classifier, Estimator, prediction_over, softmax
from .newton import Design, Loss, fit_linear, logistic_loss, squared_hinge_loss

_MULTINOMIAL_STEPS = 300


@dataclass(frozen=True, eq=False)
class Linear:
    trained: Array
    coefficients: list[Array]  # One per trained class; with two classes, only the second's.
    probabilities: bool

    def predict(self, rows: Rows) -> Prediction:
        design = Design(rows, np.float64)
        margins = np.column_stack([design.times(each) for each in self.coefficients])
        if len(self.coefficients) == 1:
            margins = softmax(margins * [-0.5, 0.5]) if self.probabilities else margins[:, 0]
        return prediction_over(rows, self.trained, margins, self.probabilities)


def _one_against_rest(rows: Rows, context: Context, loss: Loss, c: float) -> Linear:
    trained = np.flatnonzero(rows.counts)
    fitted = [fit_linear(rows, label, loss, c, context) for label in (trained[1:] if len(trained) == 2 else trained)]
    return Linear(trained, fitted, probabilities=loss is logistic_loss)


def _fit_logistic(rows: Rows, context: Context, *, c: float) -> Model:
    classes = np.count_nonzero(rows.counts)
    if classes == 2:
        return _one_against_rest(rows, context, logistic_loss, c)
    from sklearn.linear_model import LogisticRegression

    solver = "newton-cholesky" if classes * rows.encoding.width <= 300 else "lbfgs"
    estimator = LogisticRegression(C=c, solver=solver, max_iter=_MULTINOMIAL_STEPS)
    estimator.fit(_precise(rows), rows.y, sample_weight=rows.weights)
    if estimator.n_iter_.max() >= _MULTINOMIAL_STEPS:
        context.note(f"The fit had not fully converged after {_MULTINOMIAL_STEPS} steps.")
    return Estimator(estimator, _precise)


def _precise(rows: Rows) -> Array:
    return rows.view.astype(np.float64)


def _fit_svm(rows: Rows, context: Context, *, kernel: str, c: float, gamma: float | None, degree: int) -> Model:
    if kernel == "linear":
        return _one_against_rest(rows, context, squared_hinge_loss, c)
    from sklearn.svm import SVC

    estimator = SVC(kernel=kernel, C=c, gamma=gamma or "scale", degree=degree, coef0=1, cache_size=400)
    return Estimator(estimator.fit(rows.view, rows.y, sample_weight=rows.weights), probabilities=False)


def _linear_seconds(shape: Shape, values: Mapping[str, Any]) -> float:
    models = 1 if shape.classes == 2 else 3 * shape.classes
    return models * (0.002 + 1e-8 * shape.rows * shape.columns + 3e-7 * min(shape.rows, 12000) * shape.columns)


def _svm_seconds(shape: Shape, values: Mapping[str, Any]) -> float:
    if values["kernel"] == "linear":
        return _linear_seconds(shape, values)
    return 0.002 + 1e-9 * shape.rows * min(shape.rows, 4 * shape.minority_rows + shape.rows / 20) * (shape.columns + 15)


def _c(default: float) -> Option:
    help_text = "Higher follows the training rows more closely; lower keeps the weights small."
    return Option("c", "float", default, "Complexity C", help_text, minimum=1e-6, maximum=1e9)


LOGISTIC = Classifier(
    name="logistic",
    title="Logistic regression",
    family="Linear and kernel",
    use_when="You want a fast, stable model whose scores are probabilities.",
    paper="Cox (1958), The regression analysis of binary sequences",
    options=(_c(10),),
    fit=_fit_logistic,
    seconds=_linear_seconds,
)

SVM = Classifier(
    name="svm",
    title="Support vector machine",
    family="Linear and kernel",
    use_when="You want a wide margin between classes; kernels bend it but are slow on large data.",
    paper="Cortes and Vapnik (1995), Support-vector networks",
    options=(
        Option("kernel", "choice", "linear", "Kernel", "The boundary's shape.", choices=("linear", "rbf", "poly")),
        _c(1),
        Option("gamma", "float", None, "Gamma", "For rbf and poly; unset follows the data's variance.", 1e-9, 1e6),
        Option("degree", "int", 2, "Degree", "For poly: the polynomial's degree.", 1, 10),
    ),
    fit=_fit_svm,
    probabilities=False,
    seconds=_svm_seconds,
    faster="svm",
)
