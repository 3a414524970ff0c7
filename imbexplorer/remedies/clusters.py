"""k-means on the exact neighbour search, so that its result does not depend on the number of threads."""

import numpy as np

from ..core.arrays import Array
from ..core.specs import Shape
from ..learning.contracts import Context
from ..learning.neighbours import nearest, search_seconds

_MOST_ROUNDS = 20
_SETTLED = 0.005  # The share of points that may still move.
_SEEDING_ROUNDS = 16


def cluster(points: Array, count: int, context: Context) -> Array:
    """Each point's cluster, numbered from 0 without gaps. Too few distinct points give fewer than `count`."""
    assigned = _seeded(points, count, context.rng)
    for _ in range(_MOST_ROUNDS):
        moved = nearest(points, centres(points, assigned), 1)[1][:, 0]
        if not np.bincount(moved, minlength=assigned.max() + 1).all():
            deserted = ~np.isin(assigned, moved)
            moved[deserted] = assigned[deserted]
            if not np.bincount(moved, minlength=assigned.max() + 1).all():
                break
        settled = (moved != assigned).mean() <= _SETTLED
        assigned = moved
        if settled:
            break
    return assigned


def centres(points: Array, assigned: Array) -> Array:
    return (totals(points, assigned) / np.bincount(assigned)[:, None]).astype(points.dtype)


def totals(values: Array, assigned: Array) -> Array:
    """The sum of each cluster's rows."""
    from scipy.sparse import csr_array

    membership = csr_array((np.ones(len(assigned), values.dtype), (assigned, np.arange(len(assigned)))))
    sums: Array = membership @ values
    return sums


def clustering_seconds(shape: Shape, count: int) -> float:
    return 15 * search_seconds(shape.rows, count, shape.columns)


def _seeded(points: Array, count: int, rng: np.random.Generator) -> Array:
    """k-means++, drawing several centres at a time; each point's nearest."""
    squared, assigned = np.full(len(points), np.inf), np.zeros(len(points), np.intp)
    drawn, found = rng.integers(len(points), size=1), 0
    while len(drawn):
        new = np.unique(points[drawn], axis=0)
        distance, index = (column[:, 0] for column in nearest(points, new, 1))
        closer = distance.astype(float) ** 2 < squared
        squared[closer], assigned[closer] = distance[closer].astype(float) ** 2, found + index[closer]
        found += len(new)
        batch = min(count - found, found, 1 + count // _SEEDING_ROUNDS, int(np.count_nonzero(squared)))
        drawn = rng.choice(len(points), batch, replace=False, p=squared / squared.sum()) if batch else drawn[:0]
    return np.unique(assigned, return_inverse=True)[1]
