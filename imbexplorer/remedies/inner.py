"""Cross-validation inside a training fold, for remedies that tune themselves."""

from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import Array
from ..core.options import Option
from ..core.specs import Shape
from ..learning.contracts import Context, Learner, Prediction
from ..learning.folds import assign_folds
from ..learning.rows import Origin, Rows
from .base import Values

INNER_FOLDS = Option("folds", "int", 5, "Inner folds", "Folds of the cross-validation within the training rows.", 2, 50)


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Predictions for the rows at `index`, each by a model that never saw the row or its group."""

    index: Array
    prediction: Prediction


def inner_folds(rows: Rows, folds: int, context: Context, needed: int | None = None) -> list[tuple[Array, Array]]:
    """Training and held-out indices of real rows. Empty if the `needed` or small class cannot be on both sides."""
    real = np.flatnonzero(rows.origin == Origin.ORIGINAL.value)
    units = real if rows.groups is None else rows.groups[real]
    hit = rows.y[real] == (context.minority if needed is None else needed)
    if min(len(np.unique(units[side])) for side in (hit, ~hit)) < 2:
        return []
    groups = None if rows.groups is None else units
    assigned = assign_folds(rows.y[real], min(folds, len(np.unique(units))), context.random_state(), groups)
    splits = [assigned == fold for fold in np.unique(assigned)]
    usable = [held for held in splits if hit[~held].any() and not hit[~held].all()]
    if not any(hit[held].any() for held in usable):
        return []
    return [(real[~held], real[held]) for held in usable]


def held_out(
    learn: Learner, rows: Rows, folds: int, context: Context, needed: int | None = None, *, as_given: bool = False
) -> HeldOut | None:
    """Refit the preparation and `learn` in each inner fold; a sampler within a chain takes its rows `as_given`.

    The fits' notes are left out: they would speak of rows that the user never sees.
    """
    splits = inner_folds(rows, folds, context, needed)
    if not splits:
        return None
    parts = []
    for turn, (train, held) in enumerate(splits):
        training, judged = (rows.take(train), rows.take(held)) if as_given else rows.prepared_anew(train, held)
        parts.append(learn(training, replace(context.inner(turn), notes=[])).predict(judged))
    return HeldOut(
        np.concatenate([judged for _, judged in splits]),
        Prediction(
            np.concatenate([part.scores for part in parts]),
            np.concatenate([part.predicted for part in parts]),
            all(part.probabilities for part in parts),
        ),
    )


def splitting_seconds(shape: Shape, values: Values) -> float:
    return float(shape.rows * (1.5e-6 + 3e-9 * shape.columns * values["folds"]))


def weights_at(rows: Rows, index: Array) -> Array:
    return np.ones(len(index)) if rows.weights is None else rows.weights[index].astype(float)
