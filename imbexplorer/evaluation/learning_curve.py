"""Would more rows of the class of interest help? One cell is refitted with fewer of them, and tested as before."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..core.errors import StudyError
from ..core.wording import interval_text, number_text
from ..learning.threads import compute
from ..study.assembly import assemble
from ..study.executors.tasks import Failure
from ..study.fold_task import FoldOutcome, run_fold
from ..study.planning import plan_splits
from ..study.reading import Reader
from ..study.results import Cell, Holdout
from ..study.splits import Splits
from ..study.study import CellKey, Study
from .comparison import RANKING, Comparison, compare
from .row_counts import rows_of
from .row_test import Pair, score_interval

_SHARES = (0.125, 0.25, 0.5, 1.0)
_LARGE_DATA = 50_000  # Rows from which three folds test enough.
_FEWEST_ROWS = 2


class Point(NamedTuple):
    rows: float  # Of the class of interest, in an average training set.
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class LearningCurve:
    points: tuple[Point, ...]  # Of average precision, which no threshold bears on.
    answer: str
    method: str


def learning_curve(study: Study, key: CellKey) -> LearningCurve:
    dataset, protocol = study.by_name[key.dataset], study.protocol
    # With a class smaller than the folds, their number decides which class is the minority.
    fewer = len(dataset) >= _LARGE_DATA and not any(0 < n < protocol.folds for n in dataset.class_counts.values())
    protocol = replace(protocol, repeats=1, folds=3 if fewer else protocol.folds)
    study = replace(study, protocol=protocol)
    splits, holdout = plan_splits(study, dataset)
    hit = splits.matrix.y == holdout.positive
    known = np.mean([hit[splits.training_rows(*turn)].sum() for turn in splits.turns])
    shares = [share for share in _SHARES if share * known >= _FEWEST_ROWS]
    if len(shares) < 2:
        return LearningCurve((), f"There are too few {rows_of(holdout.minority)} for a learning curve.", "")
    fitted = compute(lambda: [_refitted(study, key, replace(splits, share_of_interest=s), holdout) for s in shares])
    cells = Reader(study).read(fitted)
    points = tuple(
        Point(float(cell.counts_before[..., holdout.positive].mean()), RANKING.pooled(cell), *ends)
        for cell in cells
        for ends in [score_interval(cell, RANKING)]
    )
    (doubling,) = compare([Pair(cells[-1], cells[-2])], RANKING)
    method = f"By {protocol}, training on random parts of the {rows_of(holdout.minority)} and on all other rows."
    return LearningCurve(points, _answer(doubling, points, rows_of(holdout.minority)), method)


def _refitted(study: Study, key: CellKey, splits: Splits, holdout: Holdout) -> Cell:
    outcomes: dict[tuple[int, int], FoldOutcome] = {}
    for turn in splits.turns:
        (outcome,) = run_fold(splits, *turn, [study.pipeline(key)])
        if isinstance(outcome, Failure):
            raise StudyError(f"With fewer {rows_of(holdout.minority)}, the fit failed: {outcome.reason}")
        outcomes[turn] = outcome
    return assemble(key, holdout, outcomes)


def _answer(doubling: Comparison, points: tuple[Point, ...], rows: str) -> str:
    if doubling.untested:
        return f"Whether more {rows} would help cannot be tested, as {doubling.untested}."
    if doubling.better:
        opening = f"More {rows} would probably help."
    elif doubling.possible_gain <= RANKING.entry.gain_that_matters(points[-1].value):
        opening = f"More {rows} alone would probably add little."
    else:
        opening = f"It is unclear whether more {rows} would help."
    return (
        f"{opening} Going from {points[-2].rows:,.0f} to {points[-1].rows:,.0f} of them changed average precision by "
        f"{number_text(doubling.difference, signed=True)} "
        f"(95% interval {interval_text(doubling.low, doubling.high, signed=True)})."
    )
