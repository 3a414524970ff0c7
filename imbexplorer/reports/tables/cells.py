"""Tables about one cell of a study."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ...core.arrays import Array
from ...core.wording import count_text, counted, interval_text, number_text
from ...evaluation.measure import AVERAGES, Measure, confusion, pooled
from ...evaluation.row_counts import population
from ...evaluation.row_test import score_interval
from ...evaluation.threshold import ThresholdSweep
from ...scoring.metrics import METRICS, per_class_metrics
from ...study.results import LEAKY, Cell, Holdout, Results, cell_name
from .headings import AVERAGE_TIPS, measure_tips
from .table import Field, Table
from .undefined import undefined_notes

if TYPE_CHECKING:
    from ...data.dataset import Dataset

LEADING = ("recall", "precision", "f1", "average_precision", "roc_auc", "balanced_accuracy", "g_mean", "mcc")
_MOST_LISTED_VALUES = 50_000


def minority_first(holdout: Holdout) -> list[int]:
    return sorted(range(len(holdout.labels)), key=lambda label: label != holdout.positive)


def counting_notes(holdout: Holdout) -> list[str]:
    notes = [f"Counts are means over {len(holdout.fold)} repeats."] if len(holdout.fold) > 1 else []
    if holdout.reading.prevalence is not None:
        return [*notes, f"Counts are of the {population(holdout)} that the tested ones stand for."]
    return notes + ([] if holdout.weights is None else ["Counts are sums of row weights."])


def per_class_table(cell: Cell) -> Table:
    metrics = per_class_metrics()
    columns = ("Class", "Rows", *(METRICS[metric].title for metric in metrics))
    if cell.error is not None:
        return _failed(cell, "By class", columns)
    holdout = cell.holdout
    support = confusion(cell).sum(axis=1)
    named: list[tuple[str, float, Any]] = [(holdout.labels[j], support[j], j) for j in minority_first(holdout)]
    named += [(f"{average.capitalize()} average", support.sum(), average) for average in AVERAGES]
    rows = [
        [
            Field(name, name, tip=AVERAGE_TIPS.get(of, f"The rows of class {name}.")),
            Field.count(size),
            *(Field.number(pooled(cell, metric, of)) for metric in metrics),
        ]
        for name, size, of in named
    ]
    overall = ", ".join(
        f"{name} {number_text(pooled(cell, metric))}"
        for name, metric in (("balanced accuracy", "balanced_accuracy"), ("G-mean", "g_mean"), ("MCC", "mcc"))
    )
    notes = [
        f"Overall: {overall}, accuracy {number_text(pooled(cell, 'accuracy'))} "
        f"(always predicting the majority: {number_text(holdout.majority_accuracy)}).",
        "Recall is also the TP rate. The macro average counts classes alike; the weighted one counts rows alike.",
        *undefined_notes([cell], (Measure(metric, label) for label in holdout.labels for metric in metrics)),
    ]
    tips = {METRICS[metric].title: METRICS[metric].help for metric in metrics}
    return Table(f"By class: {cell_name(cell)}", columns, rows, notes, caution=cell.holdout.marks, tips=tips)


def scores_table(cell: Cell) -> Table:
    """The few scores that sum a cell up."""
    measures, minority = [Measure(metric) for metric in (*LEADING, "accuracy")], cell.holdout.minority
    rows = [
        [Field(m.title(minority), m.entry.title, tip=tip), Field.number(m.pooled(cell)), _interval_field(cell, m)]
        for m, tip in zip(measures, measure_tips(measures, minority).values(), strict=True)
    ]
    notes = [f"The first {sum(m.entry.per_class for m in measures)} are of class {minority}."]
    notes += undefined_notes([cell], measures)
    meaning = {"Score": "On rows that the model had not seen."}
    meaning["95% interval"] = "Where the score on new rows like these is likely to lie."
    return Table(
        f"Scores: {cell_name(cell)}", ("Metric", *meaning), rows, notes, caution=cell.holdout.marks, tips=meaning
    )


def _interval_field(cell: Cell, measure: Measure) -> Field:
    low, high = score_interval(cell, measure)
    text = "?" if np.isnan(low) else interval_text(low, high)
    return Field(text, text, extras={"low": low, "high": high})


def confusion_table(cell: Cell) -> Table:
    """Row i, column j + 1 holds the rows of label i that were predicted as label j."""
    if cell.error is not None:
        return _failed(cell, "Confusion matrix", ("Actual",))
    title = f"Confusion matrix: {cell_name(cell)}"
    return _matrix_table(title, cell.holdout.labels, confusion(cell), cell.holdout, cell.holdout.marks)


def _matrix_table(title: str, labels: Sequence[str], matrix: Array, holdout: Holdout, caution: str) -> Table:
    rows = [
        [Field.label(label), *(_confusion_field(count, counts.sum(), i == j) for j, count in enumerate(counts))]
        for i, (label, counts) in enumerate(zip(labels, matrix, strict=True))
    ]
    tips = {f"Predicted {label}": f"The rows that the model took for {label}." for label in labels}
    notes = ["Bold: predicted correctly.", *counting_notes(holdout)]
    groups = {heading: ("Predicted", label) for heading, label in zip(tips, labels, strict=True)}
    return Table(title, ["Actual", *tips], rows, notes, caution=caution, tips=tips, groups=groups)


def _confusion_field(count: float, total: float, correct: bool) -> Field:
    tip = f"{count_text(100 * count / total)}% of the class" if total else ""
    plain = Field.count(count)
    return Field(plain.value, plain.text, bold=correct, tip=tip)


def fold_counts_table(cell: Cell) -> Table:
    holdout, order = cell.holdout, minority_first(cell.holdout)
    places = ("Repeat", "Fold") if len(holdout.fold) > 1 else ("Fold",)
    stages = {
        f"{holdout.labels[label]} {stage}": f"Training rows of class {holdout.labels[label]}, {stage} the remedy."
        for label in order
        for stage in ("before", "after")
    }
    columns = (*places, *stages, "Tested")
    if cell.error is not None:
        return _failed(cell, "Training rows", columns)
    tested = [np.bincount(folds, minlength=holdout.train_sizes.shape[1]).tolist() for folds in holdout.fold]
    counts = np.stack([cell.counts_before, cell.counts_after], axis=-1)[:, :, order]
    rows = [
        [Field.count(n) for n in (*(r + 1, fold + 1)[-len(places) :], *counts[r, fold].ravel(), tested[r][fold])]
        for r, fold in np.ndindex(holdout.train_sizes.shape)
    ]
    notes = ["Training rows before and after the remedy."]
    notes += [] if holdout.optimistic else ["Tested rows are never resampled, so the result's totals do not change."]
    return Table(
        f"Training rows: {cell_name(cell)}", columns, rows, notes, len(places), cell.holdout.as_tested.marks, stages
    )


def likeliest_mistake(cell: Cell) -> int:
    """The class that rows of the class of interest are most often taken for; their own if they never are."""
    positive = cell.holdout.positive
    counts = np.bincount(cell.predicted[0][cell.holdout.actual == positive], minlength=positive + 1)
    counts[positive] = 0
    return int(counts.argmax()) if counts.any() else positive


def tested_rows(results: Results, cell: Cell) -> Dataset:
    """The data that the holdout's positions point into."""
    test = results.study.protocol.test
    return results.study.by_name[cell.dataset] if test is None else test


