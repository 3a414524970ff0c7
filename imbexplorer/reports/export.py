"""Saving tables, figures, predictions and whole studies. A file's suffix picks its format."""

from __future__ import annotations

import io
import json
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..core.errors import DataError, StudyError
from ..core.files import atomic_write
from ..core.references import bibtex
from ..data.io.spreadsheet import write_csv
from ..study.results import Cell, Results
from .documents.as_json import results_json
from .documents.contents import Contents
from .documents.methods import methods_section
from .documents.parts import Document, TablePart
from .documents.rendering import DOCUMENT_SUFFIXES, WITH_FIGURES, document_bytes
from .documents.report import main_figure, report
from .documents.weka_text import weka_text
from .documents.workbook import study_sheets, write_workbook
from .question_columns import question_columns
from .tables.markup import clipboard_html, one_line
from .tables.summary import summary_table
from .tables.table import Field, Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TABLE_SUFFIXES = (".xlsx", ".docx", ".csv", ".tex", ".md")
FIGURE_SUFFIXES = (".png", ".svg", ".pdf")
CHOOSABLE_SUFFIXES = (*DOCUMENT_SUFFIXES, ".xlsx", ".png", ".svg")  # Those that `Contents` applies to.
EXPORT_SUFFIXES = (".html", ".pdf", ".docx", ".xlsx", ".csv", ".tex", ".md", ".json", ".txt", ".bib", ".png", ".svg")


def save_table(table: Table, path: str | Path) -> None:
    suffix = _suffix(path, TABLE_SUFFIXES, "a table")
    with atomic_write(path) as stream:
        if suffix == ".csv":
            write_csv(table.frame(), stream)
        elif suffix == ".xlsx":
            write_workbook({"Table": table}, stream)
        else:
            label = "-".join(re.findall("[a-z0-9]+", table.title.lower())) or "results"
            stream.write(document_bytes(Document("", [TablePart(table, 1, label)]), suffix))


def clipboard(table: Table) -> tuple[str, str]:
    """The table as it reads, with its headers and notes: tab-separated text and HTML."""
    rows = [[Field.label(one_line(field.full_text)) for field in row] for row in table.rows]
    text = io.BytesIO()
    write_csv(
        replace(table, columns=list(map(one_line, table.columns)), rows=rows).frame(named=True), text, separator="\t"
    )
    if table.notes:
        text.write(b"\n")
        write_csv(pd.DataFrame(columns=[one_line(" ".join(["Note.", *table.notes]))]), text, separator="\t")
    return text.getvalue().decode(), clipboard_html(table)


def save_figure(figure: Figure, path: str | Path) -> None:
    from .figures.style import figure_bytes

    suffix = _suffix(path, FIGURE_SUFFIXES, "a figure")
    with atomic_write(path) as stream:
        stream.write(figure_bytes(figure, suffix))


def save_predictions(results: Results, path: str | Path) -> None:
    """Every tested row of every honest cell, as CSV. `row` counts from 1 in the data set, or in the test file."""
    _suffix(path, (".csv",), "predictions")
    cells = results.succeeded
    labels = list(dict.fromkeys(label for cell in results.cells for label in cell.holdout.labels))
    columns = ["dataset", "remedy", "classifier", "repeat", "fold", "row", "actual", "predicted"]
    columns += [f"score:{label}" for label in labels]
    columns += dict.fromkeys(name for cell in cells for name in question_columns(cell))
    if any(cell.holdout.cautions for cell in cells):
        columns.append("caution")
    with atomic_write(path) as stream:
        write_csv(pd.DataFrame(columns=columns), stream)
        for cell in cells:
            for repeat in range(len(cell.predicted)):
                write_csv(_predictions(cell, repeat).reindex(columns=columns), stream, header=False)


def _predictions(cell: Cell, repeat: int) -> pd.DataFrame:
    holdout = cell.holdout
    first = np.zeros(len(holdout.actual), np.int8)
    constants = cell.names | {"caution": cell.holdout.marks}
    columns = {
        **{name: pd.Categorical.from_codes(first, [text]) for name, text in constants.items()},
        "repeat": repeat + 1,
        "fold": holdout.fold[repeat].astype(np.int64) + 1,
        "row": holdout.positions.astype(np.int64) + 1,
        "actual": pd.Categorical.from_codes(holdout.actual, holdout.labels),
        "predicted": pd.Categorical.from_codes(cell.predicted[repeat], holdout.labels),
        **{f"score:{label}": cell.scores[repeat, :, j] for j, label in enumerate(holdout.labels)},
        **question_columns(cell, repeat),
    }
    return pd.DataFrame(columns)


def export(results: Results, path: str | Path, contents: Contents | None = None) -> None:
    """Save a study's results; docs/exports.md says what each format holds."""
    suffix = _suffix(path, EXPORT_SUFFIXES, "results")
    if not results.cells:
        raise StudyError("There are no results to save yet.")
    contents = contents or Contents()
    with atomic_write(path) as stream:
        if suffix == ".csv":
            write_csv(summary_table(results, full=True).frame(), stream)
        elif suffix == ".json":
            stream.write(json.dumps(results_json(results), indent=2, ensure_ascii=False).encode() + b"\n")
        elif suffix == ".txt":
            stream.write("\n\n".join(weka_text(results, cell) for cell in results.cells).encode())
        elif suffix == ".bib":
            if not results.succeeded:
                raise StudyError("Every combination failed, so there is nothing to cite.")
            stream.write(bibtex(methods_section(results).references).encode())
        elif suffix == ".xlsx":
            write_workbook(study_sheets(results, contents), stream)
        elif suffix in DOCUMENT_SUFFIXES:
            contents = contents if suffix in WITH_FIGURES else replace(contents, figures=())
            stream.write(document_bytes(report(results, contents), suffix))
        else:
            from .figures.style import figure_bytes

            stream.write(figure_bytes(main_figure(results, contents), suffix))


def _suffix(path: str | Path, known: Sequence[str], what: str) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in known:
        raise DataError(f"Cannot save {what} as {Path(path).name}: end the name with {', '.join(known)}.")
    return suffix
