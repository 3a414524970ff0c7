"""Logistic regression and support vector machines."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core import papers
from ..core.arrays import Array
from ..core.entries import Shape
from ..core.options import Option
from ..core.statements import Statement, When
from ..learning.contracts import Context, FittedModel, Prediction
from ..learning.encoding import Encoding
from ..learning.rows import Rows
from ..learning.state import stored
from .base import Classifier, output_count, prediction_over, softmax
from .checks import (
    check_classes,
    check_floats,
    check_type,
)
from .description import IMPUTED, SECONDS_PER_DAY, aligned, class_names, significant
from .kernel_svm import KERNELS, MOST_DEGREE, fit_kernel_svm
from .newton import Design, Loss, fit_linear, logistic_loss, squared_hinge_loss
from .wide_newton import fit_wide, is_wide

_CURVED: dict[str, Any] = {"kernel": tuple(KERNELS)}
_MULTINOMIAL_STEPS = 300


@stored("linear")
@dataclass(frozen=True, eq=False)
class Linear:
    """Logistic regression if it gives `probabilities`, or else a linear SVM."""

    classes: Array
    coefficients: Array  # (outputs, columns + 1), the intercept last.
    probabilities: bool

    def predict(self, rows: Rows) -> Prediction:
        if self.probabilities and len(self.classes) > 2:
            scores = softmax(rows.view.astype(float) @ self.coefficients[:, :-1].T + self.coefficients[:, -1])
        else:
            design = Design(rows, np.float64)
            scores = np.column_stack([design.times(each) for each in self.coefficients])
            if len(self.classes) == 2:
                scores = softmax(np.outer([-0.5, 0.5], scores).T) if self.probabilities else scores[:, 0]
        return prediction_over(rows, self.classes, scores, self.probabilities)

    def check(self, encoding: Encoding) -> None:
        check_classes(self.classes, encoding)
        check_floats(self.coefficients, output_count(self.classes), encoding.width + 1)
        check_type(self.probabilities, bool)

    def describe(self, encoding: Encoding) -> str:
        first, *others = names = class_names(encoding, self.classes)
        coefficients = self.coefficients
        if self.probabilities:
            titles = [f"Logistic regression: the log odds of {name} against {first}." for name in others]
            if len(names) > 2:
                coefficients = coefficients[1:] - coefficients[0]
        elif len(names) == 2:
            titles = [f"Linear support vector machine: the margin of {others[0]} against {first}."]
        else:
            titles = [f"Linear support vector machine: the margin of {name} against the rest." for name in names]
        parts = [f"{title}\n\n{self._table(each, encoding)}" for title, each in zip(titles, coefficients, strict=True)]
        reading = "A coefficient is for one more unit of a number, or for having a label, with all else unchanged."
        return "\n\n".join([*parts, f"{reading}\nThe penalty (option c) draws coefficients towards 0.\n{IMPUTED}"])

    def _table(self, coefficients: Array, encoding: Encoding) -> str:
        terms, intercept = _in_own_units(coefficients, encoding)
        table = [["Attribute", "Coefficient", "Odds ratio"]]
        with np.errstate(over="ignore"):
            table += [[name, significant(value), significant(np.exp(value))] for name, value in terms]
        table.append(["Intercept", significant(intercept), ""])
        return aligned(table if self.probabilities else [row[:2] for row in table])


def _in_own_units(coefficients: Array, encoding: Encoding) -> tuple[list[tuple[str, float]], float]:
    """Each term's name and coefficient, and the intercept, for unscaled attributes."""
    schema, start = encoding.schema, len(encoding.centre)
    slopes = coefficients[:start] / encoding.scale
    intercept = coefficients[-1] - slopes @ encoding.centre
    terms = [
        (f"{name} (days since 1970)", slope * SECONDS_PER_DAY) if name in schema.dates else (name, slope)
        for name, slope in zip(schema.numeric, slopes, strict=True)
    ]
    nominal = zip(schema.nominal, schema.levels, encoding.hot_codes, encoding.hot_values, encoding.modes, strict=True)
    for name, levels, codes, value, mode in nominal:
        effects = dict(zip(codes.tolist(), coefficients[start : start + len(codes)] * value, strict=True))
        start += len(codes)
        # Where each label has a column only their differences mean anything, so the commonest is the reference.
        reference, against = 0.0, ""
        if len(codes) > 1:
            reference, against = effects.pop(mode), f" (against {levels[mode]})"
        intercept += reference
        terms += [(f"{name} = {levels[code]}{against}", effect - reference) for code, effect in effects.items()]
        if 1 < len(codes) < len(levels):
            terms.append((f"{name} = any other label{against}", -reference))
    return terms, intercept


def fit_each(rows: Rows, labels: Array, loss: Loss, c: float, context: Context) -> Array:
    """A row of coefficients for each of the `labels` against the rest."""
    if is_wide(len(rows), rows.encoding.width):
        return fit_wide(rows, labels, loss, c, context)
    return np.array([fit_linear(rows, label, loss, c, context) for label in labels])


def _one_against_rest(rows: Rows, context: Context, loss: Loss, c: float) -> Linear:
    classes = np.flatnonzero(rows.counts)
    fitted = fit_each(rows, classes[-output_count(classes) :], loss, c, context)
    return Linear(classes, fitted, probabilities=loss is logistic_loss)


