"""Running a study. The window, the command line and Python all come through here."""

from __future__ import annotations

import platform
import threading
import time
from collections.abc import Callable, Generator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

from .estimates import estimate_seconds
from .executors.choice import open_executor
from .executors.machine import library_versions
from .executors.tasks import Executor
from .forecast import Forecast
from .reading import Reader
from .results import Cell, Results
from .schedule import Batch, Schedule
from .study import SETTINGS, Study

_POLL_SECONDS = 0.1
_WORTH_WORKERS = 1.5  # Seconds of work below which starting processes costs more than it saves.


@dataclass(frozen=True)
class Progress:
    results: Results  # The same object until another cell finishes.
    done: float  # From 0 to 1.
    seconds_left: float | None
    message: str


def run_study(
    study: Study,
    *,
    jobs: int | None = None,
    cluster: str | None = None,
    on_progress: Callable[[Progress], None] = lambda progress: None,
) -> Results:
    """Run to the end."""
    if jobs is None and is_quicker_inline(study):
        jobs = 1
    with closing(open_executor(jobs, cluster)) as executor, closing(stream_study(study, executor)) as stream:
        for progress in stream:
            on_progress(progress)
    return progress.results


def is_quicker_inline(study: Study) -> bool:
    return estimate_seconds(study) < _WORTH_WORKERS


def stream_study(
    study: Study, executor: Executor, *, previous: Results | None = None, stop: threading.Event | None = None
) -> Generator[Progress]:
    """Yield progress until the study is done or `stop` is set. Cells of `previous` that still hold are kept."""
    stop = stop or threading.Event()
    executor.warm(module for key in study.cells for step in study.pipeline(key).steps for module in step.entry.modules)
    versions = {"Python": platform.python_version(), **library_versions()}
    for key in study.cells:
        versions |= study.pipeline(key).load_libraries()
    results, reader = Results(study, (), versions), Reader(study)
    if previous is not None and all(versions.get(name, old) == old for name, old in previous.versions.items()):
        results = results.adding(reader.read(_reusable(previous, study)))
    kept = {cell.key for cell in results.cells}
    schedule = Schedule(study, [key for key in study.cells if key not in kept])
    running: dict[Future[Any], tuple[Batch, float]] = {}  # With the time when it was submitted.
    memory = executor.memory()
    forecast = Forecast()
    try:
        while (schedule.queue or running) and not stop.is_set():
            spent = {batch: time.monotonic() - since for batch, since in running.values()}
            done, seconds_left = forecast.outlook(spent, schedule.queue, executor.capacity())
            first = next(iter(spent or schedule.queue)).keys
            names = [study.name_of(key.classifier).phrase for key in first]
            yield Progress(results, done, seconds_left, f"{study.name_of(first[0].remedy).title}: {', '.join(names)}")
            while schedule.queue and len(running) < executor.capacity():
                if running and schedule.queue[0].memory + sum(batch.memory for batch, _ in running.values()) > memory:
                    break
                batch, since = schedule.queue.popleft(), time.monotonic()
                running[executor.submit(schedule.task(batch))] = batch, since
            for future in wait(running, _POLL_SECONDS, FIRST_COMPLETED).done:
                batch, since = running.pop(future)
                forecast.record(batch, time.monotonic() - since)
                if cells := schedule.record(batch, future.result()):
                    results = results.adding(reader.read(cells))
    finally:
        executor.abort()
    complete = len(results.cells) == len(study.cells)
    yield Progress(results, len(results.cells) / len(study.cells), 0.0, "Done" if complete else "Stopped")


def _reusable(previous: Results, study: Study) -> list[Cell]:
    """A cell depends on its own data, specs and the study's settings, never on the other cells."""

    def settings(of: Study) -> tuple[Any, ...]:
        scoring = [value for name, value in of.settings.items() if SETTINGS[name].changes_scores]
        return *scoring, of.protocol.test, of.user_costs

    before = previous.study
    if settings(before) != settings(study) or (study.leak_check and not before.leak_check):
        return []
    same_data = (cell for cell in previous.succeeded if before.by_name[cell.dataset] is study.by_name.get(cell.dataset))
    if before.conditions.tune_by != study.conditions.tune_by:
        same_data = (cell for cell in same_data if not cell.tuned)
    return [cell if study.leak_check or cell.leaky is None else replace(cell, leaky=None) for cell in same_data]
