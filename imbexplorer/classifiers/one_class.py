"""Recognition instead of discrimination: learn what one class looks like and reject the rest."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from ..core import papers
from ..core.arrays import Array
from ..core.entries import Shape
from ..core.options import Option
from ..core.statements import Statement, When
from ..learning.contracts import Context, FittedModel, Prediction
from ..learning.costs import label_index
from ..learning.encoding import Encoding
from ..learning.neighbours import nearest, search_seconds
from ..learning.rows import Rows
from ..learning.state import stored
from .base import SAMPLE, SAMPLE_STATED, Classifier, output_count, prediction_over, sampled, sampled_rows
from .checks import (
    check_classes,
    check_floats,
    check_list,
    check_number,
    require,
)
from .description import aligned, significant

_LEAST_DISTANCE = 0.01  # Added before the logarithm, since duplicates are at distance 0.


@stored("class-recogniser")
@dataclass(frozen=True, eq=False)
class Recogniser:
    """One class's rows. The nearer a row lies to them, the more typical it is."""

    holds_rows: ClassVar[bool] = True

    label: int
    points: Array
    k: int
    limit: float  # The log distance that the rejected share of the class's own rows exceeds.

    @classmethod
    def fit(cls, label: int, view: Array, k: int, reject: float) -> Recogniser:
        if len(view) == 1:
            return cls(label, view, 1, 0.0)
        k = min(k, len(view) - 1)
        own = _log_distance(nearest(view, view, k, skip_self=True)[0])
        return cls(label, view, k, float(np.quantile(own, 1 - reject)) + 1e-6)

    def typicality(self, view: Array) -> Array:
        """Above 0 where a row is accepted."""
        return self.limit - _log_distance(nearest(view, self.points, self.k)[0])

    def check(self, encoding: Encoding) -> None:
        check_number(self.label, int, 0, len(encoding.schema.labels) - 1)
        check_floats(self.points, None, encoding.width)
        check_number(self.k, int, 1, len(self.points))
        check_number(self.limit, float, highest=100)


def _log_distance(distances: Array) -> Array:
    logs: Array = np.log(distances.mean(axis=1, dtype=float) + _LEAST_DISTANCE)
    return logs


@stored("one-class")
@dataclass(frozen=True, eq=False)
class OneClass:
    holds_rows: ClassVar[bool] = True

    classes: Array
    recognisers: list[Recogniser]  # One for each class; with two classes, for either.
    # With row weights, a linear model of the typicalities decides: (outputs, recognisers + 1), the intercept last.
    coefficients: Array | None = None

    def typicalities(self, rows: Rows) -> Array:
        return np.column_stack([recogniser.typicality(rows.view) for recogniser in self.recognisers])

    def predict(self, rows: Rows) -> Prediction:
        scores = self.typicalities(rows)
        if self.coefficients is not None:
            scores = scores @ self.coefficients[:, :-1].T + self.coefficients[:, -1]
        elif len(self.classes) > 2:  # A loose class accepts nearly anything, so the plain distance decides.
            scores -= [recogniser.limit for recogniser in self.recognisers]
            scores -= scores.mean(axis=1, keepdims=True)
        elif self.recognisers[0].label == self.classes[0]:
            scores = -scores
        margins = scores[:, 0] if len(self.classes) == 2 else scores
        return prediction_over(rows, self.classes, margins, probabilities=False)

    def check(self, encoding: Encoding) -> None:
        check_classes(self.classes, encoding)
        check_list(self.recognisers, Recogniser)
        for recogniser in self.recognisers:
            recogniser.check(encoding)
        labels, outputs = [recogniser.label for recogniser in self.recognisers], output_count(self.classes)
        in_order = labels == [label for label in self.classes if label in labels]
        require(in_order and len(labels) == outputs, "the recognisers are for other classes")
        if self.coefficients is not None:
            check_floats(self.coefficients, outputs, outputs + 1)

    def describe(self, encoding: Encoding) -> str:
        labels, first = encoding.schema.labels, self.recognisers[0]
        if self.coefficients is not None:
            rule = "A weighted logistic model of the distances decides."
        elif len(self.classes) > 2:
            rule = "The nearest class wins."
        else:
            limit = significant(np.exp(first.limit) - _LEAST_DISTANCE)
            rule = f"A row is accepted as {labels[first.label]} if that distance is below {limit}."
        table = [[labels[each.label], f"{len(each.points):,}", f"{each.k:,}"] for each in self.recognisers]
        return (
            "One-class recogniser. A row's distance to a class is the mean over its nearest neighbours there, on the "
            f"scaled attributes.\n{rule}\n\n{aligned([['Class', 'Rows kept', 'Neighbours'], *table])}"
        )


