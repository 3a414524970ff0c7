"""The inner loop of gradient_boosting.py: one tree, grown best leaf first on histograms of gradients."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from ..core.arrays import Array
from ..core.compiling import compiled, inlined

_RIDGE = 1.0  # Without it, leaves of a rare class take wild steps.
_LEAST_HESSIAN = 1e-3
_GRADIENT, _HESSIAN, _ROWS = range(3)
_ONE = np.uint64(1)  # An unsigned index is not tested for counting from the end.
_FLOATS, _PLACES = types.float64[::1], types.uint64[::1]


@intrinsic
def _tally(typing: Any, histogram: Any, slot: Any, gradient: Any, hessian: Any) -> Any:
    """Add a gradient, a hessian and one row to the sums at `slot` in one instruction, which numba would not."""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        lanes, place = ir.VectorType(ir.DoubleType(), 4), builder.zext(arguments[1], ir.IntType(64))
        start = context.make_array(histogram)(context, builder, arguments[0]).data
        sums, added = builder.bitcast(builder.gep(start, [place]), lanes.as_pointer()), lanes([0, 0, 1, 0])
        for lane in (_GRADIENT, _HESSIAN):
            added = builder.insert_element(added, arguments[2 + lane], ir.IntType(32)(lane))
        builder.store(builder.fadd(builder.load(sums, align=8), added), sums, align=8)

    return types.void(histogram, types.uint32, types.float64, types.float64), code


@inlined
def _best_cut(
    histograms: Array, layer: int, bounds: Array, usual: Array, gradient: float, hessian: float, rows: float, leaf: int
) -> tuple[float, int, int]:
    """The gain, the column and the last bin that goes left. Each column is swept from both ends to its usual bin."""
    unsplit = gradient * gradient / (hessian + _RIDGE)
    best, best_column, best_slot = unsplit, -1, 0
    for column in range(len(usual)):
        for direction in (1, -1):
            slot = bounds[column] if direction > 0 else bounds[column + 1] - 1
            g = h = n = 0.0
            while slot != bounds[column] + usual[column]:
                first = np.uint64(4 * slot)
                g += histograms[layer, first]
                h += histograms[layer, first + _ONE]
                n += histograms[layer, first + _ONE + _ONE]
                outer, inner = h + _RIDGE, hessian - h + _RIDGE
                score = g * g * inner + (gradient - g) * (gradient - g) * outer
                if score > best * outer * inner and min(n, rows - n) >= leaf and min(h, hessian - h) >= _LEAST_HESSIAN:
                    best, best_column, best_slot = score / (outer * inner), column, slot - (direction < 0)
                slot += direction
    if best_column < 0:
        return 0.0, -1, -1
    start = bounds[best_column]
    while best_slot != start + usual[best_column] and not histograms[layer, 4 * best_slot + _ROWS]:
        best_slot -= 1  # The cut lies just above the last rows that go left.
    return best - unsplit, best_column, best_slot - start


@inlined
def _partition(bins: Array, column: Any, last_bin: int, index: Array, spare: Array, start: Any, end: Any) -> Any:
    """Rows keep their order, so that their cells are read from front to back."""
    middle, behind = start, np.uint64(0)
    for place in range(start, end):
        row = index[place]
        goes_left = np.uint64(bins[column, row] <= last_bin)
        index[middle] = spare[behind] = row
        middle, behind = middle + goes_left, behind + _ONE - goes_left
    for place in range(behind):
        index[middle + place] = spare[place]
    return middle


@compiled(
    *(types.uint8[:, ::1], types.int64[::1], types.int64[::1], _PLACES, types.uint32[::1], _FLOATS, _FLOATS),
    *(types.int64, types.float64, types.float64[:, ::1], types.int32[:, ::1], _FLOATS, _FLOATS),
)
def grow(
    bins: Array,
    bounds: Array,
    usual: Array,
    starts: Array,
    slots: Array,
    gradients: Array,
    hessians: Array,
    leaf: int,
    rate: float,
    histograms: Array,
    splits: Array,
    steps: Array,
    logits: Array,
) -> int:
    """Fill `splits` and `steps`, add each row's step to its logit, and return the number of nodes.

    The smaller child of a split tallies its cells (see `Cells`) in a new layer of `histograms`; the larger one keeps
    what is left of its parent's.
    """
    index, spare = np.empty(len(logits), np.uint32), np.empty(len(logits), np.uint32)
    for place in range(len(index)):
        index[place] = place
    first, last = np.zeros(len(splits), np.uint64), np.zeros(len(splits), np.uint64)
    layers, gains, sums = np.zeros(len(splits), np.int64), np.zeros(len(splits)), np.zeros((len(splits), 2))
    last[0], nodes, smaller, larger = len(index), 1, 0, 0
    while True:
        layer = layers[smaller] = nodes // 2
        may_split = nodes < len(splits) and last[larger] - first[larger] >= 2 * leaf
        for slot in range(histograms.shape[1] if may_split else 0):
            histograms[layer, slot] = 0
        own_layer, gradient, hessian = histograms[layer], 0.0, 0.0
        for place in range(first[smaller], last[smaller]):
            gradient, hessian = gradient + gradients[index[place]], hessian + hessians[index[place]]
        for strip in range(0, len(starts) - 1 if may_split else 0, len(index)):
            for place in range(first[smaller], last[smaller]):
                g, h, run = gradients[index[place]], hessians[index[place]], np.uint64(strip + index[place])
                for cell in range(starts[run], starts[run + _ONE]):
                    _tally(own_layer, slots[cell], g, h)  # type: ignore[call-arg]
        sums[smaller, _GRADIENT], sums[smaller, _HESSIAN] = gradient, hessian
        if nodes > 1:
            sums[larger, _GRADIENT] -= gradient
            sums[larger, _HESSIAN] -= hessian
            kept = histograms[layers[larger]]
            for slot in range(len(kept) if may_split else 0):
                kept[slot] -= own_layer[slot]
        for node in range(max(0, nodes - 2), nodes):
            splits[node, 2], size = -1, float(last[node] - first[node])
            if may_split and size >= 2 * leaf:
                totals = sums[node, _GRADIENT], sums[node, _HESSIAN], size
                gains[node], splits[node, 0], splits[node, 1] = _best_cut(
                    histograms, layers[node], bounds, usual, *totals, leaf
                )

        parent = 0
        for node in range(nodes):
            parent = node if gains[node] > gains[parent] else parent
        if nodes == len(splits) or gains[parent] <= 0:
            break
        start, end = first[parent], last[parent]
        middle = _partition(bins, np.uint64(splits[parent, 0]), splits[parent, 1], index, spare, start, end)
        first[nodes], last[nodes], first[nodes + 1], last[nodes + 1] = start, middle, middle, end
        smaller, larger = (nodes, nodes + 1) if middle - start < end - middle else (nodes + 1, nodes)
        sums[larger, _GRADIENT], sums[larger, _HESSIAN] = sums[parent, _GRADIENT], sums[parent, _HESSIAN]
        layers[larger], gains[parent], splits[parent, 2] = layers[parent], 0, nodes
        nodes += 2

    for node in range(nodes):
        steps[node] = -rate * sums[node, _GRADIENT] / (sums[node, _HESSIAN] + _RIDGE)
        if splits[node, 2] < 0:
            splits[node, 0] = splits[node, 1] = -1
            for place in range(first[node], last[node]):
                logits[index[place]] += steps[node]
    return nodes
