"""Where the table is in a sheet of cells: titles above it, the header, a row of units, totals and notes below."""

import re
import statistics
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..evaluation.wording import counted
from .arrow import to_numpy
from .dates import looks_like_date
from .formats import ReadError, check_shape, listed, shown
from .labels import folded
from .loaded import Loaded, Settings
from .numerals import NO_NUMBER_WORDS, as_number, looks_numeric

HEAD_ROWS = 200
_JUDGED_COLUMNS = 300
_TOTAL = re.compile(
    r"(grand |sub)?(totals?|totale?|totaal|sum|summe|suma|soma|gesamt|average|avg|mean|итого|合计|合計)( rows?)?:?"
)


@dataclass
class Layout:
    titles: list[str] | None  # The header's cells.
    header_row: int  # From 1; 0 without one.
    first_row: int  # Of the data, from 0.
    width: int
    notes: list[str] = field(default_factory=list)


class _Evidence:
    """What the lower rows of the head say about each column, to judge the upper rows by."""

    def __init__(self, rows: list[list[str]], settings: Settings) -> None:
        self._blank = {"", "?", *NO_NUMBER_WORDS, *map(str.lower, settings.missing)}
        self._known = set(map(folded, settings.expected_kinds)) if settings.like.get("header", 1) else set()
        width = max(map(len, rows))
        half = _JUDGED_COLUMNS // 2
        self._places = [n for n in range(width) if n < half or n >= width - half]
        self._counts = {n: Counter(row[n].lower() for row in rows if n < len(row)) for n in self._places}
        lower = rows[len(rows) // 2 :][-30:]
        self._numeric = {n for n in self._places if self._mostly_values([row[n] for row in lower if n < len(row)])}

    def _mostly_values(self, cells: list[str]) -> bool:
        filled = [cell for cell in cells if not self._is_blank(cell)]
        return 2 * sum(map(_is_value, filled)) > len(filled)

    def _is_blank(self, cell: str) -> bool:
        return cell.lower() in self._blank or (cell.startswith("#") and cell.isupper())

    def tally(self, row: list[str]) -> tuple[list[str], int, int, int]:
        """Among numeric columns the row's numbers and how many words; among the others, repeated and new labels."""
        cells = [(n, row[n]) for n in self._places if n < len(row) and not self._is_blank(row[n])]
        numbers = [cell for n, cell in cells if n in self._numeric and _is_value(cell)]
        words = sum(n in self._numeric for n, _ in cells) - len(numbers)
        repeats = [self._counts[n][cell.lower()] > 1 for n, cell in cells if n not in self._numeric]
        return numbers, words, sum(repeats), len(repeats) - sum(repeats)

    def is_header(self, row: list[str]) -> bool:
        if 2 * sum(folded(cell) in self._known for cell in row) > len(row):
            return True
        numbers, words, repeated, new = self.tally(row)
        if not numbers:
            if words:
                return words + new >= repeated or self._is_repeated_whole(row)
            return (new > repeated or self._is_repeated_whole(row)) and not self._numeric.intersection(
                n for n, cell in enumerate(row) if cell
            )
        values = [as_number(cell) for cell in numbers]
        steps = [b - a for a, b in pairwise(values) if a is not None and b is not None]
        rising = len(steps) == len(values) - 1 and all(step > 0 for step in steps)
        if repeated:
            return words > repeated + len(numbers)
        if words:
            return rising or words >= len(numbers)
        years = all(re.fullmatch(r"(19|20)\d\d", cell) for cell in numbers)
        counts_up = rising and len(set(steps)) == 1 and all(cell.isdecimal() for cell in numbers)
        return (counts_up and (len(numbers) >= 5 or years or (numbers[0] == "0" and len(numbers) >= 3))) or (
            rising and len(numbers) >= 12
        )

    def _is_repeated_whole(self, row: list[str]) -> bool:
        """As in joined exports: each cell occurs as rarely as every other, and they differ."""
        counts = {self._counts[n][row[n].lower()] for n in self._places if n < len(row)}
        rows = self._counts[0].total()
        return len(row) > 1 and len(set(row)) == len(row) and len(counts) == 1 and counts.pop() * 10 < rows

    def is_units(self, row: list[str]) -> bool:
        numbers, words, repeated, new = self.tally(row)
        dashes = not new and {cell for cell in row if cell} == {"-"} and "" in row
        return not numbers and not repeated and (dashes or (words > 0 and (not new or words >= 2)))


def find_layout(head: list[list[str]], settings: Settings) -> Layout:
    """From the first rows, as text."""
    head = [[cell.strip() for cell in row] for row in head]
    filled = [n for n, row in enumerate(head) if any(row)]
    if not filled:
        raise ReadError("the file is empty.")
    lower = [head[n] for n in filled[len(filled) // 3 :]]
    width = Counter(map(len, lower)).most_common(1)[0][0]
    check_shape(0, max(map(len, head)))
    if settings.header is not None:
        if settings.header > len(head) or (settings.header and not any(head[settings.header - 1])):
            raise ReadError(f"row {settings.header} is empty, so it cannot be the header.")
        titles = head[settings.header - 1] if settings.header else None
        return Layout(titles, settings.header, settings.header, width)
    evidence = _Evidence([head[n] for n in filled], settings)
    usual = statistics.median_low(map(_filled, lower))

    def is_title(row: list[str]) -> bool:
        if len(row) >= width and _filled(row) == 1 and evidence.tally(row)[0]:
            return False  # A row of data with only one number.
        if len(row) < width and row[0].startswith("#"):
            return True
        return (_filled(row) == 1 and usual > 2) or len(row) < min(2, width) or _is_sparse_text(row)

    def _is_sparse_text(row: list[str]) -> bool:
        numbers, _, repeated, _ = evidence.tally(row)
        is_data = len(row) >= width and (numbers or repeated)
        return not is_data and _filled(row) <= usual / 2 and not (len(row) == 2 and not row[0])

    place = next((k for k, n in enumerate(filled[:-1]) if not is_title(head[n])), 0)
    for k in range(place + 1, min(place + 10, len(filled) - 1)):  # Details or group names above a fuller header.
        row = head[filled[k]]
        if _filled(row) > _filled(head[filled[place]]) and evidence.is_header(row) and not evidence.tally(row)[2]:
            place = k
        elif evidence.tally(row)[0] and len(row) >= width:
            break
    first = filled[place]
    notes = []
    if place:
        notes.append(f"Left out {counted(place, 'row')} above the table, from {shown(_text(head[filled[0]]))}.")
    short_header = [""] + head[first] if len(head[first]) == width - 1 else None
    is_header = evidence.is_header(head[first]) or (short_header and evidence.is_header(short_header))
    if not is_header:
        return Layout(None, 0, first, width, notes)
    after = first + 1
    if len(filled) > place + 3 and evidence.is_units(head[filled[place + 1]]):
        after = filled[place + 1] + 1
        notes.append(f"Left out row {after}, which holds units or remarks: {shown(_text(head[after - 1]))}.")
    return Layout(head[first], first + 1, after, width, notes)


def name_columns(
    columns: list[pa.ChunkedArray], layout: Layout, settings: Settings, loaded: Loaded
) -> dict[str, object]:
    """Name the text columns, less empty margins and the rows that are not data."""
    titles = list(layout.titles or [])
    empty = [_is_empty(column) for column in columns]
    if layout.titles is not None and not all(empty[len(titles) :]):
        if len(titles) == len(columns) - 1 and len(pc.unique(columns[0])) == len(columns[0]):
            titles.insert(0, "")  # R writes no title above its row names.
        else:
            found = f"the header has {counted(len(titles), 'name')}, but the rows have {len(columns)} values."
            raise ReadError(f"{found} Check the separator and header row (--separator, --header).", layout.header_row)
    titles += [""] * (len(columns) - len(titles))
    used = [n for n in range(len(columns)) if titles[n] or not empty[n]]
    if layout.titles is None and used:
        used = list(range(used[0], used[-1] + 1))
    titles, columns = [titles[n] for n in used], [columns[n] for n in used]
    if not columns or not len(columns[0]):
        raise ReadError("it is empty below the header: there are no rows.")
    loaded.notes += layout.notes
    loaded.guessed.append(f"header in row {layout.header_row}" if layout.header_row else "no header")
    loaded.understood["header"] = layout.header_row
    columns = _data_rows(columns, titles, loaded)
    if layout.titles is None:
        names = _names_by_place(len(columns), settings)
        loaded.unnamed.update(names)
    else:
        names = distinct_names([" ".join(unicodedata.normalize("NFC", title).split()) for title in titles], loaded)
    return dict(zip(names, columns, strict=True))


def distinct_names(titles: list[str], loaded: Loaded) -> list[str]:
    names: dict[str, None] = {}
    taken, uses, repeated = set(titles), Counter[str](), []
    for n, title in enumerate(titles):
        name = base = title or ("index" if n == 0 else f"column {n + 1}")
        while name in names or (name != title and name in taken):
            uses[base] += 1
            name = f"{base} ({uses[base] + 1})"
        if not title:
            loaded.unnamed.add(name)
        elif name != title:
            repeated.append(name)
        names[name] = None
    if repeated:
        loaded.notes.append(f"Repeated column names were numbered: {listed(repeated)}.")
    return list(names)


def _names_by_place(width: int, settings: Settings) -> list[str]:
    expected = [] if settings.like.get("partial") else list(settings.expected_kinds)
    for names in (expected, [name for name in expected if name != settings.like.get("class")]):
        if len(names) == width:
            return names
    if expected:
        raise ReadError(f"it has no header and {counted(width, 'column')}, but the training file has {len(expected)}.")
    return [f"column {n + 1}" for n in range(width)]


def _data_rows(columns: list[pa.ChunkedArray], titles: list[str], loaded: Loaded) -> list[pa.ChunkedArray]:
    rows = len(columns[0])
    blank = _rows_equal_to(columns, [""] * len(columns))
    again = _rows_equal_to(columns, titles) if any(titles) and len(titles) > 1 else blank[:0]
    if len(again):
        loaded.notes.append(f"Left out {counted(len(again), 'repeat')} of the header.")
    keep = np.ones(rows, dtype=bool)
    keep[blank] = keep[again] = False
    start = max(0, rows - 12 - len(blank))
    last = [int(n) for n in np.flatnonzero(keep[start:])[-12:] + start]
    for n in reversed(last[1:]):
        row = [(column[n].as_py() or "").strip() for column in columns]
        if not _is_footer(row, columns, set_apart=not keep[last[0] : n].all()):
            break
        keep[n] = False
        loaded.notes.append(f"Left out a total or remark below the table: {shown(_text(row))}.")
    return columns if keep.all() else [column.filter(keep) for column in columns]


def _is_footer(row: list[str], columns: list[pa.ChunkedArray], set_apart: bool) -> bool:
    place, word = next((n, cell) for n, cell in enumerate([*row, "?"]) if cell)
    if place == len(row) or _is_value(word) or word.lower() in {"?", *NO_NUMBER_WORDS}:
        return False
    alone = _filled(row) == 1 and len(row) > 1
    if not (alone or _TOTAL.fullmatch(word.lower())):
        return False
    if pc.sum(pc.equal(pc.utf8_trim_whitespace(columns[place]), word)).as_py() > 1:
        return False
    among_numbers = all(_is_value(cell.strip()) for cell in columns[place][:3].to_pylist()[:-1] if cell)
    if alone:
        return place == 0 and (set_apart or among_numbers or word.startswith(("#", "*", "```")) or ": " in word)
    return among_numbers or "" in row or all(not cell or _is_value(cell) for cell in row[place + 1 :])


def _rows_equal_to(columns: list[pa.ChunkedArray], cells: list[str]) -> np.typing.NDArray[np.intp]:
    rows = None
    for column, cell in zip(columns, cells, strict=True):
        values = pc.utf8_trim_whitespace(column if rows is None else column.take(rows))
        same = np.flatnonzero(to_numpy(pc.equal(values, cell).fill_null(not cell)))
        rows = same if rows is None else rows[same]
        if not len(rows):
            break
    assert rows is not None
    return rows


def _is_empty(column: pa.ChunkedArray) -> bool:
    parts = (column[:5], column)
    return not any(pc.any(pc.not_equal(pc.utf8_trim_whitespace(part), "")).as_py() for part in parts)


def _is_value(cell: str) -> bool:
    return looks_numeric(cell) or looks_like_date(cell)


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _text(row: list[str]) -> str:
    return ", ".join(filter(None, row))
