"""The time that a running study has left: its estimates, corrected by what the finished tasks took."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from statistics import median_low
from typing import NamedTuple

from .schedule import Batch
from .study import CellKey

_TRUST_SECONDS = 3  # The estimates count for so much finished work, so that a slow start does not mislead.


class Outlook(NamedTuple):
    done: float  # From 0 to 1. It never falls.
    seconds_left: float | None  # None until a task has finished.


class Forecast:
    """A pace is the time taken over the estimate. A cell goes by that of its own folds, and until then by all."""

    def __init__(self) -> None:
        self._paces: dict[CellKey, list[float]] = defaultdict(list)
        self._usual_paces: dict[CellKey, float] = {}
        self._taken = self._estimated = self._done = 0.0

    def record(self, batch: Batch, seconds: float) -> None:
        self._taken += seconds
        self._estimated += batch.seconds
        for key in batch.keys:
            self._paces[key].append(seconds / batch.seconds)
            self._usual_paces[key] = median_low(self._paces[key])  # A worker's first fold also loads libraries.

    def outlook(self, running: Mapping[Batch, float], waiting: Iterable[Batch], workers: int) -> Outlook:
        """`running` gives the seconds that each has taken so far."""
        # A task that is overdue is taken to need half as long again as it is late.
        rests = [max(rest := self._seconds(batch) - spent, -rest / 2) for batch, spent in running.items()]
        rests += map(self._seconds, waiting)
        self._done = max(self._done, self._taken / (self._taken + sum(running.values()) + sum(rests)))
        return Outlook(self._done, max(sum(rests) / max(1, workers), *rests) if self._estimated else None)

    def _seconds(self, batch: Batch) -> float:
        overall = (self._taken + _TRUST_SECONDS) / (self._estimated + _TRUST_SECONDS)
        return batch.seconds * self._usual_paces.get(batch.keys[0], overall)
