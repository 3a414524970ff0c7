"""Remedied cells against their baselines."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..core.wording import counted
from ..scoring.metrics import ScoreMetric, deciding_metric
from ..study.results import Cell, Holdout, Results
from ..study.study import Study
from .fold_test import fold_test
from .measure import Measure, confusion
from .row_test import Pair, row_test
from .significance import ALPHA, Evidence

RANKING = Measure("average_precision")  # Tells a better order of the rows from a moved threshold.
BUDGET = Measure("budget_precision")


@dataclass(frozen=True, kw_only=True)
class Comparison(Evidence):
    cell: Cell
    reference: Cell
    measure: Measure
    difference: float  # Of the pooled values.

    @property
    def gain(self) -> float:
        """The difference, with better above zero."""
        return self.measure.sign * self.difference

    @property
    def possible_gain(self) -> float:
        """The interval's better end."""
        return self.high if self.measure.sign > 0 else -self.low

    @property
    def better(self) -> bool:
        return self.adjusted_p <= ALPHA and self.gain > 0

    @property
    def worse(self) -> bool:
        return self.adjusted_p <= ALPHA and self.gain < 0

    @property
    def mark(self) -> str:
        return "▲" if self.better else "▼" if self.worse else ""


def dataset_name(results: Results, dataset: str | None) -> str:
    return next(iter(results.study.by_name)) if dataset is None else dataset


def cells_of(results: Results, dataset: str | None = None) -> list[Cell]:
    """The cells that succeeded on one data set, by default the first."""
    name = dataset_name(results, dataset)
    return [cell for cell in results.succeeded if cell.dataset == name]


def judging_measure(study: Study, dataset: str) -> Measure:
    """What the study is judged by. The verdict, and the table and figures that are shown first, all ask here."""
    if study.questions.budget is not None:
        return BUDGET
    classes = sum(count > 0 for count in study.by_name[dataset].class_counts.values())
    return Measure(deciding_metric(bool(study.user_costs), study.positive is not None and classes > 2))


def decision_measure(results: Results, dataset: str | None = None) -> Measure:
    return judging_measure(results.study, dataset_name(results, dataset))


def against_baseline(results: Results, measure: Measure, dataset: str | None = None) -> list[Comparison]:
    """Each remedied cell against `none` with the same classifier, all tested as one family.

    A remedy that brings its own learner is held against the best `none` cell.
    """
    cells, baseline = cells_of(results, dataset), results.study.baseline
    plain = {cell.classifier: cell for cell in cells if cell.remedy == baseline}
    references = plain | {None: measure.best(plain.values())}
    pairs = [
        Pair(cell, reference)
        for cell in cells
        if cell.remedy != baseline and (reference := references.get(cell.classifier))
    ]
    return compare(pairs, measure, by_folds=uses_t_test(results))


def against_guessing(cells: Sequence[Cell], measure: Measure) -> list[Comparison]:
    """Each cell against the best answer that can be given without looking at a row."""
    if isinstance(measure.entry, ScoreMetric):
        tied = replace(cells[0], scores=np.zeros_like(cells[0].scores))
        return compare([Pair(cell, tied) for cell in cells], measure)
    sizes = confusion(cells[0]).sum(axis=1)
    constant = [np.outer(sizes, answer) for answer in np.eye(len(sizes))]
    values = [measure.sign * measure.from_confusions(matrix, cells[0].holdout) for matrix in constant]
    guess = replace(cells[0], predicted=np.full_like(cells[0].predicted, np.argmax(values)))
    return compare([Pair(cell, guess) for cell in cells], measure)


def compare(pairs: Sequence[Pair], measure: Measure, *, by_folds: bool = False) -> list[Comparison]:
    """One family of comparisons, between cells that tested the same rows."""
    found = fold_test(pairs, measure) if by_folds else row_test(pairs, measure)
    return [
        Comparison(**vars(evidence), **pair._asdict(), measure=measure, difference=pair.difference(measure))
        for pair, evidence in zip(pairs, found, strict=True)
    ]


def has_folds(holdout: Holdout) -> bool:
    return holdout.train_sizes.size > 1


def uses_t_test(results: Results) -> bool:
    return results.study.t_test and any(has_folds(cell.holdout) for cell in results.succeeded)


def method_name(results: Results, holdout: Holdout) -> str:
    if uses_t_test(results):
        return "corrected resampled t-test"
    return f"paired bootstrap of the tested {'rows' if holdout.groups is None else 'groups'}"


def marks_text(results: Results, family: Sequence[Comparison]) -> str:
    """What the marks mean, by which test, and among how many comparisons."""
    tested = counted(sum(not test.untested for test in family), "comparison")
    return f"▲ clearly better, ▼ clearly worse ({method_name(results, family[0].cell.holdout)}, allowing for {tested})."
