"""A user's misclassification costs as a matrix."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..core.arrays import Array
from ..core.errors import SpecError
from ..core.options import suggestion

Costs = Mapping[str, Mapping[str, float]]  # Actual, then predicted; an error that is not named costs 1.


def label_index(label: str, labels: Sequence[str]) -> int:
    if label not in labels:
        raise SpecError(f"There is no class '{label}' with rows. {suggestion(label, labels)}")
    return labels.index(label)


def cost_matrix(costs: Costs, labels: Sequence[str]) -> Array:
    """Rows are actual classes. An error that is not named costs 1, a correct answer 0."""
    matrix = 1 - np.eye(len(labels))
    for actual, row in costs.items():
        for predicted, cost in row.items():
            matrix[label_index(actual, labels), label_index(predicted, labels)] = cost
    return matrix
