"""Rough time and memory of a study, known before it starts."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..classifiers.catalogue import CLASSIFIERS
from ..core.specs import Shape
from ..learning.inputs import shape_of
from ..remedies.catalogue import REMEDIES
from ..remedies.chain import estimate
from .executors.machine import cores, free_memory
from .study import OWN_LEARNER, Protocol, Study

SLOW_SECONDS = 120
_BYTES_PER_VALUE = 12  # The float32 rows, their view and a working copy.


class FoldCost(NamedTuple):
    remedy_seconds: float
    fit_seconds: float
    memory: float


@dataclass(frozen=True)
class Slow:
    """A remedy or classifier that will take long or may not fit in memory, and a spec to use instead."""

    text: str
    kind: Literal["remedy", "classifier"]
    spec: str
    faster: str


def training_shape(shape: Shape, protocol: Protocol) -> Shape:
    share = 1 if protocol.kind == "test" else 1 - 1 / protocol.folds if protocol.split is None else protocol.split / 100
    return shape._replace(rows=max(1, int(shape.rows * share)), minority_rows=max(1, int(shape.minority_rows * share)))


def fold_cost(remedy: str, classifier: str, training: Shape) -> FoldCost:
    def fit_seconds(shape: Shape) -> float:
        if classifier == OWN_LEARNER:
            return 0.0
        (step,) = CLASSIFIERS.parse(classifier).steps
        return step.entry.seconds(shape, step.values)

    remedy_seconds, fitting, peak_rows = estimate(REMEDIES.parse(remedy), training, fit_seconds)
    return FoldCost(remedy_seconds, fitting, float(peak_rows) * training.columns * _BYTES_PER_VALUE)


def estimate_seconds(study: Study) -> float:
    """Work on one core."""
    return _turns(study) * sum(cost.remedy_seconds + cost.fit_seconds for _, _, cost in _costs(study))


def slow_parts(study: Study) -> list[Slow]:
    costs, turns = _costs(study), _turns(study)
    to_wall_time = turns / min(cores(), turns * len(costs))
    found = []
    for text in study.remedies:
        own = [cost for remedy, _, cost in costs if remedy == text]
        seconds = max(cost.remedy_seconds for cost in own) * to_wall_time
        faster = next((step.entry.faster for step in REMEDIES.parse(text).steps if step.entry.faster), "")
        if (memory := max(cost.memory for cost in own)) > free_memory():
            sizes = f"about {memory / 1e9:.0f} GB of memory, but {free_memory() / 1e9:.0f} GB is free"
            found.append(Slow(f"{text} may need {sizes}. random-under needs far less.", "remedy", text, "random-under"))
        elif seconds > SLOW_SECONDS:
            found.append(_slow("remedy", text, seconds, faster))
    for text in study.classifiers:
        seconds = sum(cost.fit_seconds for _, classifier, cost in costs if classifier == text) * to_wall_time
        if seconds > SLOW_SECONDS:
            spec = CLASSIFIERS.parse(text)
            faster = spec.steps[0].entry.faster
            found.append(_slow("classifier", text, seconds, "" if faster == spec.canonical else faster))
    return found


def duration_text(seconds: float) -> str:
    for size, unit in ((86400, "days"), (3600, "hours"), (60, "minutes")):
        if seconds >= 1.5 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{max(2, seconds):.0f} seconds"


def _slow(kind: Literal["remedy", "classifier"], spec: str, seconds: float, faster: str) -> Slow:
    advice = f" {faster} is much faster." if faster else ""
    return Slow(f"{spec} may take about {duration_text(seconds)} on this data.{advice}", kind, spec, faster)


def _turns(study: Study) -> int:
    protocol = study.protocol
    return (protocol.folds * protocol.repeats if protocol.kind == "cv" else 1) * (2 if study.leak_check else 1)


def _costs(study: Study) -> list[tuple[str, str, FoldCost]]:
    shapes = {name: training_shape(shape_of(dataset), study.protocol) for name, dataset in study.by_name.items()}
    return [
        (remedy, classifier, fold_cost(remedy, classifier, shapes[name])) for name, remedy, classifier in study.cells
    ]
