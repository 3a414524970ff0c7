"""A remedy applied to a whole data set, to look at or to save. Studies never do this: they resample in each fold."""

from dataclasses import dataclass, replace

import numpy as np

from ..learning.contracts import Context
from ..learning.costs import Costs
from ..learning.encoding import Encoding
from ..learning.inputs import study_context
from ..learning.matrix import Matrix
from ..learning.preparation import Preparation
from ..learning.rows import Rows


@dataclass(frozen=True)
class Conditions:
    """The settings of a study that bear on resampling."""

    seed: int = 1
    positive: str | None = None
    preparation: Preparation = Preparation()  # noqa: RUF009
    folds: int = 10
    costs: Costs | None = None

    def context(self, matrix: Matrix) -> Context:
        return study_context(matrix, self.positive, self.folds, self.seed, self.costs)

    def rows(self, matrix: Matrix) -> Rows:
        """With every attribute, as new rows need a value for each, and in float64, as they may be saved."""
        every = np.arange(len(matrix))
        return Encoding.fit(matrix, every, replace(self.preparation, select=None)).rows(matrix, every, np.float64)
