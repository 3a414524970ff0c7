"""Rough time and memory of a study, known before it starts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from ..core.entries import Shape
from ..core.naming import name_of
from ..core.specs import Catalogue
from ..learning.inputs import shape_of
from ..pipeline.catalogues import CLASSIFIERS, REMEDIES
from ..pipeline.pipeline import Pipeline
from ..pipeline.tuning import Candidate, candidates
from ..remedies.base import Layer
from ..remedies.chain import estimate
from ..remedies.inner import folds_for, inner_shape
from ..remedies.presets import preset_for
from .executors.machine import cores, free_memory
from .protocol import Protocol
from .study import CellKey, Study

if TYPE_CHECKING:
    from ..data.dataset import Dataset

SLOW_SECONDS = 120
_BRIEF_SECONDS = 7
_SCORING_SECONDS = 1e-3
QUICK_FIT = 1.0  # Seconds. Slower classifiers run alone and last, so that quick cells fill in first.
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


def fold_cost(pipeline: Pipeline, training: Shape) -> FoldCost:
    tried = candidates(Candidate(pipeline.remedy, pipeline.classifier))
    final = _fit_cost(tried[0], training)
    if len(tried) == 1:
        return final
    folds = folds_for(training.rows)
    inner = [_fit_cost(candidate, inner_shape(training, folds)) for candidate in tried]
    sharing = len(pipeline.classifier.candidates) if pipeline.classifier else 1  # These resample once for all.
    return FoldCost(
        final.remedy_seconds + folds * sum(cost.remedy_seconds for cost in inner) / sharing,
        final.fit_seconds + folds * sum(cost.fit_seconds + _SCORING_SECONDS for cost in inner),
        final.memory + max(cost.memory for cost in inner),
    )


def _fit_cost(candidate: Candidate, training: Shape) -> FoldCost:
    def fit_seconds(shape: Shape) -> float:
        step = candidate.classifier
        return 0.0 if step is None else step.entry.seconds(shape, step.values)

    remedy, classifier = candidate
    if classifier and classifier.entry.offers_held_out and len(remedy) == 1 and remedy[0].entry.layer != Layer.TRAINING:
        remedy = ()
    remedy_seconds, fitting, peak_rows = estimate(remedy, training, fit_seconds)
    encoding = training.attributes * (1.5e-5 + 4e-9 * training.rows)
    return FoldCost(encoding + remedy_seconds, fitting, float(peak_rows) * training.columns * _BYTES_PER_VALUE)


def estimate_seconds(study: Study) -> float:
    """Work on one core."""
    return _turns(study) * sum(cost.remedy_seconds + cost.fit_seconds for _, cost in shared_folds(study, study.cells))


def shared_folds(study: Study, keys: Iterable[CellKey]) -> Iterator[tuple[tuple[CellKey, ...], FoldCost]]:
    """The cells that resample a fold once between them, and what that fold costs. Slow and tuned cells are alone."""
    costs, by_remedy = fold_costs(study), defaultdict(list)
    for key in keys:
        by_remedy[key.dataset, key.remedy].append(key)
    for alike in by_remedy.values():
        untuned = [key for key in alike if not study.pipeline(key).is_tuned]
        quick = tuple(key for key in untuned if costs[key].fit_seconds <= max(QUICK_FIT, costs[key].remedy_seconds))
        for together in filter(None, (quick, *((key,) for key in alike if key not in quick))):
            yield together, costs[together[0]]._replace(fit_seconds=sum(costs[key].fit_seconds for key in together))


def time_text(study: Study, jobs: int | None = None) -> str:
    """How long the study should take on this machine, as a sentence."""
    seconds = estimate_seconds(study) / min(jobs or cores(), _turns(study) * len(study.cells))
    if seconds < _BRIEF_SECONDS:
        return "It should take a few seconds."
    return f"It should take about {duration_text(float(f'{seconds:.1g}') if seconds < 90 else seconds)}."


def remedies_to_compare(datasets: Iterable[Dataset]) -> tuple[str, ...]:
    """The preset, as far as it is quick on the largest of these."""
    return preset_for(max(map(shape_of, datasets)))


def slow_parts(study: Study) -> list[Slow]:
    costs, turns = fold_costs(study), _turns(study)
    to_wall_time = turns / min(cores(), turns * len(costs))
    found = []
    for text in study.remedies:
        keys = [key for key in costs if key.remedy == text]
        own = [costs[key] for key in keys]
        seconds = max(cost.remedy_seconds for cost in own) * to_wall_time
        faster = next((step.entry.faster for step in study.pipeline(keys[0]).remedy if step.entry.faster), "")
        if (memory := max(cost.memory for cost in own)) > free_memory():
            sizes = f"about {memory / 1e9:.0f} GB of memory, but {free_memory() / 1e9:.0f} GB is free"
            warning = f"{study.name_of(text).title} may need {sizes}. Random undersampling needs far less."
            found.append(Slow(warning, "remedy", text, "random-under"))
        elif seconds > SLOW_SECONDS:
            found.append(_slow(study, "remedy", text, seconds, faster))
    for text in study.classifiers:
        keys = [key for key in costs if key.classifier == text]
        seconds = sum(costs[key].fit_seconds for key in keys) * to_wall_time
        if seconds > SLOW_SECONDS and (step := study.pipeline(keys[0]).classifier):
            faster = step.entry.faster
            found.append(_slow(study, "classifier", text, seconds, "" if faster == step.canonical else faster))
    return found


def duration_text(seconds: float) -> str:
    for size, unit in ((86400, "days"), (3600, "hours"), (60, "minutes")):
        if seconds >= 1.5 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{max(2, seconds):.0f} seconds"


def _slow(study: Study, kind: Literal["remedy", "classifier"], spec: str, seconds: float, faster: str) -> Slow:
    catalogue: Catalogue[Any] = REMEDIES if kind == "remedy" else CLASSIFIERS
    advice = f" {name_of(catalogue.parse(faster)).title} is much faster." if faster else ""
    name = study.name_of(spec).title
    return Slow(f"{name} may take about {duration_text(seconds)} on this data.{advice}", kind, spec, faster)


def _turns(study: Study) -> int:
    protocol = study.protocol
    return (protocol.folds * protocol.repeats if protocol.kind == "cv" else 1) * (2 if study.leak_check else 1)


def fold_costs(study: Study) -> dict[CellKey, FoldCost]:
    shapes = {name: training_shape(shape_of(dataset), study.protocol) for name, dataset in study.by_name.items()}
    return {key: fold_cost(study.pipeline(key), shapes[key.dataset]) for key in study.cells}
