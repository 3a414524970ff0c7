"""WEKA's SMO: a support vector machine for each pair of classes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from ...core import papers
from ...core.arrays import Array
from ...core.entries import Shape
from ...core.options import Option
from ...core.statements import Statement, When
from ...core.weka_lines import WekaClass
from ...learning.contracts import Context, FittedModel, Prediction
from ...learning.encoding import Encoding
from ...learning.matrix import Matrix
from ...learning.rows import Rows
from ...learning.state import stored
from ..base import prediction_over
from ..checks import check_classes, check_floats, check_type, require
from ..description import class_names, significant
from ..kernel_svm import MOST_DEGREE
from ..linear import kernel_seconds
from .base import weka_classifier
from .inputs import IMPUTED, Inputs, normalised
from .likelihood import RIDGE, fit_logits
from .smo_machines import POLYNOMIAL, RBF, Kernel, KernelMachines, LinearMachines, Pair, fit_machines

_COUPLING_TOLERANCE = 1e-3  # WEKA's probabilities are those of stopping this early.
_LEAST_SPREAD = 1e-3  # Of margins; WEKA solves them no more finely.


@stored("weka-smo")
@dataclass(frozen=True, eq=False)
class PairwiseSvm:
    """The pairs run (0, 1), (0, 2), ... (1, 2), ... A margin above 0 favours the second class."""

    inputs: Inputs
    classes: Array
    totals: Array  # The weight of each class's rows.
    machines: LinearMachines | KernelMachines
    sigmoids: Array | None  # (2, pairs): intercept and slope of the first class's log odds, on the margin.

    def predict(self, rows: Rows) -> Prediction:
        margins = self.machines.margins(self.inputs.of(rows.raw))
        first, second = np.eye(len(self.classes))[np.array(np.triu_indices(len(self.classes), 1))]
        # WEKA pairs each class with the declared ones that had no rows too, and it wins there.
        absent = len(rows.encoding.schema.all_labels) - len(self.classes)
        if self.sigmoids is None:
            votes = (margins <= 0) @ first + (margins > 0) @ second + absent
            return prediction_over(rows, self.classes, votes / votes.sum(axis=1, keepdims=True), probabilities=False)
        logits = self.sigmoids[0] + self.sigmoids[1] * margins
        for_first, for_second = np.exp(-np.logaddexp(0, [-logits, logits]))
        sizes = (first + second) @ self.totals
        wins = (for_first * sizes) @ first + (for_second * sizes) @ second + absent * self.totals
        if len(self.classes) + absent == 2:
            return prediction_over(rows, self.classes, wins / sizes, probabilities=True)
        shares = _coupled(np.pad(wins, ((0, 0), (0, absent))), np.pad(self.totals, (0, absent)))
        return prediction_over(rows, self.classes, shares[:, : len(self.classes)], probabilities=True)

    def check(self, encoding: Encoding) -> None:
        check_type(self.inputs, Inputs)
        self.inputs.check(encoding)
        check_classes(self.classes, encoding)
        check_floats(self.totals, len(self.classes))
        require((self.totals > 0).all(), "a class has no weight")
        pairs = len(self.classes) * (len(self.classes) - 1) // 2
        check_type(self.machines, LinearMachines, KernelMachines)
        self.machines.check_size(len(self.inputs), pairs)
        if self.sigmoids is not None:
            check_floats(self.sigmoids, 2, pairs)

    def describe(self, encoding: Encoding) -> str:
        parts = [f"Support vector machine with {self.machines.title}."]
        for pair, (first, second) in enumerate(combinations(class_names(encoding, self.classes), 2)):
            lines = [f"Classes {first} and {second}: a margin above 0 favours {second}."]
            lines.append(self.machines.pair_text(pair, self.inputs, encoding.schema))
            if self.sigmoids is not None:
                intercept, slope = map(significant, self.sigmoids[:, pair])
                lines.append(f"The log odds of {first} are {intercept} plus {slope} times the margin.")
            parts.append("\n".join(lines))
        scores = "The probabilities were fitted on the training rows' own margins, so they may be too sure."
        if self.sigmoids is None:
            what = "0 or 1" if len(encoding.schema.all_labels) == 2 else "shares of the pairs' votes"
            scores = f"The scores are {what}, not probabilities. SMO -M gives those."
        return "\n\n".join([*parts, "\n".join([self.machines.reading, IMPUTED, scores])])


def _coupled(wins: Array, totals: Array) -> Array:
    """Hastie and Tibshirani's probabilities, from each class's pairwise ones summed by the pairs' sizes."""
    sizes = (totals[:, None] + totals) * (1 - np.eye(len(totals)))
    shares, moving = np.full(wins.shape, 1 / len(totals)), np.arange(len(wins))
    while len(moving):
        old = shares[moving]
        expected = np.column_stack([(size / (old[:, [own]] + old)).sum(axis=1) for own, size in enumerate(sizes)])
        new = np.maximum(wins[moving] / expected, 1e-100)
        shares[moving] = new / new.sum(axis=1, keepdims=True)
        moving = moving[np.abs(new - old).max(axis=1) > _COUPLING_TOLERANCE]
    return shares


