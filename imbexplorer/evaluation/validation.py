"""A cell's scores, for a model of the same pipeline to carry."""

from ..pipeline.trained import Validation
from ..study.results import Cell, Results
from .measure import Measure

_CARRIED = ("recall", "precision", "balanced_accuracy", "average_precision", "roc_auc")


def validation_of(results: Results, cell: Cell) -> Validation | None:
    if cell.error is not None:
        return None
    scores = {measure.title(cell.holdout.minority): measure.pooled(cell) for measure in map(Measure, _CARRIED)}
    protocol, marks = str(results.study.protocol), cell.holdout.marks
    return Validation(f"{protocol} ({marks})" if marks else protocol, scores)
