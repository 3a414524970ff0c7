"""The inner loops of binned_tree.py, compiled by numba on first use and cached from then on."""

import math
from typing import Any

import numpy as np
from numba import types

from ..core.arrays import Array
from ..core.compiling import compiled, inlined
from .binning import BINS

_FEW_BINS = 12  # Sorting so few is quicker than looking through them all.
_BINNED, _SPLITS, _TABLE = types.uint8[:, ::1], types.int32[:, ::1], types.float64[:, ::1]
_SAMPLE = types.uint32[::1], types.uint32[::1], types.float64[::1]


@inlined
def _swap(values: Array, one: int, other: int) -> None:
    values[one], values[other] = values[other], values[one]


@inlined
def _put_in_order(filled: Array, found: int, counts: Array) -> None:
    if found > _FEW_BINS:
        found = 0
        for each in range(BINS):
            filled[found] = each
            found += counts[each] > 0
    else:
        for place in range(1, found):
            while place and filled[place - 1] > filled[place]:
                _swap(filled, place - 1, place)
                place -= 1


@inlined
def _term(weight: float, entropy: bool) -> float:
    return (weight * math.log(weight) if weight > 0 else 0.0) if entropy else weight * weight


@inlined
def _purity(right: Array, totals: Array, node: int, entropy: bool) -> float:
    """Of the two sides of a split: their weighted impurity, negated, up to a constant of the node."""
    left_weight = right_weight = left_terms = right_terms = 0.0
    for label in range(len(right)):
        left = max(totals[node, label] - right[label], 0.0)
        left_weight, left_terms = left_weight + left, left_terms + _term(left, entropy)
        right_weight, right_terms = right_weight + right[label], right_terms + _term(right[label], entropy)
    if entropy:
        return float(left_terms + right_terms - _term(left_weight, True) - _term(right_weight, True))
    return left_terms / left_weight + right_terms / right_weight


@inlined
def _random_cut(middles: Array, column: int, low: Any, high: Any, share: float) -> Any:
    """The last bin that goes left of a cut at this `share` of the way from the value of `low` to that of `high`."""
    cut = middles[column, low] + share * (middles[column, high] - middles[column, low])
    while high - low > 1:
        between = (low + high) // 2
        low, high = (between, high) if middles[column, between] <= cut else (low, between)
    return low


@compiled(_BINNED, *_SAMPLE, _SPLITS, _TABLE, *[types.int64] * 3, types.bool_, _TABLE, types.npy_rng)
def grow(
    bins: Array,
    index: Array,
    y: Array,
    weights: Array,
    splits: Array,
    totals: Array,
    depth: int,
    leaf: int,
    tried: int,
    entropy: bool,
    middles: Array,
    rng: np.random.Generator,
) -> int:
    """Fill `splits` and each node's class `totals`, and return the number of nodes. Reorders the sample.

    Each column offers its best cut or, given the `middles` of the bins, a random one.
    """
    tally, right = np.zeros((BINS, totals.shape[1])), np.zeros(totals.shape[1])
    counts, filled = np.zeros(BINS, np.uint32), np.zeros(BINS + 1, np.uint32)
    columns = np.arange(len(bins))  # Those that are constant in the node come first; they stay so below it.
    waiting, nodes = [(0, 0, len(index), 0, 0)], 1
    while waiting:
        node, start, end, level, constant = waiting.pop()
        mixed = False
        for place in range(start, end):
            totals[node, y[place]] += weights[place]
            mixed |= y[place] != y[start]
        if not mixed or level == depth or end - start < 2 * leaf:
            continue

        best, drawn, undrawn_constant, undrawn_end = -np.inf, 0, constant, len(columns)
        while constant < undrawn_end and (drawn < tried or splits[node, 0] < 0):
            if len(middles) and drawn >= tried and undrawn_end < len(columns):
                break  # Every random cut left too few rows on one side, which makes a leaf.
            drawn += 1
            pick = int(rng.random() * (undrawn_constant + undrawn_end - constant)) - undrawn_constant
            if pick < 0:
                undrawn_constant -= 1
                continue
            column = columns[constant + pick]
            # The first row's bin is tallied as the rest. In a sparse column, that spares nearly all the work.
            usual, found, others = bins[column, index[start]], 0, 0
            for place in range(start, end):
                each = bins[column, index[place]]
                if each != usual:
                    filled[found] = each
                    found += counts[each] == 0
                    counts[each] += 1
                    tally[each, y[place]] += weights[place]
                    others += 1
            if not found:
                _swap(columns, constant + pick, constant)
                constant += 1
                continue
            undrawn_end -= 1
            _swap(columns, constant + pick, undrawn_end)
            for label in range(len(right)):
                rest = totals[node, label]
                for step in range(found):
                    rest -= tally[filled[step], label]
                tally[usual, label] = max(rest, 0.0)
            filled[found], counts[usual] = usual, end - start - others
            found += 1
            _put_in_order(filled, found, counts)

            above, cut = 0, -1
            if len(middles):
                cut = _random_cut(middles, column, np.int64(filled[0]), np.int64(filled[found - 1]), rng.random())
            right.fill(0)
            for step in range(found - 1, -1, -1):
                each = filled[step]
                above, counts[each] = above + counts[each], 0
                for label in range(len(right)):
                    right[label], tally[each, label] = right[label] + tally[each, label], 0
                if above < leaf or end - start - above < leaf:
                    continue
                if cut >= 0 and not filled[step - 1] <= cut < each:
                    continue
                purity = _purity(right, totals, node, entropy)
                if purity > best:
                    best, splits[node, 0] = purity, column
                    splits[node, 1] = cut if cut >= 0 else (filled[step - 1] + each - 1) // 2
        if splits[node, 0] < 0:
            continue

        middle = start
        for place in range(start, end):  # Swapping every row is quicker than asking which to swap.
            goes_left = bins[splits[node, 0], index[place]] <= splits[node, 1]
            _swap(index, place, middle)
            _swap(y, place, middle)
            _swap(weights, place, middle)
            middle += goes_left
        splits[node, 2] = nodes
        waiting.append((nodes, start, middle, level + 1, constant))
        waiting.append((nodes + 1, middle, end, level + 1, constant))
        nodes += 2
    return nodes


@compiled(_BINNED, _SPLITS.copy(readonly=True), types.int32[::1])
def descend(bins: Array, splits: Array, leaves: Array) -> None:
    """Fill `leaves` with the node in which each row ends."""
    for row in range(len(leaves)):
        node = 0
        while splits[node, 0] >= 0:
            node = splits[node, 2] + (bins[splits[node, 0], row] > splits[node, 1])
        leaves[row] = node
