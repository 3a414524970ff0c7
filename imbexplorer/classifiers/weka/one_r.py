"""WEKA's OneR: the one attribute whose rule makes the fewest training errors."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...core import papers
from ...core.arrays import Array
from ...core.options import Option
from ...core.statements import Statement
from ...core.wording import count_text
from ...learning.contracts import Context, FittedModel, Prediction
from ...learning.encoding import Encoding
from ...learning.matrix import Matrix
from ...learning.rows import Rows
from ...learning.state import stored
from ..checks import check_floats, check_integers, check_number, require
from .attributes import Attribute, attributes_of
from .base import weka_classifier


@stored("one-r")
@dataclass(frozen=True, eq=False)
class OneR:
    attribute: int  # In the data's order.
    limits: Array  # Between a numeric attribute's intervals. A value on a limit belongs above it.
    classes: Array  # For each interval or label, then for a missing value.
    correct: float
    total: float

    def predict(self, rows: Rows) -> Prediction:
        attribute = attributes_of(rows.encoding.schema)[self.attribute]
        values = attribute.values(rows.raw)
        places = values if attribute.levels else self.limits.searchsorted(values, "right")
        predicted = self.classes[np.where(np.isnan(values), -1, places).astype(np.intp)]
        return Prediction.highest(np.eye(len(rows.labels))[predicted])

    def check(self, encoding: Encoding) -> None:
        attributes = attributes_of(encoding.schema)
        check_number(self.attribute, int, 0, len(attributes) - 1)
        check_floats(self.limits, None)
        require((np.diff(self.limits) >= 0).all(), "the limits are not in order")
        branches = attributes[self.attribute].levels or len(self.limits) + 1
        check_integers(self.classes, branches + 1, limit=len(encoding.schema.labels))
        check_number(self.correct, float, 0)
        check_number(self.total, float, 0)

    def describe(self, encoding: Encoding) -> str:
        attribute = attributes_of(encoding.schema)[self.attribute]
        limits = [attribute.text(limit, 12) for limit in self.limits]
        intervals = [*(f"< {limit}" for limit in limits), f">= {limits[-1]}" if limits else "not ?"]
        cases = [*(intervals if attribute.labels is None else attribute.labels or ["not ?"]), "?"]
        width = max(map(len, cases))
        lines = [
            f"    {case:{width}} -> {encoding.schema.labels[label]}"
            for case, label in zip(cases, self.classes, strict=True)
        ]
        correct = f"({count_text(self.correct, 2)}/{count_text(self.total, 2)} training rows correct)"
        return "\n".join(
            [
                "OneR. The first line that fits a row decides; ? is a missing value.",
                "",
                f"{attribute.name}:",
                *lines,
                correct,
            ]
        )


def _fit(rows: Matrix, context: Context, *, bucket: int) -> FittedModel:
    rules = (_rule(place, attribute, rows, bucket) for place, attribute in enumerate(attributes_of(rows.schema)))
    return max(rules, key=lambda rule: rule.correct)


def _rule(place: int, attribute: Attribute, rows: Matrix, fewest: int) -> OneR:
    from .one_r_loops import bucket_starts

    values, weights, classes = attribute.values(rows), rows.row_weights, len(rows.schema.labels)
    known = ~np.isnan(values)
    distinct, codes = np.unique(values[known], return_inverse=True)
    if attribute.levels:
        codes = values[known].astype(np.intp)
    size = attribute.levels or max(1, len(distinct))
    tallies = np.bincount(codes * classes + rows.y[known], weights[known], size * classes).reshape(size, classes)
    limits = np.empty(0)
    if not attribute.levels:
        starts = bucket_starts(tallies.astype(float), fewest)
        majorities = np.add.reduceat(tallies, starts).argmax(axis=1)
        starts = starts[np.diff(majorities, prepend=-1) != 0]
        tallies = np.add.reduceat(tallies, starts)
        limits = (distinct[starts[1:] - 1] + distinct[starts[1:]]) / 2
    tallies = np.vstack([tallies, np.bincount(rows.y[~known], weights[~known], classes)])
    return OneR(place, limits, tallies.argmax(axis=1), float(tallies.max(axis=1).sum()), float(weights.sum()))


ONE_R = weka_classifier(
    "weka.classifiers.rules.OneR",
    title="WEKA's OneR (one rule)",
    short_title="OneR",
    use_when="You want to see how far the best single attribute gets.",
    source=papers.HOLTE_1993,
    statement=Statement(
        "predicted from the one attribute whose rule made the fewest training errors",
        ("a minimum bucket size of {bucket}",),
        encoded="no",
    ),
    options=(
        Option(
            "bucket", "int", 6, "Rows per interval", "The fewest of an interval's largest class.", 1, 10**9, flag="-B"
        ),
    ),
    fit=_fit,
    search_space=lambda values: {"bucket": (6, 3, 12, 24)},
    raw_values=True,
    modules=("imbexplorer.classifiers.weka.one_r_loops",),
    seconds=lambda shape, values: 0.002 + 1e-7 * shape.rows * shape.attributes,
)
