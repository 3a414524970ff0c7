"""Why a score is `?`."""

import math
from collections.abc import Iterable, Sequence

from ...core.wording import listed
from ...evaluation.measure import Measure, confusion
from ...scoring.metrics import ScoreMetric
from ...study.results import Cell


def undefined_notes(cells: Sequence[Cell], measures: Iterable[Measure]) -> list[str]:
    """One for each reason, with the metrics that it leaves undefined."""
    metrics: dict[str, dict[str, None]] = {}
    for measure in measures:
        for cell in cells:
            if (
                cell.error is None
                and measure.label in (None, *cell.holdout.labels)
                and math.isnan(measure.pooled(cell))
            ):
                metrics.setdefault(_reason(cell, measure), {})[measure.entry.noun] = None
    return [
        f"? means that {listed(list(nouns), len(nouns))} {'is' if len(nouns) == 1 else 'are'} undefined, as {reason}."
        for reason, nouns in metrics.items()
    ]


def _reason(cell: Cell, measure: Measure) -> str:
    metric, holdout = measure.entry, cell.holdout
    if metric.needs_costs and holdout.costs is None:
        return "no costs were given"
    if isinstance(metric, ScoreMetric) and metric.needs_probabilities and not cell.probabilities:
        return "the model gives scores that rank the rows, and no probabilities"
    matrix, classes = confusion(cell), measure.classes(holdout)
    if not measure.average and not matrix[classes[0]].any():
        return f"no row of '{holdout.labels[classes[0]]}' was tested"
    if metric.undefined_when:
        missed = [j for j in classes if math.isnan(Measure(metric.name, holdout.labels[j]).pooled(cell))]
        names = listed([f"'{holdout.labels[j]}'" for j in missed])
        return f"the model never predicted {names}{' in at least one repeat' if len(holdout.fold) > 1 else ''}"
    return "only one class was tested"
