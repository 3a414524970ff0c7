"""Cross-validation inside a training fold, for all that tunes, calibrates or blends."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import Array
from ..core.entries import Shape
from ..core.options import Option
from ..learning.contracts import Context, FittedModel, Learner, Prediction
from ..learning.folds import assign_folds
from ..learning.rows import Origin, Rows
from ..learning.windows import rolling_windows, without_known_groups
from .base import Values

INNER_FOLDS = Option("folds", "int", 5, "Inner folds", "Folds of the cross-validation within the training rows.", 2, 50)
_FEW_ROWS = 600

Splits = list[tuple[Array, Array]]  # Training and held-out indices.


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Predictions for the rows at `index`, each by a model that never saw the row or its group."""

    index: Array
    prediction: Prediction
    calibrated: bool = False  # The scores are true risks.


def inner_folds(rows: Rows, folds: int, context: Context, needed: int | None = None) -> Splits:
    """Every inner split is made here, of real rows. None if the `needed` or small class cannot be on both sides."""
    real = np.flatnonzero(rows.origin == Origin.ORIGINAL.value)
    units = real if rows.groups is None else rows.groups[real]
    hit = rows.y[real] == (context.minority if needed is None else needed)
    if min(len(np.unique(units[side])) for side in (hit, ~hit)) < 2:
        return []
    groups = None if rows.groups is None else units
    if rows.source.times is None:
        assigned = assign_folds(rows.y[real], min(folds, len(np.unique(units))), context.random_state(), groups)
        splits = [(assigned != fold, assigned == fold) for fold in np.unique(assigned)]
    else:
        times = rows.source.times[rows.places[real]]
        window = without_known_groups(rolling_windows(times, folds, hit), times, groups)
        splits = [(times < times[window == each].min(), window == each) for each in range(window.max() + 1)]
    usable = [(train, held) for train, held in splits if hit[train].any() and not hit[train].all()]
    if not any(hit[held].any() for _, held in usable):
        return []
    return [(real[train], real[held]) for train, held in usable]


def with_offspring(rows: Rows, splits: Splits) -> Splits:
    """Each training part joined by the rows that a sampler made from its rows alone."""
    made = np.flatnonzero(rows.origin != Origin.ORIGINAL.value)
    first, second = rows.parents[made].T

    def offspring(known: Array) -> Array:
        return made.compress(np.isin(first, known) & ((second < 0) | np.isin(second, known)))

    return [(np.append(train, offspring(rows.parents[train, 0])), held) for train, held in splits]


def held_out(
    learn: Learner, rows: Rows, folds: int, context: Context, needed: int | None = None, *, as_given: bool = False
) -> HeldOut | None:
    """Refit the preparation and `learn` in each inner fold; a sampler within a chain takes its rows `as_given`."""
    splits = inner_folds(rows, folds, context, needed)
    judged = held_out_each(lambda *given: [learn(*given)], rows, splits, context, as_given=as_given)
    return judged[0] if judged else None


def held_out_each(
    learn_each: Callable[[Rows, Context], Iterable[FittedModel]],
    rows: Rows,
    splits: Splits,
    context: Context,
    *,
    as_given: bool = False,
) -> list[HeldOut]:
    """For several models, on the same `inner_folds`. Empty if there are none.

    The fits' notes are left out: they would speak of rows that the user never sees.
    """
    by_fold = []
    for turn, (train, held) in enumerate(splits):
        training, judged = (rows.take(train), rows.take(held)) if as_given else rows.prepared_anew(train, held)
        if rows.weights is not None:  # A step before this one may have changed them.
            training = replace(training, weights=rows.weights[train])
        models = learn_each(training, replace(context.inner(turn), notes=[]))
        by_fold.append([model.predict(judged) for model in models])
    return [
        HeldOut(
            np.concatenate([judged for _, judged in splits]),
            Prediction(
                np.concatenate([part.scores for part in parts]),
                np.concatenate([part.predicted for part in parts]),
                all(part.probabilities for part in parts),
            ),
        )
        for parts in zip(*by_fold, strict=True)
    ]


def offer_held_out(model: FittedModel, rows: Rows, judged: HeldOut, context: Context) -> None:
    """For a learner that has run inner folds anyway, so that the step around it need not run them again."""
    context.facts["held_out"] = model, rows, judged


def offered_held_out(model: FittedModel, rows: Rows, context: Context) -> HeldOut | None:
    """None if a step in between changed the rows or the model."""
    offering, learned_from, judged = context.facts.get("held_out", (None, None, None))
    return judged if offering is model and learned_from is rows else None


def folds_for(rows: int) -> int:
    """How many inner folds tuning and blending use. Small data needs more, to train on most of its few rows."""
    return 5 if rows <= _FEW_ROWS else 3


def inner_shape(shape: Shape, folds: int) -> Shape:
    rows, minority_rows = (max(1, count * (folds - 1) // folds) for count in (shape.rows, shape.minority_rows))
    return shape._replace(rows=rows, minority_rows=minority_rows)


def splitting_seconds(shape: Shape, values: Values) -> float:
    return float(shape.rows * (5e-7 * (1 + shape.classes) + 3e-9 * shape.attributes * values["folds"]))


def weights_at(rows: Rows, index: Array) -> Array:
    return np.ones(len(index)) if rows.weights is None else rows.weights[index].astype(float)
