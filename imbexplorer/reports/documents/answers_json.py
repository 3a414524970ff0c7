"""A cell's answers to the analyst's questions, as plain JSON values."""

from __future__ import annotations

import math
from typing import Any

from ...evaluation.amounts import at_stake, catches
from ...evaluation.budget import budget_yield
from ...evaluation.comparison import decision_measure
from ...evaluation.subgroups import subgroup_scores
from ...evaluation.windows import window_scores
from ...study.results import Cell, Results
from ..tables.answers import leading_cell


def answers_json(results: Results, cell: Cell) -> dict[str, Any]:
    """Only what was asked."""
    holdout, reading = cell.holdout, cell.holdout.reading
    answers: dict[str, Any] = {}
    if cell.error is not None:
        return answers
    if reading.prevalence is not None:
        answers["prevalence"] = {"share": reading.prevalence, "rows": holdout.size}
    if reading.budget is not None:
        estimate, low, high = budget_yield(cell)
        answers["budget"] = estimate._asdict() | {"low": low, "high": high}
    if reading.amounts is not None:
        caught = catches(cell, results.study.questions.review_cost)
        answers["amount"] = {"at_stake": at_stake(holdout), **caught}
    if reading.subgroups is not None:
        answers["subgroups"] = [group._asdict() | {"too_small": group.too_small} for group in subgroup_scores(cell)]
    if reading.times is not None:
        answers["windows"] = window_scores(cell, decision_measure(results, cell.dataset))
    return {name: plain_json(answer) for name, answer in answers.items()}


def learning_curve_json(results: Results, dataset: str) -> dict[str, Any]:
    """Of the recommended cell, which it refits."""
    from ...evaluation.learning_curve import learning_curve

    cell = leading_cell(results, dataset)
    curve = learning_curve(results.study, cell.key)
    return cell.names | {"points": plain_json(curve.points), "answer": curve.answer}


def plain_json(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: plain_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(plain_json, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value
