"""Which rows are tested together."""

import numpy as np

from ..core.arrays import Array
from .java_random import JavaRandom, shuffled, swap


def assign_folds(y: Array, folds: int, seed: int, groups: Array | None = None) -> Array:
    """Each row's fold: WEKA's stratified assignment, or whole groups at a time."""
    if groups is not None:
        return _deal_groups(y, groups, np.full(folds, 1 / folds), seed)
    fold = np.empty(len(y), np.int32)
    fold[_gathered_by_class(shuffled(len(y), seed), y)] = np.arange(len(y)) % folds
    return fold


class WekaOrder:
    """The order in which WEKA's cross-validation hands out the rows of each fold."""

    def __init__(self, y: Array, folds: int, seed: int) -> None:
        self._random = JavaRandom(seed)
        dealt = _gathered_by_class(self._random.shuffled(len(y)), y)
        self._tested = [dealt[fold::folds] for fold in range(folds)]
        self._states = [self._random.state.copy()]  # One generator shuffles all the training sets in turn.

    def ranks(self, fold: int) -> Array:
        """For each row, its place among the fold's training rows, or among its test rows."""
        rows = sum(map(len, self._tested))
        while len(self._states) <= fold:
            self._random.state[:] = self._states[-1]
            self._random.ints(np.arange(rows - len(self._tested[len(self._states) - 1]), 1, -1))
            self._states.append(self._random.state.copy())
        self._random.state[:] = self._states[fold]
        train = np.concatenate(self._tested[:fold] + self._tested[fold + 1 :])
        ranks = np.empty(rows, np.intp)
        for index in (train[self._random.shuffled(len(train))], self._tested[fold]):
            ranks[index] = np.arange(len(index))
        return ranks


def training_share(y: Array, percent: float, seed: int, groups: Array | None = None) -> Array:
    """True for the training rows of a stratified split. A class of two rows or more is on both sides."""
    if groups is not None:
        in_training: Array = _deal_groups(y, groups, np.array([percent, 100 - percent]) / 100, seed) == 0
        return in_training
    order = shuffled(len(y), seed)
    train = np.zeros(len(y), bool)
    for label in np.unique(y):
        members = order[y[order] == label]
        train[members[: max(1, min(len(members) - 1, share_of(len(members), percent)))]] = True
    return train


def share_of(rows: int, percent: float) -> int:
    return int(rows * percent / 100 + 0.5)


def _gathered_by_class(order: Array, y: Array) -> Array:
    """WEKA gathers each class by swaps, which reorders the later classes; folds depend on that."""
    start = 0
    while start < len(order):
        matches = np.flatnonzero(y[order[start:]] == y[order[start]])
        swap(order[start:], np.arange(len(matches)), matches)
        start += len(matches)
    return order


def _deal_groups(y: Array, groups: Array, shares: Array, seed: int) -> Array:
    """Give each group, the weightiest first, to the part that is shortest of its classes."""
    _, group = np.unique(groups, return_inverse=True)
    content = np.zeros((group.max() + 1, y.max() + 1))
    np.add.at(content, (group, y), 1 / np.bincount(y)[y])
    # A small term for plain size breaks ties, so that no part stays empty.
    content = np.column_stack([content, np.bincount(group) / len(y) * 0.01])
    order = shuffled(len(content), seed)
    order = order[np.argsort(-content[order].max(axis=1), kind="stable")]
    filled = np.zeros((len(shares), content.shape[1]))
    part = np.empty(len(content), np.int32)
    for member in order:
        part[member] = chosen = (filled @ content[member]).argmin()
        filled[chosen] += content[member] / shares[chosen]
    return part[group]
