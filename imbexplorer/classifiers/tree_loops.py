"""The inner loops of binned_tree.py, compiled by numba on first use and cached from then on."""

import math
from typing import Any

import numpy as np
from numba import types
from numba.cpython.unsafe.numbers import trailing_zeros

from ..core.arrays import Array
from ..core.compiling import compiled, inlined
from .binning import BINS

_FEW_BINS = 12  # Sorting so few is quicker than looking through them all.
_DESCENDING_ROWS = 1024
_ONE = np.uint64(1)  # An unsigned index is not tested for counting from the end.
_X_LOG_X = np.arange(4096) * np.log(np.maximum(np.arange(4096), 1))  # Weights are mostly small whole numbers.
_BINNED, _SPLITS, _TABLE = types.uint8[:, ::1], types.int32[:, ::1], types.float64[:, ::1]
_SAMPLE = types.uint32[::1], types.uint32[::1], types.float64[::1]
_FLAGS = types.int32[::1], types.uint8[::1], types.uint64[::1], types.uint32[::1]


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
    if not entropy:
        return weight * weight
    if weight < len(_X_LOG_X) and weight == math.floor(weight):
        return float(_X_LOG_X[np.uint32(weight)])
    return weight * math.log(weight)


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
def _random(state: Any) -> tuple[Any, float]:
    """The next state and a number from 0 to 1, by Knuth's MMIX generator. A call to NumPy's takes far longer."""
    state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return state, np.int64(state >> np.uint64(11)) * 2.0**-53


@inlined
def _random_cut(middles: Array, column: int, low: Any, high: Any, share: float) -> Any:
    """The last bin that goes left of a cut at this `share` of the way from the value of `low` to that of `high`."""
    cut = middles[column, low] + share * (middles[column, high] - middles[column, low])
    while high - low > 1:
        between = (low + high) // 2
        low, high = (between, high) if middles[column, between] <= cut else (low, between)
    return low


@inlined
def _list_side(
    bins: Array, column: Any, last_bin: Any, left: bool, index: Array, start: Any, end: Any, places: Array, count: Any
) -> Any:
    """Add the places of the rows on one side of a split to the `count` in `places`. Bits spare a branch per row."""
    while start < end:
        marks, width = np.uint64(0), min(end - start, np.uint64(64))
        for bit in range(width):
            marks |= np.uint64((bins[column, index[start + bit]] <= last_bin) == left) << bit
        while marks:
            places[count] = start + trailing_zeros(marks)  # type: ignore[call-arg]
            marks, count = marks & (marks - _ONE), count + _ONE
        start += width
    return count


