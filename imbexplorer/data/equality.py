"""Which rows have equal values."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ..core.arrays import Array

if TYPE_CHECKING:
    import pandas as pd

_FEW_ROWS = 500  # So few are quicker to compare whole than column by column.
_MANY_ROWS = 20_000
_SCATTER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio.


def equal_sets(columns: Sequence[Any]) -> Array:
    """For each row, the first row that equals it in these arrays. Missing values are equal."""
    import pandas as pd

    first = np.arange(len(columns[0]))
    rows, sets = first.copy(), np.zeros(len(first), np.int64)
    if len(first) > _MANY_ROWS:  # The most varied column goes first, and often tells all rows apart.
        pairs = (first[: -1 : len(first) // 100, None] + [0, 1]).ravel()  # A sorted column repeats in neighbours.
        columns = sorted(columns, key=lambda column: -len(pd.unique(column[pairs])))
        if isinstance(columns[0], np.ndarray):
            rows = may_repeat(columns[0])
    for place, column in enumerate(columns):
        if place and len(rows) <= _FEW_ROWS:
            table = np.column_stack([sets, *(_keys(later[rows]) for later in columns[place:])])
            sets = table.view(f"V{table.strides[0]}")[:, 0]
            break
        codes, values = pd.factorize(column if len(rows) == len(first) else column[rows])
        sets = pd.factorize(sets * (len(values) + 1) + codes + 1)[0] if place else codes + 1
        shared = np.bincount(sets)[sets] > 1  # Only these can still be equal to another.
        rows, sets = rows[shared], sets[shared]
        if not len(rows):
            return first
    _, starts, sets = np.unique(sets, return_index=True, return_inverse=True)
    first[rows] = rows[starts][sets]
    return first


def may_repeat(values: Array) -> Array:
    """The places of all the values that occur again, and of some others. Hashing rules out most distinct numbers."""
    rows, sample = np.arange(len(values), dtype=np.int32), values[:: len(values) // 1000 + 1]
    if len(values) <= _MANY_ROWS or values.dtype != np.float64 or len(np.unique(sample)) < len(sample):
        return rows
    bits, slots = len(values).bit_length() + 2, (values + 0.0).view(np.uint64)  # The sum leaves one zero.
    slots *= _SCATTER
    slots >>= np.uint64(64 - bits)
    slots, owners = slots.view(np.int64), np.empty(1 << bits, np.int32)
    owners[slots] = rows
    owners[slots.compress(owners.take(slots) != rows)] = -1
    return np.flatnonzero((owners.take(slots) < 0) | np.isnan(values))


def _keys(column: Any) -> Array:
    """Whole numbers that are equal where the values are."""
    import pandas as pd

    if isinstance(column, np.ndarray) and column.dtype == np.float64:
        return np.where(np.isnan(column), np.nan, column + 0.0).view(np.int64)  # One NaN, and one zero.
    return np.asarray(pd.factorize(column)[0], np.int64)


def group_codes(column: pd.Series) -> Array:
    groups: Array = column.factorize()[0]
    unknown = groups < 0  # Each row without a group stands alone.
    groups[unknown] = groups.max() + 1 + np.arange(np.count_nonzero(unknown))
    return groups
