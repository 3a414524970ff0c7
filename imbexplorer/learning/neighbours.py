"""Exact nearest neighbours at about the speed of a float32 matrix product, in bounded memory.

The product gives squared distances only to within a rounding error that grows with the rows' lengths. So it serves
as a sieve, widened by that error, and the few pairs that pass are measured directly.
"""

from collections.abc import Iterator

import numpy as np

from ..core.arrays import Array, blocks
from .sketch import Sketch

_ROUNDING = 3 * 2.0**-24  # Bounds the product's relative error, per column.
_UNDERFLOW = 1e-30
_SAMPLE_PER_NEIGHBOUR = 256  # Measuring one pair directly costs about as much as sieving this many.
_SKETCH_QUERIES, _SKETCH_REFERENCES, _TRIAL_QUERIES = 1024, 4096, 48
_MOST_BOUNDED = 5  # The mean distance to fewer neighbours is a lower bound too.
_EMPTY = np.uint64(2**64 - 1)
_TREE_COLUMNS, _TREE_PAIRS = 8, 1e9  # So narrow and so large that a k-d tree wins, its import included.


def nearest(queries: Array, references: Array, k: int, *, skip_self: bool = False) -> tuple[Array, Array]:
    """Euclidean distances to each query's `k` nearest references, nearest first, and their indices.

    `k` is cut to the references there are. With `skip_self`, query i is reference i and not its own neighbour.
    """
    if skip_self:
        return _without(np.arange(len(queries)), *nearest(queries, references, k + 1))
    k = min(k, len(references))
    if references.shape[1] <= _TREE_COLUMNS and len(queries) * len(references) > _TREE_PAIRS and len(references) > 5000:
        from scipy.spatial import KDTree

        distances, indices = KDTree(references, balanced_tree=False).query(queries, range(1, k + 1))
        return distances.astype(np.float32), indices
    return _search(queries, references, k, 1, _paying_sketch(queries, references, k))


def nearest_others(points: Array, index: Array, k: int) -> tuple[Array, Array]:
    """For the points at `index`, their `k` nearest among all the other points."""
    return _without(index, *nearest(points.take(index, axis=0), points, k + 1))


def farthest(queries: Array, references: Array, k: int) -> tuple[Array, Array]:
    """Like `nearest`, farthest first."""
    return _search(queries, references, min(k, len(references)), -1)


def distance_floor(queries: Array, references: Array, k: int = 1) -> Array:
    """A close lower bound on each query's mean distance to its `k` nearest references; much cheaper than `nearest`."""
    slack, side, k = _slack(references), _tile_side(references), min(k, len(references), _MOST_BOUNDED)
    right = _right_factor(references, _squares(references) * (1 - slack))
    floor = np.full(len(queries), np.inf, np.float32)
    for part in blocks(len(queries) if k else 0, 1, side):
        left = _left_factor(queries[part], 1)
        left[:, -1] = _squares(queries[part]) * (1 - slack)
        least = [each for block in blocks(len(right), 1, 2 * side) for each in _least(left @ right[block].T, k)]
        floor[part] = np.sqrt(np.maximum(np.sort(least, axis=0)[:k], 0)).mean(axis=0)
    return floor


def _least(values: Array, k: int) -> Iterator[Array]:
    """Each row's smallest value, then its next, up to the k-th. It overwrites them, and is quicker than a partition."""
    rows = np.arange(len(values))
    for _ in range(k):
        places = rows, values.argmin(axis=1)
        yield values[places]
        values[places] = np.inf


def search_seconds(queries: float, references: float, columns: int) -> float:
    """Roughly what one search takes on one core."""
    if columns <= _TREE_COLUMNS:
        references = min(references, 50_000)
    return queries * (references * (columns + 12) * 2e-11 + 1e-6 + 1e-8 * columns)


