"""How C4.5 chooses a node's test, in compiled loops (Quinlan 1993, chapters 2 and 3; Quinlan 1996 for numbers).

`values` has a row for each attribute, with NaN for missing. `levels` counts a nominal attribute's labels, and is 0
for a numeric one. Information is in bits.
"""

import math

import numpy as np
from numba import types

from ...core.arrays import Array
from ...core.compiling import compiled, inlined

MULTIWAY = -1.0  # In place of a label, for a test with a branch for each.
_NOISE = 1e-6  # Smaller differences between weights or gains are rounding.
_SAME_VALUE = 1e-5  # No cut falls between values as close as this.
_AVERAGE_SLACK = 1e-3
_NO_TEST = (-1.0, 0.0, 0.0)

_FLOATS, _INDICES, _INTEGERS = types.float64[::1], types.int32[::1], types.int64[::1]
_VALUES, _ORDER = types.float64[:, ::1], types.int32[:, ::1]


@inlined
def _bits(weight: float, known_bits: Array) -> float:
    """weight × log2(weight). Most weights are whole, and looking those up is several times as fast."""
    if weight < len(known_bits) and int(weight) == weight:
        return float(known_bits[max(int(weight), 0)])
    return weight * math.log2(weight) if weight >= _NOISE else 0.0


@inlined
def _disorder(counts: Array, known_bits: Array) -> float:
    """The entropy of the classes, times their weight."""
    weight = terms = 0.0
    for count in counts:
        weight += count
        terms += _bits(count, known_bits)
    return float(_bits(weight, known_bits) - terms)


@inlined
def _ratio(gain: float, branch_bits: float, known: float, total: float, known_bits: Array) -> float:
    """The gain ratio. Rows without a value count as a branch of their own."""
    information = _bits(total, known_bits) - branch_bits - _bits(total - known, known_bits)
    return gain * total / information if information >= _NOISE else 0.0


@inlined
def _numeric_test(
    column: Array, ordered: Array, y: Array, weights: Array, total: float, fewest: int, declared: int,
    table: Array, known_bits: Array,
) -> tuple[float, float, float]:  # fmt: skip
    """The gain, gain ratio and cut of the best split in two. The gain pays for the choice among the cuts."""
    below, above = table[0], table[1]
    table[:2] = 0
    count, known = len(ordered), 0.0
    while count and math.isnan(column[ordered[count - 1]]):
        count -= 1
    for row in ordered[:count]:
        above[y[row]] += weights[row]
        known += weights[row]
    least = 0.1 * known / declared
    least = fewest if least < fewest + _NOISE else min(least, 25.0)
    if count < 2 * least - _NOISE:
        return _NO_TEST
    before = _disorder(above, known_bits)
    cuts, best, best_gain, best_weight, weight, following = 0, -1, 0.0, 0.0, 0.0, column[ordered[0]]
    for place in range(count - 1):
        row = ordered[place]
        below[y[row]] += weights[row]
        above[y[row]] -= weights[row]
        weight += weights[row]
        value, following = following, column[ordered[place + 1]]
        if value + _SAME_VALUE < following and min(weight, known - weight) > least - _NOISE:
            cuts += 1
            after = _bits(weight, known_bits) + _bits(known - weight, known_bits)
            for label in range(len(below)):
                after -= _bits(below[label], known_bits) + _bits(above[label], known_bits)
            if (before - after) / total > best_gain + _NOISE:
                best, best_gain, best_weight = place, (before - after) / total, weight
    gain = best_gain - math.log2(max(cuts, 1)) / total
    if gain < _NOISE:
        return _NO_TEST
    low, high = column[ordered[best]], column[ordered[best + 1]]
    branch_bits = _bits(best_weight, known_bits) + _bits(known - best_weight, known_bits)
    middle = (low + high) / 2
    return gain, _ratio(gain, branch_bits, known, total, known_bits), middle if middle < high else low


