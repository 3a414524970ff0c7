"""Every remedy, in the order in which lists show them."""

from ..errors import SpecError
from ..specs import Catalogue, Spec
from . import oversampling, undersampling, weka
from .base import Layer, Remedy

NONE = Remedy(
    name="none",
    title="No remedy",
    family="Baseline",
    use_when="Always: it is the baseline that a remedy has to beat.",
    method="Trains on the rows as they are.",
    seconds=lambda shape, values: 0,
)


def _check(spec: Spec[Remedy]) -> None:
    for layer in (Layer.CALIBRATION, Layer.DECISION):
        if len(names := [step.entry.name for step in spec.steps if step.entry.layer == layer]) > 1:
            raise SpecError(f"A chain can hold only one of {' and '.join(names)}: the last would undo the first.")
    training = [step.entry for step in spec.steps if step.entry.layer == Layer.TRAINING and step.entry is not NONE]
    for entry, following in zip(training, training[1:], strict=False):
        if entry.own_learner:
            raise SpecError(f"{entry.name} trains its own model, so {following.name} cannot come after it.")
    for step in spec.steps:
        if step.values.get("class") is not None and step.values.get("class-number") is not None:
            raise SpecError(f"{step.entry.name}: give only one of class and class-number.")


REMEDIES = Catalogue(
    "remedy",
    (
        NONE,
        oversampling.SMOTE,
        oversampling.RANDOM_OVER,
        oversampling.ADASYN,
        oversampling.ROSE,
        undersampling.RANDOM_UNDER,
        undersampling.SPREAD,
        undersampling.NEARMISS,
    ),
    translate=weka.translate,
    check=_check,
)
