"""WEKA's Logistic: multinomial logistic regression with a ridge."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core import papers
from ...core.arrays import Array
from ...core.entries import Shape
from ...core.options import Option
from ...core.statements import Statement, When
from ...learning.contracts import Context, FittedModel, Prediction
from ...learning.encoding import Encoding
from ...learning.matrix import Matrix
from ...learning.rows import Rows
from ...learning.state import stored
from ..base import prediction_over, softmax
from ..checks import check_classes, check_floats, check_number, check_type
from ..description import aligned, class_names, significant
from .base import weka_classifier
from .inputs import IMPUTED, Inputs, standardised, weighted_sums
from .likelihood import RIDGE, fit_logits
from .quasi_newton import MOST_STEPS

_MOSTLY_DISTINCT = 0.99


@stored("weka-logistic")
@dataclass(frozen=True, eq=False)
class RidgeLogistic:
    inputs: Inputs
    classes: Array
    coefficients: Array  # (1 + inputs, classes - 1), the intercept first: log odds against the last class.
    ridge: float

    def predict(self, rows: Rows) -> Prediction:
        logits = np.pad(weighted_sums(self.inputs.of(rows.raw), self.coefficients), ((0, 0), (0, 1)))
        return prediction_over(rows, self.classes, softmax(logits), probabilities=True)

    def check(self, encoding: Encoding) -> None:
        check_type(self.inputs, Inputs)
        self.inputs.check(encoding)
        check_classes(self.classes, encoding)
        check_floats(self.coefficients, 1 + len(self.inputs), len(self.classes) - 1)
        check_number(self.ridge, float, 0)

    def describe(self, encoding: Encoding) -> str:
        *classes, last = class_names(encoding, self.classes)
        names = self.inputs.names(encoding.schema)
        intercepts, *slopes = self.inputs.in_own_units(self.coefficients, encoding.schema)

        def table(terms: list[str], values: list[Array]) -> str:
            lines = ([term, *map(significant, row)] for term, row in zip(terms, values, strict=True))
            return aligned([["Attribute", *classes], *lines])

        with np.errstate(over="ignore"):
            odds_ratios = list(np.exp(slopes))
        whose = classes[0] if len(classes) == 1 else "each class"
        return "\n\n".join(
            [
                f"Logistic regression with a ridge of {self.ridge:g}: the log odds of {whose} against {last}.",
                f"Coefficients\n{table([*names, 'Intercept'], [*slopes, intercepts])}",
                f"Odds ratios\n{table(names, odds_ratios)}",
                "A coefficient is for one more unit of a number, or for having a label, with all else unchanged.\n"
                "Where an attribute has several lines, only their differences, and the ratios of their odds ratios, "
                f"have a meaning.\n{IMPUTED}",
            ]
        )


def _useful(inputs: Inputs, data: Matrix) -> Inputs:
    """Without the nominal attributes that have another label in nearly every row."""
    known = [column[column >= 0] for column in data.codes.T]
    useless = np.flatnonzero([len(np.unique(codes)) > _MOSTLY_DISTINCT * len(codes) for codes in known])
    return inputs.take(~np.isin(inputs.attributes, len(data.schema.numeric) + useless))


def _fit(data: Matrix, context: Context, *, ridge: float) -> FittedModel:
    inputs, classes, places = _useful(standardised(data), data), np.flatnonzero(data.counts), data.schema.label_places
    # Declared classes without rows take part, as in WEKA, and are then left out.
    declared = len(data.schema.all_labels)
    coefficients, ended = fit_logits(inputs.of(data), places[data.y], data.row_weights, ridge, declared)
    if not ended:
        context.note(f"The fit had not fully converged after {MOST_STEPS:,} steps.")
    coefficients = np.pad(coefficients, ((0, 0), (0, 1)))[:, places[classes]]
    return RidgeLogistic(inputs, classes, coefficients[:, :-1] - coefficients[:, -1:], ridge)


def _seconds(shape: Shape, values: Mapping[str, Any]) -> float:
    steps = 75 * min(shape.columns, 1000) ** (1 / 3) + shape.rare_labels  # Such labels all but separate the classes.
    return float(steps) * (5e-5 + shape.rows * shape.classes * (1e-8 + 3e-10 * shape.weka_columns))


LOGISTIC = weka_classifier(
    "weka.classifiers.functions.Logistic",
    title="WEKA's Logistic",
    use_when="You want WEKA's logistic regression, which has almost no penalty.",
    source=papers.LE_CESSIE_1992,
    statement=Statement(
        "was a multinomial logistic regression on standardised attributes",
        (When("missing values replaced by means and modes", data="missing"), "a ridge of {ridge}"),
        encoded="no",
    ),
    departures=(
        (
            "As in WEKA, the search ends when its steps gain next to nothing. Where the classes can be separated, "
            "that is short of the optimum, and the coefficients' sizes then have no meaning."
        ),
    ),
    options=(Option("ridge", "float", RIDGE, "Ridge", "Higher draws the coefficients towards 0.", 0, 1e12, flag="-R"),),
    fixed={"-M": "-1"},
    raw_values=True,
    fit=_fit,
    search_space=lambda values: {"ridge": (RIDGE, 0.1, 1, 10, 100)},
    seconds=_seconds,
    faster="logistic",
)
