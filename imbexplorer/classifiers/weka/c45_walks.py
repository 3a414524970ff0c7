"""Sending rows down a C4.5 tree, in compiled loops: to divide a node, to prune, and to predict.

A node's `links` are the attribute tested (-1 at a leaf), its first child and its number of children, which are
neighbours. Its cut is a threshold, a label, or negative for a nominal test with a branch for each label.
"""

import math

import numpy as np
from numba import types

from ...core.arrays import Array
from ...core.compiling import compiled, inlined

_NOISE = 1e-6
_PRUNING_SLACK = 0.1  # The simpler tree wins unless it is expected to make this many more errors.

_FLOATS, _INDICES, _INTEGERS = types.float64[::1], types.int32[::1], types.int64[::1]
_TABLE, _LINKS = types.float64[:, ::1], types.int64[:, ::1]


@inlined
def _branch(value: float, nominal: bool, cut: float) -> int:
    if not nominal:
        return int(value > cut)
    return int(value) if cut < 0 else int(value != cut)


@compiled(_FLOATS, types.boolean, types.float64, types.int64, _INDICES, _FLOATS)
def divide(
    column: Array, nominal: bool, cut: float, branches: int, rows: Array, weights: Array
) -> tuple[Array, Array, Array]:
    """The rows and weights of all branches, and where each branch starts.

    A row without a value goes down every branch, with that branch's share of the weight of the other rows.
    """
    shares, sizes, unknown = np.zeros(branches), np.zeros(branches, np.int64), 0
    for place, row in enumerate(rows):
        if math.isnan(column[row]):
            unknown += 1
        else:
            branch = _branch(column[row], nominal, cut)
            shares[branch] += weights[place]
            sizes[branch] += 1
    known, starts = shares.sum(), np.zeros(branches + 1, np.int64)
    for branch in range(branches):
        shares[branch] = shares[branch] / known if known >= _NOISE else 1 / branches
        starts[branch + 1] = starts[branch] + sizes[branch] + (unknown if shares[branch] > 0 else 0)
    ends, sent, sent_weights = starts.copy(), np.empty(starts[-1], np.int32), np.empty(starts[-1])
    for place, row in enumerate(rows):
        if not math.isnan(column[row]):
            branch = _branch(column[row], nominal, cut)
            sent[ends[branch]], sent_weights[ends[branch]] = row, weights[place]
            ends[branch] += 1
            continue
        for branch in range(branches):
            if shares[branch] > 0:
                sent[ends[branch]], sent_weights[ends[branch]] = row, weights[place] * shares[branch]
                ends[branch] += 1
    return sent, sent_weights, starts


@inlined
def _tally(counts: Array, y: Array, rows: Array, weights: Array) -> None:
    counts[:] = 0
    for place, row in enumerate(rows):
        counts[y[row]] += weights[place]


@inlined
def _upper_limit(weight: float, errors: float, z: float) -> float:
    """Of the errors, by the normal approximation with a continuity correction (Witten and Frank, section 6.1)."""
    if errors + 0.5 >= weight:
        return max(weight, errors)
    rate, spread = (errors + 0.5) / weight, z * z / weight
    return weight * (rate + spread / 2 + z * math.sqrt((rate - rate * rate + spread / 4) / weight)) / (1 + spread)


@inlined
def _expected_errors(counts: Array, confidence: float, z: float) -> float:
    """Of a leaf, pessimistically. The limit is exact for no errors, and interpolated up to one."""
    weight = largest = 0.0
    for count in counts:
        weight, largest = weight + count, max(largest, count)
    errors = weight - largest
    if weight < _NOISE:
        return 0.0
    if confidence > 0.5:  # The limit would lie below the errors seen.
        return errors
    if errors >= 1:
        return float(_upper_limit(weight, errors, z))
    flawless: float = weight * (1 - confidence ** (1 / weight))
    return flawless + errors * (float(_upper_limit(weight, 1.0, z)) - flawless)