def _paying_sketch(queries: Array, references: Array, k: int) -> Sketch | None:
    """A sketch for the sieve, if a trial shows that the narrower product saves more than the extra pairs cost."""
    columns = references.shape[1]
    if len(queries) < _SKETCH_QUERIES or len(references) < _SKETCH_REFERENCES or columns < 48:
        return None
    sample = references[:: 1 + len(references) * columns // (1 << 22)]
    sketch = Sketch.fit(sample)
    if sketch.width > 0.75 * columns:
        return None
    tried = queries[:: len(queries) // _TRIAL_QUERIES]
    limits = _search(tried, references, k, 1)[0][:, -1] ** 2
    left, right = _left_factor(sketch.of(tried), 1), _right_factor(sketch.of(sample), _squares(sample))
    left[:, -1] = _squares(tried) - limits * (1 + _slack(references))
    passing = (left @ right.T < 0).mean()
    # Early in a search the limits are wider and several times as many pairs pass.
    return sketch if 4 * passing * _SAMPLE_PER_NEIGHBOUR * columns < columns - sketch.width else None


def _search(queries: Array, references: Array, k: int, sign: int, sketch: Sketch | None = None) -> tuple[Array, Array]:
    """The `k` references with the smallest `sign` x squared distance; of equals, the first."""
    distances, indices = np.empty((len(queries), k), np.float32), np.empty((len(queries), k), np.intp)
    if not distances.size:
        return distances, indices
    squares, slack = _squares(references), _slack(references)
    stride = max(1, len(references) // (_SAMPLE_PER_NEIGHBOUR * min(k, 32) + 4 * k))
    sample = _right_factor(references[::stride], squares[::stride] * (sign + slack))
    offsets, sieved = squares * (sign - slack), references if sketch is None else sketch.of(references)
    for part in blocks(len(queries), 1, max(1, min(2 * _tile_side(references), (1 << 22) // len(sample)))):
        best = _Best(queries[part], references, k, sign, sample, sketch)
        for block in _reference_blocks(references, len(best.queries)):
            best.sieve(_right_factor(sieved[block], offsets[block]), block.start)
        distances[part], indices[part] = best.result()
    return distances, indices


class _Best:
    """The best references so far for a few queries, each packed into one sortable number: rank above, index below."""

    def __init__(
        self, queries: Array, references: Array, k: int, sign: int, sample: Array, sketch: Sketch | None
    ) -> None:
        self.queries, self.references, self.k, self.sign = queries, references, k, sign
        self.keys = np.full((len(queries), k), _EMPTY)
        self.passed: list[tuple[Array, Array]] = []
        self.waiting = 0
        self.slack = _slack(references)
        squares = _squares(queries)
        self.offsets = squares * (sign - self.slack)
        self.left = _left_factor(queries, sign)
        self.left[:, -1] = squares * (sign + self.slack)
        self.limit = _kth_at_most(sample @ self.left.T, k)
        if sketch is not None:
            self.left = _left_factor(sketch.of(queries), sign)
        self._narrow()

    def sieve(self, right: Array, start: int) -> None:
        hits = np.flatnonzero(self.left @ right.T < 0)
        if len(hits):
            query, reference = np.divmod(hits, len(right))
            self.passed.append((query, reference + start))
            self.waiting += len(hits)
            if self.waiting > self.keys.size:
                self._merge()

    def result(self) -> tuple[Array, Array]:
        self._merge()
        return np.sqrt(self._squared(self.keys)), self.keys.astype(np.uint32)

    def _merge(self) -> None:
        if not self.passed:
            return
        query, reference = map(np.concatenate, zip(*self.passed, strict=True))
        self.passed, self.waiting = [], 0
        squared = np.empty(len(query), np.float32)
        for block in blocks(len(query), self.queries.shape[1]):
            squared[block] = _squares(self.queries.take(query[block], 0) - self.references.take(reference[block], 0))
        rank = squared.view(np.uint32) if self.sign > 0 else ~squared.view(np.uint32)
        keys = np.concatenate([self.keys.ravel(), rank.astype(np.uint64) << 32 | reference.astype(np.uint64)])
        owners = np.concatenate([np.repeat(np.arange(len(self.keys)), self.k), query]).astype(np.uint16)
        order = keys.argsort()
        order = order[owners[order].argsort(kind="stable")]
        sizes = np.bincount(owners)
        self.keys = keys[order[(np.cumsum(sizes) - sizes)[:, None] + np.arange(self.k)]]
        full = self.keys[:, -1] != _EMPTY
        self.limit[full] = np.minimum(self.limit[full], self.sign * self._squared(self.keys[full, -1]))
        self._narrow()
        # Nothing beats k duplicates, and measuring all the further ones would be slow.
        self.left[self.keys[:, -1] >> 32 == 0, -1] = 1e36

    def _narrow(self) -> None:
        """Make the product negative only for pairs that may lie within the limit."""
        self.left[:, -1] = self.offsets - self.limit - np.abs(self.limit) * self.slack - _UNDERFLOW

    def _squared(self, keys: Array) -> Array:
        rank = (keys >> 32).astype(np.uint32)
        return (rank if self.sign > 0 else ~rank).view(np.float32)


def _kth_at_most(values: Array, k: int) -> Array:
    """An upper bound on each column's k-th smallest value: the k-th smallest among the minima of groups of rows."""
    groups = min(len(values), 1 if k == 1 else 8 * k)
    whole = len(values) // groups * groups
    minima = values[:whole].reshape(-1, groups, values.shape[1]).min(axis=0)
    rest = minima[: len(values) - whole]
    np.minimum(rest, values[whole:], out=rest)
    bound: Array = np.sort(np.ascontiguousarray(minima.T), axis=1)[:, k - 1].copy()
    return bound


def _left_factor(queries: Array, sign: int) -> Array:
    """With `_right_factor`, gives sign x -2 q.r plus an offset for each side; the last column is the query's."""
    left = np.ones((len(queries), queries.shape[1] + 2), np.float32)
    np.multiply(queries, -2 * sign, out=left[:, :-2])
    return left


def _right_factor(references: Array, offsets: Array) -> Array:
    right = np.empty((len(references), references.shape[1] + 2), np.float32)
    right[:, :-2], right[:, -2], right[:, -1] = references, offsets, 1
    return right


def _reference_blocks(references: Array, queries: int) -> Iterator[slice]:
    side = _tile_side(references)
    return blocks(len(references), max(queries, references.shape[1] // 4), side * side)


def _tile_side(references: Array) -> int:
    """Narrow rows are limited by the cache that holds the product, wide ones by repacking the factors."""
    return 384 if references.shape[1] < 64 else 1024


def _slack(references: Array) -> float:
    return float(_ROUNDING * (references.shape[1] + 8))


def _squares(points: Array) -> Array:
    squares: Array = np.einsum("ij,ij->i", points, points)
    return squares


def _without(own: Array, distances: Array, indices: Array) -> tuple[Array, Array]:
    """Drop each query's own index, or its last neighbour where duplicates have crowded that out."""
    if not indices.size:
        return distances[:, 1:], indices[:, 1:]
    drop = indices == own[:, None]
    drop[:, -1] |= ~drop.any(axis=1)
    shape = len(indices), indices.shape[1] - 1
    return distances[~drop].reshape(shape), indices[~drop].reshape(shape)
