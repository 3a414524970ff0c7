"""Boosted trees and AdaBoost."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..core import papers
from ..core.arrays import Array
from ..core.options import Option
from ..core.statements import Statement, When
from ..learning.contracts import Context, FittedModel, Prediction
from ..learning.encoding import Encoding
from ..learning.rows import Rows
from ..learning.state import stored
from .base import NEVER, SAMPLE, SAMPLE_STATED, Classifier, Constant, prediction_over, sampled, sampled_rows
from .binned_tree import BinnedTree, Trees, describe_trees, level_seconds
from .binning import BINNED, Binning, Flags
from .checks import (
    check_classes,
    check_type,
)
from .gradient_boosting import fit_gradient_boosting
from .tree import leaf_option

_LEAST_WEIGHT = 1e-15


@stored("adaboost")
@dataclass(frozen=True, eq=False)
class AdaBoost:
    classes: Array
    voters: Trees  # Each leaf gives all to its likeliest class.

    def predict(self, rows: Rows) -> Prediction:
        votes, classes = self.voters.predict(rows).scores[:, self.classes], len(self.classes)
        margins = (classes * votes - 1) / (classes - 1)  # 0 at an even vote, and 1 at a unanimous one.
        return prediction_over(rows, self.classes, margins, probabilities=False)

    def check(self, encoding: Encoding) -> None:
        check_classes(self.classes, encoding)
        check_type(self.voters, Trees)
        self.voters.check(encoding)

    def describe(self, encoding: Encoding) -> str:
        return f"AdaBoost: the weighted vote of {describe_trees(self.voters.trees)}"


def _fit_adaboost(
    rows: Rows, context: Context, *, rounds: int, depth: int, rate: float, sample: int | None
) -> FittedModel:
    """SAMME, which for two classes is the original AdaBoost."""
    rows = sampled(rows, sample, context)
    trained, everyone, binning = np.flatnonzero(rows.counts), np.arange(len(rows)), Binning.fit(rows)
    bins, weights = binning.of(rows), np.ones(len(rows)) if rows.weights is None else rows.weights
    trees, tree_weights, flags = [], [], Flags.of(bins, len(bins))
    for _ in range(rounds):
        weights = np.maximum(weights / weights.sum(), _LEAST_WEIGHT)
        tree = BinnedTree.grow(bins, rows, everyone, weights, context.rng, depth=depth, flags=flags)
        tree = replace(tree, values=np.eye(len(rows.labels))[tree.values.argmax(axis=1)])
        wrong = tree.scores(bins)[everyone, rows.y] == 0
        error = max(float(weights @ wrong), _LEAST_WEIGHT)
        if error >= 1 - 1 / len(trained) - 1e-12:
            break
        trees.append(tree)
        tree_weights.append(rate * math.log((1 - error) / error * (len(trained) - 1)))
        if not wrong.any():
            break
        weights = np.where(wrong, weights * math.exp(tree_weights[-1]), weights)
    if not trees:
        context.note("No tree did better than chance, so AdaBoost scores all rows alike.")
        return Constant(np.where(rows.counts > 0, 0.0, NEVER), probabilities=False)
    return AdaBoost(trained, Trees(binning, trees, tree_weights))


def _rate(default: float) -> Option:
    return Option("rate", "float", default, "Learning rate", "How much each tree may correct.", 1e-4, 2)


BOOSTED_TREES = Classifier(
    name="boosted-trees",
    title="Gradient-boosted trees",
    family="Trees",
    use_when="You want the best ranking on large tables, quickly.",
    source=papers.FRIEDMAN_2001,
    statement=Statement(
        "minimised the log loss under an L2 penalty of 1, without early stopping",
        (
            "{trees:round}",
            "a learning rate of {rate}",
            "at most {leaves} leaves",
            "at least {leaf:row} per leaf (or an eighth of the training rows, if fewer)",
            SAMPLE_STATED,
        ),
    ),
    departures=(BINNED,),
    options=(
        Option("trees", "int", 100, "Trees", "How many rounds of boosting there are.", 1, 10000),
        _rate(0.1),
        Option("leaves", "int", 15, "Leaves", "The most leaves in a tree.", 2, 1024),
        leaf_option(20),
        SAMPLE,
    ),
    fit=fit_gradient_boosting,
    search_space=lambda values: {"rate": (0.1, 0.03, 0.3), "leaves": (15, 4)},
    seconds=lambda shape, v: (
        v["trees"]
        * (1 if shape.classes == 2 else shape.classes)
        * (1e-4 + 1e-5 * shape.attributes + 3.2e-9 * sampled_rows(shape, v["sample"]) * (shape.attributes + 10))
    ),
    modules=("imbexplorer.classifiers.gradient_loops",),
    faster="logistic",
)

ADABOOST = Classifier(
    name="adaboost",
    title="AdaBoost",
    family="Trees",
    use_when="You want the classic booster of small trees, for comparison with published work.",
    source=papers.FREUND_1997,
    statement=Statement(
        "boosted small trees by reweighting the rows",
        (
            "{rounds:round}",
            "a depth of at most {depth}",
            "a learning rate of {rate}",
            When("the SAMME rule for several classes", data="more classes", cites=papers.ZHU_2009),
            SAMPLE_STATED,
        ),
    ),
    departures=(BINNED,),
    options=(
        Option("rounds", "int", 50, "Rounds", "How many small trees are fitted.", 1, 10000),
        Option("depth", "int", 1, "Depth", "The depth of each tree; 1 is a stump.", 1, 30),
        _rate(1),
        SAMPLE,
    ),
    fit=_fit_adaboost,
    search_space=lambda values: {"rounds": (50, 200), "depth": (1, 2)},
    probabilities=False,
    seconds=lambda shape, v: (
        v["rounds"] * v["depth"] * level_seconds(sampled_rows(shape, v["sample"]), shape.costly_columns + 20)
    ),
    modules=("imbexplorer.classifiers.tree_loops",),
    faster="boosted-trees",
)
