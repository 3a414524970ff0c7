"""Recognising one-hot sets of columns, as `pandas.get_dummies` makes them, so that new rows keep them valid.

Where one set ends and the next begins cannot always be told: with a level dropped, a rare column fits either. So once
the rows show any set, a new row takes all its 0/1 and True/False columns from one real row.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from ..core.arrays import Array, blocks
from ..learning.rows import Rows

_CHANCE = 0.05  # Of taking independent flags for a set.
_COMMONEST = 16  # Columns that are compared with all others, for sets whose columns do not stand together.
_ON, _OFF = {"true", "1", "1.0"}, {"false", "0", "0.0"}
_PREFIXES = (re.compile(r".+?[\W_]"), re.compile(r".+[\W_]"))  # Up to the first separator, and up to the last.


@dataclass(frozen=True, eq=False)
class Dummies:
    """Indicator columns, by their places in `Rows.numbers` and `Rows.codes`."""

    numeric: Array
    nominal: Array
    on: Array  # For each, numeric ones first, the scaled number or the code that stands for 1.

    def __len__(self) -> int:
        return len(self.on)

    def values(self, rows: Rows, index: Array | slice) -> Array:
        """True where a column is 1."""
        numbers, codes = rows.numbers[index].take(self.numeric, axis=1), rows.codes[index].take(self.nominal, axis=1)
        on: Array = np.hstack([numbers, codes], dtype=numbers.dtype) == self.on
        return on

    def copy(self, rows: Rows, donors: Array, numbers: Array, codes: Array) -> None:
        """Give each row of `numbers` and `codes` the columns of its donor."""
        for columns, source, target in ((self.numeric, rows.numbers, numbers), (self.nominal, rows.codes, codes)):
            if len(columns):
                chosen = np.isin(np.arange(source.shape[1]), columns)
                for block in blocks(*target.shape):
                    np.copyto(target[block], source.take(donors[block], axis=0), where=chosen)


def find_dummies(rows: Rows) -> Dummies:
    """All the indicator columns if some of them form a set, and otherwise none."""
    indicators = _indicators(rows)
    if len(indicators) > 1:
        schema = rows.encoding.schema
        names = [*(schema.numeric[j] for j in indicators.numeric), *(schema.nominal[j] for j in indicators.nominal)]
        # A column is one integer with a bit for each row, so comparing two is a single step.
        packed = np.vstack([np.packbits(indicators.values(rows, block), axis=0) for block in _row_blocks(rows)])
        columns = {name: int.from_bytes(bits.tobytes()) for name, bits in zip(names, packed.T, strict=True)}
        varying = {name: bits for name, bits in columns.items() if 0 < bits.bit_count() < len(rows)}
        if len(varying) > 1 and _hold_a_set(varying, len(rows)):
            return indicators
    return Dummies(*np.empty((3, 0), np.intp))


def _row_blocks(rows: Rows) -> Iterator[slice]:
    return blocks(len(rows), max(8, rows.numbers.shape[1] + rows.codes.shape[1]), 1 << 19)


def _indicators(rows: Rows) -> Dummies:
    encoding = rows.encoding
    numeric = np.flatnonzero(encoding.whole & np.isin(encoding.centre, (0, 1)))
    zero, one = ((np.array([[0], [1]]) - encoding.centre) * (1 / encoding.scale)).astype(rows.numbers.dtype)
    for block in _row_blocks(rows):
        values = rows.numbers[block].take(numeric, axis=1)
        numeric = numeric[~((values < zero[numeric]) | (values > one[numeric])).any(axis=0)]
    on_codes = {}
    for column, levels in enumerate(encoding.schema.levels):
        if len(levels) == 2:
            for code in (0, 1):
                if levels[code].lower() in _ON and levels[1 - code].lower() in _OFF:
                    on_codes[column] = code
    return Dummies(numeric, np.array(list(on_codes), np.intp), np.array([*one[numeric], *on_codes.values()], one.dtype))


def _hold_a_set(columns: dict[str, int], rows: int) -> bool:
    """Whether some columns are never 1 together, and either fill every row, share a name, or are beyond chance."""
    bits = list(columns.values())
    for run in _exclusive_runs(bits):
        if sum(run) == rows or _beyond_chance(run, rows, len(bits) - 1):
            return True
    for family in _families(columns):
        if len(family) > 1 and len(next(_exclusive_runs(family))) == len(family):
            return True
    counted = sorted(((column.bit_count(), column) for column in bits), key=lambda pair: -pair[0])
    least = rows * math.log(_COMMONEST * len(bits) / _CHANCE)
    return any(m * n > least and not a & b for (m, a), (n, b) in product(counted[:_COMMONEST], counted))


def _exclusive_runs(columns: Sequence[int]) -> Iterator[list[int]]:
    """For each run of neighbouring columns that are never 1 together, how many ones each has."""
    run: list[int] = []
    covered = 0
    for column in columns:
        if covered & column:
            yield run
            run, covered = [], 0
        run.append(column.bit_count())
        covered |= column
    yield run


def _beyond_chance(ones: Sequence[int], rows: int, trials: int) -> bool:
    """Independent columns avoid each other with a chance of at most exp(-their expected overlaps)."""
    overlaps = (sum(ones) ** 2 - sum(count**2 for count in ones)) / (2 * rows)
    return overlaps > math.log(trials / _CHANCE)


def _families(columns: dict[str, int]) -> Iterator[list[int]]:
    for pattern in _PREFIXES:
        families = defaultdict(list)
        for name, column in columns.items():
            if prefix := pattern.match(name):
                families[prefix[0]].append(column)
        yield from families.values()
