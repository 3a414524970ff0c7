"""From columns of cells to a table: names on, and margins, blank rows, totals and remarks off."""

import re
import unicodedata
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...core.wording import counted
from ..arrow import texts, to_numpy
from ..formats import ReadError, shown, shown_list
from ..numerals import NO_NUMBER_WORDS, likeliest_numbers, looks_numeric
from .headers import Layout
from .layout import filled_cells, is_value, row_text
from .loaded import Loaded, ReadSettings

_TOTAL = re.compile(
    r"((grand|sub) ?)?(total[es]?|totaal|sum|summe|suma|soma|gesamt|итого|合计|合計)( rows?)?:?"
    r"|(average|avg|mean|median|min|max|minimum|maximum|count|sd|std|st\.?d?\.? ?dev|standard deviation)[.:]?"
)
_ALSO_NAMES = {"max": 1, "min": -1, "suma": 1, "soma": 1, "sum": 1}  # Of people. As totals, they are high or low.


def name_columns(
    columns: list[pa.ChunkedArray], layout: Layout, settings: ReadSettings, loaded: Loaded
) -> dict[str, object]:
    """Name the text columns, less empty margins and the rows that are not data."""
    titles = list(layout.titles or [])
    empty = [_is_empty(column) for column in columns]
    if layout.titles is not None and not all(empty[len(titles) :]):
        if len(titles) == len(columns) - 1 and len(pc.unique(columns[0])) == len(columns[0]):
            titles.insert(0, "")  # R writes no title above its row names.
            loaded.notes.append("The header is one name short, so the first column was taken for row names.")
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
    cells = [titles[0], *columns[0][:5].to_pylist()]
    if len(columns) == 1 and settings.separator is None and all(re.search("[,;\t]", cell or ",") for cell in cells):
        raise ReadError(f"each row is one cell, such as {shown(cells[1] or '')}. Split it into columns and save again.")
    loaded.notes += layout.notes
    loaded.guessed.append(f"header in row {layout.header_row}" if layout.header_row else "no header")
    loaded.understood["header"] = layout.header_row
    columns = _data_rows(columns, titles, loaded)
    if layout.titles is None:
        names = _names_by_place(len(columns), settings)
        loaded.unnamed.update(names)
    else:
        names = attribute_names([" ".join(unicodedata.normalize("NFC", title).split()) for title in titles], loaded)
    loaded.class_name = layout.class_title if layout.class_title in names else None
    loaded.roles = {name: "id" for name in layout.unused if name in names}
    return dict(zip(names, columns, strict=True))


def attribute_names(titles: list[str], loaded: Loaded) -> list[str]:
    """Blank titles get a name and repeats a number, but never one that a later column has as its own."""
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
        loaded.notes.append(f"Repeated column names were numbered: {shown_list(repeated)}.")
    return list(names)


def _names_by_place(width: int, settings: ReadSettings) -> list[str]:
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
        loaded.notes.append(f"Left out a total or remark below the table: {shown(row_text(row))}.")
    return columns if keep.all() else [column.filter(keep) for column in columns]


def _is_footer(row: list[str], columns: list[pa.ChunkedArray], set_apart: bool) -> bool:
    place, word = next((n, cell) for n, cell in enumerate([*row, "?"]) if cell)
    if place == len(row) or is_value(word) or word.lower() in {"?", *NO_NUMBER_WORDS}:
        return False
    alone = filled_cells(row) == 1 and len(row) > 1
    if not (alone or _TOTAL.fullmatch(word.lower())):
        return False
    if pc.sum(pc.equal(pc.utf8_trim_whitespace(columns[place]), word)).as_py() > 1:
        return False
    top = [cell.strip() for cell in columns[place][:4].to_pylist()[:-1] if cell]
    among_numbers = 2 * sum(map(is_value, top)) > len(top)
    if alone:
        return place == 0 and (set_apart or among_numbers or word.startswith(("#", "*", "```")) or ": " in word)
    if not among_numbers and word.lower() in _ALSO_NAMES and not _is_extreme(row, columns, _ALSO_NAMES[word.lower()]):
        return False
    return among_numbers or "" in row or all(not cell or is_value(cell) for cell in row[place + 1 :])


def _is_extreme(row: list[str], columns: list[pa.ChunkedArray], sign: int) -> bool:
    """Whether most of the row's numbers are at or past all those in the upper rows."""
    upper = min(1000, len(columns[0]) // 2)
    past = []
    for cell, column in zip(row, columns, strict=True):
        if looks_numeric(cell):
            own, *others = sign * likeliest_numbers(texts([cell, *filter(None, column[:upper].to_pylist())]))
            past.append(not any(other > own for other in others))
    return 2 * sum(past) > len(past)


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