def _fit_logistic(rows: Rows, context: Context, *, c: float) -> FittedModel:
    classes = np.count_nonzero(rows.counts)
    if classes == 2:
        return _one_against_rest(rows, context, logistic_loss, c)
    from sklearn.linear_model import LogisticRegression

    solver = "newton-cholesky" if classes * rows.encoding.width <= 300 else "lbfgs"
    estimator = LogisticRegression(C=c, solver=solver, max_iter=_MULTINOMIAL_STEPS)
    estimator.fit(rows.view.astype(float), rows.y, sample_weight=rows.weights)
    if estimator.n_iter_.max() >= _MULTINOMIAL_STEPS:
        context.note(f"The fit had not fully converged after {_MULTINOMIAL_STEPS} steps.")
    return Linear(estimator.classes_, np.column_stack([estimator.coef_, estimator.intercept_]), probabilities=True)


def _fit_svm(rows: Rows, context: Context, *, kernel: str, c: float, gamma: float | None, degree: int) -> FittedModel:
    if kernel == "linear":
        return _one_against_rest(rows, context, squared_hinge_loss, c)
    return fit_kernel_svm(rows, kernel, c, gamma, degree)


def _linear_seconds(shape: Shape, values: Mapping[str, Any]) -> float:
    models = 1 if shape.classes == 2 else max(1.5, shape.classes / 6)
    if shape.classes == 2 and is_wide(shape.rows, shape.columns):
        return 0.002 + shape.rows * (5e-9 * shape.columns + 2e-11 * shape.rows * (shape.columns + 6 * shape.rows))
    return models * (0.002 + shape.costly_columns * (5e-9 * shape.rows + 7e-8 * min(shape.rows, 12000)))


def kernel_seconds(shape: Shape) -> float:
    support = min(shape.rows, 4 * shape.minority_rows * (shape.classes - 1) + shape.rows / 20)
    return 0.002 + 1e-9 * shape.rows * support * (shape.columns + 15)


def _svm_seconds(shape: Shape, values: Mapping[str, Any]) -> float:
    if values["kernel"] == "linear":
        return _linear_seconds(shape, values)
    return kernel_seconds(shape)


def _svm_space(values: Mapping[str, Any]) -> dict[str, tuple[Any, ...]]:
    if values["kernel"] == "linear":
        return {"c": (1, 0.01, 0.1, 10, 100)}
    return {"c": (1, 10, 100), "gamma": (None, 0.01, 0.3)}


def _c(default: float) -> Option:
    help_text = "Higher follows the training rows more closely; lower keeps the weights small."
    return Option("c", "float", default, "Complexity C", help_text, minimum=1e-6, maximum=1e9)


LOGISTIC = Classifier(
    name="logistic",
    title="Logistic regression",
    family="Linear and kernel",
    use_when="You want a fast, stable model whose scores are probabilities.",
    source=papers.COX_1958,
    statement=Statement(
        "was fitted under an L2 penalty",
        (When("one multinomial model for all classes", data="more classes"), "C = {c}"),
        libraries=(When("scikit-learn", data="more classes"),),
    ),
    options=(_c(10),),
    fit=_fit_logistic,
    search_space=lambda values: {"c": (10, 0.01, 0.1, 1, 1000)},
    seconds=_linear_seconds,
)

SVM = Classifier(
    name="svm",
    title="Support vector machine",
    short_title="SVM",
    family="Linear and kernel",
    use_when="You want a wide margin between classes; kernels bend it but are slow on large data.",
    source=papers.CORTES_1995,
    statement=Statement(
        "was a soft-margin classifier",
        (
            When("a linear kernel", {"kernel": "linear"}),
            When("an RBF kernel", {"kernel": "rbf"}),
            When("a polynomial kernel", {"kernel": "poly"}),
            When("degree {degree} (and constant 1)", {"kernel": "poly"}),
            When("gamma = {gamma}", _CURVED),
            When("gamma = 1 / (columns × their variance)", _CURVED | {"gamma": None}),
            "C = {c}",
            When("each class set against the rest", {"kernel": "linear"}, data="more classes"),
            When("one machine for each pair of classes", _CURVED, data="more classes"),
        ),
        libraries=(When("scikit-learn", _CURVED), When("LIBSVM", _CURVED)),
    ),
    departures=(
        When("The linear machine minimises the squared hinge loss, not the hinge loss.", {"kernel": "linear"}),
    ),
    options=(
        Option("kernel", "choice", "linear", "Kernel", "The boundary's shape.", choices=("linear", *KERNELS)),
        _c(1),
        Option(
            "gamma",
            "float",
            None,
            "Gamma",
            "For rbf and poly; unset follows the data's variance.",
            1e-9,
            1e6,
            automatic=lambda shape: f"1 / ({shape.columns} × variance)",
        ),
        Option("degree", "int", 2, "Degree", "For poly: the polynomial's degree.", 1, MOST_DEGREE),
    ),
    fit=_fit_svm,
    search_space=_svm_space,
    probabilities=False,
    seconds=_svm_seconds,
    faster="svm",
)