@compiled(_BINNED, *_FLAGS, *_SAMPLE, _SPLITS, _TABLE, *[types.int64] * 3, types.bool_, _TABLE, types.uint64)
def grow(
    bins: Array,
    flag_of: Array,
    raised_bin: Array,
    starts: Array,
    raised: Array,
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
    state: Any,
) -> int:
    """Fill `splits` and each node's class `totals`, as shares, and return the number of nodes. Reorders the sample.

    Each column offers its best cut or, given the `middles` of the bins, a random one. Only the smaller child of a split
    tallies its rows' flags (see `Flags`); the larger one keeps what is left of its parent's. `state` seeds the draws.
    """
    labels = totals.shape[1]
    tally, right = np.zeros((BINS, labels)), np.zeros(labels)
    counts, filled = np.zeros(BINS, np.uint32), np.zeros(BINS + 1, np.uint32)
    # A layer for each waiting node. The smaller child is grown first, so few wait.
    layers = int(math.log2(len(index))) + 3
    flags = np.uint64(len(raised_bin))  # A layer has the rows of every flag, and then their weights class by class.
    flag_tally, class_counts = np.zeros((layers, len(raised_bin) * (labels + 1))), np.zeros((layers, labels), np.int64)
    gathered, misplaced = np.empty(len(index), np.uint8), np.empty(len(index), np.uint32)
    whole = True  # Then subtraction is exact.
    for weight in weights:
        whole &= weight == math.floor(weight)
    columns = np.arange(len(bins))  # Those that are constant in the node come first; they stay so below it.
    waiting, nodes = [(0, np.uint64(0), np.uint64(len(index)), 0, 0, True)], 1
    while waiting:
        node, start, end, level, constant, smaller = waiting.pop()
        layer, size = np.uint64(len(waiting) + 1), int(np.int64(end - start))
        parent = layer - _ONE
        splits[node, 0] = splits[node, 1] = splits[node, 2] = -1
        if smaller:
            for slot in range(flag_tally.shape[1]):
                flag_tally[layer, slot] = 0
            for place in range(start, end if len(raised) else start):
                row, own, weight = np.uint64(index[place]), (y[place] + _ONE) * flags, weights[place]
                for cell in range(starts[row], starts[row + _ONE]):
                    each_flag = raised[cell]
                    flag_tally[layer, each_flag] += 1
                    flag_tally[layer, own + each_flag] += weight
            for slot in range(flag_tally.shape[1]):
                flag_tally[parent, slot] -= flag_tally[layer, slot]
            for label in range(labels):
                class_counts[layer, label] = 0
            for place in range(start, end):
                class_counts[layer, y[place]] += 1
            for label in range(labels):
                class_counts[parent, label] -= class_counts[layer, label]
        if smaller or not whole:
            for label in range(labels):
                totals[node, label] = 0
            for place in range(start, end):
                totals[node, y[place]] += weights[place]
            if whole and node:
                for label in range(labels):
                    totals[waiting[-1][0], label] -= totals[node, label]
        if class_counts[layer, y[start]] == size or level == depth or size < 2 * leaf:
            continue

        best, best_above, drawn, undrawn_constant, undrawn_end = -np.inf, 0, 0, constant, len(columns)
        while constant < undrawn_end and (drawn < tried or not best_above):
            if len(middles) and drawn >= tried and undrawn_end < len(columns):
                break  # Every random cut left too few rows on one side, which makes a leaf.
            drawn += 1
            state, share = _random(state)
            pick = int(share * (undrawn_constant + undrawn_end - constant)) - undrawn_constant
            if pick < 0:
                undrawn_constant -= 1
                continue
            column = columns[constant + pick]
            flag, found, others = flag_of[column], 0, 0
            if flag >= 0:
                others = int(flag_tally[layer, flag])
                found = int(0 < others < size)
            else:
                # The first row's bin is tallied as the rest. In a sparse column, that spares nearly all the work.
                for place in range(start, end):
                    gathered[place] = bins[column, index[place]]
                usual = gathered[start]
                for place in range(start, end):
                    each = gathered[place]
                    if each != usual:
                        filled[np.uint64(found)] = each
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
            if flag >= 0:
                if leaf <= others <= size - leaf:
                    for label in range(labels):
                        right[label] = max(flag_tally[layer, (label + 1) * len(raised_bin) + flag], 0.0)
                    purity = _purity(right, totals, node, entropy)
                    if purity > best:
                        best, splits[node, 0], splits[node, 1] = purity, column, 0
                        best_above = others if raised_bin[flag] else size - others
                continue
            for label in range(labels):
                rest = totals[node, label]
                for step in range(found):
                    rest -= tally[filled[step], label]
                tally[usual, label] = max(rest, 0.0)
            filled[found], counts[usual] = usual, size - others
            found += 1
            _put_in_order(filled, found, counts)

            above, cut = 0, -1
            if len(middles):
                state, share = _random(state)
                cut = _random_cut(middles, column, np.int64(filled[0]), np.int64(filled[found - 1]), share)
            for label in range(labels):
                right[label] = 0
            for step in range(found - 1, -1, -1):
                each = filled[step]
                above, counts[each] = above + counts[each], 0
                for label in range(labels):
                    right[label], tally[each, label] = right[label] + tally[each, label], 0
                if above < leaf or size - above < leaf:
                    continue
                if cut >= 0 and not filled[step - 1] <= cut < each:
                    continue
                purity = _purity(right, totals, node, entropy)
                if purity > best:
                    best, best_above, splits[node, 0] = purity, above, column
                    splits[node, 1] = cut if cut >= 0 else (filled[step - 1] + each - 1) // 2
        if not best_above:
            continue

        fewer = min(best_above, size - best_above)
        left_is_smaller = fewer < best_above
        middle = start + np.uint64(fewer)  # The smaller side belongs before this.
        test = np.uint64(splits[node, 0]), np.uint8(splits[node, 1])
        strays = _list_side(bins, *test, not left_is_smaller, index, start, middle, misplaced, np.uint64(0))
        _list_side(bins, *test, left_is_smaller, index, middle, end, misplaced, strays)
        for pair in range(strays):
            one, other = misplaced[pair], misplaced[pair + strays]
            _swap(index, one, other)
            _swap(y, one, other)
            _swap(weights, one, other)
        splits[node, 2], larger = nodes, nodes + left_is_smaller
        for label in range(labels):
            totals[larger, label] = totals[node, label]
        waiting.append((larger, middle, end, level + 1, constant, False))
        waiting.append((nodes + 1 - left_is_smaller, start, middle, level + 1, constant, True))
        nodes += 2
    for node in range(nodes):
        total = 0.0
        for label in range(labels):
            total += totals[node, label]
        for label in range(labels):
            totals[node, label] /= total
    return nodes


@compiled(_BINNED, _SPLITS.copy(readonly=True), types.uint32[::1])
def descend(bins: Array, splits: Array, leaves: Array) -> None:
    """Move each row's entry in `leaves` from the root to the node in which it ends.

    Many rows go down a level at a time, so that none waits for its own last step.
    """
    moving = np.empty(_DESCENDING_ROWS, np.uint64)
    for first in range(0, len(leaves) if splits[0, 0] >= 0 else 0, _DESCENDING_ROWS):
        count = np.uint64(min(_DESCENDING_ROWS, len(leaves) - first))
        for place in range(count):
            moving[place] = first + place
        while count:
            before, count = count, np.uint64(0)
            for place in range(before):
                row = moving[place]
                node = leaves[row]
                child = np.uint32(splits[node, 2] + (bins[np.uint32(splits[node, 0]), row] > splits[node, 1]))
                leaves[row], moving[count] = child, row
                count += np.uint64(splits[child, 0] >= 0)
