"""Where the table starts in a sheet of cells: titles above it, the header, and rows of units below that."""

import re
import statistics
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from ...core.wording import counted
from ..dates import looks_like_date
from ..formats import ReadError, check_shape, shown
from ..labels import folded
from ..numerals import NO_NUMBER_WORDS, as_number, looks_numeric
from ..units import looks_like_time
from .headers import Layout, Row, marked_header
from .loaded import ReadSettings

HEAD_ROWS = 200
_JUDGED_COLUMNS = 300
_MOST_HEADER_ROWS = 12
_USUAL_NAMES = {"class", "target", "label", "id", "name", "outcome"}
_UNIT_LIKE = re.compile(r"[-:=]+|[(\[].*[)\]]")

_FEWEST_TO_JUDGE = 12  # Rows. Among fewer, a label that occurs once is nothing odd.


class _Tally(NamedTuple):
    """A row's cells, blanks aside: two counts for the numeric columns, and two for the others."""

    numbers: list[str]
    words: int
    repeated_labels: int
    new_labels: int


class _Evidence:
    """What the lower rows of the head say about each column, to judge the upper rows by."""

    def __init__(self, rows: list[Row], width: int, settings: ReadSettings) -> None:
        self._width = width
        self._blank = {"", "?", *NO_NUMBER_WORDS, *map(str.lower, settings.missing)}
        self._known = set(map(folded, settings.expected_kinds)) if settings.like.get("header", 1) else set()
        widest, half = max(map(len, rows)), _JUDGED_COLUMNS // 2
        self._places = [n for n in range(widest) if n < half or n >= widest - half]
        # Joined exports repeat the header, which must not make its names look like labels.
        once = list(dict.fromkeys(map(tuple, rows))) if any(map(is_value, rows[-1][:half])) else rows
        self._once, self._counts = once, dict[int, Counter[str]]()
        lower = rows[len(rows) // 2 :][-30:]
        self._numeric = {n for n in self._places if self._mostly_values([row[n] for row in lower if n < len(row)])}
        self._dated = {n for n in self._numeric if not any(looks_numeric(row[n]) for row in lower if n < len(row))}
        self._rows, self._lower = len(rows), [row for row in lower if len(row) >= width]
        self._usual = statistics.median_low(map(filled_cells, lower))

    def tally(self, row: Row) -> _Tally:
        cells = [(n, row[n]) for n in self._places if n < len(row) and not self._is_blank(row[n])]
        numbers = [cell for n, cell in cells if n in self._numeric and self._fits(n, cell)]
        words = sum(n in self._numeric for n, _ in cells) - len(numbers)
        repeats = [self._counted(n)[cell] > 1 for n, cell in cells if n not in self._numeric]
        return _Tally(numbers, words, sum(repeats), len(repeats) - sum(repeats))

    def is_title(self, row: Row) -> bool:
        tally = self.tally(row)
        if len(row) >= self._width and (tally.numbers or tally.repeated_labels):
            return False  # Perhaps data with many gaps.
        if len(row) < self._width and (row[0].startswith("#") or len(row) == 1):
            return True
        return filled_cells(row) <= self._usual / 2 and not (len(row) == 2 and not row[0])

    def is_data(self, row: Row) -> bool:
        """Beyond doubt: it has a label that recurs, or fills the table's width with numbers."""
        tally = self.tally(row)
        many_numbers = len(tally.numbers) > max(tally.words, len(self._numeric) / 2)
        return len(row) >= self._width and (tally.repeated_labels > 0 or many_numbers) and not self.is_header(row)

    def is_header(self, row: Row) -> bool:
        if 2 * sum(folded(cell) in self._known for cell in row) > len(row):
            return True
        numbers, words, repeated, new = self.tally(row)
        if not numbers and words:
            return words + new >= repeated
        if not numbers:
            return new > repeated and not any(row[n] for n in self._numeric if n < len(row))
        if repeated:
            return words > repeated + len(numbers)
        values = [as_number(cell) for cell in numbers]
        steps = [b - a for a, b in pairwise(values) if a is not None and b is not None]
        rising = len(steps) == len(values) - 1 and all(step > 0 for step in steps)
        if self.is_axis(row):
            return True
        if words or _USUAL_NAMES.intersection(map(str.lower, row)):
            return rising or words >= len(numbers)
        # Numbers as names: years, wavelengths, or the 0, 1, 2 that pandas writes.
        counts_up = rising and len(set(steps)) == 1 and all(cell.isdecimal() for cell in numbers)
        years = all(re.fullmatch(r"(19|20)\d\d", cell) for cell in numbers)
        enough = 2 if years else 3 if numbers[0] == "0" else 5
        return counts_up and len(numbers) >= enough

    def is_axis(self, row: Row) -> bool:
        """Wavelengths and the like: numbers that are in order where those below are not, or lie far from them."""
        numbers = self.tally(row).numbers
        if self.stands_out(row):
            return (len(numbers) >= 3 and _in_order(numbers)) or (len(numbers) >= 2 and self.odd_labels(row) > 0)
        is_long_run = len(numbers) >= 12 and _in_order(numbers)
        return is_long_run and not any(_in_order(self.tally(other).numbers) for other in self._lower if other != row)

    def stands_out(self, row: Row) -> bool:
        """Whether most of its numbers are far outside the range of their columns."""
        far = []
        for n in self._numeric if len(self._lower) >= 3 else ():
            if n < len(row) and (own := _number(row[n])) is not None:
                others = [x for other in self._lower if n < len(other) and (x := _number(other[n])) is not None]
                low, high = min(others, default=own), max(others, default=own)
                reach = 2 * max(high - low, abs(high), abs(low))
                far.append(not low - reach <= own <= high + reach)
        return 3 * sum(far) > 2 * len(far)

    def odd_labels(self, row: Row) -> int:
        """Its cells that occur nowhere else, in columns whose other cells are numbers or a few recurring labels."""

        def is_odd(n: int) -> bool:
            if self._is_blank(row[n]) or (n in self._numeric and self._fits(n, row[n])):
                return False
            if (counts := self._counted(n))[row[n]] > 1:
                return False
            return n in self._numeric or sum(rows == 1 for rows in counts.values()) <= min(3, self._rows // 8)

        return sum(is_odd(n) for n in self._places if n < len(row)) if self._rows >= _FEWEST_TO_JUDGE else 0

    def names_its_labels(self, row: Row) -> bool:
        """A header although some of its names recur below, as `smoker` above smoker and no."""
        numbers, words, repeated, _ = self.tally(row)
        odd = self.odd_labels(row)
        return not numbers and len(set(row)) == len(row) and odd > 0 and (words > 0 or odd > 1 or odd >= repeated)

    def is_remark(self, row: Row) -> bool:
        """Units, types or descriptions under the names."""
        numbers, words, repeated, new = self.tally(row)
        dashes = {cell for cell in row if cell} == {"-"} and "" in row
        is_odd = self.odd_labels(row) >= max(2, min(3, self._width))
        return not numbers and not repeated and (dashes or words >= (2 if new else 1) or is_odd)

    def _counted(self, n: int) -> Counter[str]:
        if n not in self._counts:
            self._counts[n] = Counter([row[n] for row in self._once if n < len(row)])
        return self._counts[n]

    def _fits(self, n: int, cell: str) -> bool:
        """A date above numbers is a name."""
        return is_value(cell) if n in self._dated else looks_numeric(cell)

    def _mostly_values(self, cells: list[str]) -> bool:
        filled = {cell: rows for cell, rows in Counter(cells).items() if not self._is_blank(cell)}
        return 2 * sum(rows for cell, rows in filled.items() if is_value(cell)) > sum(filled.values())

    def _is_blank(self, cell: str) -> bool:
        return cell.lower() in self._blank or (cell.startswith("#") and cell.isupper())


def find_layout(head: list[Row], settings: ReadSettings) -> Layout:
    """From the first rows, as text."""
    head = [[cell.strip() for cell in row] for row in head]
    filled = [n for n, row in enumerate(head) if any(row)]
    if not filled:
        raise ReadError("the file is empty.")
    check_shape(0, max(map(len, head)))
    width = Counter(len(head[n]) for n in filled[len(filled) // 3 :]).most_common(1)[0][0]
    if settings.header is not None:
        if settings.header > len(head) or (settings.header and not any(head[settings.header - 1])):
            raise ReadError(f"row {settings.header} is empty, so it cannot be the header.")
        return Layout(head[settings.header - 1] if settings.header else None, settings.header, settings.header, width)
    if marked := marked_header(head, width):
        return marked
    evidence = _Evidence([head[n] for n in filled], width, settings)
    if commented := _commented_header(head, width, evidence):
        return commented
    first = _top_row(head, filled, evidence)
    notes = []
    if above := filled.index(first):
        notes.append(f"Left out {counted(above, 'row')} above the table, from {shown(row_text(head[filled[0]]))}.")
    titles = head[first]
    is_plain = evidence.is_header(titles) or (len(titles) == width - 1 and evidence.is_header(["", *titles]))
    if not (is_plain or evidence.names_its_labels(titles)):
        could_be_names = len(set(titles)) == len(titles) > 1 and all(cell[1:2].isalpha() for cell in titles)
        if could_be_names or evidence.odd_labels(titles) or evidence.stands_out(titles):
            doubt = f"Row {first + 1} was read as data, though it could be a header."
            notes.append(f"{doubt} If it holds the names, use --header {first + 1}.")
        return Layout(None, 0, first, width, notes)
    numbers, words, *_ = evidence.tally(titles)
    if not is_plain or (numbers and not words and numbers[0] != "0"):  # pandas numbers columns from 0.
        notes.append(f"Row {first + 1} was read as the names, though it looks like data. If it is, use --header 0.")
    after = first + 1
    for n in filled[above + 1 : -2][:3]:
        tally = evidence.tally(head[n])
        follows_remark = after > first + 1 and not (tally.numbers or tally.repeated_labels)
        if not (evidence.is_remark(head[n]) or follows_remark):
            break
        after = n + 1
        notes.append(f"Left out row {after}, which holds units or remarks: {shown(row_text(head[n]))}.")
    return Layout([titles[0].removeprefix("# "), *titles[1:]], first + 1, after, width, notes)


def _commented_header(head: list[Row], width: int, evidence: _Evidence) -> Layout | None:
    """As NumPy writes it: the last comment above the data has a word for each column."""
    first = next((n for n, row in enumerate(head) if not (row and row[0].startswith("#"))), 0)
    if not first or (len(head[first - 1]) == width and head[first - 1][0] == "#") or not any(head[first]):
        return None
    comment = " ".join(head[first - 1]).lstrip("# ")
    names = [name.strip() for name in re.split("[,;\t]", comment)] if re.search("[,;\t]", comment) else comment.split()
    if len(names) != width or any(map(is_value, names)) or not evidence.is_data(head[first]):
        return None
    if len(head[first - 1]) == width and not head[first - 1][0].startswith("# "):
        return None  # The first name may be #id.
    notes = [f"Left out {counted(first - 1, 'comment line')} above the table."] if first > 1 else []
    return Layout(names, first, first, width, notes)


def _number(cell: str) -> float | None:
    return as_number(cell.replace(",", "."))


def _in_order(cells: list[str]) -> bool:
    values = [value for cell in cells if (value := _number(cell)) is not None]
    ascending = sorted(set(values))
    return len(values) == len(cells) and values in (ascending, ascending[::-1])


def _top_row(head: list[Row], filled: list[int], evidence: _Evidence) -> int:
    """The header, or else the first row of data."""
    start = next((place for place, n in enumerate(filled[:-1]) if not evidence.is_title(head[n])), 0)
    best = filled[start]
    if evidence.is_data(head[best]):
        return best
    for before, n in pairwise(filled[:-1][start : start + _MOST_HEADER_ROWS]):
        tally = evidence.tally(head[n])
        if evidence.is_data(head[n]):
            break
        more_names = _names_in(head[n]) - _names_in(head[best])
        set_apart = n > before + 1 and tally.words > 0
        fuller = more_names > 0 and (tally.words > 0 or filled_cells(head[n]) > filled_cells(head[best]))
        if (fuller or (more_names == 0 and set_apart)) and evidence.is_header(head[n]):
            best = n
    return best


def _names_in(row: Row) -> int:
    return len({cell for cell in row if cell and not _UNIT_LIKE.fullmatch(cell)})


def is_value(cell: str) -> bool:
    return looks_numeric(cell) or looks_like_date(cell) or looks_like_time(cell)


def filled_cells(row: Row) -> int:
    return sum(map(bool, row))


def row_text(row: Row) -> str:
    return ", ".join(filter(None, row))
