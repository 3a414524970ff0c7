"""What the predictions file adds, so that the answers to the analyst's questions can be recounted from it."""

from typing import Any

from ..evaluation.amounts import amounts_of, loss_risks, risks_of
from ..study.results import Cell


def question_columns(cell: Cell, repeat: int = 0) -> dict[str, Any]:
    holdout, reading = cell.holdout, cell.holdout.reading
    has_risks = reading.prevalence is not None or reading.subgroups is not None
    columns = {
        "weight": holdout.weights,
        "risk": risks_of(cell)[repeat] if has_risks else None,
        "amount": reading.amounts,
        "expected_loss": None if reading.amounts is None else loss_risks(cell)[repeat] * amounts_of(holdout),
        "subgroup": reading.subgroups,
        "time": reading.times,
    }
    return {name: values for name, values in columns.items() if values is not None}
