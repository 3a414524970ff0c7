"""Timing one call in processor seconds, for the benchmarks that stay in one process."""

import time
from collections.abc import Callable

import pandas as pd

import imbexplorer as imb
from imbexplorer.learning.inputs import to_matrix
from imbexplorer.learning.rows import Rows
from imbexplorer.pipeline.conditions import Conditions


def least_seconds(work: Callable[[], object], repeat_within: float = 0.6) -> float:
    """The best of up to five runs; none starts after `repeat_within` seconds."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < repeat_within:
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return min(times)


def prepared(frame: pd.DataFrame) -> Rows:
    return Conditions().rows(to_matrix(imb.load(frame)))


def side_by_side(ours: float, theirs: float) -> str:
    return f"{ours:.3f} / {theirs:.3f} s, {theirs / ours:.1f}x"
