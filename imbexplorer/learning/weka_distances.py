"""The neighbour searches of WEKA's SMOTE and IBk.

Ties decide their results, so each distance is summed in float64 in the order of the attributes, as WEKA sums it. The
vector lanes hold different rows.
"""

import numpy as np
from numba import types

from ..core.arrays import Array
from ..core.compiling import compiled, inlined

TILE = 64  # Training rows that advance together.
_QUERIES = 16  # Test rows that share a tile while it is in the cache.
_CHECK_EVERY = 6  # Attributes between two looks at whether a tile is out of reach.


def _given(kind: types.Type, dimensions: int) -> types.Array:
    return types.Array(kind, dimensions, "C", readonly=True)


@inlined
def _admit(best: Array, rows: Array, distance: float, row: int) -> None:
    """Into the ascending `best`, behind its equals, in place of the last."""
    place = len(best) - 1
    while place and best[place - 1] > distance:
        best[place], rows[place] = best[place - 1], rows[place - 1]
        place -= 1
    best[place], rows[place] = distance, row


@compiled(
    _given(types.float64, 2),
    _given(types.int32, 2),
    _given(types.float64, 2),
    _given(types.intp, 1),
    _given(types.intp, 1),
    types.intp,
)
def nearest_by_value_difference(
    numbers: Array, codes: Array, shares: Array, starts: Array, order: Array, k: int
) -> Array:
    """Each row's k nearest others; of equals, the earlier. A row with a missing number is farthest from all.

    `numbers` and `codes` are (attributes, rows), and `order` indexes the former followed by the latter.
    `shares[starts[a] + code]` are the class shares of a label of nominal attribute a.
    """
    size, farthest = numbers.shape[1], np.finfo(np.float64).max
    nearest = np.empty((size, k), np.intp)
    sums, apart, best = np.empty(size), np.empty(size), np.empty(k)
    for row in range(size):
        sums[:] = 0
        for column in order:
            if column < len(numbers):
                values = numbers[column]
                own = values[row]
                for other in range(size):
                    sums[other] += (own - values[other]) * (own - values[other])
            else:
                labels, first = codes[column - len(numbers)], starts[column - len(numbers)]
                for label in range(starts[column - len(numbers) + 1] - first):
                    apart[label] = 0
                    for share in range(shares.shape[1]):
                        apart[label] += abs(shares[first + labels[row], share] - shares[first + label, share])
                for other in range(size):
                    sums[other] += apart[np.uint32(labels[other])]
        best[:] = np.inf
        for other in range(size):
            distance = np.sqrt(sums[other]) if sums[other] < farthest else farthest
            if distance < best[k - 1] and other != row:
                _admit(best, nearest[row], distance, other)
    return nearest


@inlined
def _add_differences(sums: Array, values: Array, own: float, nominal: bool) -> None:
    if nominal:
        for lane in range(TILE):
            sums[lane] += 0.0 if values[lane] == own else 1.0
    elif own == own:
        far = max(own, 1 - own)
        for lane in range(TILE):
            difference = own - values[lane] if values[lane] == values[lane] else far
            sums[lane] += difference * difference
    else:
        for lane in range(TILE):
            difference = max(values[lane], 1 - values[lane]) if values[lane] == values[lane] else 1.0
            sums[lane] += difference * difference


@inlined
def _any_within(sums: Array, limit: float) -> bool:
    within = 0
    for lane in range(TILE):
        within += sums[lane] <= limit
    return within > 0


@inlined
def _vote(squared: float, attributes: int, inverse: bool, similarity: bool) -> float:
    distance = np.sqrt(squared)
    distance = np.sqrt(distance * distance / attributes)
    vote: float = 1 / (distance + 0.001) if inverse else 1 - distance if similarity else 1.0
    return vote


@compiled(
    _given(types.float64, 3),
    _given(types.float64, 2),
    _given(types.boolean, 1),
    _given(types.int32, 1),
    _given(types.float64, 1),
    types.intp,
    types.boolean,
    types.boolean,
    types.float64[:, ::1],
)
def add_votes(
    tiles: Array,
    queries: Array,
    nominal: Array,
    y: Array,
    weights: Array,
    k: int,
    inverse: bool,
    similarity: bool,
    tally: Array,
) -> None:
    """Add to `tally` the votes of each query's k nearest rows, and of all that tie with the last.

    `tiles` is (tiles, attributes, TILE). Numbers lie between 0 and 1, and NaN is missing in labels too.
    """
    size, attributes = len(y), len(nominal)
    squared = np.empty((_QUERIES, len(tiles) * TILE))
    best, nearest = np.empty((_QUERIES, k)), np.zeros((_QUERIES, k), np.intp)
    sums = np.empty(TILE)
    for first in range(0, len(queries), _QUERIES):
        count = min(_QUERIES, len(queries) - first)
        best[:] = np.inf
        for tile in range(len(tiles)):
            for query in range(count):
                sums[:] = 0
                for column in range(attributes):
                    _add_differences(sums, tiles[tile, column], queries[first + query, column], nominal[column])
                    if column % _CHECK_EVERY == _CHECK_EVERY - 1 and not _any_within(sums, best[query, k - 1]):
                        break
                for lane in range(TILE):
                    squared[query, tile * TILE + lane] = sums[lane]
                if _any_within(sums, best[query, k - 1]):
                    for lane in range(min(TILE, size - tile * TILE)):
                        if sums[lane] < best[query, k - 1]:
                            _admit(best[query], nearest[query], sums[lane], tile * TILE + lane)
        for query in range(count):
            limit, votes = best[query, k - 1], tally[first + query]
            for place in range(k):
                if best[query, place] < limit:
                    row = nearest[query, place]
                    votes[y[row]] += _vote(best[query, place], attributes, inverse, similarity) * weights[row]
            for row in range(size):
                if squared[query, row] == limit:
                    votes[y[row]] += _vote(limit, attributes, inverse, similarity) * weights[row]
