"""The settings of a study that a fit or a resampling outside its folds needs too."""

from dataclasses import dataclass, field, replace

import numpy as np

from ..learning.contracts import Context
from ..learning.costs import Costs, label_index
from ..learning.inputs import default_positive
from ..learning.matrix import Matrix
from ..learning.preparation import Preparation
from ..learning.rows import Rows
from .pipeline import Pipeline


@dataclass(frozen=True)
class Conditions:
    seed: int = 1
    positive: str | None = None
    preparation: Preparation = field(default_factory=Preparation)
    folds: int = 10  # A class with fewer rows is too small to be the class of interest, or to set an amount.
    costs: Costs | None = None

    def context(self, matrix: Matrix) -> Context:
        labels, positive = matrix.schema.labels, self.positive
        if positive is None:
            positive = default_positive(dict(zip(labels, matrix.counts.tolist(), strict=True)), self.folds)
        index = label_index(positive, labels)
        tiny = frozenset(np.flatnonzero(matrix.counts < self.folds).tolist()) - {index}
        return Context(index, tiny, (self.seed,), self.costs)

    def rows(self, matrix: Matrix) -> Rows:
        """To resample whole: with every attribute, as new rows need a value for each, and in float64, for saving."""
        return Pipeline(replace(self.preparation, select=None)).prepare(matrix, dtype=np.float64)
