"""The work of one fold, as a worker does it: resample once, then fit and score each classifier."""

from __future__ import annotations

import time
import warnings
from dataclasses import dataclass, replace

import numpy as np

from ..classifiers.base import learner
from ..classifiers.catalogue import CLASSIFIERS
from ..core.arrays import Array
from ..core.errors import StudyError
from ..learning.contracts import Context, Model, Prediction
from ..learning.encoding import Encoding
from ..learning.matrix import Matrix
from ..learning.preparation import Preparation
from ..learning.rows import Rows
from ..remedies.catalogue import REMEDIES
from ..remedies.chain import sample, split_chain, wrap
from .executors.tasks import Failure
from .splits import Plan
from .study import OWN_LEARNER


@dataclass(frozen=True, eq=False)
class FoldOutcome:
    prediction: Prediction
    before: Array
    after: Array
    notes: tuple[str, ...]
    seconds: float


class Treated:
    """Training rows after the part of a remedy that all classifiers share."""

    def __init__(self, remedy: str, rows: Rows, context: Context) -> None:
        shared, self._rest = split_chain(REMEDIES.parse(remedy))
        self._context = context
        self.rows = sample(shared, rows, context)

    def fit(self, classifier: str) -> tuple[Model, Context]:
        """The model, and a context that holds the notes and facts of this cell alone."""
        context = replace(self._context, notes=list(self._context.notes), facts={})
        base = None if classifier == OWN_LEARNER else learner(CLASSIFIERS.parse(classifier))
        return wrap(self._rest, base)(self.rows, context), context


def run_fold(
    plan: Plan, repeat: int, fold: int, remedy: str, classifiers: tuple[str, ...]
) -> list[FoldOutcome | Failure]:
    started = time.perf_counter()
    with warnings.catch_warnings(action="ignore"):  # What users need to know is said in notes.
        train, test, context = plan.split(repeat, fold)
        before = train.counts
        treated = Treated(remedy, train, context)
        del train
        shared_seconds = time.perf_counter() - started
        return [_score(treated, classifier, test, before, shared_seconds) for classifier in classifiers]


def train_on_all(matrix: Matrix, preparation: Preparation, remedy: str, context: Context) -> Treated:
    every = np.arange(len(matrix))
    return Treated(remedy, Encoding.fit(matrix, every, preparation).rows(matrix, every), context)


def checked_prediction(model: Model, rows: Rows) -> Prediction:
    # Blank the answers, so that no model can read them even by mistake.
    prediction = model.predict(replace(rows, y=np.zeros_like(rows.y), weights=None))
    if not np.isfinite(prediction.scores).all():
        raise StudyError("The classifier gave scores that are not numbers. Look for extreme values in the data.")
    return prediction


def _score(treated: Treated, classifier: str, test: Rows, before: Array, seconds: float) -> FoldOutcome | Failure:
    started = time.perf_counter()
    try:
        model, context = treated.fit(classifier)
        prediction = checked_prediction(model, test)
    except Exception as error:  # One failing cell must not stop the others.
        return Failure.of(error)
    after = np.asarray(context.facts.get("trained_on", treated.rows.counts))
    return FoldOutcome(prediction, before, after, tuple(context.notes), seconds + time.perf_counter() - started)
