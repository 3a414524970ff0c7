"""One data set's rows and folds: all that a worker needs to compute any of its cells."""

from __future__ import annotations

import uuid
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np

from ..core.arrays import Array
from ..core.cautions import Caution
from ..core.errors import StudyError
from ..learning.contracts import Context
from ..learning.encoding import Encoding
from ..learning.folds import WekaOrder, assign_folds, share_of, training_share
from ..learning.matrix import Matrix
from ..learning.rows import Rows
from ..learning.windows import rolling_windows, without_known_groups
from ..pipeline.pipeline import Pipeline
from .protocol import Protocol
from .results import Holdout

TRAIN_ONLY, LEFT_OUT = -1, -2
_KEPT_BYTES = 100e6


@dataclass(frozen=True, eq=False)
class Splits:
    matrix: Matrix
    fold: Array  # (repeats, n): the fold that tests each row, TRAIN_ONLY or LEFT_OUT.
    context: Context
    file_rows: int = 0  # With the rows that have no class.
    share_of_interest: float = 1.0  # Of that class's training rows, the part that is used; for a learning curve.
    key: str = field(default_factory=lambda: uuid.uuid4().hex)
    _encodings: dict[tuple[int, int], Encoding] = field(default_factory=dict, init=False)
    _latest: dict[tuple[int, int], tuple[Rows, Rows]] = field(default_factory=dict, init=False)
    _orders: dict[int, tuple[WekaOrder, Array]] = field(default_factory=dict, init=False)

    @property
    def turns(self) -> list[tuple[int, int]]:
        """Every repeat and fold."""
        return [(repeat, fold) for repeat in range(len(self.fold)) for fold in range(self.fold.max() + 1)]

    def training_rows(self, repeat: int, fold: int) -> Array:
        tested, times = self.fold[repeat] == fold, self.matrix.times
        held_back = tested if times is None else times >= times[tested].min()
        train = ~held_back & (self.fold[repeat] != LEFT_OUT)
        if self.share_of_interest < 1:  # A smaller part lies within every larger one.
            own = np.flatnonzero(train & (self.matrix.y == self.context.positive))
            own = np.random.default_rng([*self.context.path, repeat, fold]).permutation(own)
            train[own[max(1, share_of(len(own), 100 * self.share_of_interest)) :]] = False
        return np.flatnonzero(train)

    def prepared(self, pipeline: Pipeline, repeat: int, fold: int) -> tuple[Rows, Rows, Context]:
        """Training rows and test rows. A study's pipelines share one preparation, so each fold's is fitted once."""
        rows, test = map(replace, self._latest.get((repeat, fold)) or self._encoded(pipeline, repeat, fold))
        context = replace(self.context, path=(*self.context.path, repeat, fold), notes=[], facts={})
        if self.matrix.groups is not None or self.fold[repeat].min() < 0:
            return rows, test, context  # Only WEKA's own folds have an order other than the file's.
        ranks = cache(lambda: self._ranks(repeat, fold))
        return replace(rows, ranks=ranks), replace(test, ranks=ranks), context

    def _encoded(self, pipeline: Pipeline, repeat: int, fold: int) -> tuple[Rows, Rows]:
        self._latest.clear()
        train, known = self.training_rows(repeat, fold), self._encodings.get((repeat, fold))
        rows = pipeline.prepare(self.matrix, train) if known is None else known.rows(self.matrix, train)
        self._encodings[repeat, fold] = rows.encoding
        both = rows, rows.encoding.rows(self.matrix, np.flatnonzero(self.fold[repeat] == fold))
        if rows.numbers.nbytes < _KEPT_BYTES:  # The next task may be another remedy on this fold.
            self._latest[repeat, fold] = both
        return both

    def _ranks(self, repeat: int, fold: int) -> Array:
        if repeat not in self._orders:
            folds, seed = int(self.fold.max()) + 1, self.context.path[0] + repeat
            y, places = _dealt(self.matrix, folds, seed, self.file_rows)
            self._orders[repeat] = WekaOrder(y, folds, seed), places
        order, places = self._orders[repeat]
        ranks: Array = order.ranks(fold)[places]
        return ranks

    def holdout(self, costs: Array | None, notes: tuple[str, ...], cautions: tuple[Caution, ...]) -> Holdout:
        matrix, tested, used = self.matrix, self.fold[0] >= 0, self.fold[0] != LEFT_OUT
        fold = self.fold[:, tested]
        trained = used if fold.max() > 0 else used & ~tested
        weights = None if matrix.weights is None else matrix.weights[trained]
        sizes = used.sum() - np.array([np.bincount(row, minlength=fold.max() + 1) for row in fold])
        if matrix.times is not None:
            sizes = np.array([[len(self.training_rows(*turn)) for turn in self.turns]])
        return Holdout(
            labels=matrix.schema.labels,
            positive=self.context.positive,
            majority=int(np.bincount(matrix.y[trained], weights).argmax()),
            positions=matrix.positions[tested],
            actual=matrix.y[tested],
            fold=fold,
            train_sizes=sizes,
            weights=None if matrix.weights is None else matrix.weights[tested],
            groups=None if matrix.groups is None else matrix.groups[tested],
            costs=costs,
            notes=notes,
            cautions=cautions,
        )


