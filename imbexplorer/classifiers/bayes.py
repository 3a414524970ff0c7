"""Classifiers that count: naive Bayes, and ZeroR, which is its prior alone."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..core import papers
from ..core.arrays import Array, blocks
from ..core.options import Option
from ..core.statements import Statement, When
from ..core.wording import number_text
from ..learning.contracts import Context, FittedModel, Prediction
from ..learning.encoding import Encoding
from ..learning.rows import Rows
from ..learning.state import stored
from .base import Classifier, Constant, class_totals, prediction_over, softmax
from .checks import (
    check_classes,
    check_floats,
    check_integers,
    check_type,
    require,
)
from .description import SECONDS_PER_DAY, aligned, class_names, is_date, significant, value_text

_LOG_FLOOR = np.log(1e-75)  # One wild value may not outvote every other attribute.
_STEP_SAMPLE = 20000


@stored("naive-bayes")
@dataclass(frozen=True, eq=False)
class NaiveBayes:
    classes: Array
    log_prior: Array  # (classes,) up to a constant.
    mean: Array  # (classes, informative)
    deviation: Array
    informative: Array  # The numeric attributes that vary.
    log_tables: list[Array]  # Per nominal attribute (labels + 1, classes); the last row, for missing, is 0.

    def predict(self, rows: Rows) -> Prediction:
        logits = np.tile(self.log_prior, (len(rows), 1))
        for block in blocks(len(rows), self.mean.size):
            distance = (rows.numbers[block][:, None, self.informative] - self.mean) / self.deviation
            logits[block] += np.nansum(np.maximum(-(distance**2) / 2 - np.log(self.deviation), _LOG_FLOOR), axis=2)
        for table, codes in zip(self.log_tables, rows.codes.T, strict=True):
            logits += table.take(codes, axis=0)
        return prediction_over(rows, self.classes, softmax(logits), probabilities=True)

    def check(self, encoding: Encoding) -> None:
        check_classes(self.classes, encoding)
        check_floats(self.log_prior, len(self.classes))
        check_integers(self.informative, None, limit=len(encoding.schema.numeric))
        check_floats(self.mean, len(self.classes), len(self.informative))
        check_floats(self.deviation, *self.mean.shape)
        require((self.deviation > 0).all(), "a standard deviation is not above 0")
        check_type(self.log_tables, list, tuple)
        require(len(self.log_tables) == len(encoding.schema.levels), "an attribute's table is missing")
        for table, levels in zip(self.log_tables, encoding.schema.levels, strict=True):
            check_floats(table, len(levels) + 1, len(self.classes))

    def describe(self, encoding: Encoding) -> str:
        schema = encoding.schema
        table = [
            ["Class", *class_names(encoding, self.classes)],
            ["Prior probability", *map(number_text, softmax(self.log_prior[None])[0])],
        ]
        for column, means, deviations in zip(self.informative, self.mean.T, self.deviation.T, strict=True):
            name, spread, unit = schema.numeric[column], deviations * encoding.scale[column], ""
            if is_date(encoding, column):
                spread, unit = spread / SECONDS_PER_DAY, " in days"
            table.append([f"{name}: mean", *(value_text(encoding, column, mean) for mean in means)])
            table.append([f"{name}: standard deviation{unit}", *map(significant, spread)])
        for name, levels, logs in zip(schema.nominal, schema.levels, self.log_tables, strict=True):
            for level, shares in zip(levels, np.exp(logs[:-1]), strict=True):
                table.append([f"{name} = {level}", *(f"{share:.3g}" for share in shares)])
        return (
            "Naive Bayes. Within each class, a number has a normal distribution and a label has a smoothed "
            f"probability.\nMissing values are skipped.\n\n{aligned(table)}"
        )


def _fit_naive_bayes(rows: Rows, context: Context, *, smoothing: float) -> FittedModel:
    trained, classes = np.flatnonzero(rows.counts), len(rows.labels)
    weights = np.ones(len(rows)) if rows.weights is None else rows.weights
    moments = np.zeros((3, len(trained), rows.numbers.shape[1]))
    for block in blocks(*rows.numbers.shape):
        values = rows.numbers[block].astype(float)
        known = ~np.isnan(values)
        values[~known] = 0
        membership = (rows.y[block] == trained[:, None]) * weights[block]
        moments += [membership @ known, membership @ values, membership @ values**2]
    step = _steps(rows.numbers)
    informative = np.flatnonzero(step > 0)
    moments = moments[:, :, informative]
    # A class that never shows an attribute is given everyone's distribution.
    total, first, second = np.where(moments[0] > 0, moments, moments.sum(axis=1, keepdims=True))
    mean = first / total
    # A value stands for its whole step, so even a class with one value has a spread.
    variance = np.maximum(second / total - mean**2, step[informative] ** 2 / 12)
    tables = []
    for levels, codes in zip(rows.encoding.schema.levels, rows.codes.T, strict=True):
        tally = np.bincount((codes + 1) * classes + rows.y, rows.weights, minlength=(len(levels) + 1) * classes)
        smoothed = tally.reshape(-1, classes)[1:, trained] + smoothing
        tables.append(np.vstack([np.log(smoothed / smoothed.sum(axis=0)), np.zeros(len(trained))]))
    return NaiveBayes(trained, np.log(class_totals(rows)[trained] + 1), mean, np.sqrt(variance), informative, tables)


def _steps(numbers: Array) -> Array:
    """The mean gap between each column's distinct values; 0 for a constant or empty column."""
    distinct = np.sort(numbers[:: len(numbers) // _STEP_SAMPLE + 1].T, axis=1)
    gaps = np.count_nonzero(np.diff(distinct, axis=1) > 0, axis=1)
    spread = np.fmax.reduce(numbers, axis=0).astype(float) - np.fmin.reduce(numbers, axis=0)
    steps: Array = np.nan_to_num(spread) / np.maximum(gaps, 1)
    return steps


def fit_zero_r(rows: Rows, context: Context) -> FittedModel:
    smoothed = class_totals(rows) + 1
    return Constant(smoothed / smoothed.sum())


NAIVE_BAYES = Classifier(
    name="naive-bayes",
    title="Naive Bayes",
    family="Counting",
    use_when="Rows are few or values are often missing; it treats attributes as independent.",
    source=papers.JOHN_1995,
    statement=Statement(
        "treated the attributes as independent",
        (
            When("a normal distribution for each numeric attribute", data="numeric"),
            When("additive smoothing of {smoothing} for nominal values", data="nominal"),
            When("missing values skipped", data="missing"),
            "Laplace-smoothed class priors",
        ),
        encoded="no",
    ),
    departures=(
        When(
            "A variance is at least a twelfth of the squared mean gap between the attribute's distinct values.",
            data="numeric",
        ),
    ),
    options=(Option("smoothing", "float", 1, "Smoothing", "Added to the count of every label.", 1e-9, 1e6),),
    fit=_fit_naive_bayes,
    search_space=lambda values: {"smoothing": (1, 0.1, 10)},
    seconds=lambda shape, values: 0.001 + 1.3e-8 * shape.rows * shape.attributes,
)

ZERO_R = Classifier(
    name="zero-r",
    title="ZeroR (always the majority)",
    short_title="ZeroR",
    family="Counting",
    use_when="You want to see what ignoring every attribute scores.",
    statement=Statement("always predicted the largest class of its training rows", encoded="no"),
    fit=fit_zero_r,
)
