"""The CSV and XLSX writers. Text stays text: no spreadsheet will run it as a formula."""

import io
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...core.errors import DataError
from ..arrow import each, encode, matches, texts, to_numpy, whole
from ..dates import DATE_TYPE, date_texts
from ..formats import shown
from ..numerals import NO_VALUE_WORDS

_FORMULA = r"^'*(\s*[-+=@]|[\t\r])"
_HARMLESS = r"^'*([-+]|[-+](\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)$"
_READ_AS_MISSING = r"^'*\??$"
_BLOCK_CELLS = 600_000
_SHEET_ROWS, _SHEET_COLUMNS, _CELL_LENGTH = 1_048_576, 16_384, 32_767


def write_csv(
    frame: pd.DataFrame, stream: IO[bytes], header: bool = True, *, separator: str = ",", exact_text: bool = False
) -> None:
    """UTF-8 with every digit. With `exact_text`, `?` and empty text are escaped and NA is quoted: none is missing."""

    def quote(values: pa.Array) -> pa.Array:
        escape = _is_escapable(values)
        if not exact_text:
            escape &= ~matches(values, r"^\??$")
        values = pc.if_else(escape, _joined("'", values), values)
        # Every usual separator is quoted: a spreadsheet that splits at another one must not find a formula.
        needs_quotes = matches(values, r"""[",;|\t\r\n]|^['\s#]|\s$""")
        if exact_text:
            needs_quotes |= to_numpy(pc.is_in(pc.utf8_lower(values), texts(list(NO_VALUE_WORDS))))
        return pc.if_else(needs_quotes, _joined('"', pc.replace_substring(values, '"', '""'), '"'), values)

    if header:
        names = quote(texts([str(name) for name in frame.columns]))
        stream.write((separator.join(names.to_pylist()) + "\n").encode())
    missing = "?" if frame.shape[1] == 1 else ""  # A blank line would be no row.
    write_lines([cell_texts(column, quote) for _, column in frame.items()], len(frame), stream, separator, missing)


def unescaped(values: pa.Array) -> pa.Array:
    """Undo the apostrophe that `write_csv` puts before text."""
    if not pc.any(pc.starts_with(values, "'")).as_py():
        return values
    return pc.if_else(matches(values, "^'") & _is_escapable(values), pc.utf8_slice_codeunits(values, 1), values)


def cell_texts(column: pd.Series, quote: Callable[[pa.Array], pa.Array], date_separator: str = " ") -> pa.Array:
    """An array whose slices cast to the text to write. `quote` sees each distinct text once."""
    if column.dtype.kind in "fiu":
        return whole(pa.array(column, from_pandas=True))
    if column.dtype.kind == "M":
        return date_texts(column.to_numpy(DATE_TYPE), date_separator)
    if isinstance(column.dtype, pd.CategoricalDtype):
        values, codes = texts([str(label) for label in column.cat.categories.tolist()]), column.array.codes
    elif isinstance(column.dtype, pd.StringDtype):
        values, codes = encode(pa.array(column, from_pandas=True).cast(pa.string()))
    else:
        values, codes = encode(texts([None if pd.isna(value) else str(value) for value in column.tolist()]))
    return pa.DictionaryArray.from_arrays(pa.array(codes, mask=codes < 0), quote(values))


def write_lines(columns: list[pa.Array], rows: int, stream: IO[bytes], separator: str, missing: str) -> None:
    """Join the results of `cell_texts` into lines, a few blocks at a time."""
    step = max(500, _BLOCK_CELLS // max(1, len(columns)))

    def block(start: int) -> Any:
        cells = [column[start : start + step].cast(pa.string()) for column in columns]
        lines = pc.binary_join_element_wise(*cells, separator, null_handling="replace", null_replacement=missing)
        return pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "\n")[0].as_buffer()

    starts = range(0, rows if columns else 0, step)
    for first in range(0, len(starts), 8):
        for written in each(block, starts[first : first + 8], rows):
            stream.write(written)
            stream.write(b"\n")


