"""Columns cut into a few ordered bins, which is all that ensembles of trees need to see."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array, blocks
from ..learning.encoding import Encoding
from ..learning.rows import Rows
from ..learning.state import stored
from ..learning.subsamples import class_members
from .checks import (
    check_floats,
    check_list,
    require,
)

BINS = 128  # A power of two.
BINNED = f"Trees cut each column only at the edges of at most {BINS} bins."
_EDGE_ROWS = 20000


@stored("binning")
@dataclass(frozen=True, eq=False)
class Binning:
    edges: list[Array]  # For each column of the view. One with few values keeps them all apart.

    @classmethod
    def fit(cls, rows: Rows) -> Binning:
        """Each class counts equally, so the bins are fine where a rare class lives too."""
        members = class_members(rows)
        size = min(_EDGE_ROWS // len(members), int(rows.counts.max()))
        index = np.concatenate([each[np.arange(size) * len(each) // size] for each in members])
        sample = rows.encoding.imputed(rows.numbers.take(index, axis=0))
        columns = list(np.sort(np.ascontiguousarray(sample.T), axis=1))
        if size < rows.counts.max():
            columns = [_with_missed_values(ascending, rows, column) for column, ascending in enumerate(columns)]
        # A label's column holds either 0, or 1 or more.
        return cls([*map(_edges, columns), *(np.array([0.5]) for _ in range(len(columns), rows.encoding.width))])

    def of(self, rows: Rows) -> Array:
        """(columns, rows) bin numbers, made without a one-hot view."""
        bins = np.zeros((len(self.edges), len(rows)), np.uint8)
        numeric = rows.numbers.shape[1]
        table = np.full((numeric, BINS), np.inf)
        for padded, edges in zip(table, self.edges, strict=False):
            padded[: len(edges)] = edges
        for block in blocks(len(rows), numeric + rows.codes.shape[1]):
            bins[:numeric, block] = _edges_below(rows.encoding.imputed(rows.numbers[block]), table).T
            columns, values = rows.encoding.hot_cells(rows.codes[block])
            bins[columns[values > 0], block.start + np.nonzero(values)[0]] = 1
        return bins

    def middles(self) -> Array:
        """(columns, BINS) a value for each bin. The outermost are taken to be as wide as their neighbours."""
        middles = np.zeros((len(self.edges), BINS))
        for values, edges in zip(middles, self.edges, strict=True):
            if len(edges) > 1:
                bounds = np.pad(edges, 1, "reflect", reflect_type="odd")
                values[: len(edges) + 1] = (bounds[:-1] + bounds[1:]) / 2
        return middles

    def check(self, encoding: Encoding) -> None:
        check_list(self.edges, np.ndarray)
        require(len(self.edges) == encoding.width, "the bins are for other columns")
        for edges in self.edges:
            check_floats(edges, None)
            require(len(edges) < BINS and (np.diff(edges) >= 0).all(), "the bins are out of order")


class Flags(NamedTuple):
    """Columns of two bins, listed by the rows that hold the rarer one. A tree then need not read all their rows."""

    flag_of: Array  # (columns,) each one's flag, or -1.
    raised_bin: Array  # (flags,)
    starts: Array  # (rows + 1,) where each row's flags begin in `raised`.
    raised: Array

    @classmethod
    def of(cls, bins: Array, tried: int) -> Flags:
        """The fewer columns are `tried` at a split, the rarer a flag must be to repay its tally at every node."""
        ones, rows = np.array([np.count_nonzero(column) for column in bins]), bins.shape[1]
        rare = np.minimum(ones, rows - ones) * len(bins) < 3 * tried * rows
        chosen = np.flatnonzero(rare & (bins.max(axis=1) == 1))
        flag_of, raised_bin = np.full(len(bins), -1, np.int32), (2 * ones[chosen] < rows).astype(np.uint8)
        flag_of[chosen] = np.arange(len(chosen))
        starts, raised = np.zeros(rows + 1, np.uint64), []
        for block in blocks(rows, max(1, len(chosen)), 1 << 20):
            is_raised = np.ascontiguousarray(bins[chosen, block].T) == raised_bin
            starts[1:][block] = np.count_nonzero(is_raised, axis=1)
            raised.append((np.flatnonzero(is_raised) % len(chosen)).astype(np.uint32))
        return cls(flag_of, raised_bin, starts.cumsum(), np.concatenate(raised))

    @classmethod
    def none(cls, columns: int) -> Flags:
        return cls(np.full(columns, -1, np.int32), *(np.empty(0, kind) for kind in (np.uint8, np.uint64, np.uint32)))


def _edges_below(values: Array, table: Array) -> Array:
    """A binary search of all values at once. It has no branch to mispredict, so it outruns `searchsorted`."""
    values, edges = values.astype(float), table.ravel()
    places = np.tile(np.arange(len(table)) * BINS, (len(values), 1))
    step = BINS
    while step := step // 2:
        places += (edges[step - 1 :].take(places, mode="clip") < values).view(np.uint8) * np.uint8(step)
    return places.astype(np.uint8) % BINS


def _with_missed_values(ascending: Array, rows: Rows, column: int) -> Array:
    """Where bins are to spare, a value that the sample lacks must get one too, or a rare flag could never be tested."""
    if np.count_nonzero(np.diff(ascending)) >= BINS:
        return ascending
    values = np.unique(rows.numbers[:, column])
    values[np.isnan(values)] = rows.encoding.fill[column]
    return np.sort(np.append(ascending, np.setdiff1d(values, ascending)))


def _edges(ascending: Array) -> Array:
    steps = np.flatnonzero(ascending[1:] > ascending[:-1])
    if len(steps) >= BINS:
        evenly = np.arange(1, BINS) * len(ascending) // BINS
        steps = steps[np.unique(np.minimum(steps.searchsorted(evenly), len(steps) - 1))]
    edges: Array = (ascending[steps].astype(float) + ascending[steps + 1]) / 2
    return edges
