"""XLSX, and the other workbooks that calamine reads."""

import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

import pyarrow as pa
import pyarrow.compute as pc

from ...core.options import suggestion
from ..arrow import encode, strings, texts
from ..formats import DESCRIPTION_KEY, EMPTY_CELL_TEXT, ReadError, check_shape, shown
from ..numerals import number_label
from .frames import restore_labels, stored_labels
from .inference import infer_columns
from .layout import HEAD_ROWS, find_layout
from .loaded import Loaded, ReadSettings, parse_description
from .merged import filled_rows
from .sheet_limits import Measures, measure_sheets
from .trimming import name_columns


def load_workbook(path: Path, settings: ReadSettings) -> Loaded:
    import python_calamine as calamine

    try:
        measures = _measured(path)
        with open(path, "rb") as stream, calamine.load_workbook(stream) as book:
            return _load(book, settings, measures)
    except calamine.PasswordError:
        raise ReadError("the workbook is protected by a password. Save a copy without one.") from None
    except (calamine.CalamineError, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise ReadError(f"this is not a workbook, or it is damaged ({error}).") from None


def _measured(path: Path) -> Measures:
    try:
        return measure_sheets(path)
    except (ParseError, ValueError) as error:
        raise ReadError(f"this is not a workbook, or it is damaged ({error}).") from None


def _load(book: Any, settings: ReadSettings, measures: Measures) -> Loaded:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    oversized = measures.oversized

    def load_sheet(name: str) -> Any:
        if name in oversized:
            raise oversized[name][1]
        return book.get_sheet_by_name(name, load_merged_cells=measures.merged is None)

    passed_over = []
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    hidden = {sheet.name for sheet in sheets if sheet.visible != SheetVisibleEnum.Visible}
    names = [sheet.name for sheet in sheets if sheet.name != DESCRIPTION_KEY or sheet.name not in hidden]
    if settings.sheet is not None:
        sheet = load_sheet(_chosen(settings.sheet, names))
    else:
        visible = (load_sheet(name) for name in names if name not in hidden and name not in oversized)
        sheet = max(visible, key=_table_size, default=None)
        for name, (values, error) in oversized.items():
            if name not in hidden:
                if sheet is None or values >= _table_size(sheet):  # It may hold the table that was meant.
                    raise error
                passed_over.append(f"Passed over another sheet: {error}")
    if sheet is None or not sheet.height:
        raise ReadError("the workbook is empty." if sheet is None else f"the sheet {shown(sheet.name)} is empty.")
    check_shape(sheet.height, sheet.width)
    description = {}
    if DESCRIPTION_KEY in hidden and sheet.name == names[0]:
        pieces = load_sheet(DESCRIPTION_KEY).to_python()[1:]
        description = parse_description("".join(str(row[0]) for row in pieces))
    merged = sheet.merged_cell_ranges if measures.merged is None else measures.merged.get(sheet.name)

    def rows() -> Iterator[list[Any]]:
        return filled_rows(sheet, merged, measures.file_size) if merged else iter(sheet.iter_rows())

    head = [list(map(_text, row)) for row in islice(rows(), HEAD_ROWS + (settings.header or 0))]
    verbatim = stored_labels(description)
    as_saved = bool(description) and settings.header is None and set(verbatim) <= set(head[0]) and all(head[0])
    layout = find_layout(head, replace(settings, header=1) if as_saved else settings)
    loaded = Loaded(
        {}, notes=passed_over, guessed=[f"Sheet {shown(sheet.name)}" + (f" of {len(names)}" if len(names) > 1 else "")]
    )
    loaded.understood = {"format": "workbook", "sheet": sheet.name, "sheets": names, "declares_labels": as_saved}
    cells = _columns(islice(rows(), layout.first_row, None), sheet.width, settings.decimal or ".")
    if as_saved and len(set(head[0])) == len(head[0]):
        columns: dict[str, Any] = dict(zip(head[0], cells, strict=True))
    else:
        columns, verbatim = name_columns(cells, layout, settings, loaded), {}
    guessed = {name: column for name, column in columns.items() if name not in verbatim}
    dates = description.get("dates") if as_saved else None
    kinds = {**settings.expected_kinds, **{str(name): "date" for name in (dates if isinstance(dates, list) else ())}}
    settings = replace(settings, escapes=False, like={**settings.like, "kinds": kinds})
    infer_columns(guessed, settings, loaded, "workbook", layout.kinds)
    loaded.columns = {n: _as_written(c) if n in verbatim else loaded.columns[n] for n, c in columns.items()}
    restore_labels(loaded, description)
    return loaded


def _as_written(column: pa.ChunkedArray) -> Any:
    values, codes = encode(column)
    return strings(pc.if_else(pc.equal(values, EMPTY_CELL_TEXT), "", values), codes)


def _chosen(wanted: str, names: list[str]) -> str:
    known = {str(n): name for n, name in enumerate(names, 1)} | {name.lower(): name for name in names}
    if wanted.lower() not in known:
        raise ReadError(f"there is no sheet {shown(wanted)}. {suggestion(wanted, names)}")
    return known[wanted.lower()]


def _table_size(sheet: Any) -> int:
    """Roughly its cells, counting only rows with several: a sheet of notes has none."""
    if not sheet.height:
        return -1
    filled = [sum(cell != "" for cell in row) for row in islice(sheet.iter_rows(), HEAD_ROWS)]
    return int(sum(count for count in filled if count > 1) * max(1, sheet.height / HEAD_ROWS))


def _columns(rows: Iterator[list[Any]], width: int, decimal: str) -> list[pa.ChunkedArray]:
    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    while block := list(islice(rows, max(20, 100_000 // width))):
        for chunk, cells in zip(chunks, zip(*block, strict=True), strict=True):
            chunk.append(_cell_texts(cells, decimal))
    return [pa.chunked_array(chunk, pa.string()) for chunk in chunks]


def _cell_texts(cells: tuple[Any, ...], decimal: str) -> pa.Array:
    """A stored number is spelled so that it has one reading only: 1.234 as 1.2340."""
    types = set(map(type, cells))
    if types == {str}:
        return pc.if_else(pc.equal(words := texts(cells), ""), None, words)
    floats = cells if types == {float} else [cell if type(cell) is float else None for cell in cells]
    numbers = pa.array(floats, pa.float64()).cast(pa.string())
    numbers = pc.replace_substring_regex(numbers, r"^-?\d{1,3}\.\d{3}$", r"\00")
    numbers = pc.replace_substring(numbers, ".", decimal)
    if types == {float}:
        return numbers
    others = [None if type(cell) is float else _text(cell) or None for cell in cells]
    return pc.coalesce(numbers, texts(others))


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        return number_label(cell)
    if isinstance(cell, timedelta) and cell.days > 0:
        return f"{24 * cell.days + cell.seconds // 3600}:{cell.seconds // 60 % 60:02}:{cell.seconds % 60:02}"
    return cell.isoformat() if isinstance(cell, date) else str(cell)
