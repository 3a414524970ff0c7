"""Every table of a study. The class of interest leads, and accuracy stands beside always predicting the majority."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...core.wording import listed, number_text
from ...evaluation.comparison import cells_of, dataset_name, decision_measure
from ...evaluation.measure import AVERAGES, Measure
from ...evaluation.verdict import RANKING
from ...scoring.metrics import METRICS, available_metrics, per_class_metrics
from ...study.results import Cell, Results, cell_name
from .cell_labels import caution_of, cell_notes, key_fields, minority_of, name_columns, name_fields
from .cells import (
    LEADING,
    confusion_rows_table,
    confusion_table,
    fold_counts_table,
    minority_first,
    per_class_table,
)
from .comparisons import LEAKY_NOTE, comparison_table, datasets_table, leak_table, leaky_twin
from .headings import class_groups, measure_tips, method_field
from .table import Field, Table
from .tuning import tuning_table
from .undefined import undefined_notes

__all__ = [
    "classifier_table",
    "comparison_table",
    "confusion_rows_table",
    "confusion_table",
    "datasets_table",
    "fold_counts_table",
    "leak_table",
    "per_class_table",
    "run_tables",
    "summary_table",
]

_BY_CLASSIFIER = ("precision", "recall", "f1")
_MAJORITY = "Accuracy of always predicting the largest class"


def summary_table(results: Results, *, full: bool = False, measures: Sequence[Measure] = ()) -> Table:
    """One row for each cell. `full` adds the data set, every metric, class and average, leaky rows and notes."""
    minority = minority_of(results.cells)
    has_costs = any(cell.holdout.costs is not None for cell in results.cells)
    available = available_metrics(has_costs, results.study.questions.budget is not None)
    asked = [metric.name for metric in available if metric.needs_costs or metric.needs_budget]
    measures = measures or [Measure(metric) for metric in (*LEADING, *asked, "accuracy")]
    further = [Measure(metric.name) for metric in available if Measure(metric.name) not in measures]
    further += [Measure(metric, average=average) for average in AVERAGES for metric in per_class_metrics()]
    labels = dict.fromkeys(label for cell in results.cells for label in cell.holdout.labels if label != minority)
    further += [Measure(metric, label) for label in labels for metric in _BY_CLASSIFIER]
    names = ("Data set", "Remedy", "Classifier", "Minority") if full else name_columns(results)
    columns = [*names, *(measure.title(minority) for measure in measures)]
    columns += [_MAJORITY, *(measure.title(minority) for measure in further), "Notes", "Name"] if full else []
    rows = []
    for honest in results.cells:
        for cell in filter(None, (honest, honest.leaky if full else None)):
            if not full:
                row = [*name_fields(results, cell), *_numbers(cell, measures)]
            else:
                remark = "" if cell is honest else " (leaky)"
                cautions = (caution.text for caution in honest.holdout.cautions)
                remarks = (*cautions, *cell.notes, *([f"Failed: {cell.error}"] if cell.error else []))
                row = [*key_fields(results, honest, remark), Field.label(cell.holdout.minority)]
                row += _numbers(cell, measures)
                row.append(Field.number(math.nan if cell.error else cell.holdout.majority_accuracy))
                row += [*_numbers(cell, further), Field.label(" ".join(remarks)), Field.label(cell_name(cell) + remark)]
            rows.append(_of_cell(row, honest, cell))
    notes = _majority_notes(results.succeeded)
    notes += [LEAKY_NOTE] if full and any(cell.leaky for cell in results.cells) else []
    notes += undefined_notes(results.cells, [*measures, *further] if full else measures)
    notes += [] if full else cell_notes(results.cells)
    title, tips = f"All results, {results.study.protocol}", measure_tips(measures, minority)
    keys, groups = {_MAJORITY: "Always majority"}, class_groups(measures, minority)
    return Table(title, columns, rows, notes, len(names), caution_of(results.cells), tips, keys, groups)


def _majority_notes(cells: Sequence[Cell]) -> list[str]:
    accuracies = {cell.dataset: number_text(cell.holdout.majority_accuracy) for cell in cells}
    parts = [f"{accuracy} on {name}" if len(accuracies) > 1 else accuracy for name, accuracy in accuracies.items()]
    return [f"Always predicting the largest class has an accuracy of {listed(parts, len(parts))}."] if parts else []


def classifier_table(results: Results, remedy: str, dataset: str | None = None) -> Table:
    """One row for each classifier under one remedy: the layout of many papers."""
    name = dataset_name(results, dataset)
    cells = [cell for cell in results.cells if (cell.dataset, cell.remedy) == (name, remedy)]
    title = f"{results.study.name_of(remedy).title} on {name}, by classifier"
    if not cells:
        return Table(title, ("Classifier",), [], ["This remedy has no result yet."])
    holdout = cells[0].holdout
    measures = [
        Measure(metric, holdout.labels[label]) for label in minority_first(holdout) for metric in _BY_CLASSIFIER
    ]
    measures += [Measure(metric, average=average) for average in AVERAGES for metric in _BY_CLASSIFIER]
    measures.append(Measure("accuracy"))
    columns = ["Classifier", *(m.title() for m in measures)]
    notes, tips = _majority_notes(cells), measure_tips(measures, holdout.minority)
    rows = []
    for honest in cells:
        for cell in filter(None, (honest, leaky_twin(honest))):
            row = [
                method_field(results.study, honest.classifier, "" if cell is honest else " (leaky)"),
                *_numbers(cell, measures),
            ]
            rows.append(_of_cell(row, honest, cell))
    notes += undefined_notes(cells, measures)
    if any(map(leaky_twin, cells)):
        notes.append(LEAKY_NOTE)
    groups = class_groups(measures, holdout.minority)
    return Table(title, columns, rows, notes + cell_notes(cells), caution=caution_of(cells), tips=tips, groups=groups)


def classes_table(results: Results) -> Table:
    """One row for each class of each cell."""
    names = (*name_columns(results), "Class")
    rows = []
    for cell in results.succeeded:
        for label in (cell.holdout.labels[index] for index in minority_first(cell.holdout)):
            numbers = _numbers(cell, [Measure(metric, label) for metric in _BY_CLASSIFIER])
            rows.append([*name_fields(results, cell), Field.label(label), *numbers])
    columns = (*names, *(METRICS[metric].title for metric in _BY_CLASSIFIER))
    labels = dict.fromkeys(label for cell in results.succeeded for label in cell.holdout.labels)
    notes = undefined_notes(results.cells, (Measure(metric, label) for label in labels for metric in _BY_CLASSIFIER))
    return Table("Every class", columns, rows, notes, len(names), caution_of(results.succeeded))


def class_columns_table(results: Results, dataset: str) -> Table:
    """One row for each cell, and columns for each class."""
    cells = cells_of(results, dataset)
    holdout = cells[0].holdout
    measures = [Measure(metric, holdout.labels[j]) for j in minority_first(holdout) for metric in _BY_CLASSIFIER]
    rows = [[*key_fields(results, cell)[1:], *_numbers(cell, measures)] for cell in cells]
    return Table(
        f"Precision, recall and F-measure of every class on {dataset}",
        ("Remedy", "Classifier", *(measure.title() for measure in measures)),
        rows,
        undefined_notes(cells, measures),
        2,
        caution_of(cells),
        groups=class_groups(measures, holdout.minority),
    )


def run_tables(results: Results) -> list[Table]:
    """The few tables that sum up a run. They are cheap to compute, even on large data."""
    tables = [summary_table(results)]
    if any(len(cell.holdout.labels) > 2 for cell in results.succeeded):
        tables.append(classes_table(results))
    if (tuned := tuning_table(results)).rows:
        tables.append(tuned)
    return [*tables, *comparing_tables(results)]


def comparing_tables(results: Results) -> Iterator[Table]:
    """What the verdict rests on."""
    if len(results.study.remedies) > 1:
        for name in results.study.by_name:
            if cells_of(results, name):
                yield comparison_table(results, decision_measure(results, name), name)
                yield comparison_table(results, RANKING, name)
        if len(results.study.datasets) > 1:
            yield datasets_table(results, decision_measure(results))
    if any(cell.leaky for cell in results.cells):
        yield leak_table(results)


def _numbers(cell: Cell, measures: Sequence[Measure]) -> list[Field]:
    if cell.error is not None:
        return [Field(math.nan, "" if j else "failed", tone="error", tip=cell.error) for j in range(len(measures))]
    labels = (None, *cell.holdout.labels)  # A class may belong to another of the study's data sets.
    return [Field.number(each.pooled(cell)) if each.label in labels else Field(math.nan, "") for each in measures]


def _of_cell(row: Sequence[Field], honest: Cell, shown: Cell) -> list[Field]:
    return [replace(field, key=honest.key, tone=field.tone if shown is honest else "leaky") for field in row]
