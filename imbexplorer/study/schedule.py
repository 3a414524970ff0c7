"""The tasks of a study, and the cells that their answers complete."""

from __future__ import annotations

import logging
import math
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from ..learning.inputs import shape_of
from .assembly import assemble, failed_cell
from .estimates import fold_cost, training_shape
from .executors.tasks import Failure, Task
from .fold_task import FoldOutcome, run_fold
from .leak import can_leak, run_leaky
from .planning import plan_study
from .results import Cell
from .study import CellKey, Study

_QUICK_FIT = 1.0  # Seconds. Slower classifiers run alone and last, so that quick cells fill in first.
_OVERHEAD = 0.005

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Work:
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
        self._plans = {name: plan_study(study, study.by_name[name]) for name in names}
        self._folds: dict[CellKey, dict[tuple[int, int], FoldOutcome]] = {key: {} for key in wanted}
        checked = study.leak_check and study.protocol.test is None
        self._leaky: dict[CellKey, Cell | None] = {key: None for key in wanted if checked and can_leak(key.remedy)}
        self._turns = {name: plan.turns for name, (plan, _) in self._plans.items()}
        self.queue = deque(work for _, work in sorted(self._all_work(wanted), key=lambda ranked: ranked[0]))

    def task(self, work: Work) -> Task:
        first = work.keys[0]
        plan, holdout = self._plans[first.dataset]
        if work.turn is None:
            return Task(run_leaky, (first, self._study.protocol, holdout.costs), plan)
        return Task(run_fold, (*work.turn, first.remedy, tuple(key.classifier for key in work.keys)), plan)

    def record(self, work: Work, answer: Any) -> list[Cell]:
        """Take a task's answer, and return the cells that it finished."""
        if isinstance(answer, Failure) and answer.worker_died and not work.retried:
            # Each cell again, alone and with all the memory, so that a second death is its own doing.
            alone = replace(work, seconds=work.seconds / len(work.keys), memory=math.inf, retried=True)
            self.queue.extendleft(replace(alone, keys=(key,)) for key in work.keys)
            return []
        answers = answer if isinstance(answer, list) else [answer] * len(work.keys)
        cells = (self._take(key, work.turn, each) for key, each in zip(work.keys, answers, strict=True))
        return [cell for cell in cells if cell is not None]

    def _take(self, key: CellKey, turn: tuple[int, int] | None, answer: Any) -> Cell | None:
        if key not in self._folds:
            return None
        holdout = self._plans[key.dataset][1]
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
        remaining = (replace(work, keys=tuple(other for other in work.keys if other != key)) for work in self.queue)
        self.queue = deque(work for work in remaining if work.keys)

    def _all_work(self, wanted: list[CellKey]) -> Iterator[tuple[float, Work]]:
        """Work with its rank: the slow comes last, and otherwise the study's order holds."""
        by_remedy: dict[tuple[str, str], list[CellKey]] = defaultdict(list)
        for key in wanted:
            by_remedy[key.dataset, key.remedy].append(key)
        shapes = {
            name: training_shape(shape_of(self._study.by_name[name]), self._study.protocol) for name in self._plans
        }
        for (name, remedy), keys in by_remedy.items():
            costs = {key: fold_cost(remedy, key.classifier, shapes[name]) for key in keys}
            shared, _, memory = costs[keys[0]]
            quick = tuple(key for key in keys if costs[key].fit_seconds <= max(_QUICK_FIT, shared))
            turns = self._turns[name]
            for batch in filter(None, (quick, *((key,) for key in keys if key not in quick))):
                seconds = _OVERHEAD + shared + sum(costs[key].fit_seconds for key in batch)
                rank = 0 if batch is quick and shared <= _QUICK_FIT else seconds
                yield from ((rank, Work(batch, turn, seconds, memory)) for turn in turns)
                for key in filter(self._leaky.__contains__, batch):
                    leaky_seconds = shared + len(turns) * (_OVERHEAD + costs[key].fit_seconds)
                    yield rank, Work((key,), None, leaky_seconds, 2 * memory)