def _fit(
    rows: Rows, context: Context, *, k: int, reject: float, sample: int | None, **chosen: str | None
) -> FittedModel:
    rows = sampled(rows, sample, context)
    trained = np.flatnonzero(rows.counts)
    learned = trained.tolist()
    if len(trained) == 2:
        named = None if chosen["class"] is None else label_index(chosen["class"], rows.labels)
        learned = [named if named in learned else next(label for label in learned if label != context.minority)]
    order = context.rng.permutation(len(rows))

    def recognisers(among: Array) -> list[Recogniser]:
        return [Recogniser.fit(label, rows.take(among[rows.y[among] == label]).view, k, reject) for label in learned]

    if rows.weights is None or rows.counts[trained].min() < 2:
        if rows.weights is not None:
            context.note("one-class ignored the row weights: a class had only one row.")
        return OneClass(trained, recognisers(order))
    from sklearn.linear_model import LogisticRegression

    context.note("one-class takes no weights, so a weighted logistic model of its held-out distances decides.")
    by_class = order[np.argsort(rows.y[order], kind="stable")]
    judged = rows.take(by_class[1::2])
    model = OneClass(trained, recognisers(by_class[::2]))
    logistic = LogisticRegression(C=100).fit(model.typicalities(judged), judged.y, judged.weights)
    return replace(model, coefficients=np.column_stack([logistic.coef_, logistic.intercept_]))


def _seconds(shape: Shape, values: Mapping[str, Any]) -> float:
    kept = sampled_rows(shape, values["sample"])
    searching = search_seconds(kept / max(1, shape.classes - 1) + shape.rows / 9, kept, shape.columns)
    return searching + 2e-3 * shape.classes


ONE_CLASS = Classifier(
    name="one-class",
    title="One-class recogniser",
    family="Neighbours",
    use_when="One class is well described and the other is whatever looks unlike it.",
    source=papers.TAX_2001,
    statement=Statement(
        "judged a row by its mean Euclidean distance to its nearest neighbours in a class",
        (
            "k = {k:neighbour}",
            When("class '{class}' learned", data="two classes"),
            When("the larger class learned", {"class": None}, data="two classes"),
            When("a limit that rejects a share of {reject} of that class's own rows", data="two classes"),
            When("the nearest class winning", data="more classes"),
            SAMPLE_STATED,
        ),
        libraries=(When("scikit-learn", data="weights"),),
    ),
    options=(
        Option(
            "class",
            "label",
            None,
            "Class to learn",
            "With two classes; unset learns the larger one. With more, each class gets a model.",
            automatic=lambda shape: "the larger one" if shape.classes <= 2 else "every class",
        ),
        Option("reject", "float", 0.1, "Share rejected", "Of the learned class's own rows.", 0.001, 0.9),
        Option("k", "int", 5, "Neighbours", "A row's distance to a class is the mean over this many rows.", 1, 1000),
        SAMPLE,
    ),
    fit=_fit,
    search_space=lambda values: {"reject": (0.1, 0.03, 0.3), "k": (5, 15)},
    probabilities=False,
    seconds=_seconds,
    faster="one-class:sample=10000",
)
