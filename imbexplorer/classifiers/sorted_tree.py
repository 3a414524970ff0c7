"""Exact CART for large data. Each column is sorted once, where scikit-learn sorts it at every node.

A column is kept as two runs, each from an extreme towards the median. Rows at the median are in neither, so a sparse or
one-hot column costs only its other values.
"""

import math
from typing import Any

import numpy as np
from numba import types

from ..core.arrays import Array
from ..core.compiling import compiled, inlined

_ONE = np.uint64(1)  # An unsigned index is not tested for counting from the end.


def grow_sorted(
    view: Array, y: Array, weights: Array | None, depth: int | None, leaf: int, entropy: bool, rng: np.random.Generator
) -> tuple[Array, ...]:
    """Each node's column, threshold, left child, right child, class totals and number of rows."""
    shuffled = rng.permutation(view.shape[1])  # Of equally good splits the first wins, which should favour no column.
    runs, values, medians = [], [], np.empty(len(shuffled), np.float32)
    for place, column in enumerate(shuffled):
        cells = view[:, column].astype(np.float32)
        order = cells.argsort().astype(np.uint32)
        ascending = cells[order]
        medians[place] = median = ascending[len(order) // 2]
        for part in (
            slice(ascending.searchsorted(median)),
            slice(None, ascending.searchsorted(median, "right") - 1, -1),
        ):
            runs.append(order[part].copy())
            values.append(ascending[part].copy())
    bounds = np.cumsum([0, *map(len, runs)], dtype=np.uint64)
    most = 2 * (len(y) // leaf) + 1
    columns, left, sizes = np.full(most, -1), np.full(most, -1), np.zeros(most, np.int64)
    thresholds, totals = np.zeros(most), np.zeros((most, y.max() + 1))
    counts = np.arange(len(y) + 1 if weights is None else 0)
    x_log_x = counts * np.log(np.maximum(counts, 1))
    rows = y.astype(np.uint32), np.ones(len(y)) if weights is None else weights.astype(float)
    sorted_columns = np.concatenate(runs), np.concatenate(values), bounds, medians
    settings = depth or len(y), leaf, entropy, x_log_x
    nodes = _grow(*sorted_columns, *rows, *settings, columns, thresholds, left, totals, sizes)
    columns, right = np.where(columns < 0, -1, shuffled[columns]), np.where(left < 0, -1, left + 1)
    return tuple(each[:nodes].copy() for each in (columns, thresholds, left, right, totals, sizes))


@inlined
def _term(weight: float, entropy: bool, x_log_x: Array) -> float:
    if not entropy:
        return weight * weight
    if len(x_log_x):
        return float(x_log_x[np.uint32(weight)])
    return weight * math.log(weight) if weight > 0 else 0.0


@inlined
def _move_forward(index: Array, values: Array, start: Any, end: Any, first: Array, spare: Array, kept: Array) -> Any:
    """Bring the rows that are `first` to the start, keeping the order of both sides. Returns where the others begin."""
    middle, behind = start, np.uint64(0)
    for place in range(start, end):
        row, value = index[place], values[place]
        index[middle], values[middle], spare[behind], kept[behind] = row, value, row, value
        middle, behind = middle + np.uint64(first[row]), behind + np.uint64(not first[row])
    for place in range(behind):
        index[middle + place], values[middle + place] = spare[place], kept[place]
    return middle


@compiled(
    *(types.uint32[::1], types.float32[::1], types.uint64[::1], types.float32[::1], types.uint32[::1]),
    *(types.float64[::1], types.int64, types.int64, types.bool_, types.float64[::1]),
    *(types.int64[::1], types.float64[::1], types.int64[::1], types.float64[:, ::1], types.int64[::1]),
)
def _grow(
    index: Array,
    values: Array,
    bounds: Array,
    medians: Array,
    y: Array,
    weights: Array,
    depth: int,
    leaf: int,
    entropy: bool,
    x_log_x: Array,
    columns: Array,
    thresholds: Array,
    left: Array,
    totals: Array,
    sizes: Array,
) -> int:
    runs, labels = len(bounds) - 1, totals.shape[1]
    layers = int(math.log2(len(y))) + 3  # One for each waiting node. The smaller child is grown first, so few wait.
    starts, ends = np.empty((layers, runs), np.uint64), np.empty((layers, runs), np.uint64)
    for run in range(runs):
        starts[0, run], ends[0, run] = bounds[run], bounds[run + 1]
    members, unused = np.empty(len(y), np.uint32), np.empty(len(y), np.float32)
    for place in range(len(y)):
        members[place] = place
    spare, kept, first = np.empty(len(y), np.uint32), np.empty(len(y), np.float32), np.empty(len(y), np.bool_)
    outer = np.empty(labels)
    waiting, nodes = [(0, np.uint64(0), np.uint64(len(y)), 0)], 1
    while waiting:
        node, start, end, level = waiting.pop()
        layer, size, mixed = len(waiting), int(np.int64(end - start)), False
        for place in range(start, end):
            totals[node, y[members[place]]] += weights[members[place]]
            mixed |= y[members[place]] != y[members[start]]
        sizes[node] = size
        if not mixed or level == depth or size < 2 * leaf:
            continue

        best, best_run, best_count = -np.inf, 0, 0
        for run in range(runs):
            for label in range(labels):
                outer[label] = 0
            count, last = 0, ends[layer, run]
            for place in range(starts[layer, run], last):
                own = y[index[place]]
                outer[own] += weights[index[place]]
                count += 1
                if (
                    count < leaf
                    or size - count < leaf
                    or (place + _ONE < last and values[place + _ONE] == values[place])
                ):
                    continue
                # Among single rows of one class, the best cut is at an end (Fayyad and Irani, 1992).
                if leaf < count < size - leaf and count > 1 and place + _ONE + _ONE < last:
                    after = place + _ONE
                    single = (values[place - _ONE] != values[place]) & (values[after] != values[after + _ONE])
                    if single and y[index[after]] == own:
                        continue
                outer_weight = inner_weight = outer_terms = inner_terms = 0.0
                for label in range(labels):
                    inner = max(totals[node, label] - outer[label], 0.0)
                    outer_weight, inner_weight = outer_weight + outer[label], inner_weight + inner
                    outer_terms += _term(outer[label], entropy, x_log_x)
                    inner_terms += _term(inner, entropy, x_log_x)
                if entropy:
                    sides = _term(outer_weight, True, x_log_x) + _term(inner_weight, True, x_log_x)
                    purity = outer_terms + inner_terms - sides
                else:
                    purity = outer_terms / outer_weight + inner_terms / inner_weight
                if purity > best:
                    best, best_run, best_count = purity, run, count
        if not best_count:
            continue

        cut, opposite = starts[layer, best_run] + np.uint64(best_count), best_run ^ 1
        if cut < ends[layer, best_run]:
            beyond = values[cut]
        elif best_count + int(np.int64(ends[layer, opposite] - starts[layer, opposite])) < size:
            beyond = medians[best_run // 2]
        else:
            beyond = values[ends[layer, opposite] - _ONE]
        columns[node], thresholds[node] = best_run // 2, (np.float64(values[cut - _ONE]) + beyond) / 2
        outer_is_smaller = 2 * best_count < size
        for place in range(start, end):
            first[members[place]] = not outer_is_smaller
        for place in range(starts[layer, best_run], cut):
            first[index[place]] = outer_is_smaller
        for run in range(runs):
            starts[layer + 1, run] = starts[layer, run]
            middle = _move_forward(index, values, starts[layer, run], ends[layer, run], first, spare, kept)
            starts[layer, run] = ends[layer + 1, run] = middle
        middle = _move_forward(members, unused, start, end, first, spare, kept)
        left_is_smaller = outer_is_smaller == (best_run % 2 == 0)
        waiting.append((nodes + left_is_smaller, middle, end, level + 1))
        waiting.append((nodes + 1 - left_is_smaller, start, middle, level + 1))
        left[node], nodes = nodes, nodes + 2
    return nodes
