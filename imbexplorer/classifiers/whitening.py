"""A model that sees the numeric attributes as uncorrelated components of equal spread.

Where attributes move together, a small class often differs only in how they depart from each other, which distances
and single cuts overlook.
"""

from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import Array, blocks
from ..core.wording import counted
from ..learning.contracts import Context, FittedModel, Learner, Prediction
from ..learning.encoding import Encoding
from ..learning.rows import Rows
from ..learning.state import stored
from .checks import check_floats

_MOST_ROWS = 20000  # Enough to estimate the correlations.


@stored("whitened")
@dataclass(frozen=True, eq=False)
class Whitened:
    model: FittedModel
    projection: Array  # (numeric, numeric)

    def predict(self, rows: Rows) -> Prediction:
        return self.model.predict(_projected(rows, self.projection))

    def check(self, encoding: Encoding) -> None:
        check_floats(self.projection, len(encoding.centre), len(encoding.centre))

    def describe(self, encoding: Encoding) -> str:
        """Not the model's own text, which would put attributes' names to the components."""
        components = counted(len(self.projection), "principal component")
        return f"It sees {components} in place of the numeric attributes, so its numbers have no units to show."


def fit_whitened(learn: Learner, shrinkage: float, rows: Rows, context: Context) -> Whitened:
    """`shrinkage`, a share of the mean variance, is added to each component's, so that mere noise is not blown up."""
    values = _compressed(rows.encoding, rows.numbers[:: 1 + len(rows) // _MOST_ROWS])
    values -= values.mean(axis=0)
    variances, directions = np.linalg.eigh(values.T @ values / len(values))
    floor = shrinkage * variances.sum() / max(1, len(variances))
    projection = directions / np.sqrt(np.maximum(variances, 0) + (floor if floor > 1e-12 else 1))
    return Whitened(learn(_projected(rows, projection), context), projection)


def _projected(rows: Rows, projection: Array) -> Rows:
    numbers = np.empty_like(rows.numbers)
    for block in blocks(*numbers.shape):
        numbers[block] = _compressed(rows.encoding, rows.numbers[block]) @ projection
    return replace(rows, numbers=numbers)


def _compressed(encoding: Encoding, numbers: Array) -> Array:
    """Far outliers are drawn in, or each would claim a component."""
    values: Array = 2 * np.arcsinh(encoding.imputed(numbers).astype(float) / 2)
    return values
