"""What a remedy does to the rows: counts before and after, and a sample of them to draw."""

from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from ..classifiers.base import class_totals
from ..core.arrays import Array
from ..core.entries import Shape
from ..core.naming import Name, name_of
from ..core.specs import Spec
from ..core.wording import listed
from ..learning.contracts import Context
from ..learning.matrix import Matrix
from ..learning.rows import Origin, Rows
from ..remedies.base import Layer, Remedy, named
from .catalogues import REMEDIES
from .conditions import Conditions
from .pipeline import Pipeline

COMPONENTS = ("PCA 1", "PCA 2")
MOST_PREVIEWS = 12
_MOST_POINTS, _MOST_VALUES, _LEAST_PER_GROUP, _MOST_LINKS = 4000, 2_000_000, 200, 120


class Fate(IntEnum):
    KEPT = Origin.ORIGINAL
    COPY = Origin.COPY
    SYNTHETIC = Origin.SYNTHETIC
    REMOVED = 3


@dataclass(frozen=True, eq=False)
class PointSample:
    axes: tuple[str, ...]  # The two components, then the numeric attributes.
    points: Array  # (n, axes); attributes are in their own units, and NaN where missing.
    y: Array
    fates: Array
    links: Array  # (m, 2, axes) The two parents of some of the synthetic points.


@dataclass(frozen=True, eq=False)
class Preview:
    spec: str
    name: Name
    labels: tuple[str, ...]
    before: Array
    fates: Array  # (classes, Fate) rows.
    sample: PointSample
    notes: tuple[str, ...]
    fitness: tuple[tuple[float, float], ...]  # Best and mean, by generation; only of ga-smote.

    @property
    def after(self) -> Array:
        after: Array = self.fates[:, : Fate.REMOVED].sum(axis=1)
        return after


def previews(matrix: Matrix, spec_text: str, conditions: Conditions) -> list[Preview]:
    """One for each setting that `spec_text` lists, up to MOST_PREVIEWS."""
    rows = conditions.rows(matrix)
    plane = principal_plane(rows)
    return [_preview(spec, rows, plane, conditions.context(matrix)) for spec in _previewed(spec_text)]


def preview_seconds(spec_text: str, shape: Shape) -> float:
    seconds = 0.0
    for spec in _previewed(spec_text):
        seen = shape
        for step in spec.steps:
            seconds += step.entry.seconds(seen, step.values) if step.entry.sample else 0
            seen = step.entry.resized(seen, step.values)
    return seconds


def _previewed(spec_text: str) -> list[Spec[Remedy]]:
    return REMEDIES.expand(spec_text)[:MOST_PREVIEWS]


def _preview(spec: Spec[Remedy], rows: Rows, plane: Array, context: Context) -> Preview:
    pipeline = Pipeline(rows.encoding.preparation, spec.steps)
    pipeline.check_labels(rows.labels)
    after = rows
    if pipeline.is_tuned:
        context.note("A study chooses the tuned values; this shows the first of each.")
    for step in spec.steps:
        if step.entry.member_sample is not None:
            after = step.entry.member_sample(after, step.values, context.for_step(step.canonical))
            context.note(f"{step.entry.title} trains many models; this is what one of them sees.")
        elif step.entry.changes_rows:
            earlier, after = after, replace(pipeline, remedy=(step,)).resample(after, context)
            if step.entry.reweigh:
                _note_weights(earlier, after, context)
        elif step.entry.capabilities:
            changed = "the predicted class" if step.entry.layer == Layer.DECISION else "the scores"
            context.note(f"{step.entry.title} changes {changed}, not the rows.")
    removed = rows.take(~np.isin(rows.parents[:, 0], after.parents[after.origin == Origin.ORIGINAL.value, 0]))
    fates = np.bincount(after.y * len(Fate) + after.origin, minlength=len(rows.labels) * len(Fate))
    fates = fates.reshape(-1, len(Fate))
    fates[:, Fate.REMOVED] = removed.counts
    sample = _sample(rows, after, removed, plane, context.rng)
    fitness = tuple(context.facts.get("fitness", ()))
    return Preview(spec.text, name_of(spec), rows.labels, rows.counts, fates, sample, tuple(context.notes), fitness)


def _note_weights(before: Rows, after: Rows, context: Context) -> None:
    old, new = class_totals(before), class_totals(after)
    factors = [f"{new[label] / old[label]:.3g} for {named(after, label)}" for label in np.flatnonzero(old).tolist()]
    context.note(f"Row weights are multiplied by {listed(factors, 6)}.")


def _sample(before: Rows, after: Rows, removed: Rows, plane: Array, rng: np.random.Generator) -> PointSample:
    per_class = min(_MOST_POINTS, _MOST_VALUES // before.encoding.width) / len(before.labels)
    shares = per_class / np.maximum(after.counts + removed.counts, 1)
    after, removed = (_subsample(part, shares, min(per_class, _LEAST_PER_GROUP), rng) for part in (after, removed))
    pairs = after.parents[(after.origin == Origin.SYNTHETIC.value) & (after.parents[:, 1] >= 0)]
    parents = before.parents[:, 0].searchsorted(rng.permutation(pairs)[:_MOST_LINKS].ravel())
    axes = (*COMPONENTS, *before.encoding.schema.numeric)
    return PointSample(
        axes,
        np.concatenate([_placed(after, plane), _placed(removed, plane)]),
        np.concatenate([after.y, removed.y]),
        np.concatenate([after.origin, np.full(len(removed), Fate.REMOVED)]),
        _placed(before.take(parents), plane).reshape(-1, 2, len(axes)),
    )


def _subsample(rows: Rows, shares: Array, least: float, rng: np.random.Generator) -> Rows:
    """About that share of each class, but enough of each origin for it to be seen."""
    groups = rows.y * len(Origin) + rows.origin
    return rows.take(rng.random(len(rows)) < np.maximum(shares[rows.y], least / np.bincount(groups)[groups]))


def _placed(rows: Rows, plane: Array) -> Array:
    return np.hstack([rows.view @ plane, rows.encoding.unscale(rows.numbers)])


def principal_plane(rows: Rows) -> Array:
    """Of a sample in which small classes count too, and outliers do not take over."""
    rng = np.random.default_rng(0)
    per_class = max(2, min(1000, _MOST_VALUES // rows.encoding.width) // len(rows.labels))
    points = _subsample(rows, np.zeros(len(rows.labels)), per_class, rng).view
    plane = np.zeros((rows.encoding.width, 2))
    if len(points):
        points = np.clip(points, -4, 4)
        directions = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)[2][:2]
        for column, direction in zip(plane.T, directions, strict=False):
            column[:] = direction * np.sign(direction[np.abs(direction).argmax()])
    return plane
