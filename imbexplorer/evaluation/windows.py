"""The scores of each window in time."""

from __future__ import annotations

from typing import NamedTuple

from ..data.subgroups import value_label
from ..study.results import Cell
from .measure import Measure, fold_rows

_SHOWN = ("recall", "precision", "average_precision")


class Window(NamedTuple):
    number: int  # From 1.
    start: str
    end: str
    trained_on: int
    rows: int
    of_interest: int
    scores: dict[str, float]  # By metric.


def window_measures(judged_by: Measure) -> list[Measure]:
    return list(dict.fromkeys([*map(Measure, _SHOWN), judged_by]))


def window_scores(cell: Cell, judged_by: Measure) -> list[Window]:
    holdout, times = cell.holdout, cell.holdout.reading.times
    assert times is not None
    values = {measure.metric: measure.by_fold(cell) for measure in window_measures(judged_by)}
    windows = []
    for place, (_, rows) in enumerate(fold_rows(holdout)):
        hits = int(holdout.is_of_interest[rows].sum())
        scores = {name: float(each[place]) if 0 < hits < len(rows) else float("nan") for name, each in values.items()}
        span = value_label(times[rows].min()), value_label(times[rows].max())
        windows.append(Window(place + 1, *span, int(holdout.train_sizes[0, place]), len(rows), hits, scores))
    return windows
