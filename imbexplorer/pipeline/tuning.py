"""Choosing a pipeline's tuned options, in inner folds that refit all of it.

scikit-learn's searches would need the rows as one array, without the groups, types and parents that remedies use.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..classifiers.base import Classifier, learner
from ..core.naming import in_sentence
from ..core.specs import Step, value_text
from ..learning.contracts import Context, FittedModel
from ..learning.costs import cost_matrix
from ..learning.rows import Rows
from ..learning.tuned import TunedOption
from ..remedies.chain import Steps, sample, split_chain, wrap
from ..remedies.inner import HeldOut, folds_for, held_out_each, inner_folds
from ..scoring.metrics import METRICS, ScoreMetric, confusion_matrix, decision_metrics
from ..scoring.scores import Scores

_TIE_BREAKER = "average_precision"  # Decisions often tie, as when no candidate ever predicts the small class.


class Candidate(NamedTuple):
    remedy: Steps
    classifier: Step[Classifier] | None

    @property
    def steps(self) -> list[Step[Any]]:
        return [*self.remedy, *filter(None, [self.classifier])]

    def fit(self, rows: Rows, context: Context) -> FittedModel:
        return wrap(self.remedy, None if self.classifier is None else learner(self.classifier))(rows, context)


def candidates(given: Candidate) -> list[Candidate]:
    """One for each combination of the tuned values. Those with the same remedy follow each other."""
    remedies = itertools.product(*(step.candidates for step in given.remedy))
    classifiers = [None] if given.classifier is None else given.classifier.candidates
    return list(itertools.starmap(Candidate, itertools.product(remedies, classifiers)))


def tune(given: Candidate, rows: Rows, context: Context) -> tuple[Candidate, tuple[TunedOption, ...]]:
    """The candidate that does best on held-out parts of `rows`, which no remedy has touched yet."""
    tried = candidates(given)
    if len(tried) == 1:
        return given, ()

    def learn_each(training: Rows, inner: Context) -> Iterator[FittedModel]:
        for remedy, alike in itertools.groupby(tried, lambda candidate: candidate.remedy):
            shared, rest = split_chain(remedy)
            resampled = sample(shared, training, inner)
            for _, classifier in alike:
                yield Candidate(rest, classifier).fit(resampled, inner)

    # A stream of its own, and the same inner folds for every cell.
    context = context.for_step("tuning")
    judged = held_out_each(learn_each, rows, inner_folds(rows, folds_for(len(rows)), context), context)
    if not judged:
        context.note("There were too few rows for inner folds, so each tuned option took its first value.")
        return tried[0], tuple(_records(given, None, context))
    merits = [[_merit(name, each, rows, context) for name in (context.goal.metric, _TIE_BREAKER)] for each in judged]
    best = tried[merits.index(max(merits))]
    return best, tuple(_records(given, best, context))


def _merit(name: str, judged: HeldOut, rows: Rows, context: Context) -> float:
    """Higher is better."""
    metric, prediction, positive = METRICS[name], judged.prediction, context.positive
    actual, weights = rows.y[judged.index], None if rows.weights is None else rows.weights[judged.index]
    if isinstance(metric, ScoreMetric):
        value = metric.value(Scores(actual == positive, prediction.scores[:, positive], weights))
    else:
        confusion = confusion_matrix(actual, prediction.predicted, len(rows.labels), weights)
        values = decision_metrics(confusion, cost_matrix(context.goal.costs or {}, rows.labels))[name]
        value = float(values[positive] if metric.per_class else values)
    return -np.inf if np.isnan(value) else round(value if metric.higher_is_better else -value, 12)


def _records(given: Candidate, best: Candidate | None, context: Context) -> Iterator[TunedOption]:
    for step, chosen in zip(given.steps, (best or given).steps, strict=True):
        for name, values in step.tuned.items():
            entry, option = step.entry, step.entry.option(name)
            title = f"{entry.short_title or entry.title}, {in_sentence(option.title)}"
            tried = tuple(value_text(option, value) for value in values)
            won = best and value_text(option, chosen.values[name])
            yield TunedOption(entry.name, name, title, context.goal.metric, tried, (won,))
