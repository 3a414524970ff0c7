"""Exact CART for few rows without weights. Loading scikit-learn takes longer than a small study's other work together.

The tree is the one that scikit-learn grows from the same seed, so which of the two grows it never shows.
"""

import math
from collections.abc import Iterator

import numpy as np

from ..core.arrays import Array


def grow_small(view: Array, y: Array, depth: int | None, leaf: int, entropy: bool, seed: int) -> tuple[Array, ...]:
    """Each node's column, threshold, left child, right child, class totals and number of rows."""
    cells = np.ascontiguousarray(view.T, np.float32)
    members, offsets = np.eye(y.max() + 1, dtype=np.int32)[:, y], np.arange(len(cells))[:, None] * len(y)
    turns = _Turns(len(cells), seed)
    columns: list[int] = []
    thresholds, children, totals = [], [], []
    waiting = [(cells.argsort(axis=1), 0, 0, [0, 0], 0)]  # Each with its rows in the order of every column.
    while waiting:
        order, level, settled, siblings, side = waiting.pop()
        siblings[side], size = len(columns), order.shape[1]
        columns.append(-1)
        thresholds.append(-2.0)
        children.append([-1, -1])
        totals.append(total := np.bincount(y[order[0]], minlength=len(members)))
        if level == depth or size < 2 * leaf or total.max() == size:
            continue
        values = cells.take(order + offsets)
        tried = turns.draw((values[:, 0] == values[:, -1]).tolist(), settled)
        turn, before = np.nonzero((values[:, leaf - 1 : size - leaf] < values[:, leaf : size - leaf + 1])[tried])
        if not len(turn):
            continue
        before += leaf
        left = members.take(order[tried], axis=1).cumsum(axis=2)[:, turn, before - 1]
        best = (_impurity(total[:, None] - left, size - before, entropy) + _impurity(left, before, entropy)).argmin()
        columns[-1], cut = tried[turn[best]], before[best]
        thresholds[-1] = values[columns[-1], cut - 1 : cut + 1].mean(dtype=float)
        goes_left = (cells[columns[-1]] <= values[columns[-1], cut - 1]).take(order)
        for side, rows in ((1, order[~goes_left]), (0, order[goes_left])):
            waiting.append((rows.reshape(len(cells), -1), level + 1, len(cells) - len(tried), children[-1], side))
    left, right = np.array(children).T.copy()
    return np.array(columns), np.array(thresholds), left, right, np.array(totals, float), np.sum(totals, axis=1)


def _impurity(counts: Array, sizes: Array, entropy: bool) -> Array:
    """Times the rows, for each column of class counts."""
    if not entropy:
        return np.asarray(sizes * (1 - (counts * counts).sum(axis=0) / (sizes * sizes)))
    shares = np.where(counts, counts, sizes) / sizes
    return np.asarray(sizes * -(shares * (np.log(shares) / math.log(2))).sum(axis=0))


class _Turns:
    """The random order in which scikit-learn tries the columns. Of equally good splits, the first wins."""

    def __init__(self, columns: int, seed: int) -> None:
        self._columns = list(range(columns))  # Constant ones gather at the front, and tried ones at the back.
        self._random = _xorshift(np.random.RandomState(seed).randint(2**31 - 1))

    def draw(self, is_constant: list[bool], settled: int) -> list[int]:
        """The columns that vary in a node. `settled` others were already constant in its parent."""
        columns, passed, constant, end = self._columns, 0, settled, len(self._columns)
        while end > constant:
            place = passed + next(self._random) % (end - passed - (constant - settled))
            if place < settled:
                passed += 1
                continue
            place += constant - settled
            if is_constant[columns[place]]:
                target, constant = constant, constant + 1
            else:
                target = end = end - 1
            columns[place], columns[target] = columns[target], columns[place]
        return columns[constant:][::-1]


def _xorshift(state: int) -> Iterator[int]:
    """Marsaglia's (2003) generator of 32 bits, less the highest."""
    state = int(state) or 1
    while True:
        state ^= state << 13 & 0xFFFFFFFF
        state ^= state >> 17
        state ^= state << 5 & 0xFFFFFFFF
        yield state & 0x7FFFFFFF
