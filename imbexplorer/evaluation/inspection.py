"""Looking inside a cell's model: what it learned, and the attributes it relies on."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..classifiers.outline import TreeNode
from ..core.errors import StudyError
from ..learning.matrix import Matrix
from ..learning.rows import Rows
from ..learning.selection import best_attributes
from ..learning.subsamples import weighted_subsample
from ..learning.threads import compute, one_thread
from ..pipeline.pipeline import OVERRULED, FittedPipeline
from ..scoring.curves import Curve
from ..study.planning import plan_splits
from ..study.study import CellKey, Study

_IMPORTANCE_ROWS = 2000  # Per class and fold.
_LARGE_DATA = 50000  # Larger data is judged on fewer folds.
_MOST_JUDGED = 100


@dataclass(frozen=True)
class ModelView:
    """What a cell's model learns from all rows, in the data's own units and labels."""

    text: str
    outline: list[TreeNode]  # Empty unless it is a single tree.
    labels: tuple[str, ...]
    positive: int
    notes: tuple[str, ...]  # For the tree's figure and rules.


def model_view(study: Study, key: CellKey) -> ModelView:
    matrix = study.conditions.matrix(study.by_name[key.dataset])
    context = study.conditions.context(matrix)
    fitted = compute(lambda: study.pipeline(key).fit(matrix, context))
    notes = (OVERRULED,) if fitted.is_wrapped else ()
    return ModelView(fitted.describe(context.positive), fitted.outline(), matrix.schema.labels, context.positive, notes)


def fitted_tree(study: Study, key: CellKey) -> ModelView:
    if not (view := model_view(study, key)).outline:
        raise StudyError(f"{key.classifier} with {key.remedy} is not a single tree. Choose a run of tree or J48.")
    return view


def attribute_importance(study: Study, key: CellKey) -> list[tuple[str, float, float]]:
    """How far the class of interest's ROC AUC on test rows falls when an attribute is shuffled: mean and SD.

    Wide data is judged on the attributes that, taken alone, tell most in each training fold.
    """
    pipeline = study.pipeline(key)
    splits, _ = plan_splits(study, study.by_name[key.dataset])
    turns = [turn for turn in splits.turns if turn[0] == 0][: 10 if len(splits.matrix) < _LARGE_DATA else 3]
    drops: dict[str, list[float]] = {}
    with one_thread(), warnings.catch_warnings(action="ignore"):
        for turn in turns:
            train, test, context = splits.prepared(pipeline, *turn)
            model = pipeline.fit_prefix(train, context).fit(pipeline.classifier)
            test = weighted_subsample(test, _IMPORTANCE_ROWS, context.rng)
            test = test.encoding.rows(test.raw, np.arange(len(test)))  # Made as the shuffled rows are.
            if np.isnan(intact := _roc_auc(model, test, context.positive)):
                continue
            judged = _most_telling(train.raw)
            for _ in range(1 if len(turns) > 1 else 3):
                for name, shuffled in _each_shuffled(test, judged, context.rng):
                    drops.setdefault(name, []).append(intact - _roc_auc(model, shuffled, context.positive))
    if not drops:
        raise StudyError("No test fold has both the class of interest and another class.")
    summary = [(name, float(np.mean(d)), float(np.std(d, ddof=int(len(d) > 1)))) for name, d in drops.items()]
    return sorted(summary, key=lambda item: -item[1])


def _most_telling(matrix: Matrix) -> set[str]:
    numeric, nominal = best_attributes(matrix, np.arange(len(matrix)), _MOST_JUDGED)
    return {matrix.schema.numeric[j] for j in numeric} | {matrix.schema.nominal[j] for j in nominal}


def _each_shuffled(rows: Rows, names: set[str], rng: np.random.Generator) -> Iterator[tuple[str, Rows]]:
    schema = rows.encoding.schema
    for field, attributes in (("numbers", schema.numeric), ("codes", schema.nominal)):
        for column, name in enumerate(attributes):
            if name in names:
                values = getattr(rows.raw, field).copy()
                values[:, column] = rng.permutation(values[:, column])
                yield name, rows.encoding.rows(replace(rows.raw, **{field: values}), np.arange(len(rows)))


def _roc_auc(model: FittedPipeline, rows: Rows, positive: int) -> float:
    return Curve.of(rows.y == positive, model.predict(rows).scores[:, positive], rows.weights).roc_auc
