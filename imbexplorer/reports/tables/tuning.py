"""Which values won where options were tuned, and how often."""

from collections.abc import Sequence

from ...core.wording import listed
from ...scoring.metrics import METRICS
from ...study.results import Cell, Results
from .cell_labels import caution_of, key_fields
from .table import Field, Table

_TIPS = {
    "Option": "What was tuned.",
    "Tried": "The values to choose from. The first wins a tie.",
    "Chosen": "Each fold chooses anew, from its training rows alone.",
}


def tuning_method(cells: Sequence[Cell]) -> str:
    """Empty if nothing was tuned."""
    metrics = list(dict.fromkeys(METRICS[option.metric].noun for cell in cells for option in cell.tuned))
    if not metrics:
        return ""
    return (
        f"Tuned options were chosen within each training set, by {listed(metrics)}: every combination of values "
        "was tried in inner folds that refitted preparation, remedy and classifier. Test rows had no part in it."
    )


def tuning_table(results: Results) -> Table:
    """It has no rows if nothing was tuned."""
    cells = [cell for cell in results.succeeded if cell.tuned]
    first = 0 if len(results.study.datasets) > 1 else 1
    rows = [
        [*key_fields(results, cell)[first:], *map(Field.label, (each.title, ", ".join(each.tried), each.wins_text))]
        for cell in cells
        for each in cell.tuned
    ]
    columns = ("Data set", "Remedy", "Classifier", *_TIPS)[first:]
    return Table(
        "Tuned values", columns, rows, [tuning_method(cells)], 4 - first, caution_of(cells, as_in_file=True), _TIPS
    )
