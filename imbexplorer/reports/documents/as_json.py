"""Results as plain JSON values. An undefined number is null."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from ...data.arrow import each
from ...evaluation.comparison import Comparison, against_baseline, decision_measure
from ...evaluation.measure import AVERAGES, Measure, confusion
from ...evaluation.ranks import rank_remedies
from ...evaluation.row_test import score_interval
from ...evaluation.verdict import Verdict, verdicts
from ...scoring.metrics import overall_metrics, per_class_metrics
from ...study.results import Cell, Results
from .answers_json import answers_json

# These get intervals, beside the metric that the verdict goes by.
_WITH_INTERVALS = ("balanced_accuracy", "recall", "precision", "f1", "g_mean", "mcc", "roc_auc", "average_precision")


def results_json(results: Results) -> dict[str, Any]:
    study = results.study
    with_intervals = tuple(map(Measure, _WITH_INTERVALS))
    measures = {name: dict.fromkeys((decision_measure(results, name), *with_intervals)) for name in study.by_name}
    described = each(lambda cell: _cell(cell, measures[cell.dataset]), results.cells, max(map(len, study.datasets)))
    tests: dict[Cell, dict[str, Any]] = {}
    for name in study.by_name:
        for measure in measures[name]:
            for comparison in against_baseline(results, measure, name):
                tests.setdefault(comparison.cell, {})[measure.metric] = _comparison(comparison)
    return {
        "results": [
            facts | {"against_baseline": tests.get(cell)} | answers_json(results, cell)
            for cell, facts in zip(results.cells, described, strict=True)
        ],
        "cautions": [caution.text for caution in results.cautions],
        "verdicts": [_verdict(found, results) for found in verdicts(results)],
        "ranks": _ranks(results),
        "protocol": str(study.protocol),
        "seed": study.seed,
        "versions": results.versions,
    }


def _cell(cell: Cell, measures: Iterable[Measure]) -> dict[str, Any]:
    described = {**cell.names, **_scores(cell), "seconds": cell.seconds}
    if cell.tuned:
        described["tuned"] = [asdict(option) | {"wins": option.wins} for option in cell.tuned]
    if cell.leaky is not None:
        described["leaky"] = _scores(cell.leaky)
    if cell.error is not None:
        return described | {"intervals": None}
    return described | {"intervals": {each.metric: _interval(*score_interval(cell, each)) for each in measures}}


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
        **_interval(comparison.low, comparison.high),
        "p": _number(comparison.p),
        "p_adjusted": _number(comparison.adjusted_p),
        "untested": comparison.untested or None,
    }


def _interval(low: float, high: float) -> dict[str, float | None]:
    return {"low": _number(low), "high": _number(high)}


def _verdict(found: Verdict, results: Results) -> dict[str, Any]:
    return {
        "dataset": found.dataset,
        "outcome": found.outcome,
        "gain": found.gain,
        "metric": decision_measure(results, found.dataset).metric,
        "recommended": None if found.outcome == "withheld" else found.recommended.names,
        "text": found.text,
        "why": list(found.why),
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
        "against_baseline": {
            remedy: record._asdict() for remedy, record in ranking.records(results.study.baseline).items()
        },
    }


def _number(value: float) -> float | None:
    return value if math.isfinite(value) else None
