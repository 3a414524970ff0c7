"""The common published protocol (resample, shuffle, then split), run only to show how far it misleads."""

from dataclasses import replace

import numpy as np

from ..core.arrays import Array
from ..core.cautions import LEAK_CHECK
from ..learning.java_random import shuffled
from ..learning.matrix import Matrix
from ..pipeline.pipeline import Pipeline
from ..remedies.chain import split_samplers
from .assembly import assemble, failed_cell
from .executors.tasks import Failure
from .fold_task import FoldOutcome, run_fold
from .protocol import Protocol
from .results import Cell
from .splits import Splits, hold_out
from .study import CellKey


def run_leaky(splits: Splits, key: CellKey, pipeline: Pipeline, protocol: Protocol, costs: Array | None) -> Cell:
    seed, context = splits.context.path[0], replace(splits.context, notes=[], facts={})
    if any(step.tuned and step.entry.sample for step in pipeline.remedy):  # It resamples once, so it must choose once.
        pipeline = pipeline.settled(pipeline.prepare(splits.matrix), context)
    samplers, others = split_samplers(pipeline.remedy)
    rows = replace(pipeline, remedy=samplers).resample(pipeline.prepare(splits.matrix), context)
    rows = rows.take(shuffled(len(rows), seed))
    exact = any(step.entry.raw_values for step in pipeline.steps)
    numbers = rows.raw.numbers if exact else rows.encoding.unscale(rows.numbers)
    matrix = Matrix(rows.encoding.schema, numbers, rows.codes, rows.y, np.arange(len(rows)), rows.weights)
    leaky = Splits(matrix, hold_out(matrix, protocol, seed, len(matrix)), splits.context)
    holdout = leaky.holdout(costs, (LEAK_CHECK.text,), (LEAK_CHECK,))
    outcomes: dict[tuple[int, int], FoldOutcome] = {}
    for turn in leaky.turns:
        (outcome,) = run_fold(leaky, *turn, [replace(pipeline, remedy=others)])
        if isinstance(outcome, Failure):
            return failed_cell(key, holdout, outcome.reason)
        outcomes[turn] = outcome
    return assemble(key, holdout, outcomes)
