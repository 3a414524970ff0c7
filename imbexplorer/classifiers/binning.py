"""Columns cut into a few ordered bins, which is all that ensembles of trees need to see."""

from __future__ import annotations

from dataclasses import dataclass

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

BINS = 128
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
        sample = rows.take(np.concatenate([each[np.arange(size) * len(each) // size] for each in members])).view
        columns = list(np.sort(np.ascontiguousarray(sample.T), axis=1))
        if size < rows.counts.max():
            columns = [_with_missed_values(ascending, rows, column) for column, ascending in enumerate(columns)]
        return cls(list(map(_edges, columns)))

    def of(self, rows: Rows) -> Array:
        """(columns, rows) bin numbers. Made in blocks, so that large data is never held as a one-hot view."""
        bins = np.empty((len(self.edges), len(rows)), np.uint8)
        for block in blocks(len(rows), 1, 1 << 13):
            for binned, edges, column in zip(bins, self.edges, rows.take(block).view.T, strict=True):
                binned[block] = edges.searchsorted(column)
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


def _with_missed_values(ascending: Array, rows: Rows, column: int) -> Array:
    """Where bins are to spare, a value that the sample lacks must get one too, or a rare flag could never be tested."""
    if column >= rows.numbers.shape[1]:
        return np.array([0.0, 1.0])  # A label's column holds either 0, or 1 or more.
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