def write_xlsx(
    sheets: Mapping[str, pd.DataFrame], stream: IO[bytes], *, hidden: Collection[str] = (), decimals: int | None = None
) -> None:
    """A sheet per frame, with real numbers and dates. Sheet names are made legal and distinct.

    `decimals` sets how fractions are shown; their values stay exact.
    """
    for frame in sheets.values():
        if len(frame) >= _SHEET_ROWS or frame.shape[1] > _SHEET_COLUMNS:
            raise DataError(
                f"A sheet holds {_SHEET_ROWS - 1:,} rows and {_SHEET_COLUMNS:,} columns; "
                f"this table has {len(frame):,} and {frame.shape[1]:,}. Save it as CSV."
            )
    with workbook(stream) as book:
        for title, frame in sheets.items():
            sheet = book.add_worksheet(_sheet_name(title, {name.lower() for name in book.sheetnames}))
            _fill(book, sheet, frame, decimals)
            if title in hidden:
                sheet.hide()


@contextmanager
def workbook(stream: IO[bytes]) -> Iterator[Any]:
    """Fill its sheets from the top down. It is written to `stream` at the end."""
    import xlsxwriter

    packed = io.BytesIO()  # XlsxWriter leaves its archive open when a write fails, and complains about it at exit.
    book = xlsxwriter.Workbook(packed, {"constant_memory": True, "use_zip64": True})
    try:
        yield book
    finally:
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None  # The OSError, such as a full disk.
    stream.write(packed.getbuffer())


class _Exact(float):
    """XlsxWriter formats numbers with 16 digits, and some need 17."""

    def __format__(self, spec: str) -> str:
        return float.__repr__(self).removesuffix(".0")


def _fill(book: Any, sheet: Any, frame: pd.DataFrame, decimals: int | None) -> None:
    fraction = book.add_format({"num_format": "0." + "0" * decimals}) if decimals else None
    bold = book.add_format({"bold": True})
    day, moment = (book.add_format({"num_format": code}) for code in ("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"))
    sheet.freeze_panes(1, 0)
    for place, (name, column) in enumerate(frame.items()):
        cells = (12 if isinstance(value, float) else len(str(value)) for value in column.iloc[:50].tolist())
        sheet.set_column(place, place, min(max([len(str(name)), 7, *cells]) + 2, 50))
        write_text(sheet, 0, place, str(name), bold)
    step = max(1, 100_000 // max(1, frame.shape[1]))
    for start in range(0, len(frame), step):
        block = [column.tolist() for _, column in frame.iloc[start : start + step].items()]
        for row, values in enumerate(zip(*block, strict=True), start + 1):
            for place, value in enumerate(values):
                if isinstance(value, float | int | np.number) and not isinstance(value, bool):
                    if value - value == 0:
                        sheet.write_number(row, place, _Exact(value), fraction if float(value) % 1 else None)
                    elif value == value:
                        write_text(sheet, row, place, str(value))
                elif pd.isna(value):
                    continue
                elif isinstance(value, datetime) and value >= datetime(1900, 3, 1):
                    sheet.write_datetime(row, place, value, moment if value.time() != datetime.min.time() else day)
                else:
                    write_text(sheet, row, place, str(value))


def write_text(sheet: Any, row: int, place: int, text: str, *style: Any) -> None:
    if len(text) > _CELL_LENGTH:
        raise DataError(f"A cell holds {_CELL_LENGTH:,} characters, and {shown(text)} has more. Save it as CSV.")
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take this for its own markup.
        sheet.write_rich_string(row, place, text[0], text[1], text[2:], *style)
    else:
        sheet.write_string(row, place, text, *style)


def _sheet_name(title: str, taken: set[str]) -> str:
    base = re.sub(r"[\[\]:*?/\\\x00-\x1f]", " ", title)[:31].strip("' ") or "Sheet"
    name, number = base, 1
    while name.lower() in taken or name.lower() == "history":
        number += 1
        name = f"{base[:26]} {number}"
    return name


def _is_escapable(values: pa.Array) -> Any:
    return (matches(values, _FORMULA) & ~matches(values, _HARMLESS)) | matches(values, _READ_AS_MISSING)


def _joined(*parts: Any) -> pa.Array:
    return pc.binary_join_element_wise(*parts, "")
