"""Recognition instead of discrimination: learn what one class looks like and reject the rest."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.options import Option
from ..learning.contracts import Context, Model, Prediction
from ..learning.costs import label_index
from ..learning.neighbours import nearest
from ..learning.rows import Rows
from .base import Classifier, prediction_over


@dataclass(frozen=True, eq=False)
class Recogniser:
    """One class's rows. The nearer a row lies to them, the more typical it is."""

    known: Array
    k: int
    limit: float  # The log distance that the rejected share of the class's own rows exceeds.

    @classmethod
    def fit(cls, view: Array, k: int, reject: float) -> Recogniser:
        if len(view) == 1:
            return cls(view, 1, 0.0)
        k = min(k, len(view) - 1)
        own = _log_distance(nearest(view, view, k, skip_self=True)[0])
        return cls(view, k, float(np.quantile(own, 1 - reject)) + 1e-6)

    def typicality(self, view: Array) -> Array:
        """Above 0 where a row is accepted."""
        return self.limit - _log_distance(nearest(view, self.known, self.k)[0])


def _log_distance(distances: Array) -> Array:
    logs: Array = np.log(distances.mean(axis=1, dtype=float) + 0.01)  # Duplicates are at distance 0.
    return logs


@dataclass(frozen=True, eq=False)
class OneClass:
    trained: Array
    recognisers: dict[int, Recogniser]
    referee: Any = None  # With row weights: turns typicality into decisions that respect them.

    def typicalities(self, rows: Rows) -> Array:
        return np.column_stack([recogniser.typicality(rows.view) for recogniser in self.recognisers.values()])

    def predict(self, rows: Rows) -> Prediction:
        scores = self.typicalities(rows)
        if self.referee is not None:
            scores = self.referee.decision_function(scores)
        elif len(self.recognisers) == 1:
            scores = scores[:, 0] if self.trained[1] in self.recognisers else -scores[:, 0]
        else:  # A loose class accepts nearly anything, so between classes the plain distance decides.
            scores -= [recogniser.limit for recogniser in self.recognisers.values()]
            scores -= scores.mean(axis=1, keepdims=True)
        return prediction_over(rows, self.trained, scores, probabilities=False)


def _fit(rows: Rows, context: Context, *, k: int, reject: float, sample: int, **chosen: str | None) -> Model:
    trained = np.flatnonzero(rows.counts)
    learned = trained.tolist()
    if len(trained) == 2:
        named = None if chosen["class"] is None else label_index(chosen["class"], rows.labels)
        learned = [named if named in learned else next(label for label in learned if label != context.positive)]
    order = context.rng.permutation(len(rows))

    def recognisers(among: Array) -> dict[int, Recogniser]:
        picks = {label: among[rows.y[among] == label][:sample] for label in learned}
        return {label: Recogniser.fit(rows.take(index).view, k, reject) for label, index in picks.items()}

    if rows.weights is None or rows.counts[trained].min() < 2:
        if rows.weights is not None:
            context.note("one-class ignored the row weights: a class had only one row.")
        return OneClass(trained, recognisers(order))
    from sklearn.linear_model import LogisticRegression

    context.note("one-class takes no weights, so a weighted logistic model of its held-out distances decides.")
    by_class = order[np.argsort(rows.y[order], kind="stable")]
    judged = rows.take(by_class[1::2])
    model = OneClass(trained, recognisers(by_class[::2]))
    return replace(model, referee=LogisticRegression(C=100).fit(model.typicalities(judged), judged.y, judged.weights))


ONE_CLASS = Classifier(
    name="one-class",
    title="One-class recogniser",
    family="Neighbours",
    use_when="One class is well described and the other is whatever looks unlike it.",
    paper="Tax (2001), One-class classification",
    options=(
        Option(
            "class",
            "label",
            None,
            "Class to learn",
            "With two classes; unset learns the one that is not of interest. With more, each class gets a model.",
        ),
        Option("reject", "float", 0.1, "Share rejected", "Of the learned class's own rows.", 0.001, 0.9),
        Option("k", "int", 5, "Neighbours", "A row's distance to a class is the mean over this many rows.", 1, 1000),
        Option("sample", "int", 10000, "Rows per class", "The most rows kept to describe a class.", 10),
    ),
    fit=_fit,
    probabilities=False,
    seconds=lambda shape, v: (
        (shape.classes - 1)
        * min(shape.rows, v["sample"])
        * (min(shape.rows, v["sample"]) + shape.rows / 9)
        * (3e-11 * shape.columns + 8e-10)
    ),
)
