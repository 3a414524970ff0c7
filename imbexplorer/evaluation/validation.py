"""What a model carries from testing: the scores of its pipeline on held-out rows, and the risks that those imply."""

from dataclasses import replace

import numpy as np

from ..core.errors import StudyError
from ..core.wording import counted, number_text
from ..data.formats import shown
from ..pipeline.risk import RiskScale, risk_text
from ..pipeline.trained import TrainedModel, Validation
from ..study.protocol import Protocol
from ..study.results import Cell, Results
from ..study.runner import run_study
from ..study.study import CellKey, Study
from ..study.training import train
from .comparison import judging_measure
from .measure import Measure

_CARRIED = ("recall", "precision", "balanced_accuracy", "average_precision", "roc_auc")
_LARGE_DATA = 20_000  # Rows from which three folds test enough.


def train_tested(results: Results, cell: Cell) -> TrainedModel:
    return train(results.study, cell.key, validation_of(results, cell))


def cross_validated(study: Study, key: CellKey, positive: str) -> Validation | None:
    """For a model that no study has tested. None if there are too few rows.

    The class of interest is given, because its default depends on the number of folds. That must not change the tuning.
    """
    rows = sum(study.by_name[key.dataset].class_counts.values())
    folds = 3 if rows >= _LARGE_DATA else max(2, min(study.protocol.folds, rows))
    protocol = Protocol(folds=folds, time=study.protocol.time)
    tune_by = study.conditions.tune_by or judging_measure(study, key.dataset).metric
    tested = replace(study, protocol=protocol, positive=positive, tune_by=tune_by, leak_check=False)
    try:
        results = run_study(tested, jobs=1)
    except StudyError:
        return None
    return validation_of(results, results.cells[0])


def validation_of(results: Results, cell: Cell) -> Validation | None:
    if cell.error is not None:
        return None
    holdout = cell.holdout
    scores = {measure.title(holdout.minority): measure.pooled(cell) for measure in map(Measure, _CARRIED)}
    protocol = f"{results.study.protocol} ({holdout.marks})" if holdout.marks else str(results.study.protocol)
    hit, weights = holdout.is_of_interest, holdout.as_tested.row_weights
    scale = RiskScale.fit(cell.scores[0, :, holdout.positive], hit, weights, cell.probabilities)
    summary = f"Tested on {counted(len(hit), 'held-out row')}, by {protocol}"
    if scale is not None:
        scale = scale.shifted(holdout.reading.odds_factor)
        summary += f", {_performance(cell, float(np.average(hit, weights=holdout.weights)))}"
    return Validation(protocol, scores, f"{summary}.", scale, holdout.reading.prevalence)


def _percent(share: float) -> str:
    """Only all rows read as 100%."""
    return f"{share:.0%}" if share in (0, 1) else risk_text(share)


def _performance(cell: Cell, share: float) -> str:
    recall, precision, roc_auc = (Measure(name).pooled(cell) for name in ("recall", "precision", "roc_auc"))
    label, overall = shown(cell.holdout.minority), f"{risk_text(share)} of all rows"
    decisions = (
        f"the model flagged no row as {label}, which {overall} were"
        if np.isnan(precision)
        else f"the model found {_percent(recall)} of the {label} rows; {_percent(precision)} of those it flagged "
        f"were {label}, against {overall}"
    )
    return f"{decisions}. ROC AUC {number_text(roc_auc)}, where 0.5 is chance"
