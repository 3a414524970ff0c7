"""Support vector machines with a kernel. scikit-learn fits one for each pair of classes."""

from dataclasses import dataclass
from functools import reduce
from typing import ClassVar

import numpy as np

from ..core.arrays import Array, blocks
from ..core.wording import counted
from ..learning.contracts import Prediction
from ..learning.encoding import Encoding
from ..learning.rows import Rows
from ..learning.state import stored
from .base import prediction_over
from .checks import check_classes, check_floats, check_integers, check_number, require
from .description import class_counts, significant

KERNELS = ("rbf", "poly")
MOST_DEGREE = 10


@stored("kernel-svm")
@dataclass(frozen=True, eq=False)
class KernelSvm:
    """Laid out as in LIBSVM. A pair's margin is positive for its first class."""

    holds_rows: ClassVar[bool] = True

    classes: Array
    kernel: str
    gamma: float
    degree: int
    support_vectors: Array  # (vectors, columns), class by class.
    support_counts: Array  # (classes,)
    dual_coefficients: Array  # (classes - 1, vectors): each vector's weight against each of the other classes.
    intercepts: Array  # For the pairs (0, 1), (0, 2), ... (1, 2), ...

    def predict(self, rows: Rows) -> Prediction:
        # Equal rows are scored once, since a matrix product may round them differently and break their tie.
        view = np.ascontiguousarray(rows.view)
        as_bytes = view.view(f"V{view.itemsize * view.shape[1]}").ravel()
        _, distinct, places = np.unique(as_bytes, return_index=True, return_inverse=True)
        vectors, scores = self.support_vectors.astype(float), np.empty((len(distinct), len(self.classes)))
        for block in blocks(len(distinct), max(*vectors.shape, len(self.classes) ** 2), 1 << 19):
            scores[block] = self._class_scores(self._kernel_values(view[distinct[block]].astype(float), vectors))
        return prediction_over(rows, self.classes, scores[places], probabilities=False)

    def _kernel_values(self, points: Array, vectors: Array) -> Array:
        from scipy.spatial.distance import cdist

        if self.kernel == "rbf":
            similarities: Array = np.exp(-self.gamma * cdist(points, vectors, "sqeuclidean"))
            return similarities
        base: Array = self.gamma * (points @ vectors.T) + 1
        return reduce(np.multiply, [base] * self.degree)  # Several times quicker than a power.

    def _class_scores(self, kernel_values: Array) -> Array:
        """With two classes, their margins. With more, the pairs won; the summed margins break ties."""
        classes, ends = len(self.classes), np.cumsum(self.support_counts)
        by_class = map(slice, ends - self.support_counts, ends)
        sums = np.stack([kernel_values[:, own] @ self.dual_coefficients[:, own].T for own in by_class], axis=1)
        first, second = np.triu_indices(classes, 1)
        margins = np.zeros((len(sums), classes, classes))
        margins[:, first, second] = sums[:, first, second - 1] + sums[:, second, first] + self.intercepts
        totals: Array = margins.sum(axis=2) - margins.sum(axis=1)
        if classes > 2:
            lost = margins < 0
            wins = np.arange(classes)[::-1] - lost.sum(axis=2) + lost.sum(axis=1)
            totals = wins + totals / (3 * (np.abs(totals) + 1))
        return totals

    def check(self, encoding: Encoding) -> None:
        check_classes(self.classes, encoding)
        require(isinstance(self.kernel, str) and self.kernel in KERNELS, "the kernel is unknown")
        check_number(self.gamma, float, 0)
        check_number(self.degree, int, 1, MOST_DEGREE)
        check_floats(self.support_vectors, None, encoding.width)
        classes, vectors = len(self.classes), len(self.support_vectors)
        check_integers(self.support_counts, classes, limit=vectors + 1)
        require(self.support_counts.sum() == vectors, "the support vectors are miscounted")
        check_floats(self.dual_coefficients, classes - 1, vectors)
        check_floats(self.intercepts, classes * (classes - 1) // 2)

    def describe(self, encoding: Encoding) -> str:
        kernel = "an RBF kernel" if self.kernel == "rbf" else f"a polynomial kernel of degree {self.degree}"
        return (
            f"Support vector machine with {kernel}, and gamma {significant(self.gamma)} on the scaled attributes.\n"
            f"It keeps {counted(len(self.support_vectors), 'training row')} as support vectors "
            f"({class_counts(encoding, self.classes, self.support_counts)})."
        )


def fit_kernel_svm(rows: Rows, kernel: str, c: float, gamma: float | None, degree: int) -> KernelSvm:
    from sklearn.svm import SVC

    points = rows.view.astype(float)
    if gamma is None:
        variance = points.var()
        gamma = float(1 / (points.shape[1] * variance)) if variance else 1.0
    svm = SVC(kernel=kernel, C=c, gamma=gamma, degree=degree, coef0=1, cache_size=400).fit(points, rows.y, rows.weights)
    sign = -1 if len(svm.classes_) == 2 else 1  # scikit-learn turns a lone pair towards its second class.
    vectors = rows.view[svm.support_]
    return KernelSvm(
        svm.classes_, kernel, gamma, degree, vectors, svm.n_support_, sign * svm.dual_coef_, sign * svm.intercept_
    )
