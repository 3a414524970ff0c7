"""What a cell does, told in rows."""

from __future__ import annotations

import numpy as np

from ..core.arrays import Array
from ..core.wording import count_text, listed
from ..study.results import Cell, cell_phrase
from .measure import confusion


def rows_of(label: str) -> str:
    """Made to follow a number."""
    return f"rows of class '{label}'" if label[:1].isdigit() else f"'{label}' rows"


def finds(cell: Cell, reference: Cell | None) -> str:
    """A sentence without its subject: the rows of interest that are found, and the false alarms."""
    holdout = cell.holdout
    found, alarms = _found_and_alarms(cell)
    total = confusion(cell)[holdout.positive].sum()
    text = f"finds {_amount(found)} of the {_amount(total)} {rows_of(holdout.minority)}"
    text += "" if holdout.weights is None else " (by weight)"
    if reference is None:
        return f"{text}, at {_amount(alarms)} {_false_alarms(alarms)}."
    found, alarms = np.subtract((found, alarms), _found_and_alarms(reference))
    other = "without the remedy" if cell.classifier is not None else cell_phrase(reference)
    text += f", {_more(found)} than {other}" if _amount(found) != "0" else f", as many as {other}"
    return f"{text}, at {_more(alarms) if _amount(alarms) != '0' else 'no more'} {_false_alarms(alarms)}."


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
    return f"{abs(rows):,.0f}" if abs(rows) >= 1000 else count_text(abs(rows))


def _more(change: float) -> str:
    return f"{_amount(change)} {'more' if change > 0 else 'fewer'}"


def _false_alarms(rows: float) -> str:
    return "false alarm" if _amount(rows) == "1" else "false alarms"
