"""Out-of-fold predictions. Every table, test and figure is derived from these."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..core.arrays import Array
from ..core.cautions import Caution
from ..core.naming import Name
from ..learning.tuned import TunedOption
from .study import CellKey, Study

if TYPE_CHECKING:
    import pandas as pd

LEAKY = "leaky: resampled before the split"
_UNNAMED = Name("", "")


@dataclass(frozen=True, eq=False)
class Reading:
    """What a study's questions add to a holdout. It is worked out from the data, and never stored."""

    tested: Holdout | None = None  # The holdout without them.
    prevalence: float | None = None  # The holdout's weights bring the class of interest to this share,
    odds_factor: float = 1.0  # which multiplies its odds by so much.
    budget: float | None = None  # Rows that can be checked, by weight.
    amounts: Array | None = None  # (n,) NaN is missing.
    subgroups: pd.Categorical | None = None  # (n,)
    times: Array | None = None  # (n,) numbers or dates.


@dataclass(frozen=True, eq=False)
class Holdout:
    """The tested rows of one data set, shared by its cells. Each is tested once in every repeat."""

    labels: tuple[str, ...]
    positive: int  # Index of the class of interest.
    majority: int  # Index of the largest class among the training data, or at the real share.
    positions: Array  # (n,) ascending places in the data set, or in the test file.
    actual: Array  # (n,) class index.
    fold: Array  # (repeats, n) from 0; all 0 for a split or a test file.
    train_sizes: Array  # (repeats, folds) training rows before any remedy.
    weights: Array | None = None
    groups: Array | None = None
    costs: Array | None = None  # (actual, predicted), where the user gave costs.
    notes: tuple[str, ...] = ()
    cautions: tuple[Caution, ...] = ()  # The gravest first.
    reading: Reading = field(default_factory=Reading)

    @property
    def as_tested(self) -> Holdout:
        return self.reading.tested or self

    @property
    def row_weights(self) -> Array:
        """A float64 weight for every row, also where there are none."""
        return np.ones(len(self.actual)) if self.weights is None else np.asarray(self.weights, np.float64)

    @cached_property
    def size(self) -> float:
        """The rows, by weight."""
        return float(self.row_weights.sum())

    @cached_property
    def is_of_interest(self) -> Array:
        return np.asarray(self.actual == self.positive)

    @property
    def minority(self) -> str:
        return self.labels[self.positive]

    @property
    def optimistic(self) -> bool:
        return any(caution.optimistic for caution in self.cautions)

    @property
    def marks(self) -> str:
        """The cautions in a few words."""
        return "; ".join(caution.mark for caution in self.cautions)

    @cached_property
    def majority_accuracy(self) -> float:
        """What always predicting the majority would score."""
        return float(np.average(self.actual == self.majority, weights=self.weights))


@dataclass(frozen=True, eq=False)
class Cell:
    """One remedy with one classifier on one data set. A failed cell has an `error` and empty arrays."""

    dataset: str
    remedy: str
    classifier: str | None  # None if the remedy brings its own learner.
    holdout: Holdout
    predicted: Array  # (repeats, n) class index, in the holdout's row order.
    scores: Array  # (repeats, n, classes) float64.
    probabilities: bool  # False where the scores only rank.
    counts_before: Array  # (repeats, folds, classes) training rows.
    counts_after: Array  # The same after resampling.
    notes: tuple[str, ...] = ()  # Includes the holdout's.
    seconds: float = 0.0
    error: str | None = None
    leaky: Cell | None = None  # With a leak check, for a remedy that resamples; it has a holdout of its own.
    tuned: tuple[TunedOption, ...] = ()
    # As a person reads them. `Results` fills these in from its study.
    remedy_name: Name = _UNNAMED
    classifier_name: Name = _UNNAMED

    @property
    def key(self) -> CellKey:
        return CellKey(self.dataset, self.remedy, self.classifier)

    @property
    def names(self) -> dict[str, str]:
        """The key as JSON and CSV give it."""
        return self.key._asdict() | {"classifier": classifier_key(self.classifier)}

    def named_as_in(self, study: Study) -> Cell:
        remedy, classifier = study.name_of(self.remedy), study.name_of(self.classifier)
        leaky = self.leaky and self.leaky.named_as_in(study)
        if (remedy, classifier, leaky) == (self.remedy_name, self.classifier_name, self.leaky):
            return self
        return replace(self, remedy_name=remedy, classifier_name=classifier, leaky=leaky)


@dataclass(frozen=True, eq=False)
class Results:
    """A study and its finished cells, in the study's order. Cells that were stopped are absent."""

    study: Study
    cells: tuple[Cell, ...] = ()
    versions: dict[str, str] = field(default_factory=dict)  # Of the libraries that computed them.

    def __post_init__(self) -> None:
        vars(self).update(cells=tuple(cell.named_as_in(self.study) for cell in self.cells))

    def renamed(self, names: Mapping[str, str]) -> Results:
        return replace(self, study=self.study.renamed(names))

    def adding(self, cells: Iterable[Cell]) -> Results:
        known = {cell.key: cell for cell in (*self.cells, *cells)}
        return Results(self.study, tuple(known[key] for key in self.study.cells if key in known), self.versions)

    def cell(self, remedy: str, classifier: str | None = None, dataset: str | None = None) -> Cell | None:
        """A finished cell; `dataset` defaults to the first."""
        key = CellKey(next(iter(self.study.by_name)) if dataset is None else dataset, remedy, classifier)
        return next((cell for cell in self.cells if cell.key == key), None)

    @property
    def succeeded(self) -> tuple[Cell, ...]:
        return tuple(cell for cell in self.cells if cell.error is None)

    def cautions_of(self, dataset: str) -> tuple[Caution, ...]:
        return next((cell.holdout.cautions for cell in self.cells if cell.dataset == dataset), ())

    @property
    def cautions(self) -> list[Caution]:
        """What limits these results. With several data sets, each text starts with its data set's name."""
        several = len(self.study.datasets) > 1
        return [
            replace(caution, text=f"{name}: {caution.text}") if several else caution
            for name in self.study.by_name
            for caution in self.cautions_of(name)
        ]


def cell_name(cell: Cell) -> str:
    """On its own, or at the start of a sentence: "Naive Bayes with SMOTE 200%", "Naive Bayes with no remedy"."""
    if cell.classifier is None:
        return cell.remedy_name.title
    return f"{cell.classifier_name.title} with {cell.remedy_name.phrase}"


def cell_phrase(cell: Cell) -> str:
    """In the middle of a sentence: "naive Bayes with SMOTE 200%"."""
    if cell.classifier is None:
        return cell.remedy_name.phrase
    return f"{cell.classifier_name.phrase} with {cell.remedy_name.phrase}"


def classifier_key(classifier: str | None) -> str:
    """What stands in a key column of JSON or CSV."""
    return "(own learner)" if classifier is None else classifier