def _fit(
    data: Matrix, context: Context, *, c: float, calibrate: bool, kernel: str, exponent: int, lower: bool, gamma: float
) -> FittedModel:
    inputs, classes, weights = normalised(data), np.flatnonzero(data.counts), data.row_weights
    values, pairs = inputs.of(data), []
    for first, second in combinations(classes, 2):
        index = np.flatnonzero((data.y == first) | (data.y == second))
        pairs.append(Pair(index, np.where(data.y[index] == second, 1.0, -1.0), c * weights[index]))
    machines = fit_machines(values, pairs, Kernel(kernel, exponent, lower, gamma), context)
    sigmoids = None
    if calibrate:
        by_pair = zip(pairs, machines.margins(values).T, strict=True)
        sigmoids = np.column_stack(
            [_sigmoid(each[pair.rows], pair.signs, weights[pair.rows]) for pair, each in by_pair]
        )
    return PairwiseSvm(inputs, classes, np.bincount(data.y, weights)[classes], machines, sigmoids)


def _sigmoid(margins: Array, signs: Array, weights: Array) -> Array:
    """Logistic's intercept and slope. Margins that differ only by the solver's error say nothing."""
    centre, scale = margins.mean(), margins.std(ddof=1) if np.ptp(margins) > _LEAST_SPREAD else np.inf
    standard = (margins[:, None] - centre) / scale
    intercept, slope = fit_logits(standard, (signs > 0).astype(int), weights, RIDGE, 2)[0][:, 0]
    return np.array([intercept - slope * centre / scale, slope / scale])


def _seconds(shape: Shape, values: Mapping[str, Any]) -> float:
    if Kernel(values["kernel"], values["exponent"], values["lower"], values["gamma"]).is_linear:
        pairs, rows = shape.classes * (shape.classes - 1) / 2, 2 * shape.rows / max(2, shape.classes)
        columns = min(shape.weka_columns, rows)
        return float(40 * pairs * (2e-5 + rows * (4e-8 + 2e-9 * columns + 2e-11 * columns**2)))
    return 2 * kernel_seconds(shape)


_CURVED: tuple[dict[str, Any], ...] = ({"kernel": RBF}, {"exponent": tuple(range(2, MOST_DEGREE + 1))})
SMO = weka_classifier(
    "weka.classifiers.functions.SMO",
    title="WEKA's SMO (support vector machine)",
    short_title="SMO",
    use_when="You want WEKA's support vector machine. Its scores are votes, 0 or 1 for two classes, unless -M is on.",
    source=papers.PLATT_1998,
    statement=Statement(
        "was a support vector machine on attributes scaled to run from 0 to 1",
        (
            When("a polynomial kernel", {"kernel": POLYNOMIAL}),
            When("exponent {exponent}", {"kernel": POLYNOMIAL}),
            When("lower-order terms", {"kernel": POLYNOMIAL, "lower": True}),
            When("an RBF kernel", {"kernel": RBF}),
            When("gamma = {gamma}", {"kernel": RBF}),
            "C = {c}",
            When("one machine for each pair of classes", data="more classes"),
            When("missing values replaced by means and modes", data="missing"),
            When("probabilities from a logistic curve on the training margins", {"calibrate": True}),
        ),
        libraries=tuple(When(name, values) for name in ("scikit-learn", "LIBSVM") for values in _CURVED),
        encoded="no",
    ),
    departures=(
        When("Its optimum is found by an interior-point method, not by SMO.", {"kernel": POLYNOMIAL, "exponent": 1}),
        "WEKA stops just short of the optimum, so a few rows on the boundary can fall the other way there.",
        When(
            "As in WEKA, its scores are votes (0 or 1 for two classes), so ROC AUC and average precision "
            "understate how well it can rank.",
            {"calibrate": False},
        ),
    ),
    options=(
        Option("c", "float", 1, "Complexity C", "Higher follows the training rows more closely.", 1e-6, 1e9, flag="-C"),
        Option(
            "calibrate",
            "bool",
            False,
            "Give probabilities",
            "Fit a logistic curve to the training rows' margins.",
            flag="-M",
        ),
        Option("kernel", "choice", POLYNOMIAL, "Kernel", "The boundary's shape.", choices=(POLYNOMIAL, RBF), flag="-K"),
        Option("exponent", "int", 1, "Exponent", "For PolyKernel; 1 is linear.", 1, MOST_DEGREE, flag="PolyKernel -E"),
        Option(
            "lower",
            "bool",
            False,
            "Lower-order terms",
            "For PolyKernel: add 1 before taking the power.",
            flag="PolyKernel -L",
        ),
        Option("gamma", "float", 0.01, "Gamma", "For RBFKernel; higher bends more.", 1e-9, 1e6, flag="RBFKernel -G"),
    ),
    fixed={
        "-L": "0.001",
        "-P": "1e-12",
        "-N": "0",
        "-V": "-1",
        "-calibrator": "weka.classifiers.functions.Logistic -R 1.0E-8 -M -1",
    },
    inert=("-W",),
    parts=tuple(
        WekaClass(f"weka.classifiers.functions.supportVector.{name}", inert=("-C",)) for name in (POLYNOMIAL, RBF)
    ),
    raw_values=True,
    fit=_fit,
    search_space=lambda values: (
        {"c": (1, 0.1, 10, 100)} | ({"gamma": (0.01, 0.1, 1)} if values["kernel"] == RBF else {})
    ),
    probabilities=False,
    seconds=_seconds,
    faster="svm",
)
