"""Printing. Text from users' files is never markup or a control sequence."""

from __future__ import annotations

import json
import re
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rich.console import Console

    from ..reports.tables.table import Table

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_UNWRAPPED = 10000
_GAP = "  "


def plain(text: str) -> str:
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


def say(message: str) -> None:
    print(plain(message), file=sys.stderr)


def print_json(content: Any) -> None:
    print(json.dumps(content, indent=2, allow_nan=False))


def print_text(text: str, style: str = "") -> None:
    _console().print(plain(text), style=style)


def print_prose_rows(title: str, columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """A table of sentences, wrapped to the terminal."""
    from rich.table import Table as RichTable

    table = RichTable(*columns, box=None, pad_edge=False)
    table.columns[0].no_wrap = True
    for row in rows:
        table.add_row(*map(plain, row))
    print_text(f"\n{title}", "bold")
    _console().print(table)


def print_rows(
    title: str, columns: Sequence[str], rows: Iterable[Sequence[str]], right: Sequence[bool], naming: int = 1
) -> None:
    """`right` marks the columns of numbers. What does not fit goes below, with the first `naming` columns again.

    rich would cut numbers short to make a table fit, and takes seconds over thousands of rows.
    """
    headed = zip(*([plain(" ".join(text.split())) for text in row] for row in (columns, *rows)), strict=True)
    drawn = [_column(heading, texts, flush) for (heading, *texts), flush in zip(headed, right, strict=True)]
    print_text(f"\n{title}", "bold")
    parts, room = [drawn[:naming]], _console().width
    for column in drawn[naming:]:
        if len(parts[-1]) > naming and sum(width + len(_GAP) for width, _ in parts[-1]) + column[0] > room:
            parts.append(drawn[:naming])
        parts[-1].append(column)
    blocks = []
    for part in parts:
        height = max(len(lines) for _, lines in part)
        padded = ([" " * width] * (height - len(lines)) + lines for width, lines in part)
        blocks.append("\n".join(_GAP.join(line).rstrip() for line in zip(*padded, strict=True)))
    print("\n\n".join(blocks))


def _column(heading: str, texts: list[str], flush_right: bool) -> tuple[int, list[str]]:
    """A column's width and its lines. The heading wraps, so that it need not widen the column."""
    from rich.cells import cell_len

    width = max(1, *map(cell_len, ["", *texts, *heading.split()]))
    lines = [*textwrap.wrap(heading, width, break_on_hyphens=False), "─" * width, *texts]
    gaps = (" " * (width - cell_len(line)) for line in lines)
    return width, [gap + line if flush_right else line + gap for gap, line in zip(gaps, lines, strict=True)]


def print_tables(tables: Iterable[Table]) -> None:
    """A note that several tables share is printed once."""
    said: set[str] = set()
    for table in tables:
        right = [table.is_numeric(column) for column in range(len(table.columns))]
        print_rows(table.title, table.columns, _lines(table), right, table.label_columns)
        for note in table.notes:
            if note not in said:
                print_text(note, "dim")
        said.update(table.notes)


def _lines(table: Table) -> Iterator[list[str]]:
    """Details go on a line of their own, which keeps the columns narrow."""
    for row in table.rows:
        yield [field.text for field in row]
        if any(field.detail for field in row):
            yield [field.detail for field in row]


def _console() -> Console:
    from rich.console import Console

    return Console(markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else _UNWRAPPED)
