"""Rows that are equal in all that models see, and whether they are copies or equal by chance."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...core.arrays import Array
from ..equality import equal_sets

NOTICEABLE = 0.14  # With this share of rows known by heart, balanced accuracy on noise rises by 0.07.
_FEWEST_ROWS = 5
_COARSE_VALUES = 12
_COMMON_ROWS = 20


@dataclass(frozen=True, eq=False)
class Copies:
    sets: Array  # (n,) the same number for a row and its copies.
    repeats: int  # Rows that repeat an earlier one.
    oversampled: int | None  # The class that was copied, if another was not.


def find_copies(columns: Sequence[Array], y: Array) -> Copies | None:
    """None unless splitting the copies between training and test could move scores noticeably."""
    equal = equal_sets(columns)
    common = _in_common_sets(equal, y)
    sets = np.where(common, np.arange(len(y)), equal)
    repeats = int(np.count_nonzero(sets != np.arange(len(y))))
    if repeats < _FEWEST_ROWS:
        return None
    shares = _by_class(_has_twin(sets, y), y)
    if mean_over_classes(shares, y) < NOTICEABLE:
        return None
    if mean_over_classes(shares - 2 * _chance(columns, y, None), y) < NOTICEABLE:
        return None
    least = shares[np.bincount(y) >= _FEWEST_ROWS].min()
    return Copies(sets, repeats, int(shares.argmax()) if least < shares.max() / 4 else None)


def repeated_in_test(columns: Sequence[Array], y: Array, tested: Array) -> int:
    """How many `tested` rows repeat one of the others; 0 if they are few, or no more than chance gives."""
    equal = equal_sets([y, *columns])
    if np.array_equal(np.sort(equal[tested]), np.sort(equal[~tested])):
        return int(tested.sum())
    repeated = (_has_twin(equal, y, tested) & ~_in_common_sets(equal, y))[tested]
    shares = _by_class(repeated, y[tested])
    if repeated.sum() < _FEWEST_ROWS or mean_over_classes(shares, y[tested]) < NOTICEABLE:
        return 0
    beyond_chance = mean_over_classes(shares - 2 * _chance(columns, y, tested), y[tested])
    return int(repeated.sum()) if beyond_chance >= NOTICEABLE else 0


def mean_over_classes(shares: Array, y: Array) -> float:
    """Rare classes count most: a model gets a common class right without knowing its rows."""
    sizes = np.bincount(y)
    weights = np.where(sizes >= _FEWEST_ROWS, 1 - sizes / (len(y) + 1), 0)
    return float(np.average(np.maximum(shares, 0), weights=weights)) if weights.any() else 0.0


def _by_class(values: Array, y: Array) -> Array:
    means: Array = np.bincount(y, values) / np.maximum(np.bincount(y), 1)
    return means


def _in_common_sets(equal: Array, y: Array) -> Array:
    """A set far larger than is usual in its class, such as the rows of all zeros, is a common case and no copy."""
    sizes = np.bincount(equal)[equal]
    common = np.zeros(len(y), bool)
    for label in np.unique(y[sizes > _COMMON_ROWS]):
        _, usual = np.unique(equal[y == label], return_counts=True)
        common |= (y == label) & (sizes > max(_COMMON_ROWS, 10 * np.median(usual)))
    return common


def _has_twin(keys: Array, y: Array, tested: Array | None = None) -> Array:
    """Whether another row of the class has the same key; with `tested`, a row that is not tested."""
    sets = equal_sets([keys, y])
    twins: Array = np.bincount(sets)[sets] > 1 if tested is None else np.bincount(sets, ~tested)[sets] > 0
    return twins


def _chance(columns: Sequence[Array], y: Array, tested: Array | None) -> Array:
    """Each class's share of rows that would have a twin if nothing had been copied: the larger of two estimates.

    One shuffles every column. The other holds for related columns too: where rows are equal by chance, about as
    many differ in just one coarse column.
    """
    rng = np.random.default_rng(0)
    shuffled = _has_twin(equal_sets([rng.permutation(column) for column in columns]), y, tested)
    hashes, coarse = y.astype(np.uint64), []
    for column in columns:
        codes, values = pd.factorize(column, use_na_sentinel=False)
        salts = rng.integers(2**64, size=len(values), dtype=np.uint64)
        hashes += salts[codes]
        if 1 < len(values) <= _COARSE_VALUES:
            coarse.append((salts, codes.astype(np.int8)))
    known = pd.Index(pd.unique(hashes if tested is None else hashes[~tested]))
    asked = np.arange(len(y)) if tested is None else np.flatnonzero(tested)
    by_shuffling = _by_class(shuffled[asked], y[asked])
    asked = np.concatenate([rng.permutation(asked[y[asked] == label])[:2000] for label in np.unique(y[asked])])
    near = np.zeros(len(asked), bool)
    for salts, codes in coarse:
        for step in range(1, len(salts)):
            changed = hashes[asked] - salts[codes[asked]] + salts[(codes[asked] + step) % len(salts)]
            near |= known.get_indexer(changed) >= 0
    chance: Array = np.maximum(by_shuffling, _by_class(near, y[asked]))
    return chance
