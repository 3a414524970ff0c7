"""The settings of a study that a fit or a resampling outside its folds needs too."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from ..learning.contracts import Context
from ..learning.costs import Costs, label_index
from ..learning.inputs import default_positive, numbers_of, to_matrix
from ..learning.matrix import Matrix
from ..learning.preparation import Preparation
from ..learning.rows import Rows
from ..learning.tuned import Goal
from ..scoring.metrics import deciding_metric
from .pipeline import Pipeline

if TYPE_CHECKING:
    from ..data.dataset import Dataset


@dataclass(frozen=True)
class Conditions:
    seed: int = 1
    positive: str | None = None
    preparation: Preparation = field(default_factory=Preparation)
    folds: int = 10  # A class with fewer rows is too small to be the minority class, or to set an amount.
    costs: Costs | None = None
    split_related: bool = False
    tune_by: str | None = None
    user_costs: Costs | None = None  # Those to judge by, which may be a remedy's own.
    time: str | None = None

    def as_studied(self, dataset: Dataset) -> Dataset:
        """With the role of group for an attribute that was found to name a person or case, and the time unused."""
        from ..data.profile.groups import grouping

        studied = dataset if self.split_related else grouping(dataset).hiding_identifier(dataset)
        if self.time is None or not studied.attribute(self.time).used:
            return studied
        return replace(studied, roles={**studied.roles, self.time: "id"})  # Later times lie beyond all that is learned.

    def matrix(self, dataset: Dataset) -> Matrix:
        """What every fit learns from, with one group for rows that belong together."""
        from ..data.profile.groups import grouping

        matrix = to_matrix(self.as_studied(dataset))
        if self.time is not None:
            times = numbers_of(dataset.frame[self.time])[matrix.positions]
            matrix = replace(matrix, times=np.where(np.isfinite(times), times, np.nan))
        groups = None if self.split_related else grouping(dataset).groups
        return matrix if groups is None else replace(matrix, groups=groups)

    def context(self, matrix: Matrix) -> Context:
        labels = matrix.schema.labels
        minority = labels.index(default_positive(dict(zip(labels, matrix.counts.tolist(), strict=True)), self.folds))
        positive = minority if self.positive is None else label_index(self.positive, labels)
        tiny = frozenset(np.flatnonzero(matrix.counts < self.folds).tolist()) - {minority}
        costs = self.user_costs or self.costs
        metric = self.tune_by or deciding_metric(bool(costs), self.positive is not None and len(labels) > 2)
        return Context(positive, minority, tiny, (self.seed,), self.costs, Goal(metric, costs))

    def rows(self, matrix: Matrix) -> Rows:
        """To resample whole: with every attribute, as new rows need a value for each, and in float64, for saving."""
        return Pipeline(replace(self.preparation, select=None)).prepare(matrix, dtype=np.float64)