@inlined
def _multiway_test(table: Array, classes: Array, total: float, fewest: int, known_bits: Array) -> tuple[float, ...]:
    """`table` has the weights by label and class, and `classes` their sums. Two branches must be large enough."""
    large, known, branch_bits, gained = 0, 0.0, 0.0, _disorder(classes, known_bits)
    for counts in table:
        weight = counts.sum()
        large += weight > fewest - _NOISE
        known += weight
        branch_bits += _bits(weight, known_bits)
        gained -= _disorder(counts, known_bits)
    if large < 2:
        return _NO_TEST
    gain = gained / total if gained >= _NOISE else 0.0
    return gain, _ratio(gain, branch_bits, known, total, known_bits), MULTIWAY


@inlined
def _binary_test(table: Array, classes: Array, total: float, fewest: int, known_bits: Array) -> tuple[float, ...]:
    """One label against the others: that with the highest gain ratio."""
    best, pair = _NO_TEST, np.empty((2, len(classes)))
    for level in range(len(table)):
        for label in range(len(classes)):
            pair[0, label], pair[1, label] = table[level, label], classes[label] - table[level, label]
        gain, ratio, _ = _multiway_test(pair, classes, total, fewest, known_bits)
        if gain >= 0 and (best[0] < 0 or ratio > best[1] + _NOISE):
            best = gain, ratio, float(level)
    return best


@compiled(
    _VALUES, _INTEGERS, types.boolean[::1], _INDICES, _INDICES, _FLOATS, _ORDER,
    types.int64, types.int64, types.int64, types.boolean, _FLOATS,
)  # fmt: skip
def best_test(
    values: Array, levels: Array, averaged: Array, y: Array, rows: Array, weights: Array, order: Array,
    classes: int, declared: int, fewest: int, binary: bool, known_bits: Array,
) -> tuple[int, float]:  # fmt: skip
    """The attribute and cut with the highest gain ratio among those of at least average gain; -1 if there is none.

    `weights` holds the node's weight at each of its `rows`, and `order` has these rows sorted by each numeric
    attribute. Only the `averaged` attributes count towards the average.
    """
    total = 0.0
    for row in rows:
        total += weights[row]
    tests, numeric = np.empty((len(levels), 3)), 0
    table, sums = np.empty((max(2, levels.max()), classes)), np.empty(classes)
    gains = usable = 0.0
    for attribute in range(len(levels)):
        column = values[attribute]
        if levels[attribute] == 0:
            test = _numeric_test(column, order[numeric], y, weights, total, fewest, declared, table, known_bits)
            numeric += 1
        else:
            tally = table[: levels[attribute]]
            tally[:], sums[:] = 0, 0
            for row in rows:
                if not math.isnan(column[row]):
                    tally[int(column[row]), y[row]] += weights[row]
                    sums[y[row]] += weights[row]
            if binary:
                test = _binary_test(tally, sums, total, fewest, known_bits)
            else:
                test = _multiway_test(tally, sums, total, fewest, known_bits)
        tests[attribute, 0], tests[attribute, 1], tests[attribute, 2] = test
        if test[0] >= 0 and averaged[attribute]:
            gains, usable = gains + test[0], usable + 1
    best, best_ratio = -1, 0.0
    for attribute in range(len(levels) if usable else 0):
        gain, ratio = tests[attribute, 0], tests[attribute, 1]
        if gain >= max(0.0, gains / usable - _AVERAGE_SLACK) and ratio > best_ratio + _NOISE:
            best, best_ratio = attribute, ratio
    return best, tests[best, 2]


@compiled(_ORDER, _INDICES, types.uint8[::1])
def narrowed(order: Array, rows: Array, marks: Array) -> Array:
    """Each line of `order` with only `rows`, so that nothing is sorted twice. `marks` is all 0, before and after."""
    for row in rows:
        marks[row] = 1
    kept, filled = np.empty(len(order) * len(rows) + 1, np.int32), 0
    for line in order:
        for row in line:
            kept[filled] = row
            filled += marks[row]
    for row in rows:
        marks[row] = 0
    return kept[:filled].reshape(len(order), len(rows))
