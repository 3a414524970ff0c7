"""A classifier's catalogue entry, and what all classifiers share."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array
from ..core.entries import Capability, Entry, Shape
from ..core.options import Option
from ..core.specs import Step
from ..core.wording import number_text
from ..learning.contracts import Context, FittedModel, Learner, Prediction
from ..learning.encoding import Encoding
from ..learning.rows import Rows
from ..learning.state import stored
from ..learning.subsamples import proportional_sizes, subsample
from .checks import (
    check_floats,
    check_type,
)
from .description import aligned

NEVER = -1e9  # The ranking score of a class that had no training rows.


@dataclass(frozen=True, kw_only=True, eq=False)
class Classifier(Entry):
    # (rows, context, **options); the rows hold two classes or more. With `raw_values` they come as a Matrix, in WEKA's
    # order, and the model reads `rows.raw` when it predicts.
    fit: Callable[..., FittedModel]
    probabilities: bool = True  # False where the scores only rank.
    single_tree: bool = False
    offers_held_out: bool = False  # It runs inner folds itself, which a threshold or calibration can use.

    @property
    def capabilities(self) -> frozenset[Capability]:
        given = {Capability.PROBABILITIES: self.probabilities, Capability.SINGLE_TREE: self.single_tree}
        return frozenset(capability for capability, offered in given.items() if offered)


def learner(step: Step[Classifier]) -> Learner:
    def learn(rows: Rows, context: Context) -> FittedModel:
        rows = rows.without_weightless()
        if np.count_nonzero(rows.counts) < 2:
            context.note("The training rows held only one class, which is therefore always predicted.")
            scores = np.eye(len(rows.labels))[rows.counts.argmax()]
            return Constant(scores if step.entry.probabilities else 2 * scores - 1, step.entry.probabilities)
        given = rows.raw_in_order if step.entry.raw_values else rows
        return step.entry.fit(given, context.for_step(step.canonical), **step.values)

    return learn


@stored("constant")
@dataclass(frozen=True, eq=False)
class Constant:
    scores: Array  # (labels,)
    probabilities: bool = True

    def predict(self, rows: Rows) -> Prediction:
        return Prediction.highest(np.tile(self.scores, (len(rows), 1)), self.probabilities)

    def check(self, encoding: Encoding) -> None:
        check_floats(self.scores, len(encoding.schema.labels))
        check_type(self.probabilities, bool)

    def describe(self, encoding: Encoding) -> str:
        labels = encoding.schema.labels
        text = f"Every row gets the same scores, which favour {labels[self.scores.argmax()]}."
        if not self.probabilities:
            return text
        table = [("Class", "Probability"), *zip(labels, map(number_text, self.scores), strict=True)]
        return f"{text}\n\n{aligned(table)}"


def prediction_over(rows: Rows, classes: Array, scores: Array, probabilities: bool) -> Prediction:
    """Spread the scores of the trained `classes` over all labels. One column is the second class's margin."""
    widened = np.full((len(rows), len(rows.labels)), 0.0 if probabilities else NEVER)
    widened[:, classes] = np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
    return Prediction.highest(widened, probabilities)


def output_count(classes: Array) -> int:
    """Two classes need one output, the second's; more need one each."""
    return 1 if len(classes) == 2 else len(classes)


def probabilities_from(logits: Array) -> Array:
    """A column for each class, from a column for each output."""
    from scipy.special import expit

    if logits.shape[1] > 1:
        return softmax(logits)
    second = expit(logits[:, 0])
    return np.column_stack([1 - second, second])


def softmax(logits: Array) -> Array:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    shares: Array = odds / odds.sum(axis=1, keepdims=True)
    return shares


def class_totals(rows: Rows) -> Array:
    return np.bincount(rows.y, rows.weights, minlength=len(rows.labels))


SAMPLE = Option(
    "sample",
    "int",
    None,
    "Most rows per class",
    "To save time, learn from the same random share of every class, so that the largest has this many rows. "
    "Unset uses all rows.",
    automatic="all rows",
    minimum=10,
)


SAMPLE_STATED = "the same random share of every class used, so that the largest had at most {sample:row}"


def sampled(rows: Rows, largest: int | None, context: Context) -> Rows:
    """The rows that the option `sample` leaves. Every class shrinks alike, or it would be a remedy."""
    sizes = proportional_sizes(rows, largest)
    if sizes.sum() == len(rows):
        return rows
    context.note("The classifier learned from only a random share of each class (option sample).")
    return subsample(rows, sizes, context.rng)


def sampled_rows(shape: Shape, largest: int | None) -> int:
    """About how many rows `sampled` leaves."""
    if largest is None:
        return shape.rows
    larger_class = max(1, shape.rows - shape.minority_rows) / max(1, shape.classes - 1)
    return round(shape.rows * min(1, largest / larger_class))
