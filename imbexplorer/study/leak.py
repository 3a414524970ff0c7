"""The common published protocol (resample, shuffle, then split), run only to show how far it misleads."""

from dataclasses import replace

import numpy as np

from ..core.arrays import Array
from ..learning.java_random import shuffled
from ..learning.matrix import Matrix
from ..remedies.catalogue import REMEDIES
from ..remedies.chain import split_samplers
from .assembly import assemble, failed_cell
from .executors.tasks import Failure
from .fold_task import FoldOutcome, run_fold, train_on_all
from .results import Cell
from .splits import Plan, hold_out
from .study import BASELINE, CellKey, Protocol

_NOTE = "Leaky: resampled before splitting, so these scores are not honest."


def can_leak(remedy: str) -> bool:
    return bool(split_samplers(REMEDIES.parse(remedy))[0])


def run_leaky(plan: Plan, key: CellKey, protocol: Protocol, costs: Array | None) -> Cell:
    samplers, others = (
        "+".join(step.canonical for step in steps) for steps in split_samplers(REMEDIES.parse(key.remedy))
    )
    seed = plan.context.path[0]
    rows = train_on_all(plan.matrix, plan.preparation, samplers, replace(plan.context, notes=[], facts={})).rows
    rows = rows.take(shuffled(len(rows), seed))
    numbers = rows.encoding.unscale(rows.numbers)
    matrix = Matrix(rows.encoding.schema, numbers, rows.codes, rows.y, np.arange(len(rows)), rows.weights)
    leaky = Plan(matrix, hold_out(matrix, protocol, seed, len(matrix)), plan.context, plan.preparation)
    holdout = leaky.holdout(costs, (_NOTE,), optimistic=True)
    outcomes: dict[tuple[int, int], FoldOutcome] = {}
    for turn in leaky.turns:
        (outcome,) = run_fold(leaky, *turn, others or BASELINE, (key.classifier,))
        if isinstance(outcome, Failure):
            return failed_cell(key, holdout, outcome.reason)
        outcomes[turn] = outcome
    return assemble(key, holdout, outcomes)
