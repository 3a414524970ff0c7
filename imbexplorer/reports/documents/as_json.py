"""Results as plain JSON values. An undefined number is null."""

from __future__ import annotations

import math
from typing import Any

from ...evaluation.comparison import Comparison, against_baseline, decision_measure
from ...evaluation.measure import AVERAGES, Measure, confusion
from ...evaluation.ranks import rank_remedies
from ...evaluation.verdict import RANKING, verdicts
from ...scoring.metrics import overall_metrics, per_class_metrics
from ...study.results import Cell, Results


def results_json(results: Results) -> dict[str, Any]:
    study = results.study
    tests: dict[Cell, dict[str, Any]] = {}
    for name in study.by_name:
        for comparison in against_baseline(results, (decision_measure(results, name), RANKING), name):
            tests.setdefault(comparison.cell, {})[comparison.measure.metric] = _comparison(comparison)
    return {
        "results": [_cell(cell) | {"against_baseline": tests.get(cell)} for cell in results.cells],
        "cautions": [caution.text for caution in results.cautions],
        "verdicts": [{"dataset": found.dataset, "gain": found.gain, "text": found.text} for found in verdicts(results)],
        "ranks": _ranks(results),
        "protocol": str(study.protocol),
        "seed": study.seed,
        "versions": results.versions,
    }


def _cell(cell: Cell) -> dict[str, Any]:
    described = {**cell.names, **_scores(cell), "seconds": cell.seconds}
    return described if cell.leaky is None else described | {"leaky": _scores(cell.leaky)}


def _scores(cell: Cell) -> dict[str, Any]:
    holdout = cell.holdout
    facts: dict[str, Any] = {
        "error": cell.error,
        "notes": list(cell.notes),
        "labels": list(holdout.labels),
        "minority": holdout.minority if holdout.labels else None,
        "optimistic": holdout.optimistic,
    }
    if cell.error is not None:
        return facts | dict.fromkeys(("confusion", *overall_metrics(), "majority_accuracy", "per_class", *AVERAGES))

    def by_class(**whose: Any) -> dict[str, float | None]:
        return {metric: _number(Measure(metric, **whose).pooled(cell)) for metric in per_class_metrics()}

    return {
        **facts,
        "confusion": [[int(n) if n.is_integer() else n for n in row] for row in confusion(cell).tolist()],
        **{metric: _number(Measure(metric).pooled(cell)) for metric in overall_metrics()},
        "majority_accuracy": holdout.majority_accuracy,
        "per_class": {label: by_class(label=label) for label in holdout.labels},
        **{str(average): by_class(average=average) for average in AVERAGES},
        "training_rows": {"before": cell.counts_before.tolist(), "after": cell.counts_after.tolist()},
    }


def _comparison(comparison: Comparison) -> dict[str, Any]:
    return {
        "classifier": comparison.reference.classifier,
        "difference": _number(comparison.difference),
        "p": _number(comparison.p),
        "p_holm": _number(comparison.adjusted_p),
        "untested": comparison.untested or None,
    }


def _ranks(results: Results) -> dict[str, Any] | None:
    measure = decision_measure(results)
    ranking = rank_remedies(results, measure)
    if ranking is None:
        return None
    return {
        "metric": measure.metric,
        "mean_ranks": dict(zip(ranking.remedies, ranking.mean_ranks.tolist(), strict=True)),
        "chi_square": ranking.statistic,
        "p": ranking.p,
        "critical_difference": ranking.critical_difference,
    }


def _number(value: float) -> float | None:
    return value if math.isfinite(value) else None
