"""The tasks of a study, and the cells that their answers complete."""

from __future__ import annotations

import logging
import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from ..core.entries import Capability
from .assembly import assemble, failed_cell
from .estimates import QUICK_FIT, fold_costs, shared_folds
from .executors.tasks import Failure, Task
from .fold_task import FoldOutcome, run_fold
from .leak import run_leaky
from .planning import plan_splits
from .results import Cell
from .study import CellKey, Study

_OVERHEAD = 0.005
_BRIEF_STUDY = 25  # Seconds of work.
_LARGE_VALUES = 1e6

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Batch:
    """One fold of cells that share a remedy or, with no `turn`, the leak check of one cell."""

    keys: tuple[CellKey, ...]
    turn: tuple[int, int] | None
    seconds: float
    memory: float
    retried: bool = False


class Schedule:
    def __init__(self, study: Study, wanted: list[CellKey]) -> None:
        self._study = study
        names = dict.fromkeys(key.dataset for key in wanted)
        self._splits = {name: plan_splits(study, study.by_name[name]) for name in names}
        self._folds: dict[CellKey, dict[tuple[int, int], FoldOutcome]] = {key: {} for key in wanted}
        checked = study.leak_check and study.protocol.test is None
        self._leaky: dict[CellKey, Cell | None] = {
            key: None for key in wanted if checked and Capability.RESAMPLES in study.capabilities(key)
        }
        self._turns = {name: splits.turns for name, (splits, _) in self._splits.items()}
        self.queue = deque(batch for _, batch in sorted(self._batches(wanted), key=lambda ranked: ranked[0]))
        is_one_large_set = [each.matrix.numbers.size > _LARGE_VALUES for each, _ in self._splits.values()] == [True]
        # Fold by fold, the cells finish together, which suits only a study that is soon over.
        self._fold_by_fold = is_one_large_set and sum(batch.seconds for batch in self.queue) < _BRIEF_STUDY

    def task(self, batch: Batch) -> Task:
        first, pipelines = batch.keys[0], [self._study.pipeline(key) for key in batch.keys]
        splits, holdout = self._splits[first.dataset]
        if batch.turn is None:
            return Task(run_leaky, (first, pipelines[0], self._study.protocol, holdout.costs), splits)
        return Task(run_fold, (*batch.turn, pipelines), splits)

    def record(self, batch: Batch, answer: Any) -> list[Cell]:
        """Take a task's answer, and return the cells that it finished."""
        if isinstance(answer, Failure) and answer.worker_died and not batch.retried:
            # Each cell again, alone and with all the memory, so that a second death is its own doing.
            alone = replace(batch, seconds=batch.seconds / len(batch.keys), memory=math.inf, retried=True)
            self.queue.extendleft(replace(alone, keys=(key,)) for key in batch.keys)
            return []
        if self._fold_by_fold and batch.turn and (same := [each for each in self.queue if each.turn == batch.turn]):
            self.queue.remove(same[0])  # The worker that is now free has this fold's rows encoded.
            self.queue.appendleft(same[0])
        answers = answer if isinstance(answer, list) else [answer] * len(batch.keys)
        cells = (self._take(key, batch.turn, each) for key, each in zip(batch.keys, answers, strict=True))
        return [cell for cell in cells if cell is not None]

    def _take(self, key: CellKey, turn: tuple[int, int] | None, answer: Any) -> Cell | None:
        if key not in self._folds:
            return None
        holdout = self._splits[key.dataset][1]
        if isinstance(answer, Failure):
            log.debug("%s with %s failed: %s", key.remedy, key.classifier, answer.details or answer.reason)
            answer = failed_cell(key, holdout, answer.reason)
            if turn is not None:
                self._give_up(key)
                return answer  # type: ignore[no-any-return]
        if turn is None:
            self._leaky[key] = answer
        else:
            self._folds[key][turn] = answer
        leaky = self._leaky.get(key)
        if len(self._folds[key]) < len(self._turns[key.dataset]) or (key in self._leaky and leaky is None):
            return None
        cell = assemble(key, holdout, self._folds.pop(key))
        if leaky is not None and leaky.error is not None:
            return replace(cell, notes=(*cell.notes, f"The leak check failed: {leaky.error}"))
        return replace(cell, leaky=leaky)

    def _give_up(self, key: CellKey) -> None:
        del self._folds[key]
        remaining = (replace(batch, keys=tuple(other for other in batch.keys if other != key)) for batch in self.queue)
        self.queue = deque(batch for batch in remaining if batch.keys)

    def _batches(self, wanted: list[CellKey]) -> Iterator[tuple[float, Batch]]:
        """Each with its rank: the slow comes last, and otherwise the study's order holds."""
        costs = fold_costs(self._study)
        for together, (shared, fitting, memory) in shared_folds(self._study, wanted):
            turns, seconds = self._turns[together[0].dataset], _OVERHEAD + shared + fitting
            is_quick = max(shared, *(costs[key].fit_seconds for key in together)) <= QUICK_FIT
            rank = 0 if is_quick and not self._study.pipeline(together[0]).is_tuned else seconds
            yield from ((rank, Batch(together, turn, seconds, memory)) for turn in turns)
            for key in filter(self._leaky.__contains__, together):
                leaky_seconds = shared + len(turns) * (_OVERHEAD + costs[key].fit_seconds)
                yield rank, Batch((key,), None, leaky_seconds, 2 * memory)
