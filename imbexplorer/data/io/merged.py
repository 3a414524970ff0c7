"""Merged cells. A workbook stores the value in the first cell of the range only."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from ..formats import ReadError, check_size

Range = tuple[tuple[int, int], tuple[int, int]]  # The first and last cell, as row and column from 0.
_HEADER_ROWS = 8


def filled_rows(sheet: Any, ranges: Sequence[Range], file_size: int) -> Iterator[list[Any]]:
    """The sheet's rows, with each merged value throughout its range.

    Titles, totals and remarks stay one cell: a range is filled sideways only in rows that have a number of their own,
    and rows that have nothing of their own stay blank. In a header of two tiers, a name that spans both goes to the
    lower one.
    """
    starting = defaultdict(list)
    for (top, left), (bottom, right) in ranges:
        first, last = left - sheet.start[1], min(right - sheet.start[1], sheet.width - 1)
        if 0 <= first <= last:
            starting[top].append((bottom, first, last))
    current: list[tuple[int, int, int, Any]] = []
    copied = 0
    for number, row in enumerate(sheet.iter_rows()):
        current = [each for each in current if each[0] >= number]
        new = starting.get(number, ())
        current += [(bottom, first, last, row[first]) for bottom, first, last in new]
        if number < _HEADER_ROWS and _is_upper_tier(row, number, new):
            yield [cell if (number + 1, n, n) not in new else "" for n, cell in enumerate(row)]
            continue
        if sum(last - first + 1 for _, first, last, _ in current) > sheet.width:
            raise ReadError("the workbook is damaged: its merged cells overlap.")
        if current and any(cell != "" for cell in row):
            is_data = any(isinstance(cell, int | float) for cell in row)
            for _, first, last, value in current:
                cells = last - first + 1 if is_data else 1
                row[first : first + cells] = [value] * cells
                copied += cells * len(value) if isinstance(value, str) else 0
            check_size(file_size, copied)
        yield row


def _is_upper_tier(row: list[Any], number: int, ranges: Sequence[tuple[int, int, int]]) -> bool:
    has_groups = any(bottom == number and first < last for bottom, first, last in ranges)
    return has_groups and all(isinstance(cell, str) for cell in row)
