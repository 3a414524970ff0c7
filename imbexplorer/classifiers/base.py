"""A classifier's catalogue entry, and what all classifiers share."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.options import Option
from ..core.specs import Capability, Entry, Shape, Step
from ..learning.contracts import Context, Learner, Model, Prediction
from ..learning.rows import Rows
from ..learning.thinning import thinned

NEVER = -1e9  # The ranking score of a class that had no training rows.


@dataclass(frozen=True, kw_only=True, eq=False)
class Classifier(Entry):
    fit: Callable[..., Model]  # (rows, context, **options); the rows hold two classes or more.
    probabilities: bool = True  # False where the scores only rank.
    single_tree: bool = False

    @property
    def capabilities(self) -> frozenset[Capability]:
        given = {Capability.PROBABILITIES: self.probabilities, Capability.SINGLE_TREE: self.single_tree}
        return frozenset(capability for capability, offered in given.items() if offered)


def learner(step: Step[Classifier]) -> Learner:
    def learn(rows: Rows, context: Context) -> Model:
        rows = rows.without_weightless()
        if np.count_nonzero(rows.counts) < 2:
            context.note("The training rows held only one class, which is therefore always predicted.")
            scores = np.eye(len(rows.labels))[rows.counts.argmax()]
            return Constant(scores if step.entry.probabilities else 2 * scores - 1, step.entry.probabilities)
        return step.entry.fit(rows, context.for_step(step.canonical), **step.values)

    return learn


@dataclass(frozen=True, eq=False)
class Constant:
    scores: Array
    probabilities: bool = True

    def predict(self, rows: Rows) -> Prediction:
        return Prediction.highest(np.tile(self.scores, (len(rows), 1)), self.probabilities)


@dataclass(frozen=True, eq=False)
class Estimator:
    """A fitted scikit-learn classifier. `inputs` is what it sees of the rows."""

    estimator: Any
    inputs: Callable[[Rows], Array] = lambda rows: rows.view
    probabilities: bool = True

    def predict(self, rows: Rows) -> Prediction:
        score = self.estimator.predict_proba if self.probabilities else self.estimator.decision_function
        return prediction_over(rows, self.estimator.classes_, score(self.inputs(rows)), self.probabilities)


def prediction_over(rows: Rows, trained: Array, scores: Array, probabilities: bool) -> Prediction:
    """Spread the scores of the `trained` classes over all labels. One column is the second class's margin."""
    widened = np.full((len(rows), len(rows.labels)), 0.0 if probabilities else NEVER)
    widened[:, trained] = np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
    return Prediction.highest(widened, probabilities)


def softmax(logits: Array) -> Array:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    shares: Array = odds / odds.sum(axis=1, keepdims=True)
    return shares


def class_totals(rows: Rows) -> Array:
    return np.bincount(rows.y, rows.weights, minlength=len(rows.labels))


def sample_option(default: int, scope: str = "") -> Option:
    return Option(
        "sample",
        "int",
        default,
        "Rows per class",
        f"A larger class is subsampled to this many rows{scope} and weighted back up, which keeps large data fast.",
        minimum=10,
    )


def sampled(rows: Rows, per_class: int, context: Context) -> Rows:
    """`thinned`, said on the result row. Weights average 1, so penalties keep their meaning."""
    sample = thinned(rows, per_class, context.rng)
    if sample is rows:
        return rows
    context.note(f"The classifier learned from a weighted sample of {per_class:,} rows per class (option sample).")
    return sample.reweighted(np.full(len(sample), len(sample) / len(rows)))


def sampled_rows(shape: Shape, per_class: int) -> int:
    """About how many rows `thinned` leaves."""
    return min(shape.rows, min(shape.minority_rows, per_class) + (shape.classes - 1) * per_class)
