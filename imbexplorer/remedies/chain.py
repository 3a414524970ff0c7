"""Running a chain of remedies: left to right, inside any calibration, inside any decision rule."""

from collections.abc import Callable, Sequence
from itertools import takewhile

from ..core.entries import Shape
from ..core.errors import SpecError
from ..core.specs import Spec, Step
from ..learning.contracts import Context, FittedModel, Learner
from ..learning.rows import Rows
from .base import Layer, Remedy

Steps = tuple[Step[Remedy], ...]


def split_chain(chain: Steps) -> tuple[Steps, Steps]:
    """The leading samplers, whose output all classifiers can share, and the rest."""
    steps = _outermost_first(chain)
    shared = tuple(takewhile(lambda step: step.entry.sample is not None, steps))
    return shared, steps[len(shared) :]


def split_samplers(chain: Steps) -> tuple[Steps, Steps]:
    """All the samplers, and all the other steps."""
    steps = _outermost_first(chain)
    return tuple(s for s in steps if s.entry.sample), tuple(s for s in steps if not s.entry.sample)


def saved_steps(spec: Spec[Remedy]) -> Steps:
    """The steps whose effect a data file can hold. Raises a SpecError if the remedy acts on models alone."""
    steps = tuple(step for step in spec.steps if step.entry.changes_rows)
    if not steps and _outermost_first(spec.steps):
        raise SpecError(f"{spec.text} changes how a model learns or decides, so there are no rows to save.")
    if any(step.tuned for step in steps):
        raise SpecError(f"{spec.text} is tuned for a classifier, in a study. To save rows, give each option one value.")
    return steps


def sample(steps: Sequence[Step[Remedy]], rows: Rows, context: Context) -> Rows:
    """Apply the steps that change rows or their weights."""
    for step in steps:
        if change := step.entry.sample or step.entry.reweigh:
            rows = change(rows, step.values, context.for_step(step.canonical))
    return rows


def wrap(steps: Sequence[Step[Remedy]], learn: Learner | None) -> Learner:
    """`learn` under the steps. It is None where a step brings its own learner."""

    def classifier(rows: Rows, context: Context) -> FittedModel:
        if learn is None:
            raise SpecError("This remedy needs a classifier.")
        context.facts["trained_on"] = rows.counts
        return learn(rows, context)

    learner: Learner = classifier
    for step in reversed(_outermost_first(steps)):
        learner = _around(step, learner)
    return learner


def estimate(chain: Steps, shape: Shape, fit_seconds: Callable[[Shape], float]) -> tuple[float, float, int]:
    """For one fold: seconds in the remedy, seconds in the classifier's fits, and the most rows held for training."""
    seconds, runs, peak = 0.0, 1.0, shape.rows
    for step in _outermost_first(chain):
        seconds += runs * step.entry.seconds(shape, step.values)
        runs *= 0 if step.entry.own_learner else step.entry.fits(step.values)
        shape = step.entry.resized(shape, step.values)
        peak = max(peak, shape.rows)
    return seconds, runs * fit_seconds(shape) if runs else 0.0, peak


def _outermost_first(steps: Sequence[Step[Remedy]]) -> Steps:
    return tuple(sorted((s for s in steps if s.entry.capabilities), key=lambda s: Layer.TRAINING - s.entry.layer))


def _around(step: Step[Remedy], inner: Learner) -> Learner:
    def learn(rows: Rows, context: Context) -> FittedModel:
        if step.entry.learn is not None:
            return step.entry.learn(rows, step.values, context.for_step(step.canonical))
        if step.entry.wrap is not None:
            return step.entry.wrap(inner, rows, step.values, context.for_step(step.canonical))
        return inner(sample([step], rows, context), context)

    return learn
