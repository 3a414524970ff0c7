"""The CSV writer, and workbooks that are laid out cell by cell. No spreadsheet will run text as a formula."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..arrow import each, encode, matches, texts, to_numpy, whole
from ..dates import DATE_TYPE, date_texts
from ..numerals import NO_VALUE_WORDS
from .xlsx import check_length

_FORMULA = r"^'*(\s*[-+=@]|[\t\r])"
_HARMLESS = r"^'*([-+]|[-+](\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)$"
_READ_AS_MISSING = r"^'*\??$"
_BLOCK_CELLS = 600_000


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


def write_text(sheet: Any, row: int, place: int, text: str, *style: Any) -> None:
    check_length(text)
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take this for its own markup.
        sheet.write_rich_string(row, place, text[0], text[1], text[2:], *style)
    else:
        sheet.write_string(row, place, text, *style)


def _is_escapable(values: pa.Array) -> Any:
    return (matches(values, _FORMULA) & ~matches(values, _HARMLESS)) | matches(values, _READ_AS_MISSING)


def _joined(*parts: Any) -> pa.Array:
    return pc.binary_join_element_wise(*parts, "")
