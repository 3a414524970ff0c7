"""Dialogs for the values that are given per class: row counts and misclassification costs."""

from collections.abc import Mapping, Sequence

from PySide6.QtWidgets import QAbstractSpinBox, QDoubleSpinBox, QHeaderView, QTableWidget, QWidget

from imbexplorer.learning.costs import Costs

from .asking import FormDialog, accepted
from .basics import column, label, named

MOST_CLASSES = 40  # Beyond this a grid of fields is no help; the options line still takes any map.


class NumberField(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        return self.locale().toString(value, "g", 12).replace(self.locale().groupSeparator(), "")


def ask_costs(parent: QWidget, labels: Sequence[str], costs: Costs | None) -> dict[str, dict[str, float]] | None:
    """The costs as edited, nested actual then predicted; None if cancelled."""
    labels = labels[:MOST_CLASSES]
    advice = "What does each mistake cost? Rows are the actual class, columns the predicted one."
    values = [
        [(costs or {}).get(actual, {}).get(other, float(actual != other)) for other in labels] for actual in labels
    ]
    grid = _ask_grid(parent, "Costs", advice, labels, [f"predicted {name}" for name in labels], values, decimals=6)
    if grid is None:
        return None
    return {
        actual: {other: cost for other, cost in zip(labels, line, strict=True) if other != actual or cost}
        for actual, line in zip(labels, grid, strict=True)
    }


def ask_counts(parent: QWidget, labels: Sequence[str], counts: Mapping[str, int] | None) -> dict[str, int] | None:
    """The rows wanted per class, for the classes that are to change; None if cancelled."""
    labels = labels[:MOST_CLASSES]
    advice = "How many training rows should each class have? 0 leaves a class as it is."
    values = [[float((counts or {}).get(name, 0))] for name in labels]
    grid = _ask_grid(parent, "Rows per class", advice, labels, ["rows"], values, decimals=0)
    return None if grid is None else {name: int(rows) for name, (rows,) in zip(labels, grid, strict=True) if rows}


def _ask_grid(
    parent: QWidget,
    title: str,
    advice: str,
    rows: Sequence[str],
    columns: Sequence[str],
    values: list[list[float]],
    decimals: int,
) -> list[list[float]] | None:
    table = named(QTableWidget(len(rows), len(columns)), title)
    table.setTabKeyNavigation(False)
    table.setVerticalHeaderLabels(list(rows))
    table.setHorizontalHeaderLabels(list(columns))
    table.horizontalHeader().setMinimumSectionSize(110)
    table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
    fields = [[NumberField(decimals=decimals, maximum=1e9) for _ in columns] for _ in rows]
    for down, line in enumerate(fields):
        for across, field in enumerate(line):
            field.setValue(values[down][across])
            field.setAccessibleName(f"{rows[down]}, {columns[across]}")
            field.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
            table.setCellWidget(down, across, field)
    dialog = FormDialog(parent, title, column(label(advice, "muted", wrap=True), table))
    dialog.resize(min(220 + 130 * len(columns), 900), min(170 + 32 * len(rows), 560))
    return [[field.value() for field in line] for line in fields] if accepted(dialog) else None
