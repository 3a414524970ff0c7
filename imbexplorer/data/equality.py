"""Which rows have equal values."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ..core.arrays import Array

if TYPE_CHECKING:
    import pandas as pd


def equal_sets(columns: Sequence[Any]) -> Array:
    """For each row, the first row that equals it in these arrays. Missing values are equal."""
    import pandas as pd

    first = np.arange(len(columns[0]))
    rows, sets = first.copy(), np.zeros(len(first), np.int64)
    for column in columns:
        codes, values = pd.factorize(column if len(rows) == len(first) else column[rows])
        sets = pd.factorize(sets * (len(values) + 1) + codes + 1)[0]
        shared = np.bincount(sets)[sets] > 1  # Only these can still be equal to another.
        rows, sets = rows[shared], sets[shared]
        if not len(rows):
            return first
    _, starts, sets = np.unique(sets, return_index=True, return_inverse=True)
    first[rows] = rows[starts][sets]
    return first


def group_codes(column: pd.Series) -> Array:
    groups: Array = column.factorize()[0]
    unknown = groups < 0  # Each row without a group stands alone.
    groups[unknown] = groups.max() + 1 + np.arange(np.count_nonzero(unknown))
    return groups
