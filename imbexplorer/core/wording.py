"""Numbers, counts and names as they read in messages, tables and figures."""

from __future__ import annotations

import math
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Context, Decimal

_HALF_UP = Context(prec=400, rounding=ROUND_HALF_UP)


def number_text(value: float, digits: int = 3, *, signed: bool = False) -> str:
    """Halves round up, as in WEKA; an undefined value is `?`."""
    if not math.isfinite(value):
        return "?"
    rounded = Decimal(f"{value:.14g}").quantize(Decimal(1).scaleb(-digits), context=_HALF_UP)
    return f"{rounded:{'+' if signed and rounded else ''}zf}"


def count_text(value: float, digits: int = 1) -> str:
    """A whole number as such, another with at most `digits` decimals."""
    text = number_text(value, digits)
    return text.rstrip("0").rstrip(".") if "." in text else text


def rows_text(rows: float) -> str:
    """Rows, or the sum of their weights, in a sentence."""
    return f"{rows:,.0f}" if rows >= 100 else count_text(rows)


def percent_text(share: float) -> str:
    return f"{Decimal(f'{100 * share:.3g}'):f}%" if math.isfinite(share) else "?"


def interval_text(low: float, high: float, *, signed: bool = False) -> str:
    return f"{number_text(low, signed=signed)} to {number_text(high, signed=signed)}"


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {number_text(p)}"


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(items: Sequence[str], most: int = 3) -> str:
    """`a, b and c`, or `a, b, c and 4 more`."""
    shown = [*items[:most], f"{len(items) - most:,} more"] if len(items) > most else list(items)
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def truncated(text: str, most: int) -> str:
    """The first `most` characters, and an ellipsis if there were more."""
    return text if len(text) <= most else f"{text[:most]}…"


def distinct_names(names: Sequence[str]) -> list[str]:
    """The names, with repeats numbered."""
    taken: dict[str, None] = {}
    for name in names:
        candidate, copies = name, 1
        while candidate in taken:
            copies += 1
            candidate = f"{name} ({copies})"
        taken[candidate] = None
    return list(taken)
