"""Printing. Text from users' files is never markup or a control sequence."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rich.console import Console

    from ..reports.table import Table

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_UNWRAPPED = 10000


def plain(text: str) -> str:
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


def say(message: str) -> None:
    print(plain(message), file=sys.stderr)


def print_json(content: Any) -> None:
    print(json.dumps(content, indent=2, allow_nan=False))


def print_text(text: str, style: str = "") -> None:
    _console().print(plain(text), style=style)


def print_rows(
    title: str,
    columns: Sequence[str],
    rows: Iterable[Sequence[str]],
    right: Sequence[bool] = (),
    *,
    prose: bool = False,
) -> None:
    """`right` marks the columns of numbers. Only a table of `prose` is squeezed to the terminal's width."""
    from rich.cells import cell_len, set_cell_size

    lines = [[plain(" ".join(text.split())) for text in row] for row in (columns, *rows)]
    print_text(f"\n{title}", "bold")
    if prose:
        from rich.table import Table as RichTable

        table = RichTable(*lines[0], box=None, pad_edge=False)
        for line in lines[1:]:
            table.add_row(*line)
        _console().print(table)
        return
    # rich takes seconds over thousands of rows, and would cut numbers short to make a table fit.
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    flush_right = right or [False] * len(columns)
    for line in (lines[0], ["─" * width for width in widths], *lines[1:]):
        cells = zip(line, widths, flush_right, strict=True)
        print("  ".join(" " * (w - cell_len(t)) + t if r else set_cell_size(t, w) for t, w, r in cells).rstrip())


def print_table(table: Table) -> None:
    print_rows(table.title, table.columns, table.texts, [table.is_numeric(j) for j in range(len(table.columns))])
    for note in table.notes:
        print_text(note, "dim")


def _console() -> Console:
    from rich.console import Console

    return Console(markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else _UNWRAPPED)
