"""Turning a study's data set into splits, and saying what that left out."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..core.arrays import Array
from ..core.errors import StudyError
from ..core.wording import counted
from ..data.dataset import Dataset
from ..learning.costs import cost_matrix
from ..learning.encoding import MAX_ONE_HOT
from ..learning.inputs import class_codes, matrix_under
from ..learning.matrix import Matrix
from .results import Holdout
from .splits import LEFT_OUT, TRAIN_ONLY, Splits, hold_out, hold_out_by_time
from .study import Study


def plan_splits(study: Study, dataset: Dataset) -> tuple[Splits, Holdout]:
    from .cautions import study_cautions

    matrix = study.conditions.matrix(dataset)
    protocol = study.protocol
    for key in study.cells:
        study.pipeline(key).check_labels(matrix.schema.labels)
    context = study.conditions.context(matrix)
    notes = list(_data_notes(dataset, matrix))
    test = None if protocol.test is None else matched_test(dataset, protocol.test)
    if test is None:
        fold = _folds(study, dataset, matrix, context.positive)
    else:
        matrix, fold = _with_test_file(dataset, matrix, test, notes)
        context = replace(context, tiny=context.tiny | set(range(len(matrix.counts))) - set(matrix.y[fold[0] < 0]))
    notes += _fold_notes(study, matrix, fold)
    costs = None if study.user_costs is None else cost_matrix(study.user_costs, matrix.schema.labels)
    splits = Splits(matrix, fold, context, len(dataset))
    return splits, splits.holdout(costs, tuple(notes), study_cautions(study, dataset, splits, test))


def matched_test(dataset: Dataset, test: Dataset) -> Dataset:
    from ..data.matching import match
    from ..data.removed import without_other_columns

    return match(dataset, without_other_columns(test, dataset), need_class=True)


def _folds(study: Study, dataset: Dataset, matrix: Matrix, positive: int) -> Array:
    from ..data.profile.cautions import grouping_caution

    try:
        if matrix.times is not None:
            return hold_out_by_time(matrix, study.protocol, positive)
        return hold_out(matrix, study.protocol, study.seed, len(dataset))
    except StudyError as error:
        if study.split_related or (caution := grouping_caution(dataset, kept_together=True)) is None:
            raise
        raise StudyError(f"{error} {caution.text} More options, or --split-related, turns that off.") from None


def _with_test_file(dataset: Dataset, train: Matrix, test: Dataset, notes: list[str]) -> tuple[Matrix, Array]:
    # A class that training never saw stays in the test, where its rows count as errors.
    unseen = [label for label, rows in test.class_counts.items() if rows and label not in train.schema.labels]
    schema = replace(train.schema, labels=(*train.schema.labels, *unseen))
    y = class_codes(test, schema.labels)
    if not np.any((y >= 0) & (y < len(train.schema.labels))):
        known = ", ".join(train.schema.labels)
        raise StudyError(f"No row of {test.name} has one of the classes of {dataset.name} ({known}).")
    tested = matrix_under(schema, replace(test, roles={}), y, np.flatnonzero(y >= 0))
    notes += [f"{test.name}: {note}" for note in test.notes]
    if len(tested) < len(test):
        notes.append(f"Left out for having no class: {counted(len(test) - len(tested), 'test row')}.")
    parts = (train, tested)
    weighted = any(part.weights is not None for part in parts)
    weights = [np.ones(len(part)) if part.weights is None else part.weights for part in parts]
    groups = None
    if train.groups is not None:  # Inner folds still keep the training groups whole.
        groups = np.concatenate([train.groups, train.groups.max() + 1 + np.arange(len(tested))])
    joined = Matrix(
        schema,
        np.concatenate([part.numbers for part in parts]),
        np.concatenate([part.codes for part in parts]),
        np.concatenate([part.y for part in parts]),
        np.concatenate([part.positions for part in parts]),
        np.concatenate(weights) if weighted else None,
        groups,
        np.concatenate([part.texts for part in parts]) if schema.texts else None,
        None if train.times is None else np.append(train.times, np.full(len(tested), np.inf)),
    )
    return joined, np.repeat(np.array([TRAIN_ONLY, 0], np.int32), [len(train), len(tested)])[None]


def _data_notes(dataset: Dataset, matrix: Matrix) -> Iterator[str]:
    if len(matrix) < len(dataset):
        yield f"Left out for having no class: {counted(len(dataset) - len(matrix), 'row')}."
    for name, levels in zip(matrix.schema.nominal, matrix.schema.levels, strict=True):
        if len(levels) > MAX_ONE_HOT:
            yield f"'{name}' has {len(levels):,} labels; one-hot coding tells apart the {MAX_ONE_HOT} most frequent."


def _fold_notes(study: Study, matrix: Matrix, fold: Array) -> Iterator[str]:
    protocol = study.protocol
    if matrix.times is not None and protocol.test is None:
        yield from _time_notes(study, matrix.times, fold[0])
    elif left_out := np.count_nonzero(fold[0] == LEFT_OUT):
        yield f"{left_out:,} later rows are not tested, because their group is among the training rows."
    if study.leak_check and protocol.test is not None:
        yield "There is no leak check with a test file: its rows are never resampled."
    for code, (label, rows) in enumerate(zip(matrix.schema.labels, matrix.counts, strict=True)):
        places = fold[0][matrix.y == code]
        if protocol.kind == "cv" and protocol.time is None:
            if rows < protocol.folds:
                some = f"some of the {protocol.folds} folds"
                yield f"Class '{label}' has {counted(int(rows), 'row')}, so {some} test none."
        elif not np.any(places >= 0):
            yield f"Class '{label}' has no test rows; averages leave it out."
        elif protocol.kind != "cv" and not np.any(places == TRAIN_ONLY):
            yield f"Class '{label}' has no training rows, so no model can learn it."


def _time_notes(study: Study, times: Array, fold: Array) -> Iterator[str]:
    protocol, windows = study.protocol, int(fold.max()) + 1
    if undated := np.count_nonzero(fold == LEFT_OUT):
        yield f"Left out for having no {protocol.time}: {counted(int(undated), 'row')}."
    if known := np.count_nonzero((fold == TRAIN_ONLY) & (times >= times[fold >= 0].min())):
        yield f"Not tested, because their group is among the earlier rows: {counted(int(known), 'later row')}."
    if protocol.kind == "cv" and windows < protocol.folds:
        yield f"Rows of equal {protocol.time} stay together, which leaves {counted(windows, 'window')}."
