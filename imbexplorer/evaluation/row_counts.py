"""What a cell does, told in rows."""

from __future__ import annotations

import numpy as np

from ..core.arrays import Array
from ..core.wording import listed, percent_text, rows_text
from ..study.results import Cell, Holdout, cell_phrase
from .budget import budget_yield
from .comparison import BUDGET
from .measure import confusion


def rows_of(label: str) -> str:
    """Made to follow a number."""
    return f"rows of class '{label}'" if label[:1].isdigit() else f"'{label}' rows"


def finds(cell: Cell, reference: Cell | None) -> str:
    """A sentence without its subject: the rows of interest that are found, and the false alarms."""
    holdout = cell.holdout
    if holdout.reading.budget is not None:
        return _finds_in_budget(cell, reference, holdout.reading.budget)
    found, alarms = _found_and_alarms(cell)
    total = confusion(cell)[holdout.positive].sum()
    text = f"finds {_amount(found)} of the {_amount(total)} {rows_of(holdout.minority)}"
    if holdout.reading.prevalence is not None:
        text += f" in {_marked(holdout)}"
    elif holdout.weights is not None:
        text += " (by weight)"
    if reference is None:
        return f"{text}, at {_amount(alarms)} {_false_alarms(alarms)}."
    found, alarms = np.subtract((found, alarms), _found_and_alarms(reference))
    text += _beside(found, cell, reference)
    return f"{text}, at {_more(alarms) if _amount(alarms) != '0' else 'no more'} {_false_alarms(alarms)}."


def population(holdout: Holdout) -> str:
    """The rows that the counts are of."""
    if holdout.reading.prevalence is not None:
        return f"{rows_text(holdout.size)} rows"
    return f"{rows_text(holdout.size)} tested rows{'' if holdout.weights is None else ' (by weight)'}"


def _marked(holdout: Holdout) -> str:
    prevalence = holdout.reading.prevalence
    return population(holdout) + ("" if prevalence is None else f" at a real share of {percent_text(prevalence)}")


def _finds_in_budget(cell: Cell, reference: Cell | None, budget: float) -> str:
    holdout, (found, low, high) = cell.holdout, (each.found for each in budget_yield(cell))
    found = round(found)  # Ties and repeats give parts of rows.
    total = confusion(cell)[holdout.positive].sum()
    text = f"finds {_amount(found)} of the {_amount(total)} {rows_of(holdout.minority)} in the top {_amount(budget)} "
    text += f"of {_marked(holdout)}" + ("" if np.isnan(low) else f" (95% interval {low:,.0f} to {high:,.0f})")
    return f"{text}{_beside(found - round(BUDGET.pooled(reference) * budget), cell, reference) if reference else ''}."


def _beside(more_found: float, cell: Cell, reference: Cell) -> str:
    other = "without the remedy" if cell.classifier is not None else cell_phrase(reference)
    return f", {_more(more_found)} than {other}" if _amount(more_found) != "0" else f", as many as {other}"


def class_changes(cell: Cell, reference: Cell, without: int | None = None) -> str:
    """The classes that gain and lose most, by the rows of each that are found."""
    labels, change = cell.holdout.labels, np.diagonal(_counts(cell) - _counts(reference))
    moved = [j for j in np.argsort(-abs(change), kind="stable") if j != without and _amount(change[j]) != "0"]
    parts = [f"{_more(change[j])} of '{labels[j]}'" for j in sorted(moved[:3], key=lambda j: -change[j])]
    return listed(parts) + ("; other classes change less" if moved[3:] else "")


def _found_and_alarms(cell: Cell) -> tuple[float, float]:
    called = _counts(cell)[:, cell.holdout.positive]
    return called[cell.holdout.positive], called.sum() - called[cell.holdout.positive]


def _counts(cell: Cell) -> Array:
    """A mean over repeats is rounded to whole rows."""
    return confusion(cell).round() if cell.holdout.weights is None else confusion(cell)


def _amount(rows: float) -> str:
    return rows_text(abs(rows))


def _more(change: float) -> str:
    return f"{_amount(change)} {'more' if change > 0 else 'fewer'}"


def _false_alarms(rows: float) -> str:
    return "false alarm" if _amount(rows) == "1" else "false alarms"