def confusion_rows_table(results: Results, cell: Cell, actual: int, predicted: int) -> Table:
    """The rows behind one count of the confusion matrix, the most confident first."""
    holdout = cell.holdout
    title = f"Actual {holdout.labels[actual]}, predicted {holdout.labels[predicted]}: {cell_name(cell)}"
    columns = ("Row", "Fold", f"Score for {holdout.labels[predicted]}")
    if cell.error is not None:
        return _failed(cell, "Rows", columns)
    if any(cell is honest.leaky for honest in results.cells):
        return Table(title, columns, [], ["A leak check tests resampled rows, which are not in your data."], 1, LEAKY)
    found = np.flatnonzero((holdout.actual == actual) & (cell.predicted[0] == predicted))
    found = found[np.argsort(-cell.scores[0, found, predicted], kind="stable")]
    frame = tested_rows(results, cell).frame
    shown = found[: max(20, _MOST_LISTED_VALUES // frame.shape[1])]
    picked = frame.iloc[holdout.positions[shown]]
    rows = [
        [
            Field.count(holdout.positions[row] + 1),
            Field.count(holdout.fold[0, row] + 1),
            Field.number(cell.scores[0, row, predicted]),
            *map(data_field, values),
        ]
        for row, values in zip(shown, picked.astype(object).to_numpy(), strict=True)
    ]
    notes = [counted(len(found), "row") + (" in the first repeat." if len(holdout.fold) > 1 else ".")]
    if len(shown) < len(found):
        notes.append(f"The {len(shown):,} with the highest scores are listed; the predictions file has all.")
    tips = dict.fromkeys(frame.columns, "An attribute of your data.")
    tips[columns[-1]] = "The higher, the surer the model was."
    return Table(title, (*columns, *frame.columns), rows, notes, caution=cell.holdout.marks, tips=tips)


def data_field(value: Any) -> Field:
    """A value of a data set's row."""
    if value != value:  # NaN or NaT.
        return Field(np.nan, "?")
    return Field(value, f"{value:.15g}") if isinstance(value, float | int) else Field.label(str(value))


def threshold_table(sweep: ThresholdSweep, threshold: float) -> Table:
    names, matrix = (sweep.name, sweep.rest_name), sweep.confusions(np.array([threshold]))[0]
    title = f"Confusion matrix at threshold {threshold:.4g}: {cell_name(sweep.cell)}"
    caution = ", ".join(filter(None, ["exploratory", sweep.cell.holdout.marks]))
    return _matrix_table(title, names, matrix, sweep.cell.holdout, caution)


def threshold_summary(sweep: ThresholdSweep, threshold: float) -> str:
    (found, missed), (alarms, _) = sweep.confusions(np.array([threshold]))[0]
    values = {name: number_text(each[0]) for name, each in sweep.metrics(np.array([threshold])).items()}
    return (
        f"Finds {count_text(found)} of {count_text(found + missed)}; false alarms: {count_text(alarms)}.\n"
        f"Recall {values['recall']}, precision {values['precision']}, F {values['f1']}.\n"
        f"Cost {count_text(sweep.cost(missed, alarms))} in all, {values['cost']} per row."
    )


def _failed(cell: Cell, title: str, columns: tuple[str, ...]) -> Table:
    return Table(f"{title}: {cell_name(cell)}", columns, [], [f"Failed: {cell.error}"])