def hold_out(matrix: Matrix, protocol: Protocol, seed: int, file_rows: int) -> Array:
    """`Splits.fold` for cross-validation or a split. `file_rows` includes the rows without a class."""
    if protocol.split is None:
        seeds = range(seed, seed + protocol.repeats)
        return np.array([_cross_validation(matrix, protocol.folds, each, file_rows) for each in seeds])
    if protocol.keep_order:
        train = np.arange(len(matrix)) < share_of(len(matrix), protocol.split)
    else:
        train = training_share(matrix.y, protocol.split, seed, matrix.groups)
    fold = np.where(train, TRAIN_ONLY, 0).astype(np.int32)
    if matrix.groups is not None:
        fold[~train & np.isin(matrix.groups, matrix.groups[train])] = LEFT_OUT
    if not train.any() or fold.max() < 0:
        cause = " that is not in a training row's group" if LEFT_OUT in fold else ""
        side = "test" if train.any() else "training"
        raise StudyError(f"A {protocol} of {len(matrix):,} rows leaves no {side} row{cause}.")
    return fold[None]


def hold_out_by_time(matrix: Matrix, protocol: Protocol, positive: int) -> Array:
    """`Splits.fold` for rolling windows, or for the one window of a split."""
    times, hit = matrix.times, matrix.y == positive
    assert times is not None
    if protocol.split is None:
        window = rolling_windows(times, protocol.folds, hit)
    else:
        window = rolling_windows(times, 1, hit, protocol.split / 100)
    if window.max() < 0:
        raise StudyError(
            f"Going by '{protocol.time}' leaves no row to test: none comes after both the first row of "
            f"'{matrix.schema.labels[positive]}' and the first other row."
        )
    kept = without_known_groups(window, times, matrix.groups)
    if kept.max() < 0:
        raise StudyError(f"Going by '{protocol.time}' leaves no row to test that is not in an earlier row's group.")
    return np.where(np.isnan(times), LEFT_OUT, np.where(kept < 0, TRAIN_ONLY, kept)).astype(np.int32)[None]


def _cross_validation(matrix: Matrix, folds: int, seed: int, file_rows: int) -> Array:
    units, noun = (len(matrix), "rows") if matrix.groups is None else (len(np.unique(matrix.groups)), "groups")
    if folds > units:
        raise StudyError(f"{folds} folds need {folds} {noun}, but there are {units}. Use fewer folds.")
    y, places = _dealt(matrix, folds, seed, file_rows)
    fold: Array = assign_folds(y, folds, seed, matrix.groups)[places]
    return fold


def _dealt(matrix: Matrix, folds: int, seed: int, file_rows: int) -> tuple[Array, Array]:
    """The classes of the rows that are dealt into folds, and where the matrix's rows stand among them."""
    if matrix.groups is None and file_rows > len(matrix):
        # WEKA deals out the rows without a class too, which shifts everyone else's fold.
        y = np.full(file_rows, -1)
        y[matrix.positions] = matrix.y
        if len(np.unique(assign_folds(y, folds, seed)[matrix.positions])) == folds:
            return y, matrix.positions
    return matrix.y, np.arange(len(matrix))
