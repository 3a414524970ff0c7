"""Reading finished cells under a study's questions. Nothing here fits a model."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ..core.arrays import Array
from ..core.cautions import Caution
from ..core.errors import StudyError
from ..core.options import suggestion
from ..core.wording import percent_text, rows_text
from ..learning.folds import share_of
from ..learning.inputs import numbers_of
from .questions import QUESTIONS, Questions
from .results import Cell, Holdout, Reading, Results
from .study import Study

if TYPE_CHECKING:
    from ..data.dataset import Dataset


def reread(results: Results, settings: Mapping[str, Any]) -> Results:
    """The same cells, with these questions changed. None takes a question back."""
    if unknown := sorted(settings.keys() - set(QUESTIONS)):
        raise StudyError(f"'{unknown[0]}' cannot change without a new run. {suggestion(unknown[0], QUESTIONS)}")
    study = replace(results.study, questions=replace(results.study.questions, **settings))
    tuned_by = {option.metric for cell in results.cells for option in cell.tuned}
    if tuned_by and study.conditions.tune_by != results.study.conditions.tune_by:
        # A budget would change how a rerun or a saved model is tuned. Only where a class was chosen can data sets
        # differ, and on two classes its one-vs-rest metric, which sorts last, equals the other.
        study = replace(study, tune_by=max(tuned_by))
    return Results(study, Reader(study).read(results.cells), results.versions)


class Reader:
    """Cells that shared a holdout still do once they are read."""

    def __init__(self, study: Study) -> None:
        self._study = study
        self._holdouts: dict[Holdout, Holdout] = {}
        self._tested = {name: _tested_data(study, dataset) for name, dataset in study.by_name.items()}

    def read(self, cells: Iterable[Cell]) -> tuple[Cell, ...]:
        return tuple(self._cell(cell, self._tested[cell.dataset]) for cell in cells)

    def _cell(self, cell: Cell, data: Dataset | None) -> Cell:
        tested = cell.holdout.as_tested
        if tested not in self._holdouts:
            self._holdouts[tested] = _read(tested, self._study, data)
        holdout, leaky = self._holdouts[tested], cell.leaky and self._cell(cell.leaky, None)  # Its rows are made up.
        return cell if (holdout, leaky) == (cell.holdout, cell.leaky) else replace(cell, holdout=holdout, leaky=leaky)


def _tested_data(study: Study, dataset: Dataset) -> Dataset:
    """What the holdout's positions point into."""
    named = {name: value for name in ("amount", "by") if (value := getattr(study.questions, name)) is not None}
    if study.protocol.test is None or not named:
        return dataset
    from .planning import matched_test

    # Only the attributes that models use are matched.
    used = {name: "words" if dataset.attribute(name).kind == "string" else "feature" for name in named.values()}
    test = matched_test(replace(dataset, roles={**dataset.roles, **used}), study.protocol.test)  # type: ignore[dict-item]
    for setting, name in named.items():
        if not test.frame[name].count():
            raise StudyError(f"The test file {test.name} has no values of '{name}', which is given as {setting}.")
    return test


def _read(tested: Holdout, study: Study, data: Dataset | None) -> Holdout:
    questions, time = study.questions, study.protocol.time if study.protocol.test is None else None
    if questions == Questions() and time is None:
        return tested
    holdout, reading = tested, Reading(tested)
    if questions.prevalence is not None and (factors := _factors(tested, questions.prevalence)):
        weights = tested.row_weights * np.where(tested.is_of_interest, *factors)
        caution = _sampling_caution(tested, questions.prevalence, factors, float(weights.sum()))
        majority = int(np.bincount(tested.actual, weights).argmax())
        holdout = replace(tested, weights=weights, majority=majority, cautions=(*tested.cautions, caution))
        reading = replace(reading, prevalence=questions.prevalence, odds_factor=factors[0] / factors[1])
    if questions.budget is not None:
        reading = replace(reading, budget=_budget_rows(questions.budget, holdout.size))
    if data is not None and questions.amount is not None:
        amounts = numbers_of(data.frame[questions.amount])[tested.positions]
        reading = replace(reading, amounts=np.where(np.isfinite(amounts), amounts, np.nan))
    if data is not None and questions.by is not None:
        from ..data.subgroups import subgroups

        reading = replace(reading, subgroups=subgroups(data.frame[questions.by].iloc[tested.positions]))
    if data is not None and time is not None:
        times: Array = data.frame[time].to_numpy()[tested.positions]
        reading = replace(reading, times=times)
    return replace(holdout, reading=reading)


def _factors(tested: Holdout, prevalence: float) -> tuple[float, float] | None:
    """For the class of interest and for the rest. The side that was thinned is weighted back up; the other stays."""
    of_interest, others = (tested.row_weights[side].sum() for side in (tested.is_of_interest, ~tested.is_of_interest))
    if not (of_interest and others):
        return None
    shift = float(prevalence / (1 - prevalence) * others / of_interest)
    return (1.0, 1 / shift) if shift < 1 else (shift, 1.0)


def _sampling_caution(tested: Holdout, prevalence: float, factors: tuple[float, float], size: float) -> Caution:
    label, share = f"'{tested.minority}'", percent_text(prevalence)
    in_file = percent_text(float(np.average(tested.is_of_interest, weights=tested.weights)))
    side = "other row" if factors[1] >= factors[0] else f"row of {label}"
    return Caution(
        f"Class {label} is {in_file} of the tested rows, but really {share}. So each {side} counts "
        f"{rows_text(max(factors))} times, and all counts, scores and any budget are of the {rows_text(size)} rows "
        "that this stands for. Models and their thresholds were fitted at the file's share.",
        f"at a real share of {share}",
    )


def _budget_rows(budget: int | str, size: float) -> float:
    rows = max(1, share_of(round(size), float(budget[:-1]))) if isinstance(budget, str) else budget
    return float(min(rows, size))
