"""WEKA's NaiveBayes: add-one counts for labels, and normal curves over numbers rounded to a precision."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...core import papers
from ...core.arrays import Array, blocks
from ...core.statements import Statement, When
from ...core.wording import count_text
from ...learning.contracts import Context, FittedModel, Prediction
from ...learning.encoding import Encoding
from ...learning.matrix import Matrix
from ...learning.rows import Rows
from ...learning.state import stored
from ..checks import check_floats, check_type, require
from ..description import SECONDS_PER_DAY, aligned, significant
from .attributes import Attribute, attributes_of
from .base import weka_classifier

_FLOOR = 1e-75  # Of one attribute's likelihood.
_CEILING = 2.0**500  # Many narrow densities would overflow. Dividing by a power of two changes no ratio.
_CONSTANT_PRECISION = 0.01


@stored("weka-naive-bayes")
@dataclass(frozen=True, eq=False)
class Estimators:
    priors: Array  # (labels,)
    precision: Array  # (numeric,)
    mean: Array  # (numeric, labels)
    deviation: Array
    known: Array  # The weight of the rows that have a value.
    counts: list[Array]  # For each nominal attribute (levels, labels), each with 1 added.

    def predict(self, rows: Rows) -> Prediction:
        raw, numeric = rows.raw, len(self.precision)
        # The last row serves the missing code.
        tables = [np.vstack([counts / counts.sum(axis=0), np.ones(len(self.priors))]) for counts in self.counts]
        scores = np.tile(self.priors, (len(rows), 1))
        for block in blocks(len(rows), self.mean.size + len(self.priors)):
            likelihoods, product = self._likelihoods(raw.numbers[block].T), scores[block]
            # A product in the attributes' order, not a sum of logarithms, so that near ties fall as in WEKA.
            for j in raw.schema.columns_in_order.tolist():
                product *= likelihoods[j] if j < numeric else tables[j - numeric][raw.codes[block, j - numeric]]
                if product.min() < _FLOOR:
                    product[product.max(axis=1) < _FLOOR] *= 1e75
                if product.max() > _CEILING:
                    product[product.max(axis=1) > _CEILING] /= _CEILING
        return Prediction.highest(scores / scores.sum(axis=1, keepdims=True))

    def _likelihoods(self, values: Array) -> Array:
        """(numeric, rows, labels): the normal mass of each value's step, or 1 where it is missing."""
        from scipy.special import ndtr

        step, deviation = self.precision[:, None, None], self.deviation[:, None]
        distance = _rounded(values[:, :, None], step) - self.mean[:, None]
        mass = ndtr((distance + step / 2) / deviation) - ndtr((distance - step / 2) / deviation)
        return np.where(np.isnan(mass), 1, np.maximum(mass / step, _FLOOR))

    def check(self, encoding: Encoding) -> None:
        schema = encoding.schema
        check_floats(self.priors, len(schema.labels))
        check_floats(self.precision, len(schema.numeric))
        for table in (self.mean, self.deviation, self.known):
            check_floats(table, len(schema.numeric), len(schema.labels))
        check_type(self.counts, list, tuple)
        require(len(self.counts) == len(schema.levels), "an attribute's table is missing")
        for counts, levels in zip(self.counts, schema.levels, strict=True):
            check_floats(counts, len(levels), len(schema.labels))
        positive = self.priors, self.precision, self.deviation, *self.counts
        require(all((values > 0).all() for values in positive), "a count or a spread is not above 0")

    def describe(self, encoding: Encoding) -> str:
        labels = encoding.schema.labels
        table = [["Class", *labels], ["Prior probability", *(f"{prior:.4f}" for prior in self.priors)]]
        for attribute in attributes_of(encoding.schema):
            table += [[""] * (len(labels) + 1), [attribute.name, *[""] * len(labels)]]
            table += [[f"  {name}", *texts] for name, texts in self._lines(attribute)]
        return (
            "NaiveBayes. A label's count is its rows in the class plus 1.\nA number is rounded to its precision, and "
            f"has a normal distribution in each class.\nMissing values are skipped.\n\n{aligned(table)}"
        )

    def _lines(self, attribute: Attribute) -> Iterator[tuple[str, list[str]]]:
        column = attribute.column
        if attribute.labels is not None:
            counts = self.counts[column - len(self.precision)]
            for name, row in (*zip(attribute.labels, counts, strict=True), ("[total]", counts.sum(axis=0))):
                yield name, [count_text(count, 4) for count in row]
            return
        unit, days = (" in days", SECONDS_PER_DAY) if attribute.is_date else ("", 1)
        yield "mean", list(map(attribute.text if attribute.is_date else _decimals, self.mean[column]))
        yield f"std. dev.{unit}", list(map(_decimals, self.deviation[column] / days))
        yield "weight sum", [count_text(weight, 4) for weight in self.known[column]]
        yield f"precision{unit}", [_decimals(self.precision[column] / days)] * len(self.priors)


