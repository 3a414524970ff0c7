"""Tables as the sheets of a workbook."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import BinaryIO

import pandas as pd

from ...data.io.xlsx import write_xlsx
from ...evaluation.verdict import verdict
from ...study.results import Cell, Results, cell_name
from ..tables.cell_labels import key_fields
from ..tables.cells import confusion_table, per_class_table
from ..tables.summary import summary_table
from ..tables.table import Field, Table
from .contents import TABLES, Contents
from .methods import methods_section, reproduction

_SHEET_NAME = re.compile(r"[^\[\]:*?/\\\x00-\x1f']{1,31}")  # What Excel allows.
_FIRST = ("differences", "scores")
_IN_LONG_FORM = ("summary", "classes", "confusion", "confusions", "detail")  # The whole workbook has these otherwise.


def write_workbook(sheets: Mapping[str, Table], stream: BinaryIO) -> None:
    """A sheet holds nothing but its table; titles and notes go on a last sheet."""
    frames = {name: table.frame(named=True) for name, table in sheets.items()}
    notes = [(name, table.title, note) for name, table in sheets.items() for note in table.notes or [""]]
    write_xlsx(frames | {"Notes": pd.DataFrame(notes, columns=["Sheet", "Table", "Note"])}, stream, decimals=3)


def study_sheets(results: Results, contents: Contents) -> dict[str, Table]:
    """Everything, unless tables were chosen."""
    if contents.tables is not None:
        sheets = dict(_chosen(results, contents))
    else:
        names = [name for name in dict.fromkeys((*_FIRST, *TABLES)) if name not in _IN_LONG_FORM]
        sheets = {
            "All results": summary_table(results, full=True),
            **dict(_chosen(results, replace(contents, tables=names))),
            "By class": _stacked(results, per_class_table),
            "Confusion": _stacked(results, _confusion_counts),
        }
    texts = [list(map(Field.label, row)) for row in _texts(results, contents)]
    return sheets | ({"Verdict and methods": Table("Verdict and methods", ("Topic", "Text"), texts)} if texts else {})


def _chosen(results: Results, contents: Contents) -> Iterator[tuple[str, Table]]:
    """Sheets of a kind are named for their subjects if all those names fit whole, and are numbered otherwise."""
    for kind in contents.table_kinds(results):
        build = kind.unabridged or kind.build
        built = [(subject, table) for subject, table in build(results, contents.metrics) if table.rows]
        names = [f"{kind.short_title}, {subject}" for subject, _ in built]
        if len(built) == 1:
            names = [kind.short_title]
        elif len({name.lower() for name in names if _SHEET_NAME.fullmatch(name)}) < len(names):
            names = [f"{kind.short_title} {number}" for number in range(1, len(built) + 1)]
        yield from zip(names, (table for _, table in built), strict=True)


def _texts(results: Results, contents: Contents) -> Iterator[tuple[str, str]]:
    yield from (("Caution", caution.text) for caution in results.cautions)
    if "verdict" in contents.text:
        found = ((name, verdict(results, name)) for name in results.study.by_name)
        yield from ((f"Verdict: {name}", each.text) for name, each in found if each)
    if "methods" in contents.text:
        methods = methods_section(results)
        yield from methods.paragraphs
        yield from (("Reference", each.text) for each in methods.references)
    if "command" in contents.text:
        yield from (("Command", text) for text in reproduction(results.study))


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
