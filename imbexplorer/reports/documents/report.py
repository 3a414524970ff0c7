"""What a report holds, whatever its format."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ...core.cautions import Caution
from ...core.errors import StudyError
from ...evaluation.comparison import cells_of, decision_measure
from ...evaluation.verdict import NO_VERDICT, RANKING, Verdict, verdict, why_no_verdict
from ...study.results import Cell, Results, cell_name
from ..figures.gallery import reported_views
from ..figures.view import Place, Selection, View
from ..tables.comparisons import dataset_label, key_fields
from ..tables.summary import (
    classifier_table,
    comparing_tables,
    comparison_table,
    confusion_table,
    datasets_table,
    leak_table,
    per_class_table,
    summary_table,
)
from ..tables.table import Field, Table
from ..tables.tuning import tuning_table
from .methods import data_table, methods_text, reproduction, versions_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_DETAILED_REMEDIES = 12


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class FigurePart:
    figure: Figure


Part = str | Code | Caution | Verdict | Table | FigurePart


@dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence[Part]


def report_title(results: Results) -> str:
    names = list(results.study.by_name)
    return f"Remedies for class imbalance: {names[0] if len(names) == 1 else f'{len(names)} data sets'}"


def sections(results: Results, *, figures: bool) -> list[Section]:
    """The answer first, then the evidence, then how it was found."""
    study, several = results.study, len(results.study.datasets) > 1

    def draw(place: Place, dataset: str | None = None) -> list[FigurePart]:
        return _figures(results, dataset, reported_views(results, place)) if figures else []

    found = [Section("Data", [data_table(results)])]
    if several:
        table = datasets_table(results, decision_measure(results))
        found.append(Section("Over all data sets", [table, *draw("all")]))
    for name in study.by_name:
        parts = list(_comparison(results, name))
        if several:
            found.append(Section(dataset_label(results, name), [*parts, *draw("each", name)]))
        else:
            found.insert(0, Section("Verdict", parts))
    summary = summary_table(results)
    found.append(Section(summary.title, [summary]))
    if (tuned := tuning_table(results)).rows:
        found.append(Section("Tuning", [tuned]))
    if any(cell.leaky for cell in results.cells):
        found.append(Section("Leak check", [leak_table(results)]))
    if not several:
        found.append(Section("Figures", draw("one")))
        detailed = study.remedies if len(study.remedies) <= _MOST_DETAILED_REMEDIES else ()
        tables = [classifier_table(results, remedy) for remedy in detailed]
        found.append(Section("By classifier", [table for table in tables if table.rows]))
        best = [table for cell in _telling_cells(results) for table in (per_class_table(cell), confusion_table(cell))]
        found.append(Section("The recommended result in detail", best))
    command = [Code(text) for text in reproduction(study)]
    found.append(Section("Methods", [methods_text(results), versions_text(results), *command]))
    return [section for section in found if section.parts]


def _comparison(results: Results, name: str) -> Iterator[Part]:
    yield from results.cautions_of(name)
    yield verdict(results, name) or f"{NO_VERDICT} {why_no_verdict(results.study)}"
    if cells_of(results, name):
        yield comparison_table(results, decision_measure(results, name), name)
        yield comparison_table(results, RANKING, name)


def _telling_cells(results: Results) -> list[Cell]:
    """The recommended cell, and the same classifier without a remedy."""
    found = verdict(results)
    best = found.recommended if found else decision_measure(results).best(cells_of(results))
    plain = best and results.cell(results.study.baseline or "", best.classifier)
    return list(dict.fromkeys(cell for cell in (best, plain) if cell is not None and cell.error is None))


def _figures(results: Results, dataset: str | None, views: Sequence[View]) -> list[FigurePart]:
    from ..figures.style import LIGHT

    measure = decision_measure(results, dataset)
    parts = []
    for view in views:
        cells = [cell for cell in view.suited(results) if dataset in (None, cell.dataset)]
        with suppress(StudyError):  # This study has nothing to show in that figure.
            chosen = Selection(results.study.datasets[0], results, measure.best(cells), measure)
            parts.append(FigurePart(view.build(chosen, LIGHT)))
    return parts


def main_figure(results: Results) -> Figure:
    views = reported_views(results, "all" if len(results.study.datasets) > 1 else "one")
    parts = _figures(results, None, views[:1])
    if not parts:
        raise StudyError("Every combination failed, so there is nothing to draw.")
    return parts[0].figure


def workbook_tables(results: Results) -> list[tuple[str, Table]]:
    """Every table, under a name short enough for a sheet."""
    study = results.study
    named = [("All results", summary_table(results, full=True))]
    named += [(table.title, table) for table in comparing_tables(results)]
    if (tuned := tuning_table(results)).rows:
        named.append((tuned.title, tuned))
    tables = (classifier_table(results, remedy, name) for name in study.by_name for remedy in study.remedies)
    named += [(table.title, table) for table in tables if table.rows]
    named += [("By class", _stacked(results, per_class_table)), ("Confusion", _stacked(results, _confusion_counts))]
    texts = [("Caution", caution.text) for caution in results.cautions]
    texts += [(f"Verdict: {name}", found.text) for name in study.by_name if (found := verdict(results, name))]
    texts += [("Methods", methods_text(results)), ("Software", versions_text(results))]
    texts += [("Command", text) for text in reproduction(study)]
    about = Table("Verdict and methods", ("Topic", "Text"), [list(map(Field.label, row)) for row in texts])
    return [*named, ("Data", data_table(results)), (about.title, about)]


def _stacked(results: Results, table_of: Callable[[Cell], Table]) -> Table:
    """One table for all cells, as pivot tables want it."""
    tables = [(cell, table_of(cell)) for cell in results.cells]
    rows = [[*key_fields(results, cell), *row] for cell, table in tables for row in table.rows]
    cell, first = tables[0]
    title = first.title.partition(f": {cell_name(cell)}")[0]
    caution = first.caution if all(table.caution for _, table in tables) else ""
    columns = ("Data set", "Remedy", "Classifier", *first.columns)
    return Table(f"{title}, all results", columns, rows, label_columns=4, caution=caution)


def _confusion_counts(cell: Cell) -> Table:
    matrix = confusion_table(cell)
    rows = [
        [row[0], Field.label(label), count]
        for row in matrix.rows
        for label, count in zip(cell.holdout.labels, row[1:], strict=True)
        if count.value or len(row) <= 20
    ]
    return replace(matrix, columns=("Actual", "Predicted", "Rows"), rows=rows)
