"""What limits a study's results on one data set."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..core.cautions import Caution
from ..data.dataset import Dataset
from ..data.formats import shown
from ..data.profile.cautions import data_cautions, grouping_caution, placeholder_cautions, resampling_caution
from ..data.profile.codes import placeholders
from ..data.profile.copies import NOTICEABLE, repeated_in_test
from ..data.profile.groups import grouping
from .splits import LEFT_OUT, TRAIN_ONLY, Splits
from .study import Study


def study_cautions(study: Study, dataset: Dataset, splits: Splits, test: Dataset | None) -> tuple[Caution, ...]:
    """The gravest first. `test` is the test file, matched to the data set."""
    found = [*_no_answer(study, splits), *data_cautions(dataset)]
    if test is None:
        found += filter(None, [grouping_caution(dataset, kept_together=not study.split_related)])
    else:
        found += _test_file_cautions(dataset, test, splits)
        found += _earlier_test_rows(study.protocol.time, dataset, test)
    return tuple(sorted(dict.fromkeys(found), key=lambda caution: not caution.meaningless))


def _no_answer(study: Study, splits: Splits) -> Iterator[Caution]:
    matrix, fold, positive = splits.matrix, splits.fold[0], splits.context.positive
    label = shown(matrix.schema.labels[positive])
    trained = matrix.y[fold != LEFT_OUT if study.protocol.kind == "cv" else fold == TRAIN_ONLY]
    places = np.unique(fold[(matrix.y == positive) & (fold != LEFT_OUT)])
    if (trained == trained[0]).all():
        reason = f"every training row is of class {shown(matrix.schema.labels[trained[0]])}"
    elif not (places >= 0).any():
        reason = f"no tested row is of class {label}"
    elif len(places) == 1:
        reason = f"the models that are tested on class {label} have no row of it to learn from"
    else:
        return
    caution = Caution(f"The scores say nothing, because {reason}.", f"no answer: {reason}", meaningless=True)
    if study.protocol.keep_order:
        text = f"{caution.text} The file may be sorted by class: split it without keeping its order."
        caution = replace(caution, text=text, without="keep_order", fix_title="Split at random")
    yield caution


def _test_file_cautions(dataset: Dataset, test: Dataset, splits: Splits) -> Iterator[Caution]:
    matrix, tested = splits.matrix, splits.fold[0] == 0
    texts = [] if matrix.texts is None else [np.unique(each, return_inverse=True)[1] for each in matrix.texts.T]
    if repeats := repeated_in_test([*matrix.numbers.T, *matrix.codes.T, *texts], matrix.y, tested):
        yield _overlap(f"{repeats:,} of the {tested.sum():,} test rows repeat a training row", "repeats training rows")
    elif (name := grouping(dataset).identifier or dataset.group_name) and name in test.frame:
        known = test.frame[name].dropna().isin(dataset.frame[name].unique()).sum()
        if known >= NOTICEABLE * len(test):
            cause = f"{known:,} of the {len(test):,} test rows have the same {shown(name)} as a training row"
            yield _overlap(cause, f"shares {shown(name)} values with training")
    own = placeholder_cautions([each for each in placeholders(test) if each.harmful])
    marks = {caution.mark for caution in data_cautions(dataset)}
    for caution in (resampling_caution(test), *own):
        if caution is not None and caution.mark not in marks:
            # Edits to attributes reach a test file; edits to rows do not.
            fix = caution.fix if caution in own else None
            yield replace(caution, text=f"In the test file: {caution.text}", fix=fix)


def _earlier_test_rows(time: str | None, dataset: Dataset, test: Dataset) -> Iterator[Caution]:
    if time is not None and time in test.frame and (early := (test.frame[time] <= dataset.frame[time].max()).sum()):
        yield Caution(
            f"By {shown(time)}, {early:,} of the {len(test):,} test rows are no later than the last training row. "
            "Models have then seen their future, and the scores may be optimistic.",
            "optimistic: the test file is not all later",
            optimistic=True,
        )


def _overlap(cause: str, mark: str) -> Caution:
    return Caution(
        f"{cause}, so models are tested on cases that they have learned, and the scores are optimistic. "
        "Take those rows out of one of the files, or cross-validate instead.",
        f"optimistic: the test file {mark}",
        optimistic=True,
        meaningless=True,
        without="test",
        fix_title="Cross-validate",
    )
