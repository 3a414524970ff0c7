"""A table fitted to a page, for every format that has pages. It is rearranged or split, never shrunk below 8 pt.

Lengths are in points.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby, pairwise
from typing import Literal, TypeVar

from ...core.wording import truncated
from .markup import one_line
from .table import Field, Table
from .typeface import text_width, wrapped

Side = Literal["left", "center", "right"]
Item = TypeVar("Item")

PAGE_WIDTH, PAGE_HEIGHT, MARGIN = 595.3, 841.9, 70.9  # A4, with margins of 2.5 cm.
TEXT_WIDTH = PAGE_WIDTH - 2 * MARGIN
SIZES, NOTE_SIZE = (9, 8), 8
PADDING, ROW_PADDING, LEADING = 3.5, 1.5, 1.2
_TALLEST_WHOLE = 420.0  # A taller table may run on to the next page, in place of leaving a large gap.
_AROUND_PANEL, _TALLEST_NOTES = 90.0, 140.0  # A heading and a caption; and the notes that must share its page.
_SLACK = 1.5  # Fonts that stand in for Times differ a little.
_NARROWEST_TEXT, _WIDEST_WORD = 8.0, 11.0  # In ems.
_NAMES_SHARE = 0.42  # Of the page, that the columns which name the rows can insist on.
_LONG_NAME = 13.0  # Ems. Repeated down a column, it would crowd the numbers.
_LONGEST_TEXT = 400  # A row must fit on a page.


@dataclass(frozen=True)
class Box:
    """A heading or a field, as it is set."""

    parts: Sequence[str]  # Each starts a line.
    lines: Sequence[str]  # The parts, wrapped.
    bold: bool = False
    span: int = 1
    tone: str = ""
    is_band: bool = False  # Across the table, it names the rows below it.

    @property
    def breaks_words(self) -> bool:
        return " ".join(self.lines).split() != " ".join(self.parts).split()


@dataclass(frozen=True)
class Panel:
    """As much of a table as stands in one piece."""

    size: int
    widths: Sequence[float]
    sides: Sequence[Side]
    groups: Sequence[Box]  # The row above the headings; empty if no column is in a group.
    headings: Sequence[Box]
    rows: Sequence[Sequence[Box]]

    def row_height(self, row: Sequence[Box]) -> float:
        return max(len(box.lines) for box in row) * self.size * LEADING + 2 * ROW_PADDING if row else 0

    @property
    def height(self) -> float:
        return sum(map(self.row_height, (self.groups, self.headings, *self.rows)))

    @property
    def is_short(self) -> bool:
        """Whether it is to stay on one page, in a format that breaks its own pages."""
        return self.height <= _TALLEST_WHOLE


def panels(table: Table, width: float = TEXT_WIDTH, height: float = math.inf, stretch: float = 1) -> list[Panel]:
    """In as few pieces as can be. `stretch` is how much wider than Times the font runs."""
    fits = (_Fit(way, bands, size, width, stretch) for way, bands in _arrangements(table) for size in SIZES)
    best = min(fits, key=lambda fit: len(fit.blocks))
    return [piece for block in best.blocks for piece in _by_height(best.panel(block), height)]


def page_room(table: Table) -> float:
    """The height that a page has for a piece of this table."""
    lines = len(wrapped(" ".join(table.notes), TEXT_WIDTH / NOTE_SIZE / 1.2))
    return PAGE_HEIGHT - 2 * MARGIN - _AROUND_PANEL - min(lines * NOTE_SIZE * 1.3, _TALLEST_NOTES)


def _arrangements(table: Table) -> list[tuple[Table, Sequence[str]]]:
    """The best liked first. Each has the band that each row stands under, if its first column was made into bands."""
    ways: list[tuple[Table, Sequence[str]]] = [(table, ())]
    if table.across and table.rows:
        ways.append((table.transposed(table.across), ()))
    names = [_printed(row[0].text) for row in table.rows]
    if table.label_columns > 1 and 0 < len(list(groupby(names))) <= len(names) / 2:
        first, second, *others = table.columns
        rest = [row[1:] for row in table.rows]
        banded = replace(
            table, columns=[f"{first} / {second}", *others], rows=rest, label_columns=table.label_columns - 1
        )
        ways.insert(0 if max(map(text_width, names)) > _LONG_NAME else 1, (banded, names))
    return ways


def _by_height(panel: Panel, height: float) -> list[Panel]:
    """The rows of a band stay together. If they cannot, the band is repeated."""
    room = height - replace(panel, rows=()).height
    starts = [place for place, row in enumerate(panel.rows) if row[0].is_band]
    units = [] if starts else [[row] for row in panel.rows]
    for start, end in pairwise([*starts, len(panel.rows)]):
        band, *rows = panel.rows[start:end]
        units += [[band, *run] for run in _even_runs(rows, panel.row_height, room - panel.row_height(band))]
    runs = _even_runs(units, lambda rows: sum(map(panel.row_height, rows)), room)
    return [replace(panel, rows=list(chain(*run))) for run in runs]


def _even_runs(items: Sequence[Item], size: Callable[[Item], float], room: float) -> list[list[Item]]:
    """The fewest runs that each fit the room, of like size, so that none is left with a stray item."""
    sizes = list(map(size, items))

    def filled(limit: float) -> list[list[Item]]:
        runs: list[list[Item]] = [[]]
        used = 0.0
        for item, length in zip(items, sizes, strict=True):
            if runs[-1] and used + length > limit:
                runs.append([])
                used = 0
            runs[-1].append(item)
            used += length
        return runs

    fewest = filled(room)
    if len(fewest) == 1:
        return fewest
    tighter = (filled(room * percent / 100) for percent in range(50, 100, 2))
    return next((runs for runs in tighter if len(runs) == len(fewest)), fewest)


class _Fit:
    """A table's columns at one size of type."""

    def __init__(self, table: Table, bands: Sequence[str], size: int, width: float, stretch: float) -> None:
        self.table, self.size, self.width, self.em = table, size, width, size * stretch
        self.bands, places = bands, range(len(table.columns))
        self.numeric = [table.is_numeric(j) and not any(_is_prose(row[j]) for row in table.rows) for j in places]
        named = [table.groups.get(name, ("", name)) for name in table.columns]
        self.group, self.heading = ([_printed(names[level]) for names in named] for level in (0, 1))
        self.natural = [self._widest(j, _parts) for j in places]
        self.least = [self._least(j) for j in places]
        labels = list(places[: table.label_columns])
        self._cap(labels, _NAMES_SHARE * width)
        room = width - self._sum(labels)
        units: list[list[int]] = []
        for run in self._runs(places[len(labels) :]):
            lacking = self._with_padding(self._needed(self.group[run[0]])) - self._sum(run)
            for j in run:
                self.least[j] = min(self.least[j] + max(lacking, 0) / len(run), room)
            units += [run] if self._sum(run) <= room else [[j] for j in run]
        self.blocks = [[*labels, *chain(*block)] for block in _even_runs(units, self._sum, room)]

    def panel(self, columns: Sequence[int]) -> Panel:
        widths = self._widths(columns)

        def box(parts: Sequence[str], width: float, bold: bool = False, span: int = 1, tone: str = "") -> Box:
            room = (width - 2 * PADDING - _SLACK / 2) / self.em
            return Box(parts, [line for part in parts for line in wrapped(part, room, bold)], bold, span, tone)

        def field_box(field: Field, j: int) -> Box:
            parts = _parts(field) if widths[j] >= self.natural[j] else _short_parts(field)
            return box(parts, widths[j], field.bold, tone=field.tone)

        groups = [box([self.group[run[0]]], sum(widths[j] for j in run), span=len(run)) for run in self._runs(columns)]
        rows: list[list[Box]] = []
        for place, row in enumerate(self.table.rows):
            if self.bands and (not place or self.bands[place] != self.bands[place - 1]):
                rows.append([replace(box([self.bands[place]], sum(widths.values()), span=len(columns)), is_band=True)])
            rows.append([field_box(row[j], j) for j in columns])
        return Panel(
            self.size,
            list(widths.values()),
            [self._side(j) for j in columns],
            groups if any(self.group[j] for j in columns) else [],
            [box([self.heading[j]], widths[j]) for j in columns],
            rows,
        )

    def _widths(self, columns: Sequence[int]) -> dict[int, float]:
        """Spare room goes first to fields that would wrap, then to headings, and then to all alike."""
        widths = {j: self.least[j] for j in columns}

        def widen(wanted: dict[int, float]) -> None:
            needy = sorted((j for j in wanted if wanted[j] > widths[j]), key=lambda j: wanted[j] - widths[j])
            for place, j in enumerate(needy):
                widths[j] = min(wanted[j], widths[j] + (self.width - sum(widths.values())) / (len(needy) - place))

        numbers = {j: max(self.natural[j], widths[j]) for j in columns if self.numeric[j]}
        widen({j: self.natural[j] for j in columns if j not in numbers})
        if sum(widths.values()) + sum(numbers[j] - widths[j] for j in numbers) <= self.width:
            widths |= numbers
        widen({j: self._with_padding(text_width(self.heading[j])) for j in columns})
        for run in self._runs(columns):
            widen({j: self._with_padding(text_width(self.group[j])) / len(run) for j in run})
        small = sum(widths.values()) < self.width / 2
        widen({j: widths[j] + 4 * PADDING if small else math.inf for j in columns})
        return widths

    def _least(self, j: int) -> float:
        heading = self._with_padding(self._needed(self.heading[j]))
        if self.numeric[j]:
            return max(heading, self._widest(j, _short_parts))
        word = self._widest(j, lambda field: " ".join(_parts(field)).split())
        text = max(min(word, self._with_padding(_WIDEST_WORD)), self._with_padding(_NARROWEST_TEXT))
        return max(heading, min(text, self.natural[j]))

    def _cap(self, columns: Sequence[int], most: float) -> None:
        for place, j in enumerate(sorted(columns, key=self.least.__getitem__)):
            self.least[j] = min(self.least[j], most / (len(columns) - place))
            most -= self.least[j]

    @staticmethod
    def _needed(heading: str) -> float:
        """In ems, for it to take about four lines at most."""
        return min(max([text_width(heading) / 3.5, *map(text_width, heading.split())]), 2 * _WIDEST_WORD)

    def _widest(self, j: int, pieces: Callable[[Field], Sequence[str]]) -> float:
        widths = (text_width(piece, row[j].bold) for row in self.table.rows for piece in pieces(row[j]))
        return self._with_padding(max(widths, default=0))

    def _with_padding(self, ems: float) -> float:
        return ems * self.em + 2 * PADDING + _SLACK

    def _sum(self, columns: Sequence[int]) -> float:
        return sum(self.least[j] for j in columns)

    def _runs(self, columns: Sequence[int]) -> list[list[int]]:
        """The columns of each group; one without a group is a run by itself."""
        return [list(run) for _, run in groupby(columns, lambda j: self.group[j] or j)]

    def _side(self, j: int) -> Side:
        if not self.numeric[j]:
            return "left"
        return "center" if any(row[j].detail or row[j].extras for row in self.table.rows) else "right"


def _printed(text: str) -> str:
    return one_line(truncated(text, _LONGEST_TEXT))


def _is_prose(field: Field) -> bool:
    return isinstance(field.value, str) and text_width(field.text) > _NARROWEST_TEXT


def _parts(field: Field) -> list[str]:
    parts = [_printed(part) for part in (field.text, field.detail) if part] or [""]
    return parts if isinstance(field.value, str) else [re.sub(r"(?<!\w)-(?=\d)", "−", part) for part in parts]


def _short_parts(field: Field) -> list[str]:
    """A number's interval takes a line of its own, and leaves its mark with the number."""
    parts = _parts(field)
    if not isinstance(field.value, str) and (found := re.fullmatch(r"(.+) (\[.+\])(.*)", parts[-1])):
        return [*parts[:-1], found[1] + found[3], found[2]]
    return parts
