"""Growing and pruning a C4.5 tree on plain arrays, laid out as in `c45_splits` and `c45_walks`."""

from itertools import pairwise
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from ...core.arrays import Array
from .c45_splits import MULTIWAY, best_test, narrowed
from .c45_walks import divide, prune

_NOISE = 1e-6
_MANY_LABELS = 0.3  # Per row. Such an attribute gains much by chance, so it may not raise the average gain.


class Training(NamedTuple):
    values: Array  # (attributes, rows)
    levels: Array
    y: Array
    weights: Array
    classes: int
    declared: int  # Classes, with those that have no rows.


class Nodes(NamedTuple):
    links: Array  # (nodes, 3)
    cuts: Array
    counts: Array  # (nodes, classes)


def grown(data: Training, fewest: int, binary: bool) -> Nodes:
    """The unpruned tree, less the tests that correct no training row."""
    values, levels, y = data.values, data.levels, data.y
    averaged = levels < _MANY_LABELS * len(y) - _NOISE
    averaged |= not averaged.any()
    whole = np.arange(len(y) + 1.0)
    known_bits = whole * np.log2(np.maximum(whole, 1))
    numeric = np.flatnonzero(levels == 0)
    everyone = np.empty((len(numeric), len(y)), np.int32)
    for line, attribute in zip(everyone, numeric, strict=True):
        line[:] = np.argsort(values[attribute])
    sorted_rows = dict(zip(numeric.tolist(), everyone, strict=True))
    node_weights, marks = np.empty(len(y)), np.zeros(len(y), np.uint8)
    links, cuts, counts = [(-1, 0, 0)], [0.0], [np.bincount(y, data.weights, data.classes)]
    waiting = [(0, np.arange(len(y), dtype=np.int32), data.weights, everyone)] if _divisible(counts[0], fewest) else []
    while waiting:
        node, rows, weights, order = waiting.pop()
        node_weights[rows] = weights
        attribute, cut = best_test(
            values,
            levels,
            averaged,
            y,
            rows,
            node_weights,
            order,
            data.classes,
            data.declared,
            fewest,
            binary,
            known_bits,
        )
        if attribute < 0:
            continue
        nominal = bool(levels[attribute])
        if not nominal:
            cut = _value_up_to(cut, values[attribute], sorted_rows[attribute])
        branches = int(levels[attribute]) if nominal and cut == MULTIWAY else 2
        links[node], cuts[node] = (attribute, len(links), branches), cut
        sent, shared, starts = divide(values[attribute], nominal, cut, branches, rows, weights)
        for start, end in pairwise(starts.tolist()):
            part, held = sent[start:end], shared[start:end]
            counts.append(np.bincount(y[part], held, data.classes))
            if _divisible(counts[-1], fewest):
                waiting.append((len(links), part, held, narrowed(order, part, marks)))
            links.append((-1, 0, 0))
            cuts.append(0.0)
    return _collapsed(Nodes(np.array(links, np.int64), np.array(cuts), np.array(counts, float)))


def pruned(nodes: Nodes, data: Training, confidence: float, raising: bool) -> Nodes:
    links, cuts, counts = (each.copy() for each in nodes)
    z = -NormalDist().inv_cdf(confidence)
    prune(data.values, data.levels, data.y, data.weights, links, cuts, counts, confidence, z, raising)
    return _reachable(Nodes(links, cuts, counts))


def _divisible(counts: Array, fewest: int) -> bool:
    weights = counts.tolist()
    return bool(sum(weights) > max(2 * fewest - _NOISE, max(weights) + _NOISE))


def _value_up_to(cut: float, column: Array, ordered: Array) -> float:
    """C4.5's thresholds are values that occur in the training rows, at this node or not."""
    return float(column[ordered[column.searchsorted(cut, "right", ordered) - 1]])


def _collapsed(nodes: Nodes) -> Nodes:
    as_leaf = (nodes.counts.sum(axis=1) - nodes.counts.max(axis=1)).tolist()
    errors = list(as_leaf)
    for node in np.flatnonzero(nodes.links[:, 0] >= 0)[::-1].tolist():
        _, first, branches = nodes.links[node].tolist()
        errors[node] = sum(errors[first : first + branches])
        if errors[node] >= as_leaf[node] - 1e-3:
            nodes.links[node, 0] = -1
    return _reachable(nodes)


def _reachable(nodes: Nodes) -> Nodes:
    """Without the nodes that were cut off, and numbered level by level."""
    kept, links, old = [0], [], nodes.links.tolist()
    for node in kept:
        attribute, first, branches = old[node]
        links.append((-1, 0, 0) if attribute < 0 else (attribute, len(kept), branches))
        if attribute >= 0:
            kept += range(first, first + branches)
    return Nodes(np.array(links, np.int64), nodes.cuts[kept], nodes.counts[kept])
