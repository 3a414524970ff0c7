"""When it pays to repeat a cross-validation."""

from __future__ import annotations

from ..learning.inputs import shape_of
from .estimates import estimate_seconds
from .study import Study

SUGGESTED_REPEATS = 3  # More add little: what doubt remains is in the rows.
_FEW_MINORITY_ROWS = 500
_MOST_ADDED_SECONDS = 20  # Of work on one core.


def suggested_repeats(study: Study) -> int | None:
    """More repeats, where the luck of the folds blurs the verdict and repeating is quick; otherwise None."""
    protocol = study.protocol
    if protocol.kind != "cv" or protocol.time is not None:
        return None
    if protocol.repeats > 1 or study.baseline is None or len(study.remedies) == 1:
        return None
    shapes = [shape_of(dataset) for dataset in study.datasets]
    blurred = any(shape.minority_rows < _FEW_MINORITY_ROWS and shape.rows > protocol.folds for shape in shapes)
    quick = estimate_seconds(study) * (SUGGESTED_REPEATS - 1) <= _MOST_ADDED_SECONDS
    return SUGGESTED_REPEATS if blurred and quick else None
