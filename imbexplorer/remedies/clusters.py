"""k-means that seeds several centres at a time. scikit-learn's seeds one, which is slow where there are thousands."""

import numpy as np

from ..core.arrays import Array, blocks
from ..core.entries import Shape
from ..learning.contracts import Context
from ..learning.neighbours import nearest, search_seconds

_MOST_ROUNDS = 20
_SETTLED = 0.005  # The share of points that may still move.
_SEEDING_ROUNDS = 16
_FEW_CENTRES = 200


def cluster(points: Array, count: int, context: Context) -> Array:
    """Each point's cluster, numbered from 0 without gaps. Too few distinct points give fewer than `count`."""
    assigned = _seeded(points, count, context.rng)
    for _ in range(_MOST_ROUNDS):
        moved = _closest(points, centres(points, assigned))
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


def _closest(points: Array, candidates: Array) -> Array:
    """Among few candidates, a product in float64 is quicker than the search."""
    if len(candidates) > _FEW_CENTRES:
        return nearest(points, candidates, 1)[1][:, 0]
    closest, factor = np.empty(len(points), np.intp), candidates.T.astype(float)
    halves = np.square(factor).sum(axis=0) / 2
    for block in blocks(len(points), len(candidates) + points.shape[1], 1 << 16):
        nearness = points[block].astype(float) @ factor
        nearness -= halves
        nearness.argmax(axis=1, out=closest[block])
    return closest


def centres(points: Array, assigned: Array) -> Array:
    return (totals(points, assigned) / np.bincount(assigned)[:, None]).astype(points.dtype)


def totals(values: Array, assigned: Array) -> Array:
    """The sum of each cluster's rows."""
    from scipy.sparse import csc_array

    membership = csc_array((np.ones(len(assigned), values.dtype), assigned, np.arange(len(assigned) + 1)))
    sums: Array = membership @ values
    return sums


def clustering_seconds(shape: Shape, count: int) -> float:
    if count <= _FEW_CENTRES:
        return 15 * shape.rows * (shape.columns + 12) * (count + 40) * 6e-11
    return 15 * search_seconds(shape.rows, count, shape.columns)


def _seeded(points: Array, count: int, rng: np.random.Generator) -> Array:
    """k-means++, drawing several centres at a time; each point's nearest."""
    squared, assigned = np.full(len(points), np.inf), np.zeros(len(points), np.intp)
    drawn, found = rng.integers(len(points), size=1), 0
    while len(drawn):
        new = np.unique(points[drawn], axis=0)
        index = _closest(points, new)
        for block in blocks(*points.shape):
            gaps = points[block] - new.take(index[block], axis=0)
            distances = np.einsum("ij,ij->i", gaps, gaps)
            np.copyto(assigned[block], found + index[block], where=distances < squared[block])
            np.minimum(squared[block], distances, out=squared[block])
        found += len(new)
        batch = min(count - found, found, 1 + count // _SEEDING_ROUNDS, int(np.count_nonzero(squared)))
        drawn = rng.choice(len(points), batch, replace=False, p=squared / squared.sum()) if batch else drawn[:0]
    return np.unique(assigned, return_inverse=True)[1]
