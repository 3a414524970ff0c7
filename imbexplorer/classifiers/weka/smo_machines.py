"""SMO's two-class machines, all pairs' side by side: weights if the kernel is linear, and else support vectors."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from ...core.arrays import Array, blocks
from ...core.wording import counted
from ...learning.contracts import Context
from ...learning.matrix import Schema
from ...learning.state import stored
from ..checks import check_floats, check_number, check_type, require
from ..description import aligned, significant
from ..kernel_svm import MOST_DEGREE
from .inputs import Inputs, weighted_sums
from .margins import fit_hinge

POLYNOMIAL, RBF = "PolyKernel", "RBFKernel"


class Pair(NamedTuple):
    """The training rows of two classes."""

    rows: Array
    signs: Array  # 1 for the second class, -1 for the first.
    costs: Array


@stored("weka-kernel")
@dataclass(frozen=True)
class Kernel:
    name: str
    exponent: int
    lower: bool
    gamma: float

    @property
    def is_linear(self) -> bool:
        return self.name == POLYNOMIAL and self.exponent == 1

    def between(self, points: Array, vectors: Array) -> Array:
        products = np.einsum("ij,kj->ik", points, vectors)  # Not BLAS; see `weighted_sums`.
        if self.name == POLYNOMIAL:
            powers: Array = (products + 1 if self.lower else products) ** self.exponent
            return powers
        squares = (points**2).sum(axis=1)[:, None] + (vectors**2).sum(axis=1) - 2 * products
        similarities: Array = np.exp(-self.gamma * np.maximum(squares, 0))
        return similarities


@stored("weka-linear-machines")
@dataclass(frozen=True, eq=False)
class LinearMachines:
    title: ClassVar[str] = "a linear kernel"
    reading: ClassVar[str] = (
        "Weight is WEKA's figure, for attributes scaled from 0 to 1. Unscaled is for one more unit of a number, or for "
        "having a label."
    )

    weights: Array  # (1 + inputs, pairs), the constant first.

    def margins(self, values: Array) -> Array:
        return weighted_sums(values, self.weights)

    def check_size(self, inputs: int, pairs: int) -> None:
        check_floats(self.weights, 1 + inputs, pairs)

    def pair_text(self, pair: int, inputs: Inputs, schema: Schema) -> str:
        weights = self.weights[:, [pair]]
        columns = (map(significant, each[:, 0]) for each in (weights, inputs.in_own_units(weights, schema)))
        constant, *terms = zip(["Constant", *inputs.names(schema)], *columns, strict=True)
        return aligned([("Attribute", "Weight", "Unscaled"), *terms, constant])


@stored("weka-kernel-machines")
@dataclass(frozen=True, eq=False)
class KernelMachines:
    holds_rows: ClassVar[bool] = True
    reading: ClassVar[str] = "The kernel compares rows whose attributes are scaled from 0 to 1."

    kernel: Kernel
    vectors: Array  # (vectors, inputs)
    weights: Array  # (1 + vectors, pairs), the constant first.

    @property
    def title(self) -> str:
        if self.kernel.name == RBF:
            return f"the RBF kernel exp(-{self.kernel.gamma:g} |x - y|^2)"
        return f"the polynomial kernel ({'x.y + 1' if self.kernel.lower else 'x.y'})^{self.kernel.exponent}"

    def margins(self, values: Array) -> Array:
        margins = np.empty((len(values), self.weights.shape[1]))
        for block in blocks(len(values), len(self.vectors), 1 << 19):
            margins[block] = weighted_sums(self.kernel.between(values[block], self.vectors), self.weights)
        return margins

    def check_size(self, inputs: int, pairs: int) -> None:
        check_type(self.kernel, Kernel)
        require(isinstance(self.kernel.name, str) and self.kernel.name in (POLYNOMIAL, RBF), "the kernel is unknown")
        check_number(self.kernel.exponent, int, 1, MOST_DEGREE)
        check_type(self.kernel.lower, bool)
        check_number(self.kernel.gamma, float, 0)
        check_floats(self.vectors, None, inputs)
        check_floats(self.weights, 1 + len(self.vectors), pairs)

    def pair_text(self, pair: int, inputs: Inputs, schema: Schema) -> str:
        vectors = counted(int(np.count_nonzero(self.weights[1:, pair])), "support vector")
        return f"It has {vectors}, and the constant {significant(self.weights[0, pair])}."


def fit_machines(values: Array, pairs: list[Pair], kernel: Kernel, context: Context) -> LinearMachines | KernelMachines:
    if kernel.is_linear or not values.shape[1]:
        weights, converged = zip(*(fit_hinge(values[rows], signs, costs) for rows, signs, costs in pairs), strict=True)
        if not all(converged):
            context.note("The fit had not fully converged.")
        return LinearMachines(np.column_stack(weights))
    from sklearn.svm import SVC

    shape = {"kernel": "poly", "degree": kernel.exponent, "coef0": float(kernel.lower), "gamma": 1}
    if kernel.name == RBF:
        shape = {"kernel": "rbf", "gamma": kernel.gamma}
    fitted = [SVC(**shape, tol=1e-4, cache_size=400).fit(values[rows], signs, costs) for rows, signs, costs in pairs]
    supports = [pair.rows[svm.support_] for pair, svm in zip(pairs, fitted, strict=True)]
    kept = np.unique(np.concatenate(supports))
    duals = np.zeros((1 + len(kept), len(pairs)))
    for column, svm, support in zip(duals.T, fitted, supports, strict=True):
        column[0], column[1 + kept.searchsorted(support)] = svm.intercept_[0], svm.dual_coef_[0]
    return KernelMachines(kernel, values[kept], duals)