@compiled(_TABLE, _INTEGERS, _INDICES, _FLOATS, _LINKS, _FLOATS, _TABLE, types.float64, types.float64, types.boolean)
def prune(
    values: Array, levels: Array, y: Array, weights: Array, links: Array, cuts: Array, counts: Array,
    confidence: float, z: float, raising: bool,
) -> None:  # fmt: skip
    """From the leaves up, replace each subtree by a leaf or by its largest branch, if that is expected to err less."""
    expected, scratch = np.zeros(len(links)), np.zeros(counts.shape[1])
    waiting = [(0, 0, np.arange(len(y)).astype(np.int32), weights)]
    while waiting:
        node, visits, rows, held = waiting.pop()
        attribute, first, branches = links[node, 0], links[node, 1], links[node, 2]
        if visits == 0:
            _tally(counts[node], y, rows, held)  # Raising sends other rows here than the node was grown on.
        as_leaf = _expected_errors(counts[node], confidence, z)
        if attribute < 0:
            expected[node] = as_leaf
            continue
        if visits == 0:
            waiting.append((node, 1, rows, held))
            sent, shared, starts = divide(values[attribute], levels[attribute] > 0, cuts[node], branches, rows, held)
            for branch in range(branches):
                start, end = starts[branch], starts[branch + 1]
                waiting.append((first + branch, 0, sent[start:end], shared[start:end]))
            continue
        as_tree, largest, most = 0.0, first, 0.0
        for child in range(first, first + branches):
            as_tree += expected[child]
            weight = counts[child].sum()
            if weight > most - _NOISE:
                largest, most = child, weight
        as_branch = 0.0 if raising else math.inf
        trial = [(largest, rows, held)]
        # A branch that already errs more than the tree and the leaf cannot win, so its count may stop.
        while trial and as_branch < as_tree + 2 * _PRUNING_SLACK:
            inner, reaching, reached = trial.pop()
            tested = links[inner, 0]
            if tested < 0 or len(reaching) == 0:
                _tally(scratch, y, reaching, reached)
                as_branch += _expected_errors(scratch, confidence, z)
                continue
            sent, shared, starts = divide(
                values[tested], levels[tested] > 0, cuts[inner], links[inner, 2], reaching, reached
            )
            for branch in range(links[inner, 2]):
                start, end = starts[branch], starts[branch + 1]
                trial.append((links[inner, 1] + branch, sent[start:end], shared[start:end]))
        if as_leaf < min(as_tree, as_branch) + _PRUNING_SLACK + _NOISE:
            links[node, 0], expected[node] = -1, as_leaf
        elif as_branch < as_tree + _PRUNING_SLACK + _NOISE:
            for field in range(3):
                links[node, field] = links[largest, field]
            cuts[node] = cuts[largest]
            waiting.append((node, 0, rows, held))
        else:
            expected[node] = as_tree


@compiled(_TABLE, _INTEGERS, _LINKS, _FLOATS, _FLOATS, _TABLE)
def mixed_scores(values: Array, levels: Array, links: Array, cuts: Array, shares: Array, scores: Array) -> Array:
    """For each row, the `scores` of its leaf. Without a value, it takes each branch by that branch's share."""
    mixed = np.zeros((values.shape[1], scores.shape[1]))
    nodes, weights = np.empty(len(links), np.int64), np.empty(len(links))
    for row in range(len(mixed)):
        nodes[0], weights[0], waiting = 0, 1.0, 1
        while waiting:
            waiting -= 1
            node, weight = nodes[waiting], weights[waiting]
            attribute, first = links[node, 0], links[node, 1]
            if attribute < 0:
                for label in range(scores.shape[1]):
                    mixed[row, label] += weight * scores[node, label]
            elif math.isnan(values[attribute, row]):
                for child in range(first + links[node, 2] - 1, first - 1, -1):
                    nodes[waiting], weights[waiting] = child, weight * shares[child]
                    waiting += 1
            else:
                nodes[waiting] = first + _branch(values[attribute, row], levels[attribute] > 0, cuts[node])
                waiting += 1
    return mixed
