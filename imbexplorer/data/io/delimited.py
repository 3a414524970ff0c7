"""CSV, TSV and TXT."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, islice

import pyarrow as pa
import pyarrow.csv as arrow_csv

from ...core.wording import counted
from ..arrow import as_buffer, texts
from ..formats import SEPARATORS, ReadError, check_shape
from .foreign import refuse_foreign_text
from .headers import Layout
from .inference import infer_columns
from .layout import HEAD_ROWS, find_layout, is_value
from .loaded import Loaded, ReadSettings
from .quoting import QUOTED_CELL, SAMPLE_BYTES, blank_missing_na, record_quoted_na, with_doubled_quotes, without_bare_na
from .spreadsheet import unescaped
from .text import Text
from .trimming import name_columns

_HEAD_CELLS = 200_000
_HINT = re.compile(rb'"?sep=(.)"?[,;\t]*[\r\n]', re.IGNORECASE)

csv.field_size_limit(2**31 - 1)


@dataclass(frozen=True)
class _Dialect:
    separator: str
    quote: str
    plain: bool  # Whether Arrow reads it as Python's csv module does.


def load_delimited(text: Text, settings: ReadSettings) -> Loaded:
    refuse_foreign_text(text.data)
    text = text._replace(data=with_doubled_quotes(text.data))
    dialect = _dialect(text.data, settings.separator)
    loaded = _load(text, dialect, settings)
    if record_quoted_na(text.data, loaded):
        text = text._replace(data=without_bare_na(text.data, dialect.separator))
        loaded = _load(text, dialect, settings)
        record_quoted_na(text.data, loaded)
        loaded.notes.append("A bare NA was read as missing and a quoted one as a label, as R means them.")
    blank_missing_na(loaded, settings)
    return loaded


def _load(text: Text, dialect: _Dialect, settings: ReadSettings) -> Loaded:
    head, ends = [], [0]
    for line, row in islice(_records(text.data, dialect), HEAD_ROWS + (settings.header or 0)):
        head.append([] if line == 1 and _HINT.match(text.data) else row)
        ends.append(line)
        if len(head) > 12 + (settings.header or 0) and len(head) * len(row) > _HEAD_CELLS:
            break
    layout = find_layout(head, settings)
    if layout.titles is not None:
        layout.titles = unescaped(texts(layout.titles)).to_pylist()
    name = next((name for name, mark in SEPARATORS.items() if mark == dialect.separator), dialect.separator)
    loaded = Loaded({}, guessed=[f"{name}-separated".capitalize()])
    loaded.understood = {"format": "delimited", "separator": name, "declares_labels": False}
    columns = _read_plain(text.data, dialect, layout, ends[layout.first_row]) if dialect.plain else None
    if columns is None:
        columns = _read_ragged(text.data, dialect, layout)
    check_shape(len(columns[0]), len(columns))
    infer_columns(name_columns(columns, layout, settings, loaded), settings, loaded, name, layout.kinds, text.line_of)
    return loaded


def _dialect(data: bytes, separator: str | None) -> _Dialect:
    sample = data[:SAMPLE_BYTES].decode(errors="ignore")
    if sample.count("\0") > len(sample) / 4:
        raise ReadError("this is not a table of separated values.")
    if separator is None:
        hint = _HINT.match(data)
        separator = (
            hint[1].decode() if hint and hint[1].isascii() and hint[1] not in b'"\r\0' else _likeliest_separator(sample)
        )
    edge = rf"(?:^|{re.escape(separator)}) {{0,3}}"
    in_apostrophes = edge + rf"'(?:[^'\\\r\n]|\\.)++'(?=[{re.escape(separator)}\r\n]|\Z)"
    closed = len(re.findall(in_apostrophes, sample, re.MULTILINE)) if "'" in sample else 0
    cut_short = len(data) > SAMPLE_BYTES
    apostrophes = sample.count("'") - sample.count("\\'") - 2 * closed
    if closed and apostrophes <= cut_short and not re.search(edge + '"', sample, re.MULTILINE):
        return _Dialect(separator, "'", plain=False)  # As WEKA saves CSV.
    return _Dialect(separator, '"', plain=separator != " " and f'{separator} "' not in sample)


def _likeliest_separator(sample: str) -> str:
    """Of the marks that many lines hold equally often, the one in the longest run, which includes the header."""
    unquoted = QUOTED_CELL.sub("x", sample) if '"' in sample or "'" in sample else sample
    lines = [line.strip(" ") for line in unquoted.splitlines()[:1000] if line.strip()]
    lines = ([line for line in lines if not line.startswith("# ")] or lines)[:60]
    counts = {mark: [line.count(mark) for line in lines] for mark in SEPARATORS.values() if mark != " "}
    if 2 * sum(map(any, zip(*counts.values(), strict=True))) < max(1, len(lines)):
        return " " if 2 * sum(" " in line for line in lines) > len(lines) + 1 else ","
    agreeing = {mark: max(Counter(filter(None, found)).values(), default=0) for mark, found in counts.items()}

    def longest_run(mark: str) -> int:
        return max(len(list(run)) for is_there, run in groupby(counts[mark], bool) if is_there)

    return max((mark for mark in counts if agreeing[mark] >= 0.6 * max(agreeing.values())), key=longest_run)


def _records(data: bytes, dialect: _Dialect) -> Iterator[tuple[int, list[str]]]:
    """Each row with the number of its last line."""
    finished = False
    spanned: list[str] = []

    def lines() -> Iterator[str]:
        nonlocal finished
        for line in io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline=""):
            spanned.append(line.strip() + "\n" if dialect.separator == " " else line)
            yield spanned[-1]
        finished = True

    reader = csv.reader(
        lines(),
        delimiter=dialect.separator,
        quotechar=dialect.quote if dialect.quote != dialect.separator else '"',
        escapechar="\\" if dialect.quote == "'" and dialect.separator != "\\" else None,
        skipinitialspace=True,
    )
    last = 0
    try:
        for row in reader:
            if finished:
                raise ReadError("a quote is opened and not closed.", last + 1)
            if len(spanned) > 1:  # Only well-formed quotes may join lines.
                next(csv.reader(spanned, reader.dialect, strict=True))
            spanned.clear()
            last = reader.line_num
            yield last, row
    except csv.Error:
        raise ReadError("a quote is opened and not closed in the same value.", last + 1) from None


def _read_plain(data: bytes, dialect: _Dialect, layout: Layout, skipped_lines: int) -> list[pa.ChunkedArray] | None:
    """None unless every row has the same number of values and no value spans lines."""
    if len(layout.titles or []) > layout.width:
        return None
    start = 0
    for line_end in islice(re.finditer(rb"\r\n|\r|\n|\Z", data), skipped_lines):
        start = line_end.end()
    names = [str(n) for n in range(layout.width)]
    quoted = data.find(b'"', start) >= 0
    try:
        table = arrow_csv.read_csv(
            as_buffer(data)[start:],
            arrow_csv.ReadOptions(column_names=names, block_size=max(2**21, 2000 * len(names))),
            arrow_csv.ParseOptions(delimiter=dialect.separator, newlines_in_values=quoted),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )
    except pa.ArrowInvalid:
        return None
    if quoted and len(table) != _count_lines(data, start):
        return None  # A stray quote may have swallowed rows.
    return list(table.columns)


def _count_lines(data: bytes, start: int) -> int:
    end = len(data) - len(tail := data[-100:]) + len(tail.rstrip(b"\r\n"))
    mark = b"\n" if b"\n" in data else b"\r"
    return 1 + sum(data.count(mark, at, min(at + 2**22, end)) for at in range(start, end, 2**22))


def _read_ragged(data: bytes, dialect: _Dialect, layout: Layout) -> list[pa.ChunkedArray]:
    """Row by row: surplus empty cells, comments and closing remarks pass, any other uneven row is refused."""
    titles = layout.titles or []
    named = max((n + 1 for n, title in enumerate(titles) if title), default=0)
    width = max(layout.width, named)
    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    rows: list[list[str]] = []
    remarks: list[tuple[int, list[str]]] = []
    count = comments = 0

    def flush() -> None:
        for chunk, cells in zip(chunks, zip(*rows, strict=True), strict=False):
            chunk.append(texts([cell or None for cell in cells]))
        rows.clear()

    def uneven(line: int, row: list[str]) -> ReadError:
        hint = "Quote values that hold the separator." if len(row) > width else "Leave a missing value empty."
        return ReadError(f"the row has {counted(len(row), 'value')}, but the table has {named or width}. {hint}", line)

    apart = False
    for line, row in islice(_records(data, dialect), layout.first_row, None):
        if len(row) != width:
            if not "".join(row).strip():
                apart = True
                continue
            if row[0].startswith(("#", "```")):
                comments += not row[0].startswith("`")
                continue
            if len(row) == 1 and not is_value(row[0]) and (apart or remarks or re.match(r"\D.* \S", row[0])):
                remarks.append((line, row))
                continue
            if "".join(row[width:]).strip() or len(row) < (named if titles else width - 1):
                raise uneven(line, row)
            if not titles and len(row) < width and rows and rows[-1][-1]:
                raise uneven(line, row)
            row = (row + [""] * width)[:width]
        elif 0 < named < width - 1 and len(titles) < width and "".join(row[named:]).strip():
            raise uneven(line, row)
        if remarks:
            raise uneven(*remarks[0])
        apart = False
        rows.append(row)
        count += 1
        if len(rows) * width > _HEAD_CELLS and len(rows) > 100:
            check_shape(count, width)
            flush()
    flush()
    if comments or remarks:
        layout.notes.append(f"Left out {counted(comments + len(remarks), 'line')} of comments or closing remarks.")
    return [pa.chunked_array(chunk, pa.string()) for chunk in chunks]
