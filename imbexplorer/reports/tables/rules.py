"""A tree's leaves as if-then rules."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from ...classifiers.outline import Rule, rules
from ...study.results import Cell, cell_name
from .cell_labels import caution_of
from .table import Field, Table

if TYPE_CHECKING:
    from ...evaluation.inspection import ModelView


def rules_table(view: ModelView, cell: Cell) -> Table:
    """The conditions come last, because they can be long."""
    name = view.labels[view.positive]
    tips = {
        "Then": "The class that the leaf predicts.",
        "Caught": f"Training rows of '{name}' in a leaf that predicts it.",
        "Missed": f"Training rows of '{name}' in a leaf that predicts another class.",
        "Others": "Training rows of the other classes.",
        "Share": f"The share of the leaf's training rows that are '{name}'.",
        "If": "The tests on the way to the leaf.",
    }

    def fields(rule: Rule) -> list[Field]:
        held = rule.caught + rule.missed
        share = Field.number(held / (held + rule.others) if held + rule.others else math.nan)
        counts = map(Field.count, (rule.caught, rule.missed, rule.others))
        return [
            Field.label(view.labels[rule.label]),
            *counts,
            share,
            Field(rule.premise, rule.premise, tip=rule.premise),
        ]

    note = (
        f"Caught, missed and share are of '{name}'. They count training rows by weight, after any remedy, so a rule "
        "will usually do worse on new rows."
    )
    rows = [fields(rule) for rule in rules(view.outline, view.positive)]
    return Table(
        f"Rules: {cell_name(cell)}",
        list(tips),
        rows,
        [note, *view.notes],
        caution=caution_of([cell], as_in_file=True),
        tips=tips,
    )