def _decimals(value: float) -> str:
    """WEKA's four places, unless they would hide the number."""
    return significant(value) if 0 < abs(value) < 0.001 else f"{value:z.4f}".rstrip("0").rstrip(".")


def _rounded(values: Array, precision: Array) -> Array:
    rounded: Array = np.rint(values / precision) * precision
    return rounded


def _precision(values: Array) -> float:
    """The mean gap between distinct values. The gaps are added one by one, since a last bit can turn a rounding."""
    gaps = np.diff(np.sort(values))
    gaps = gaps[gaps > 0]
    return float(gaps.cumsum()[-1] / len(gaps)) if len(gaps) else _CONSTANT_PRECISION


def _fit(matrix: Matrix, context: Context) -> FittedModel:
    schema, y, weights = matrix.schema, matrix.y.astype(np.intp), matrix.row_weights
    classes = len(schema.labels)
    precision, sums = np.empty(len(schema.numeric)), np.empty((3, len(schema.numeric), classes))
    for column, values in enumerate(map(np.ascontiguousarray, matrix.numbers.T)):
        precision[column], missing = _precision(values), np.isnan(values)
        values, weight = np.where(missing, 0, _rounded(values, precision[column])), np.where(missing, 0, weights)
        sums[:, column] = [np.bincount(y, part, classes) for part in (weight, values * weight, values**2 * weight)]
    known, first, second = sums
    divisor = np.where(known > 0, known, np.inf)
    mean = first / divisor
    deviation = np.maximum(np.sqrt(np.abs(second - mean * first) / divisor), precision[:, None] / 6)
    counts = [
        np.bincount((codes + 1) * classes + y, weights, (len(levels) + 1) * classes).reshape(-1, classes)[1:] + 1
        for levels, codes in zip(schema.levels, matrix.codes.T, strict=True)
    ]
    priors = (np.bincount(y, weights, classes) + 1) / (weights.sum() + len(schema.all_labels))
    return Estimators(priors, precision, mean, deviation, known, counts)


WEKA_NAIVE_BAYES = weka_classifier(
    "weka.classifiers.bayes.NaiveBayes",
    title="WEKA's NaiveBayes",
    use_when="You want WEKA's naive Bayes, with its results and its table.",
    source=papers.JOHN_1995,
    statement=Statement(
        "treated the attributes as independent",
        (
            When("a normal distribution for each numeric attribute", data="numeric"),
            When("missing values skipped", data="missing"),
        ),
        encoded="no",
    ),
    departures=(
        (
            "As in WEKA, each number is rounded to the mean gap between its attribute's distinct training values, "
            "a standard deviation is at least a sixth of that gap, and every count starts at 1."
        ),
    ),
    raw_values=True,
    fit=_fit,
    seconds=lambda shape, values: 0.002 + shape.attributes * (1e-4 + 7e-8 * shape.rows),
)
