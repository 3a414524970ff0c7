"""The work of one fold, as a worker does it: resample once, then fit and score each classifier."""

from __future__ import annotations

import time
import warnings
from collections.abc import Sequence
from dataclasses import dataclass

from ..core.arrays import Array
from ..learning.contracts import Prediction
from ..learning.rows import Rows
from ..learning.tuned import TunedOption
from ..pipeline.pipeline import Pipeline, Prefix
from .executors.tasks import Failure
from .splits import Splits


@dataclass(frozen=True, eq=False)
class FoldOutcome:
    prediction: Prediction
    before: Array
    after: Array
    notes: tuple[str, ...]
    seconds: float
    tuned: tuple[TunedOption, ...] = ()


def run_fold(splits: Splits, repeat: int, fold: int, pipelines: Sequence[Pipeline]) -> list[FoldOutcome | Failure]:
    """The pipelines differ only in their classifiers. A tuned one comes alone."""
    started = time.perf_counter()
    with warnings.catch_warnings(action="ignore"):  # What users need to know is said in notes.
        train, test, context = splits.prepared(pipelines[0], repeat, fold)
        before = train.counts
        prefix = pipelines[0].fit_prefix(train, context)
        del train
        shared_seconds = time.perf_counter() - started
        return [_score(prefix, pipeline, test, before, shared_seconds) for pipeline in pipelines]


def _score(prefix: Prefix, pipeline: Pipeline, test: Rows, before: Array, seconds: float) -> FoldOutcome | Failure:
    started = time.perf_counter()
    try:
        fitted = prefix.fit(pipeline.classifier)
        prediction = fitted.predict(test)
    except Exception as error:  # One failing cell must not stop the others.
        return Failure.of(error)
    seconds += time.perf_counter() - started
    return FoldOutcome(prediction, before, fitted.trained_on, fitted.notes, seconds, fitted.tuned)
