"""Training one cell on all rows, and labelling new rows with it."""

import warnings
from dataclasses import replace

import numpy as np
import pandas as pd

from ..core.errors import DataError
from ..core.wording import distinct_names
from ..data.dataset import Dataset, make_frame
from ..data.matching import match
from ..learning.costs import cost_matrix
from ..learning.inputs import default_positive, matrix_under, to_matrix
from ..learning.threads import one_thread
from ..remedies.calibration import CALIBRATE
from .study import CellKey, Study


def predict(study: Study, key: CellKey, new: Dataset) -> Dataset:
    """`new` with its own columns unchanged, then the predicted label and a score for each class."""
    train = study.by_name[key.dataset]
    matrix = to_matrix(train)
    labels = matrix.schema.labels
    pipeline = study.pipeline(key)
    pipeline.check_labels(labels)
    cost_matrix(study.costs or {}, labels)
    if not len(new):
        raise DataError(f"{new.name} has no rows to label.")
    matched = replace(match(train, new, need_class=False), roles={}, weights=None)
    every = np.arange(len(new))
    unlabelled = matrix_under(matrix.schema, matched, np.zeros(len(new), np.int32), every)
    with one_thread(), warnings.catch_warnings(action="ignore"):
        fitted = pipeline.fit(matrix, study.conditions.context(matrix))
        prediction = fitted.predict(fitted.encode(unlabelled))
    wanted = ["predicted", *(f"score:{label}" for label in labels)]
    names = distinct_names([*new.frame.columns, *wanted])[-len(wanted) :]
    columns = [pd.Categorical.from_codes(prediction.predicted, labels), *prediction.scores.T]
    as_written = new.source.as_written if new.source else {}
    frame = make_frame({**dict(new.frame.items()), **as_written, **dict(zip(names, columns, strict=True))})
    notes = [*matched.notes, *fitted.notes]
    if as_written:
        notes.append("Your own columns are kept as they were written.")
    steps = [step.entry for step in pipeline.remedy]
    resampled = not np.array_equal(fitted.trained_on, matrix.counts)
    if not prediction.probabilities:
        notes.append("The scores rank the rows but are not probabilities. Add +calibrate to the remedy for those.")
    elif CALIBRATE not in steps and (resampled or any(step.changes_rows for step in steps)):
        notes.append("The remedy shifts the scores away from real risks. Add +calibrate to it for those.")
    return replace(new, frame=frame, notes=tuple(notes), source=None, edits=())


def risk_column(study: Study, key: CellKey, predicted: Dataset) -> str:
    """The column of `predicted` that scores the class of interest."""
    counts = study.by_name[key.dataset].class_counts
    labels = [label for label, rows in counts.items() if rows]
    positive = default_positive(counts, study.protocol.folds) if study.positive is None else study.positive
    return str(predicted.frame.columns[labels.index(positive) - len(labels)])


def by_risk(study: Study, key: CellKey, predicted: Dataset) -> Dataset:
    """The same rows, highest risk first."""
    order = np.argsort(-predicted.frame[risk_column(study, key, predicted)].to_numpy(), kind="stable")
    weights = None if predicted.weights is None else predicted.weights[order]
    return replace(predicted, frame=predicted.frame.take(order).reset_index(drop=True), weights=weights)
