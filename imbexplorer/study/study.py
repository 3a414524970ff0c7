"""A study: data sets x remedies x classifiers, a test protocol and a seed."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from ..classifiers.catalogue import CLASSIFIERS
from ..core.errors import StudyError
from ..core.options import COSTS
from ..core.wording import distinct_names
from ..learning.contracts import Context
from ..learning.costs import Costs
from ..learning.inputs import study_context
from ..learning.matrix import Matrix
from ..learning.preparation import Preparation
from ..remedies.catalogue import REMEDIES

if TYPE_CHECKING:
    from ..data.dataset import Dataset

BASELINE = "none"
DEFAULT_CLASSIFIERS = ("knn", "mlp", "naive-bayes", "svm", "tree")
OWN_LEARNER = "(own learner)"  # The classifier of a remedy that brings its own.


@dataclass(frozen=True)
class Protocol:
    """How rows are held out: by cross-validation, unless `split` or `test` is set."""

    folds: int = 10
    repeats: int = 1
    split: float | None = None  # Percent of rows to train on.
    keep_order: bool = False  # With `split`: train on the first rows.
    test: Dataset | None = None  # As read; it gets the training data's edits when the study runs.

    @property
    def kind(self) -> Literal["cv", "split", "test"]:
        return "test" if self.test is not None else "cv" if self.split is None else "split"

    def __post_init__(self) -> None:
        if self.folds < 2:
            raise StudyError(f"Cross-validation needs at least 2 folds, not {self.folds}.")
        if not 1 <= self.repeats <= 1000:
            raise StudyError(f"Repeats must be from 1 to 1000, not {self.repeats}.")
        if self.split is not None and not 0 < self.split < 100:
            raise StudyError(f"The training share must be above 0 and below 100 percent, not {self.split:g}.")
        if self.split is not None and self.test is not None:
            raise StudyError("Choose a percentage split or a test file, not both.")
        if self.keep_order and self.split is None:
            raise StudyError("Keeping the file's order applies only to a percentage split.")
        if self.repeats > 1 and self.kind != "cv":
            raise StudyError("Repeats apply only to cross-validation.")

    def __str__(self) -> str:
        if self.test is not None:
            return f"test file {self.test.name}"
        if self.split is not None:
            return f"{self.split:g}/{100 - self.split:g} split{' in file order' if self.keep_order else ''}"
        return f"{f'{self.repeats} × ' if self.repeats > 1 else ''}{self.folds}-fold cross-validation"


class CellKey(NamedTuple):
    dataset: str
    remedy: str
    classifier: str


@dataclass(frozen=True)
class Study:
    """Remedies and classifiers are spec texts; lists in them are expanded on creation.

    Folds are grouped where a data set has a group attribute.
    """

    datasets: tuple[Dataset, ...]
    remedies: tuple[str, ...] = (BASELINE,)
    classifiers: tuple[str, ...] = DEFAULT_CLASSIFIERS
    protocol: Protocol = field(default_factory=Protocol)
    seed: int = 1
    positive: str | None = None
    preparation: Preparation = field(default_factory=Preparation)
    leak_check: bool = False
    costs: Costs | None = None

    def __post_init__(self) -> None:
        for name, catalogue in (("remedies", REMEDIES), ("classifiers", CLASSIFIERS)):
            texts = tuple(dict.fromkeys(spec.text for text in getattr(self, name) for spec in catalogue.expand(text)))
            object.__setattr__(self, name, texts)
        if self.costs is not None:
            object.__setattr__(self, "costs", COSTS.parse(COSTS.format(self.costs)))
        if not self.datasets:
            raise StudyError("Open a data set first.")
        if not self.remedies:
            raise StudyError("Choose at least one remedy; 'none' is the baseline.")
        if not self.classifiers and not all(map(_brings_learner, self.remedies)):
            raise StudyError("Choose at least one classifier.")
        if self.protocol.test is not None and len(self.datasets) > 1:
            raise StudyError("A test file belongs to one data set, but the study has several.")
        if not 0 <= self.seed < 2**31:
            raise StudyError(f"The seed must be from 0 to {2**31 - 1}, not {self.seed}.")

    def context(self, matrix: Matrix) -> Context:
        return study_context(matrix, self.positive, self.protocol.folds, self.seed, self.costs)

    @cached_property
    def by_name(self) -> dict[str, Dataset]:
        """The data sets under the names that results use; equal names are numbered."""
        return dict(zip(distinct_names([dataset.name for dataset in self.datasets]), self.datasets, strict=True))

    @cached_property
    def cells(self) -> tuple[CellKey, ...]:
        return tuple(
            CellKey(dataset, remedy, classifier)
            for dataset in self.by_name
            for remedy in self.remedies
            for classifier in ((OWN_LEARNER,) if _brings_learner(remedy) else self.classifiers)
        )

    @cached_property
    def baseline(self) -> str | None:
        """The remedy that does nothing, as it was typed."""
        return next((text for text in self.remedies if REMEDIES.parse(text).canonical == BASELINE), None)

    @cached_property
    def user_costs(self) -> Costs | None:
        """The costs to judge by: the study's, else those that all its remedies with costs agree on."""
        steps = (step for text in self.remedies for step in REMEDIES.parse(text).steps)
        given = [step.values["costs"] for step in steps if step.values.get("costs")]
        return self.costs or (given[0] if given and all(costs == given[0] for costs in given) else None)


def _brings_learner(remedy: str) -> bool:
    return any(step.entry.own_learner for step in REMEDIES.parse(remedy).steps)
