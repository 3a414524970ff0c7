"""Every remedy, in the order in which lists show them."""

from itertools import pairwise

from ..core.errors import SpecError
from ..core.specs import Catalogue, Spec
from ..core.statements import Statement
from . import (
    borders,
    calibration,
    cleaning,
    combined,
    decisions,
    ensembles,
    evolution,
    oversampling,
    prototypes,
    self_paced,
    undersampling,
    weighting,
)
from .base import Layer, Remedy
from .weka.selecting import CLASS_BALANCER, SPREAD_SUBSAMPLE, WEKA_RESAMPLE
from .weka.smote import WEKA_SMOTE

NONE = Remedy(
    name="none",
    title="No remedy",
    family="Baseline",
    use_when="You want to know whether a remedy helps at all; it is the baseline to beat.",
    statement=Statement("left the rows as they were", encoded="no"),
    method="Trains on the rows as they are.",
    seconds=lambda shape, values: 0,
)


def _check(spec: Spec[Remedy]) -> None:
    for layer in (Layer.CALIBRATION, Layer.DECISION):
        if len(names := [step.entry.name for step in spec.steps if step.entry.layer == layer]) > 1:
            raise SpecError(f"A chain can hold only one of {' and '.join(names)}: the last would undo the first.")
    training = [step.entry for step in spec.steps if step.entry.layer == Layer.TRAINING and step.entry.capabilities]
    for entry, following in pairwise(training):
        if entry.own_learner:
            raise SpecError(f"{entry.name} trains its own model, so {following.name} cannot come after it.")


REMEDIES = Catalogue(
    "remedy",
    (
        NONE,
        oversampling.SMOTE,
        oversampling.RANDOM_OVER,
        oversampling.ADASYN,
        borders.BORDERLINE_SMOTE,
        borders.SVM_SMOTE,
        borders.KMEANS_SMOTE,
        oversampling.ROSE,
        evolution.GA_SMOTE,
        undersampling.RANDOM_UNDER,
        undersampling.SPREAD,
        undersampling.NEARMISS,
        prototypes.CLUSTER_CENTROIDS,
        prototypes.INSTANCE_HARDNESS,
        cleaning.TOMEK,
        cleaning.ENN,
        cleaning.REPEATED_ENN,
        cleaning.ALL_KNN,
        cleaning.CONDENSED,
        cleaning.ONE_SIDED,
        cleaning.NEIGHBOURHOOD_CLEANING,
        combined.SMOTE_TOMEK,
        combined.SMOTE_ENN,
        combined.RESAMPLE,
        weighting.CLASS_WEIGHT,
        weighting.COST_WEIGHT,
        decisions.MIN_COST,
        decisions.THRESHOLD,
        calibration.CALIBRATE,
        ensembles.BALANCED_BAGGING,
        ensembles.EASY_ENSEMBLE,
        ensembles.RUSBOOST,
        ensembles.BALANCED_FOREST,
        self_paced.SELF_PACED,
        WEKA_SMOTE,
        SPREAD_SUBSAMPLE,
        WEKA_RESAMPLE,
        CLASS_BALANCER,
    ),
    check=_check,
)


def search(words: str) -> list[Remedy]:
    """The remedies whose description holds all the words; those that have them in their name come first."""

    def holds(*texts: str) -> bool:
        return all(word in " ".join(texts).lower() for word in words.lower().split())

    found = [r for r in REMEDIES if holds(r.name, r.title, r.family, r.use_when, r.method, r.paper)]
    return sorted(
        found, key=lambda remedy: (remedy.name != words.lower().strip(), not holds(remedy.name, remedy.title))
    )
